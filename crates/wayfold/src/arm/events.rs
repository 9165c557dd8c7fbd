//! An arm's stops, its narrowest place and a mover's touch, from the record and the scene.

use arm_planner::Reason;
use wayfold_geom::Point;
use wayfold_sim::arm::World;

use super::{Method, Reach, Status, wording};
use crate::draw::Marker;
use crate::draw::replay::Event;
use crate::words::{fixed, mover_name};

/// In radians a period: less than a degree in a thousand periods.
const STILL: f64 = 1e-5;
/// In periods. The first search always takes a few.
const SHORTEST_WAIT_AT_START: usize = 20;

pub fn of(reach: &Reach<'_>) -> Vec<Event> {
    let world = World::new(&reach.task.scene);
    stops(reach).into_iter().chain(narrowest(reach, &world)).chain(touch(reach, &world)).collect()
}

/// An event that is marked at the arm's tip.
pub fn event(reach: &Reach<'_>, marker: Marker, iteration: usize, words: &str) -> Event {
    let tip = reach.task.scene.arm.tip(&reach.episode.steps[iteration].angles);
    Event::new(marker, iteration, tip, format!("Iteration {iteration}: {words}"))
}

/// The number and the centre of the mover that is nearest to the arm, and the gap between them.
pub fn nearest_mover(reach: &Reach<'_>, iteration: usize) -> Option<(usize, Point, f64)> {
    let scene = &reach.task.scene;
    let (world, angles) = (World::new(scene), &reach.episode.steps[iteration].angles);
    let time = iteration as f64 * scene.arm.period();
    let gaps = scene.movers.iter().enumerate().filter_map(|(index, mover)| {
        Some((index, mover.center_at(time)?, world.mover_gap(mover, angles, time)?))
    });
    gaps.min_by(|a, b| a.2.total_cmp(&b.2))
}

fn stops(reach: &Reach<'_>) -> Vec<Event> {
    let (steps, has_rules) =
        (&reach.episode.steps, matches!(reach.method, Some(Method::Paper | Method::Tuned)));
    let stands = |&iteration: &usize| (steps[iteration + 1].angles - steps[iteration].angles).amax() < STILL;
    let standing: Vec<_> = (0..steps.len() - 1).filter(stands).collect();
    let stop = |run: &[usize]| {
        let mut reasons = Vec::new();
        for reason in run.iter().filter_map(|&iteration| steps[iteration].reason) {
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        let causes: Vec<_> =
            reasons.iter().map(|&reason| wording::cause_of_stop(reason, has_rules)).collect();
        let duration = run.len() as f64 * reach.task.scene.arm.period();
        let mut words = format!("stops for {duration:.3} s. Cause: {}", causes.join(", then "));
        let mover = nearest_mover(reach, run[0]).filter(|_| reasons.contains(&Reason::Yielding));
        if let Some((index, _, gap)) = mover {
            words += &format!(". Nearest: {}, {} m away", mover_name(index), fixed(gap, 3));
        }
        let causes = Vec::from_iter(mover.map(|(_, center, _)| center));
        Event { steps: run[0]..=run[run.len() - 1], causes, ..event(reach, Marker::Stop, run[0], &words) }
    };
    standing
        .chunk_by(|a, b| a + 1 == *b)
        .filter(|run| run[0] > 0 || run.len() >= SHORTEST_WAIT_AT_START)
        .map(stop)
        .collect()
}

fn narrowest(reach: &Reach<'_>, world: &World<'_>) -> Option<Event> {
    let gaps = reach.episode.steps.iter().map(|step| world.fixed_gap(&step.angles)).enumerate();
    let (iteration, gap) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, gap)| gap.is_finite())?;
    let is_to_itself = reach.task.scene.arm.posture(&reach.episode.steps[iteration].angles).self_gap() <= gap;
    let other = if is_to_itself { "itself" } else { "a fixed obstacle" };
    let words = format!("the narrowest place. The arm is {} m from {other}", fixed(gap.max(0.0), 3));
    Some(event(reach, Marker::Narrowest, iteration, &words))
}

/// Any touch ends an arm's episode. The contact may be over by the end of the period, so the nearest obstacle is named.
fn touch(reach: &Reach<'_>, world: &World<'_>) -> Option<Event> {
    let last = reach.episode.iterations();
    let (index, center, gap) =
        nearest_mover(reach, last).filter(|_| reach.episode.status == Status::Collided)?;
    let words = format!("touched by {}", mover_name(index));
    (gap <= world.fixed_gap(&reach.episode.steps[last].angles).max(0.0))
        .then(|| Event { causes: vec![center], ..event(reach, Marker::Touch, last, &words) })
}
