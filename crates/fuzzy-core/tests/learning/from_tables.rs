//! `Learning::fit`.

use std::ops::ControlFlow;

use fuzzy_core::files::{self, Format};
use fuzzy_core::learn::{Layout, LearnError, Learning, Learnt, Role, Stage, Table};

use crate::{error, hash, output, quietly, rows, text};

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

fn learn(layout: Layout, inputs: usize, rows: &[f64]) -> Result<Learnt, LearnError> {
    Learning { layout, seed: 0 }.fit(&Table::new(&NAMES[..=inputs], rows)?, quietly)
}

fn saddle(x: &[f64]) -> f64 {
    x[0] * x[1] + libm::sin(2.0 * x[0])
}

#[test]
fn a_grid_has_a_rule_for_each_combination_and_fits_a_smooth_surface() {
    let learnt = learn(Layout::Grid(3), 2, &rows(200, 2, 0.0, 1, saddle)).unwrap();
    let design = learnt.engine.engine().design();
    assert_eq!(design.blocks[0].rules.len(), 9);
    assert_eq!(
        Vec::from_iter(design.inputs[0].terms.iter().map(|term| term.name)),
        ["low", "medium", "high"]
    );
    assert!(error(learnt.engine.engine(), &rows(300, 2, 0.0, 2, saddle)) < 0.003);
}

#[test]
fn it_tells_curved_inputs_from_straight_and_idle_ones_and_does_not_fit_the_noise() {
    let target = |x: &[f64]| 2.0 * x[1] * x[3] + x[4];
    let learnt = learn(Layout::Chosen, 5, &rows(400, 5, 0.3, 1, target)).unwrap();
    assert_eq!(learnt.roles, [Role::Unused, Role::Condition, Role::Unused, Role::Condition, Role::Linear]);
    let (engine, noise) = (learnt.engine.engine(), 0.3 / 3f64.sqrt());
    assert!(error(engine, &rows(300, 5, 0.0, 2, target)) < noise / 3.0);
    assert!((learnt.held_out.error / noise - 1.0).abs() < 0.2, "{}", learnt.held_out.error);
    assert_eq!(output(engine, &[0.9, 0.2, -0.9, 0.4, 0.5]), output(engine, &[0.0, 0.2, 0.0, 0.4, 0.5]));
}

#[test]
fn a_plane_gets_one_rule_even_if_columns_repeat_or_are_constant() {
    let plane = rows(60, 2, 0.0, 1, |x| 3.0 * x[0] - x[1] + 7.0);
    let table = Vec::from_iter(plane.chunks(3).flat_map(|row| [row[0], 5.0, row[0], row[1], row[2]]));
    let learnt = learn(Layout::Chosen, 4, &table).unwrap();
    assert_eq!(learnt.layout, Layout::Clusters(0));
    assert_eq!(learnt.roles.iter().filter(|role| **role == Role::Linear).count(), 2);
    assert!(error(learnt.engine.engine(), &table) < 1e-8);
}

#[test]
fn it_stays_tame_where_long_tailed_inputs_leave_no_rows() {
    let stretch = |x: f64| libm::exp(2.0 * x + x * x * x);
    for seed in 0..4 {
        let table = rows(300, 2, 0.05, seed, |x| libm::log(stretch(x[0])) + stretch(x[1]).sqrt());
        let table = table.chunks(3).filter(|row| row[0] + row[1] < 1.0);
        let table = Vec::from_iter(table.flat_map(|row| [stretch(row[0]), stretch(row[1]), row[2]]));
        let learnt = learn(Layout::Chosen, 2, &table).unwrap();
        for at in (1..10).map(|step| f64::from(step) * 1.5).map(|x| [x, 15.0 - x]) {
            let miss = output(learnt.engine.engine(), &at) - libm::log(at[0]) - at[1].sqrt();
            assert!(miss.abs() < 4.0, "{seed}: {miss} at {at:?}");
        }
    }
}

#[test]
fn units_make_no_difference() {
    let plain = rows(120, 2, 0.05, 1, saddle);
    let scaled =
        Vec::from_iter(plain.chunks(3).flat_map(|row| [row[0] * 1e-9, row[1] * 1e3 + 1e7, row[2] * 1e20]));
    let errors =
        [&plain, &scaled].map(|rows| error(learn(Layout::Grid(2), 2, rows).unwrap().engine.engine(), rows));
    assert!((errors[1] / errors[0] / 1e20 - 1.0).abs() < 1e-3, "{errors:?}");
}

#[test]
fn clusters_come_with_a_default_rule_and_survive_every_format() {
    let table = rows(150, 3, 0.02, 1, saddle);
    let learnt = learn(Layout::Clusters(4), 3, &table).unwrap();
    let engine = learnt.engine.engine();
    assert_eq!(engine.design().blocks[0].rules.len(), 5);
    assert!(output(engine, &[1e6, -1e6, 0.0]).is_finite());
    for format in [Format::Fll, Format::Fis, Format::Fcl] {
        let copy = files::read(&files::write(engine, format).unwrap().text, format).unwrap();
        assert_eq!(error(copy.engine(), &table), error(engine, &table), "{format:?}");
    }
}

/// The hash changes with any change to the method. It must not change with the CPU or the build's profile.
#[test]
fn a_seed_gives_the_same_bits_everywhere() {
    let table = rows(80, 2, 0.1, 1, saddle);
    let table = Table::new(&NAMES[..3], &table).unwrap();
    let [first, second] = [0, 1].map(|seed| {
        hash(&text(&Learning { seed, ..Learning::default() }.fit(&table, quietly).unwrap().engine))
    });
    assert_eq!(first, 13_027_808_003_660_890_419);
    assert_ne!(first, second);
}

#[test]
fn the_observer_sees_each_stage_and_can_stop_the_work() {
    let (table, mut stages) = (rows(80, 2, 0.1, 1, saddle), Vec::new());
    let stopped = Learning::default().fit(&Table::new(&NAMES[..3], &table).unwrap(), |progress| {
        stages.push(progress.stage);
        if progress.stage == Stage::Fitting { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    stages.dedup();
    assert_eq!(stages, [Stage::ChoosingInputs, Stage::ChoosingSize, Stage::Fitting]);
    assert_eq!(stopped.unwrap_err(), LearnError::Stopped);
}

#[test]
fn what_cannot_be_learnt_is_refused_with_its_cause() {
    let good = rows(40, 2, 0.0, 1, saddle);
    let with = |place: usize, value: f64| [&good[..place], &[value], &good[place + 1..]].concat();
    for (layout, table, cause) in [
        (Layout::Chosen, rows(40, 2, 0.0, 1, |_| 4.5), r#"the target "c" is 4.5 in every row"#),
        (Layout::Chosen, (0..40).flat_map(|row| [1.0, 2.0, row.into()]).collect(), "every input is constant"),
        (Layout::Chosen, good[..27].to_vec(), "there are only 9"),
        (Layout::Chosen, good[..100].to_vec(), "100 numbers do not make rows of 3"),
        (Layout::Chosen, with(7, f64::NAN), r#"column "b" has NaN in its row 3"#),
        (Layout::Chosen, with(0, 1e300), "within ±1e100"),
        (Layout::Grid(4), good.clone(), "16 rules on 2 inputs have 48 coefficients, and only 40 rows"),
        (Layout::Grid(1), good.clone(), "from 2 to 100 terms"),
        (Layout::Clusters(usize::MAX), good.clone(), "from 2 to 100 rules"),
    ] {
        let message = learn(layout, 2, &table).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
