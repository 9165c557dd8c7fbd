//! Which rules fire, and the macro that writes them.

use fuzzy_core::Shape::{Constant, Ramp, Triangle};
use fuzzy_core::files::rule_texts;
use fuzzy_core::{
    Block, Conclusion, Condition, Defuzzifier, Design, Engine, Gap, Hedge, Operators, Options, Output,
};
use fuzzy_core::{Part, Rule, Slot, Term, Variable, engine};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{assert_near, fll, outputs, seeded, with_engine};

pub const TERMS: &[Term] = &[
    Term::new("low", Ramp(2.0, 0.0)),
    Term::new("mid", Triangle(1.0, 2.0, 3.0)),
    Term::new("high", Ramp(2.0, 4.0)),
];
pub const INPUTS: &[Variable] =
    &[Variable::new("a", [0.0, 4.0], TERMS), Variable::new("b", [0.0, 4.0], TERMS)];
pub const COUNT: Output =
    Output::new(Defuzzifier::WeightedSum, Variable::new("y", [0.0, 1.0], &[Term::new("one", Constant(1.0))]));
pub const ONE: &[Conclusion] = &[Conclusion::is(0, 0)];

pub fn condition() -> impl Strategy<Value = Condition<'static>> {
    let hedges = select(vec![&[][..], &[], &[], &[Hedge::Not], &[Hedge::Very], &[Hedge::Not, Hedge::Not]]);
    let statement = (0..2_usize, hedges, 0..3_usize).prop_map(|(variable, hedges, term)| Condition::Is {
        variable,
        hedges,
        term,
    });
    statement.prop_recursive(2, 6, 3, |part| {
        prop_oneof![
            4 => vec(part.clone(), 1..4).prop_map(|parts| Condition::All(parts.leak())),
            1 => vec(part.clone(), 1..3).prop_map(|parts| Condition::Any(parts.leak())),
            1 => part.prop_map(|part| Condition::Not(Box::leak(Box::new(part)))),
        ]
    })
}

fn truth(condition: &Condition<'_>, inputs: [f64; 2]) -> f64 {
    match *condition {
        Condition::Is { variable, hedges, term } => {
            let x = inputs[variable];
            let degree = [1.0 - x / 2.0, 1.0 - (x - 2.0).abs(), x / 2.0 - 1.0][term].max(0.0);
            hedges.iter().fold(
                degree,
                |degree, hedge| if *hedge == Hedge::Not { 1.0 - degree } else { degree * degree },
            )
        }
        Condition::All(parts) => parts.iter().map(|part| truth(part, inputs)).fold(1.0, f64::min),
        Condition::Any(parts) => parts.iter().map(|part| truth(part, inputs)).fold(0.0, f64::max),
        Condition::Not(part) => 1.0 - truth(part, inputs),
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_index_skips_no_rule_that_would_fire(blocks in vec(vec(condition(), 1..140), 1..3), eighths in [0..=32, 0..=32]) {
        let inputs = eighths.map(|eighths| f64::from(eighths) / 8.0);
        let rules: Vec<Vec<_>> = blocks.iter().map(|block| block.iter().map(|&it| Rule::new(it, ONE)).collect()).collect();
        let blocks: Vec<_> = rules.iter().map(|rules| Block::new(Operators::MIN_MAX, rules)).collect();
        let (mut fired, mut expected) = (Vec::new(), Vec::new());
        with_engine(Design { name: "", inputs: INPUTS, outputs: &[COUNT], blocks: &blocks }, |engine| {
            let note = |block, rule, strength| fired.push((block, rule, strength));
            engine.explain(&inputs, &mut vec![Slot::EMPTY; engine.scratch_len()], Options::default(), note).unwrap();
        });
        for (block, rules) in rules.iter().enumerate() {
            let strengths = rules.iter().enumerate().map(|(row, rule)| (block, row, truth(&rule.condition, inputs)));
            expected.extend(strengths.filter(|fired| fired.2 > 0.0));
        }
        prop_assert_eq!(fired, expected);
    }
}

#[test]
fn the_macro_means_what_it_says() {
    static ENGINE: Engine = engine! {
        inputs: INPUTS,
        outputs: &[COUNT, Output::new(Defuzzifier::Centroid, Variable::new("z", [0.0, 4.0], TERMS))],
        rules: {
            if a is low then y is one;
            if a is not very low and b is mid or b is high then y is somewhat one and z is not mid with 0.5;
            if y is one then z is high;
        }
    };
    let expected = [
        "if a is low then y is one",
        "if a is not very low and b is mid or b is high then y is somewhat one and z is not mid with 0.5",
        "if y is one then z is high",
    ];
    assert_eq!(rule_texts(ENGINE.design()), [expected]);
    assert_near(outputs(&ENGINE, &[1.0, 2.0])[0], 0.5 + 0.375_f64.sqrt(), 1e-12);
}

#[test]
fn a_rule_builds_on_those_before_it_only() {
    let head = "InputVariable: a\nterm: up Ramp 0 1\nOutputVariable: y\ndefuzzifier: WeightedSum\nterm: one Constant 1\n\
                OutputVariable: z\ndefuzzifier: WeightedSum\nterm: one Constant 1\nRuleBlock:";
    let rules = ["\nrule: if a is up then y is one", "\nrule: if y is very one then z is one"];
    assert_eq!(outputs(fll(&[head, rules[0], rules[1]].concat()).engine(), &[0.5]), [Ok(0.5), Ok(0.25)]);
    assert_eq!(
        outputs(fll(&[head, rules[1], rules[0]].concat()).engine(), &[0.5]),
        [Ok(0.5), Err(Gap::NoRule)]
    );
    for heading in ["InputVariable: a", "OutputVariable: y", "RuleBlock:"] {
        let text = [head, rules[0]].concat().replace(heading, &format!("{heading}\nenabled: false"));
        assert_eq!(outputs(fll(&text).engine(), &[0.5])[0], Err(Gap::NoRule), "{heading}");
    }
}

#[test]
fn a_design_that_points_nowhere_is_refused() {
    let unsound = [
        Rule::new(Condition::is(3, 0), ONE),
        Rule::new(Condition::is(0, 3), ONE),
        Rule::new(Condition::is(0, 0), const { &[Conclusion::is(1, 0)] }),
        Rule::new(Condition::is(0, 0), const { &[Conclusion::is(0, 1)] }),
        Rule { weight: f64::NAN, ..Rule::new(Condition::is(0, 0), ONE) },
    ];
    for rule in unsound {
        let rules = [Rule::new(Condition::is(0, 0), ONE), rule];
        let design = Design {
            name: "",
            inputs: INPUTS,
            outputs: &[COUNT],
            blocks: &[Block::new(Operators::MIN_MAX, &rules)],
        };
        assert_eq!(Engine::new(design, &mut [0; 20]).unwrap_err().part, Part::Rule(0, 1));
    }
}
