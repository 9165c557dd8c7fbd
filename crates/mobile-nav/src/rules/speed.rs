// Do not edit: `cargo xtask train reactive-rules` writes this.

/// A fuzzy engine. Its inputs and outputs are, in order:
///
/// ```text
/// "turn", "room"
/// "speed"
/// ```
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub static ENGINE: fuzzy_core::Engine<'static> = {
    use fuzzy_core::*;
    engine!(Design {
        name: "",
        inputs: &[
            Variable { name: "turn", range: [0.0, 3.141592653589793], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "slight", shape: Shape::Ramp(0.5615992534341512, 0.4124028224132559), height: 1.0 },
                Term { name: "moderate", shape: Shape::Triangle(0.4124028224132559, 0.5615992534341512, 0.7327375260907222), height: 1.0 },
                Term { name: "sharp", shape: Shape::Ramp(0.5615992534341512, 0.7327375260907222), height: 1.0 },
            ] },
            Variable { name: "room", range: [0.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "narrow", shape: Shape::Ramp(1.0, 0.0), height: 1.0 },
                Term { name: "wide", shape: Shape::Ramp(0.0, 1.0), height: 1.0 },
            ] },
        ],
        outputs: &[
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "speed", range: [0.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "none", shape: Shape::Constant(0.0), height: 1.0 },
                Term { name: "slow", shape: Shape::Constant(0.09234782540368668), height: 1.0 },
                Term { name: "fair", shape: Shape::Constant(0.5965130725037822), height: 1.0 },
                Term { name: "full", shape: Shape::Constant(1.0), height: 1.0 },
            ] } },
        ],
        blocks: &[
            Block { name: "", is_enabled: true, operators: Operators {
                and: TNorm::Product, or: SNorm::Probabilistic, implication: TNorm::Product,
            }, rules: &[
                // "if turn is slight and room is wide then speed is full"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if turn is slight and room is narrow then speed is fair"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if turn is moderate and room is wide then speed is fair"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if turn is moderate and room is narrow then speed is slow"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if turn is sharp then speed is none"
                Rule { condition: Condition::is(0, 2), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
            ] },
        ],
    })
};
