//! `Tuning::fit`.

use fuzzy_core::Shape;
use fuzzy_core::files::EngineFile;
use fuzzy_core::learn::{LearnError, Table, Tuned, Tuning, changes};

use crate::{BRAKE, error, fll, quietly, rows_of, text};

const SUGENO: &str = "InputVariable: x
  range: 1000 1010
  term: low Gaussian 1000 3
  term: high Bell 1010 4 2
OutputVariable: y
  range: -10 10
  defuzzifier: WeightedAverage
  term: first Constant -2
  term: second Linear 0 3
RuleBlock:
  rule: if x is low then y is first
  rule: if x is high then y is second
";

const STEPS: &str = "InputVariable: x
  range: -3 3
  term: low Ramp 0 -1
  term: middle Triangle -1 0 1
  term: high Ramp 0 1
OutputVariable: y
  range: -4 4
  defuzzifier: WeightedAverage
  term: first Constant -1
  term: second Constant 0
  term: third Constant 1
RuleBlock:
  rule: if x is low then y is first
  rule: if x is middle then y is second
  rule: if x is high then y is third
";

fn tune(tuning: &Tuning, start: &str, rows: &[f64]) -> Result<Tuned, LearnError> {
    let start = fll(start);
    let names = Vec::from_iter(start.engine().design().variables().map(|variable| variable.name));
    tuning.fit(start.engine(), &Table::new(&names, rows)?, quietly)
}

/// Tunes an engine on what another gives.
fn imitate(tuning: &Tuning, start: &str, truth: &str) -> Tuned {
    tune(tuning, start, &rows_of(fll(truth).engine(), 150, 1)).unwrap()
}

fn constants(engine: &EngineFile) -> Vec<f64> {
    let terms = engine.engine().design().outputs[0].variable.terms.iter();
    terms
        .filter_map(|term| if let Shape::Constant(value) = term.shape { Some(value) } else { None })
        .collect()
}

fn moved_brake() -> String {
    let moves = [("4 1\n", "3 1.5\n"), ("1 4 8", "1.5 3 7"), ("Ramp 4 8", "Ramp 3 7"), (" 45", " 55")];
    moves.iter().fold(BRAKE.to_owned(), |text, (old, new)| text.replace(old, new))
}

#[test]
fn it_finds_the_corners_of_the_mamdani_engine_that_made_the_table() {
    let tuned = imitate(&Tuning::default(), BRAKE, &moved_brake());
    for change in changes(fll(&moved_brake()).engine().design(), tuned.engine.engine().design()) {
        assert!(change.before.iter().zip(&change.after).all(|(a, b)| (a - b).abs() < 1e-3), "{change:?}");
    }
    assert!(
        tuned.is_better && tuned.outputs[0].before.error > 1.0 && tuned.outputs[0].after.error < 1e-3,
        "{:?}",
        tuned.outputs
    );
    let words = |text: String| {
        Vec::from_iter(text.split_whitespace().filter(|it| it.parse::<f64>().is_err()).map(String::from))
    };
    assert_eq!(words(text(&tuned.engine)), words(text(&fll(BRAKE))));
}

#[test]
fn it_fits_curves_and_linear_conclusions_far_from_the_origin() {
    let truth = SUGENO.replace("1000 3", "1002 2").replace("Linear 0 3", "Linear -0.5 508");
    let tuned = imitate(&Tuning::default(), SUGENO, &truth);
    let error = error(tuned.engine.engine(), &rows_of(fll(&truth).engine(), 100, 2));
    assert!(tuned.outputs[0].before.error > 0.5 && error < 0.02, "{error}");
}

#[test]
fn a_held_term_stays_and_so_do_the_corners_that_others_share_with_it() {
    let tuning = Tuning { held: vec!["distance.near".into(), "force".into()], ..Tuning::default() };
    let (start, tuned) = (fll(BRAKE), imitate(&tuning, BRAKE, &BRAKE.replace(" 8\n", " 7\n")));
    let changes = changes(start.engine().design(), tuned.engine.engine().design());
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.term)), ["medium", "far"]);
    assert_eq!(changes[0].after[..2], [1.0, 4.0]);
    assert_eq!(tuned.parameters, 1);
}

#[test]
fn constants_keep_their_order_and_range_unless_they_are_freed() {
    let truth = STEPS.replace("Constant -1", "Constant 2").replace("Constant 1", "Constant 9");
    let held = Tuning { held: vec!["x".into()], ..Tuning::default() };
    let kept = constants(&imitate(&held, STEPS, &truth).engine);
    // The first two press on each other, and the third on the end of the range.
    assert!(
        (kept[1] - kept[0] - 0.1).abs() < 1e-9 && kept[0] > 1.0 && (3.5..=4.0).contains(&kept[2]),
        "{kept:?}"
    );
    let freed = constants(&imitate(&Tuning { frees_constants: true, ..held }, STEPS, &truth).engine);
    assert!(freed[0] > freed[1] && freed[2] <= 4.0, "{freed:?}");
}

#[test]
fn constants_that_begin_equal_may_part() {
    let start = STEPS.replace("Constant -1", "Constant 0").replace("Constant 1", "Constant 0");
    let found =
        constants(&imitate(&Tuning::default(), &start, &STEPS.replace("Constant 0", "Constant 3")).engine);
    assert!(
        found.iter().zip([-1.0, 3.0, 1.0]).all(|(found, wanted)| (found - wanted).abs() < 1e-3),
        "{found:?}"
    );
}

#[test]
fn symmetry_is_kept_if_asked_for() {
    let tuned = imitate(
        &Tuning { is_symmetric: true, ..Tuning::default() },
        STEPS,
        &STEPS.replace("Constant 1", "Constant 3"),
    );
    let found = constants(&tuned.engine);
    assert!(found[2] > 1.5 && found == [-found[2], 0.0, found[2]], "{found:?}");
    assert_eq!(tuned.parameters, 2);
}

#[test]
fn an_engine_that_cannot_be_bettered_comes_back_as_it_was() {
    let tuned = imitate(&Tuning::default(), BRAKE, BRAKE);
    assert!(!tuned.is_better);
    assert_eq!(text(&tuned.engine), text(&fll(BRAKE)));
}

#[test]
fn rows_in_a_gap_are_counted_and_left_out() {
    let rows = rows_of(fll(&STEPS.replace("Constant 1", "Constant 2")).engine(), 150, 1);
    let start = STEPS.replace("  rule: if x is low then y is first\n", "");
    let tuned = tune(&Tuning::default(), &start, &rows).unwrap();
    assert_eq!(tuned.outputs[0].gaps, rows.chunks(2).filter(|row| row[0] <= -1.0).count());
    assert!((constants(&tuned.engine)[2] - 2.0).abs() < 0.1);
}

#[test]
fn what_cannot_be_tuned_is_refused_with_its_cause() {
    let rows = rows_of(fll(STEPS).engine(), 50, 1);
    let holding = |names: &[&str]| Tuning {
        held: names.iter().map(|&name| name.into()).collect(),
        ..Tuning::default()
    };
    let far_off = STEPS
        .replace("Ramp 0 -1", "Triangle 7 8 9")
        .replace("-1 0 1", "7 8 9")
        .replace("Ramp 0 1", "Ramp 7 8");
    for (tuning, start, cause) in [
        (holding(&["x.tall"]), STEPS, r#"there is no "x.tall" to hold"#),
        (holding(&["x", "y"]), STEPS, "nothing can move"),
        (holding(&[]), &far_off, r#"gives "y" a value on too few rows"#),
    ] {
        let message = tune(&tuning, start, &rows).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
