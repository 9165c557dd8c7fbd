//! `Tuning::minimise`.

use std::ops::ControlFlow;

use fuzzy_core::Engine;
use fuzzy_core::learn::{LearnError, Search, Tuning};

use crate::{BRAKE, fll, hash, output, quietly, text};

const SHORT: Search = Search { generations: 25, population: 8, spread: 0.3 };

#[test]
fn several_engines_are_tuned_at_once_to_the_same_bits_everywhere() {
    let brake = fll(BRAKE);
    let forces = |engines: &[&Engine<'_>]| [0, 1].map(|engine| output(engines[engine], &[3.0, 1.0]));
    let cost =
        |engines: &[&Engine<'_>], _| (forces(engines)[0] - 40.0).abs() + (forces(engines)[1] - 70.0).abs();
    let tuned = Tuning::default().minimise(&[brake.engine(); 2], SHORT, cost, quietly).unwrap();
    let engines = Vec::from_iter(tuned.engines.iter().map(|file| file.engine()));
    assert!((tuned.after - cost(&engines, 0)).abs() < 1e-12);
    assert!(tuned.before > 25.0 && tuned.after < 3.0, "{tuned:?}");
    // This changes with the method or with basin's version. It must not change with the CPU or the build's profile.
    assert_eq!(hash(&text(&tuned.engines[0])), 1_675_576_904_732_345_696);
}

#[test]
fn each_generation_has_its_number_and_the_last_comparison_a_new_one() {
    let (brake, mut seen) = (fll(BRAKE), Vec::new());
    let cost = |_: &[&Engine<'_>], generation| {
        seen.push(generation);
        1.0
    };
    let tuned = Tuning::default()
        .minimise(&[brake.engine()], Search { generations: 2, ..SHORT }, cost, quietly)
        .unwrap();
    assert_eq!(seen, [&[0; 9][..], &[1; 9], &[2; 3]].concat());
    assert_eq!(text(&tuned.engines[0]), text(&brake));
}

#[test]
fn trials_without_a_cost_are_shunned() {
    let brake = fll(BRAKE);
    let cost = |engines: &[&Engine<'_>], _| {
        Some(output(engines[0], &[3.0, 1.0])).filter(|force| *force > 40.0).unwrap_or(f64::NAN)
    };
    let tuned = Tuning::default().minimise(&[brake.engine()], SHORT, cost, quietly).unwrap();
    assert!(tuned.after > 40.0 && tuned.after < 41.0, "{}", tuned.after);
}

#[test]
fn a_search_that_cannot_run_says_why() {
    let brake = fll(BRAKE);
    let run = |search, cost, flow| {
        Tuning::default().minimise(&[brake.engine()], search, |_, _| cost, |_| flow).unwrap_err()
    };
    assert_eq!(run(SHORT, 1.0, ControlFlow::Break(())), LearnError::Stopped);
    for (search, cost, cause) in [
        (SHORT, f64::NAN, "not a number"),
        (Search { population: 3, ..SHORT }, 1.0, "population"),
        (Search { generations: 0, ..SHORT }, 1.0, "generation"),
        (Search { spread: f64::NAN, ..SHORT }, 1.0, "spread"),
    ] {
        assert!(run(search, cost, ControlFlow::Continue(())).to_string().contains(cause), "{cause}");
    }
}
