//! Where a robot came to rest, and why. It needs only the record of the steps.

use std::ops::RangeInclusive;

use wayfold_sim::Step;

use crate::drive::wording::{self, Hindrance, STILL};

/// In metres. If the robot moves less than this between two halts, they count as one stop.
const CREEP: f64 = 0.02;
/// In seconds. Every robot takes a moment to set off.
const SHORTEST_WAIT_AT_START: f64 = 1.0;
const MOST_CAUSES: usize = 4;

pub struct Stop {
    pub steps: RangeInclusive<usize>,
    /// The step at which the robot began to slow down.
    pub braked_at: usize,
    /// In the order in which they first arose, from then on.
    pub hindrances: Vec<Hindrance>,
    pub text: String,
}

/// A turn on the spot is a stop too.
pub fn stops(steps: &[Step]) -> Vec<Stop> {
    let mut spans = Vec::<[usize; 2]>::new();
    let (mut travel, mut before) = (0.0, steps[0].time);
    for (index, step) in steps.iter().enumerate() {
        travel += step.twist.speed.abs() * (step.time - std::mem::replace(&mut before, step.time));
        if step.twist.speed.abs() < STILL {
            match spans.last_mut() {
                Some([_, last]) if travel < CREEP => *last = index,
                _ => spans.push([index; 2]),
            }
            travel = 0.0;
        }
    }
    spans.retain(|&[first, last]| first > 0 || steps[last].time - steps[0].time >= SHORTEST_WAIT_AT_START);
    spans.into_iter().map(|[first, last]| stop(steps, first, last)).collect()
}

fn stop(steps: &[Step], first: usize, last: usize) -> Stop {
    let speed = |index: usize| steps[index].twist.speed.abs();
    let braked_at = (1..=first).rfind(|&index| speed(index - 1) <= speed(index)).unwrap_or(0);
    let mut decisions = steps[braked_at..last].iter().filter_map(|step| step.decision.as_ref());
    let mut hindrances = Vec::new();
    for hindrance in decisions.clone().flat_map(wording::hindrances) {
        if !hindrances.contains(&hindrance) {
            hindrances.push(hindrance);
        }
    }
    let words: Vec<_> = hindrances.iter().take(MOST_CAUSES).map(|it| it.words.as_str()).collect();
    let cause = match decisions.next_back() {
        Some(decision) if words.is_empty() => {
            format!("no speed was asked for while {}", wording::reason(decision))
        }
        _ => words.join(", then "),
    };
    // A step's speed is that of the period before it.
    let duration = steps[last].time - steps[first.saturating_sub(1)].time;
    let text = format!("{:.2} s: stops for {duration:.2} s. Cause: {cause}", steps[first].time);
    Stop { steps: first..=last, braked_at, hindrances, text }
}
