//! A static library with its own panic handler and no allocator, which runs generated source of both cores.
//!
//! If anything brought in `std`, there would be two panic handlers; if `alloc`, an allocator would be missing.

#![no_std]

mod navigators;

use core::hint::black_box;

use fuzzy_core::Slot;
use fuzzy_core::angle::{AngleSet, Sector};

include!("../../../crates/fuzzy-core/tests/engines/samples/everything.rs");
include!("../../../crates/nn-core/tests/models/exported.rs");

// `black_box` keeps all of each core in the library, and not only what these constants use.

#[unsafe(no_mangle)]
extern "C" fn fuzzy(a: f64, b: f64) -> f64 {
    let mut scratch = [Slot::EMPTY; ENGINE.scratch_len()];
    let answer = black_box(&ENGINE).evaluate(&[a, b], &mut scratch);
    answer.ok().and_then(|answer| answer.output(0).ok()).unwrap_or(f64::NAN)
}

#[unsafe(no_mangle)]
extern "C" fn direction(obstacle: f64, goal: f64) -> f64 {
    let sets = Sector::new(obstacle, 0.2, 0.4).zip(Sector::new(goal, 0.0, 1.5));
    let peak = sets.and_then(|(forbidden, desired)| forbidden.complement().min(desired).best_peak(goal));
    peak.map_or(f64::NAN, |peak| peak.direction)
}

#[unsafe(no_mangle)]
extern "C" fn network(a: f32, b: f32) -> f32 {
    let mut scratch = [0.0; NETWORK.scratch_len()];
    black_box(&NETWORK).run(&[a, b], &mut scratch).map_or(f32::NAN, |outputs| outputs[0])
}

#[unsafe(no_mangle)]
extern "C" fn arm(goal: f64, x: f64, y: f64) -> f64 {
    use arm_planner::{Arm, ArmSpec, Controller, Joints, PaperPlanner, Point, Scan};

    let Ok(arm) = Arm::new(black_box(ArmSpec::PAPER)) else { return f64::NAN };
    let mut scan = Scan::new(&arm, Joints::zeros());
    scan.record(1, Point::new(x, y));
    PaperPlanner::new(&arm, &arm.each(|_, _| goal)).map_or(f64::NAN, |mut it| it.step(&scan).angles[0])
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
