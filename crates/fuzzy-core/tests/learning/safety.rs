//! What must hold for any table and any cost.

use fuzzy_core::files::{self, Format};
use fuzzy_core::learn::{Layout, Learning, Search, Table, Tuning, changes};
use fuzzy_core::{Coverage, Engine, Slot};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{BRAKE, fll, output, quietly, rows};

/// Evenly spread, on a lattice, with a long tail, and nearly constant.
const WARPS: [fn(f64) -> f64; 4] = [|x| x, f64::round, |x| 1.0 / (1.001 + x), |x| f64::from(x > 0.7)];

/// Wild trials, since a constant cost gives the search no direction.
fn for_wild_trials(engine: &Engine<'_>, seed: u64, mut check: impl FnMut(&Engine<'_>)) {
    let (search, mut trials) = (Search { generations: 1, population: 6, spread: 5.0 }, 0);
    let cost = |engines: &[&Engine<'_>], _| {
        check(engines[0]);
        trials += 1;
        1.0
    };
    let tuning = Tuning { seed, is_symmetric: seed.is_multiple_of(2), ..Tuning::default() };
    tuning.minimise(&[engine], search, cost, quietly).unwrap();
    assert!(trials > 4, "only {trials} trials made an engine");
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_learnt_engine_has_a_rule_that_fuzzylite_would_fire_everywhere(
        seed: u64,
        count in 30..70usize,
        warps in [0..4usize, 0..4usize, 0..4usize],
        layout in prop::sample::select(&[Layout::Chosen, Layout::Grid(2), Layout::Grid(3), Layout::Clusters(5)][..]),
    ) {
        let table = rows(count, 2, 0.1, seed, |x| x[0] * x[1] * 2.0);
        let table = Vec::from_iter(table.iter().zip(warps.iter().cycle()).map(|(&value, &warp)| WARPS[warp](value.clamp(-1.0, 1.0))));
        prop_assume!((0..3).all(|column| table.chunks(3).any(|row| row[column] != table[column])));
        let learnt = Learning { layout, seed }.fit(&Table::new(&["a", "b", "y"], &table).unwrap(), quietly).unwrap();
        let (engine, inputs) = (learnt.engine.engine(), learnt.engine.engine().design().inputs);
        prop_assert_eq!(engine.coverage(0, 10_000_000), Coverage::Complete);
        prop_assert!(learnt.held_out.error.is_finite());
        for cell in 0..121 {
            let at = |input: usize, step: i32| inputs[input].range[0] + (inputs[input].range[1] - inputs[input].range[0]) * f64::from(step) / 10.0;
            let (mut scratch, mut strongest) = (vec![Slot::EMPTY; engine.scratch_len()], 0.0f64);
            let fired = |_, _, strength| strongest = strongest.max(strength);
            let answer = engine.explain(&[at(0, cell / 11), at(1, cell % 11)], &mut scratch, Default::default(), fired);
            prop_assert!(answer.unwrap().output(0).is_ok() && strongest > 9e-5);
        }
    }

    #[test]
    fn no_trial_breaks_the_order_of_corners_or_a_partition(seed: u64) {
        let brake = fll(BRAKE);
        for_wild_trials(brake.engine(), seed, |engine| {
            let changes = changes(brake.engine().design(), engine.design());
            let corners = changes.iter().flat_map(|it| it.before.iter().zip(&it.after).map(|pair| (it.variable, pair)));
            for ((variable, (old, new)), (other, (other_old, other_new))) in corners.clone().flat_map(|a| corners.clone().map(move |b| (a, b))) {
                assert!(variable != other || old.total_cmp(other_old) == new.total_cmp(other_new), "{changes:?}");
            }
            assert!((0..=20).all(|step| (0.0..=100.0).contains(&output(engine, &[f64::from(step) / 2.0, 1.0]))));
        });
    }

    #[test]
    fn terms_of_every_shape_can_be_tuned(seed: u64) {
        let everything = fll(include_str!("../engines/samples/everything.fll"));
        for_wild_trials(everything.engine(), seed, |engine| {
            let copy = fll(&files::write(engine, Format::Fll).unwrap().text);
            assert_eq!(changes(engine.design(), copy.engine().design()), []);
        });
    }
}
