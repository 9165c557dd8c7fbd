//! A decision in a person's words. No other part of a page reads a decision's reason or what the guard did.

use std::cmp::Reverse;

use wayfold_control::{Decision, Guarded, Reason, Twist};
use wayfold_sim::Step;

use crate::words::fixed;

/// In metres or radians a second. Anything less reads as 0.00.
pub const STILL: f64 = 0.005;

/// What the robot does at a step that has a decision.
pub fn caption(&Step { time, twist, decision, .. }: &Step) -> Option<String> {
    let decision = &decision?;
    let guard = if decision.guarded.intervened() {
        format!("; the guard {}", guard(decision, twist))
    } else {
        String::new()
    };
    Some(format!("{time:.2} s, {} m/s: {}{guard}", fixed(twist.speed, 2), decision.reason))
}

/// A reason without the advice in its brackets.
pub fn brief(reason: Reason) -> String {
    let mut words = reason.to_string();
    words.truncate(words.find(" (").unwrap_or(words.len()));
    words
}

/// What the navigator found out about its robot, each with the number of its step.
pub fn notices(steps: &[Step]) -> impl Iterator<Item = (usize, String)> {
    let notice = |index: usize| steps[index].decision?.notice;
    // A navigator that is late leaves its last decision in place.
    let new = (0..steps.len()).filter(move |&index| index == 0 || notice(index - 1) != notice(index));
    new.filter_map(move |index| Some((index, format!("{:.2} s: {}", steps[index].time, notice(index)?))))
}

pub fn command(decision: &Decision, twist: Twist) -> String {
    let Twist { speed, turn_rate, .. } = decision.command;
    let (speed, turn_rate) = (fixed(speed, 2), fixed(turn_rate.to_degrees(), 0));
    format!("Command: {speed} m/s, {turn_rate}°/s. The guard {}", guard(decision, twist))
}

/// A robot that the guard stops goes on moving until it has braked.
fn guard(decision: &Decision, twist: Twist) -> &'static str {
    let is_moving = twist.speed.abs() >= STILL || twist.turn_rate.abs() >= STILL;
    match decision.guarded {
        Guarded::Unguarded => "is not part of this navigator",
        Guarded::Stopped if is_moving => "is braking",
        Guarded::Stopped => "holds it at rest",
        guarded if guarded.intervened() => "limits the command",
        _ => "passed it",
    }
}

/// Says what made a decision when no fuzzy rule did. `steering` is the answer for ordinary driving in the open.
pub fn decider(decision: &Decision, steering: &'static str) -> &'static str {
    match decision.reason {
        Reason::Fault(_) => "the check of the inputs stops the robot until they can be trusted",
        Reason::Planning => "the robot waits until the search for a route ends",
        Reason::Manoeuvring => "the robot follows a manoeuvre that was planned for its whole body",
        Reason::Retreating => "recovery moves the robot to where there is more room",
        Reason::Turning => "the turn limits set how it turns on the spot",
        Reason::Looking => "the robot turns or waits until its sensor has seen enough",
        Reason::Yielding | Reason::Waiting => "the predicted paths of movers set the speed",
        Reason::Passing => "the speed is one from which the robot can slow in time for someone who steps out",
        Reason::Creeping => "the rider's joystick sets the command, at a creeping speed",
        Reason::Obeying | Reason::Released => "the rider's joystick sets the command",
        Reason::Correcting => "shared control bends or slows what the joystick asks, so as to keep clear",
        Reason::Blocked => "no open path is known, so the robot stops",
        Reason::Blind => "the robot may not enter space that its sensor has not seen",
        Reason::Arriving | Reason::Arrived => "the robot stops, as it is within the goal's tolerance",
        Reason::Unreachable => "the search has shown that no route is left",
        _ => steering,
    }
}

/// Something in a decision that can bring a robot to rest.
#[derive(Clone, PartialEq)]
pub struct Hindrance {
    pub words: String,
    /// Whether it can be due to a mover, and to something fixed.
    pub may_be_mover: bool,
    pub may_be_fixed: bool,
}

/// A decision simply to drive on has none.
pub fn hindrances(decision: &Decision) -> impl Iterator<Item = Hindrance> {
    let new = |words, may_be_mover, may_be_fixed| Some(Hindrance { words, may_be_mover, may_be_fixed });
    let reason = decision.reason;
    let own = match reason {
        Reason::Seeking | Reason::Obeying | Reason::Creeping => None,
        Reason::Fault(fault) => new(fault.to_string(), false, false),
        Reason::Yielding | Reason::Waiting => new(reason.to_string(), true, false),
        Reason::Released
        | Reason::Arriving
        | Reason::Arrived
        | Reason::Blind
        | Reason::Planning
        | Reason::Turning => new(reason.to_string(), false, false),
        _ => new(reason.to_string(), true, true),
    };
    // For these the guard only carries out the stop.
    let is_guarded = decision.guarded.intervened() && !matches!(reason, Reason::Fault(_) | Reason::Blind);
    own.into_iter()
        .chain(new("the guard saw a risk of contact".to_owned(), true, true).filter(|_| is_guarded))
}

/// The reason alone.
pub fn reason(decision: &Decision) -> String {
    decision.reason.to_string()
}

/// How many steps gave each reason, the commonest first.
pub fn reason_counts(steps: &[Step]) -> Vec<(Reason, usize)> {
    let mut counts: Vec<(Reason, usize)> = Vec::new();
    for decision in steps.iter().filter_map(|step| step.decision) {
        match counts.iter_mut().find(|(reason, _)| *reason == decision.reason) {
            Some((_, count)) => *count += 1,
            None => counts.push((decision.reason, 1)),
        }
    }
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
