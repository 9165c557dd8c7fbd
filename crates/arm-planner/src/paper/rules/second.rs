// Do not edit: `cargo xtask train arm-rules` writes this.

/// A fuzzy engine. Its inputs and outputs are, in order:
///
/// ```text
/// "distance", "trial", "change"
/// "step"
/// ```
#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub static ENGINE: fuzzy_core::Engine<'static> = {
    use fuzzy_core::*;
    engine!(Design {
        name: "",
        inputs: &[
            Variable { name: "distance", range: [-0.3, 0.3], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "far_right", shape: Shape::Trapezoid(f64::NEG_INFINITY, f64::NEG_INFINITY, -0.03522217172481293, -0.025222171724812937), height: 1.0 },
                Term { name: "near_right", shape: Shape::Trapezoid(-0.03522217172481293, -0.025222171724812937, 0.0, 0.0), height: 1.0 },
                Term { name: "near_left", shape: Shape::Trapezoid(0.0, 0.0, 0.025222171724812937, 0.03522217172481293), height: 1.0 },
                Term { name: "far_left", shape: Shape::Trapezoid(0.025222171724812937, 0.03522217172481293, f64::INFINITY, f64::INFINITY), height: 1.0 },
            ] },
            Variable { name: "trial", range: [-1.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "right", shape: Shape::Triangle(-1.0, -1.0, 0.0), height: 1.0 },
                Term { name: "zero", shape: Shape::Triangle(-0.38088302590073253, 0.0, 0.38088302590073253), height: 1.0 },
                Term { name: "left", shape: Shape::Triangle(0.0, 1.0, 1.0), height: 1.0 },
            ] },
            Variable { name: "change", range: [-0.2, 0.2], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "negative_big", shape: Shape::Trapezoid(f64::NEG_INFINITY, f64::NEG_INFINITY, -0.04725105762395834, -0.04525105762395834), height: 1.0 },
                Term { name: "negative_medium", shape: Shape::Triangle(-0.04725105762395834, -0.04525105762395834, 0.0), height: 1.0 },
                Term { name: "negative_small", shape: Shape::Triangle(-0.04525105762395834, 0.0, 0.0), height: 1.0 },
                Term { name: "positive_small", shape: Shape::Triangle(0.0, 0.0, 0.04525105762395834), height: 1.0 },
                Term { name: "positive_medium", shape: Shape::Triangle(0.0, 0.04525105762395834, 0.04725105762395834), height: 1.0 },
                Term { name: "positive_big", shape: Shape::Trapezoid(0.04525105762395834, 0.04725105762395834, f64::INFINITY, f64::INFINITY), height: 1.0 },
            ] },
        ],
        outputs: &[
            Output { defuzzifier: Defuzzifier::CenterTimesArea, aggregation: SNorm::Maximum, default: None, holds_previous: false, resolution: 100, variable:
            Variable { name: "step", range: [-1.0, 1.0], is_clamped: false, is_enabled: true, terms: &[
                Term { name: "right_3", shape: Shape::Trapezoid(-1.0, -1.0, -0.9625, -0.5560816418293156), height: 1.0 },
                Term { name: "right_2", shape: Shape::Triangle(-0.9625, -0.5560816418293156, -0.3826193849953215), height: 1.0 },
                Term { name: "right_1", shape: Shape::Triangle(-0.5560816418293156, -0.3826193849953215, 0.0), height: 1.0 },
                Term { name: "zero", shape: Shape::Triangle(-0.3826193849953215, 0.0, 0.3826193849953215), height: 1.0 },
                Term { name: "left_1", shape: Shape::Triangle(0.0, 0.3826193849953215, 0.5560816418293156), height: 1.0 },
                Term { name: "left_2", shape: Shape::Triangle(0.3826193849953215, 0.5560816418293156, 0.9625), height: 1.0 },
                Term { name: "left_3", shape: Shape::Trapezoid(0.5560816418293156, 0.9625, 1.0, 1.0), height: 1.0 },
            ] } },
        ],
        blocks: &[
            Block { name: "", is_enabled: true, operators: Operators {
                and: TNorm::Minimum, or: SNorm::Maximum, implication: TNorm::Minimum,
            }, rules: &[
                // "if distance is far_right and trial is right and change is negative_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_right and trial is right and change is negative_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_right and trial is right and change is negative_small then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_right and trial is right and change is positive_small then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_right and trial is right and change is positive_medium then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is far_right and trial is right and change is positive_big then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 0), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is negative_big then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is negative_medium then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is negative_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is positive_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is positive_medium then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is far_right and trial is zero and change is positive_big then step is left_2"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 1), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 5)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is negative_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is negative_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is negative_small then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is positive_small then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is positive_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_right and trial is left and change is positive_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 0), Condition::is(1, 2), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is negative_big then step is right_2"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is negative_medium then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is negative_small then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is positive_small then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is positive_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is right and change is positive_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 0), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is negative_big then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is negative_medium then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is negative_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is positive_small then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is positive_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is zero and change is positive_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 1), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is negative_big then step is left_2"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 5)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is negative_medium then step is left_2"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 5)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is negative_small then step is left_2"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 5)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is positive_small then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is positive_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_right and trial is left and change is positive_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 1), Condition::is(1, 2), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is negative_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is negative_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is negative_small then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is positive_small then step is right_2"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is positive_medium then step is right_2"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if distance is near_left and trial is right and change is positive_big then step is right_2"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 0), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is negative_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is negative_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is negative_small then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is positive_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is positive_medium then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_left and trial is zero and change is positive_big then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 1), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is negative_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is negative_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is negative_small then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is positive_small then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is positive_medium then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is near_left and trial is left and change is positive_big then step is left_2"
                Rule { condition: Condition::All(&[Condition::is(0, 2), Condition::is(1, 2), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 5)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is negative_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is negative_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is negative_small then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is positive_small then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is positive_medium then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is right and change is positive_big then step is right_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 0), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 0)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is negative_big then step is right_2"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 1)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is negative_medium then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is negative_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is positive_small then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is positive_medium then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_left and trial is zero and change is positive_big then step is zero"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 1), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 3)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is negative_big then step is right_1"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 0)]), conclusions: &[Conclusion::is(0, 2)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is negative_medium then step is left_1"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 1)]), conclusions: &[Conclusion::is(0, 4)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is negative_small then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 2)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is positive_small then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 3)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is positive_medium then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 4)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
                // "if distance is far_left and trial is left and change is positive_big then step is left_3"
                Rule { condition: Condition::All(&[Condition::is(0, 3), Condition::is(1, 2), Condition::is(2, 5)]), conclusions: &[Conclusion::is(0, 6)], weight: 1.0 },
            ] },
        ],
    })
};
