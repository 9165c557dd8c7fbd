// Do not edit: `cargo xtask train reactive-rules` writes this.

/// A fuzzy engine. Its inputs and outputs are, in order:
///
/// ```text
/// "nearest"
/// "berth", "sight", "standoff", "pace", "patience"
/// ```
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub static ENGINE: fuzzy_core::Engine<'static> = {
    use fuzzy_core::*;
    engine!(Design {
        name: "",
        inputs: &[
            Variable { name: "nearest", range: [0.0, 4.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "close", shape: Shape::Ramp(2.730657826945016, 1.0735873300408536), height: 1.0 },
                Term { name: "far", shape: Shape::Ramp(1.0735873300408536, 2.730657826945016), height: 1.0 },
            ] },
        ],
        outputs: &[
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "berth", range: [0.0, 1.5], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "tight", shape: Shape::Constant(1.124943633366714), height: 1.0 },
                Term { name: "open", shape: Shape::Constant(1.0224975795913605), height: 1.0 },
            ] } },
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "sight", range: [2.0, 8.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "tight", shape: Shape::Constant(2.6891562813271186), height: 1.0 },
                Term { name: "open", shape: Shape::Constant(5.154647151039742), height: 1.0 },
            ] } },
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "standoff", range: [0.6, 1.6], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "tight", shape: Shape::Constant(1.1961077906140036), height: 1.0 },
                Term { name: "open", shape: Shape::Constant(0.89098256521648), height: 1.0 },
            ] } },
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "pace", range: [0.2, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "tight", shape: Shape::Constant(0.5958005367305832), height: 1.0 },
                Term { name: "open", shape: Shape::Constant(0.3440441572319006), height: 1.0 },
            ] } },
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "patience", range: [0.5, 5.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "tight", shape: Shape::Constant(2.2302399194694487), height: 1.0 },
                Term { name: "open", shape: Shape::Constant(3.1067273031260405), height: 1.0 },
            ] } },
        ],
        blocks: &[
            Block { name: "", is_enabled: true, operators: Operators {
                and: TNorm::Product, or: SNorm::Probabilistic, implication: TNorm::Product,
            }, rules: &[
                // "if nearest is close then berth is tight and sight is tight and standoff is tight and pace is tight and patience is tight"
                Rule { condition: Condition::is(0, 0), conclusions: &[Conclusion::is(0, 0), Conclusion::is(1, 0), Conclusion::is(2, 0), Conclusion::is(3, 0), Conclusion::is(4, 0)], weight: 1.0 },
                // "if nearest is far then berth is open and sight is open and standoff is open and pace is open and patience is open"
                Rule { condition: Condition::is(0, 1), conclusions: &[Conclusion::is(0, 1), Conclusion::is(1, 1), Conclusion::is(2, 1), Conclusion::is(3, 1), Conclusion::is(4, 1)], weight: 1.0 },
            ] },
        ],
    })
};
