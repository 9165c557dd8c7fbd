// Do not edit: `cargo xtask train arm-rules` writes this.

/// A fuzzy engine. Its inputs and outputs are, in order:
///
/// ```text
/// "ahead", "behind", "left"
/// "fold", "keep"
/// ```
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub static ENGINE: fuzzy_core::Engine<'static> = {
    use fuzzy_core::*;
    engine!(Design {
        name: "",
        inputs: &[
            Variable { name: "ahead", range: [0.0, 0.3], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "touching", shape: Shape::Ramp(0.08355853293149985, 0.07955853293149985), height: 1.0 },
                Term { name: "near", shape: Shape::Triangle(0.07955853293149985, 0.08355853293149985, 0.1558148255435149), height: 1.0 },
                Term { name: "far", shape: Shape::Ramp(0.08355853293149985, 0.1558148255435149), height: 1.0 },
            ] },
            Variable { name: "behind", range: [0.0, 0.3], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "near", shape: Shape::Ramp(0.17663022389749214, 0.0582540957858059), height: 1.0 },
                Term { name: "far", shape: Shape::Ramp(0.0582540957858059, 0.17663022389749214), height: 1.0 },
            ] },
            Variable { name: "left", range: [0.0, 0.5], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "little", shape: Shape::Ramp(0.2817068050161574, 0.0), height: 1.0 },
                Term { name: "much", shape: Shape::Ramp(0.0, 0.2817068050161574), height: 1.0 },
            ] },
        ],
        outputs: &[
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "fold", range: [-1.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "out", shape: Shape::Constant(-0.20749593928363394), height: 1.0 },
                Term { name: "none", shape: Shape::Constant(0.0), height: 1.0 },
                Term { name: "some", shape: Shape::Constant(0.33195700941511075), height: 1.0 },
                Term { name: "hard", shape: Shape::Constant(0.9732918419852287), height: 1.0 },
            ] } },
            Output { defuzzifier: Defuzzifier::WeightedAverage, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "keep", range: [0.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "little", shape: Shape::Constant(0.009999999999999981), height: 1.0 },
                Term { name: "some", shape: Shape::Constant(0.3201806157802872), height: 1.0 },
                Term { name: "all", shape: Shape::Constant(1.0), height: 1.0 },
            ] } },
        ],
        blocks: &[
            Block { name: "", is_enabled: true, operators: Operators {
                and: TNorm::Product, or: SNorm::Probabilistic, implication: TNorm::Product,
            }, rules: &[
                // "if left is little then fold is none and keep is all"
                Rule { condition: Condition::is(2, 0), conclusions: &[Conclusion::is(0, 1), Conclusion::is(1, 2)], weight: 1.0 },
                // "if left is much and behind is near then fold is out and keep is little"
                Rule { condition: Condition::All(&[Condition::is(2, 1), Condition::is(1, 0)]), conclusions: &[Conclusion::is(0, 0), Conclusion::is(1, 0)], weight: 1.0 },
                // "if left is much and behind is far and ahead is touching then fold is hard and keep is little"
                Rule { condition: Condition::All(&[Condition::is(2, 1), Condition::is(1, 1), Condition::is(0, 0)]), conclusions: &[Conclusion::is(0, 3), Conclusion::is(1, 0)], weight: 1.0 },
                // "if left is much and behind is far and ahead is near then fold is some and keep is some"
                Rule { condition: Condition::All(&[Condition::is(2, 1), Condition::is(1, 1), Condition::is(0, 1)]), conclusions: &[Conclusion::is(0, 2), Conclusion::is(1, 1)], weight: 1.0 },
                // "if left is much and behind is far and ahead is far then fold is none and keep is all"
                Rule { condition: Condition::All(&[Condition::is(2, 1), Condition::is(1, 1), Condition::is(0, 2)]), conclusions: &[Conclusion::is(0, 1), Conclusion::is(1, 2)], weight: 1.0 },
            ] },
        ],
    })
};
