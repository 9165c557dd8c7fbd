//! The paper's three units, with two changes: the sets allow for the body's width, and the best peak replaces the mean of
//! the maxima.

use core::f64::consts::{PI, TAU};

use fuzzy_core::Engine;
use fuzzy_core::angle::{AngleSet, Sector, any_of};
use wayfold_control::{Decision, Reason, Rig, Twist};
use wayfold_geom::{Point, heading, wrap};

use crate::speed;
use crate::style::Style;

/// Surfaces are gathered in this many sectors, counted from the target's bearing.
const SECTORS: usize = 12;

/// The fuzzy stage of both navigators, for one period: give it surfaces, then ask for a decision. It has no guard.
#[derive(Clone, Debug)]
pub struct Steering<'a> {
    rig: &'a Rig,
    speed_rules: &'a Engine<'a>,
    target: Point,
    bearing: f64,
    /// Half the body's width with its margin, and the extra clearance that is preferred.
    half_width: f64,
    berth: f64,
    /// Surfaces beyond this do not count.
    sight: f64,
    forbidden: [Option<Forbidden>; SECTORS],
}

/// The directions, from the target's bearing, in which the body would brush the surfaces of one sector.
#[derive(Clone, Copy, Debug)]
struct Forbidden {
    edges: [f64; 2],
    /// The angle past each edge within which the body would pass nearer than it prefers.
    fringes: [f64; 2],
}

/// A direction that has been chosen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    /// From the target's bearing, and from the heading.
    off: f64,
    turn: f64,
    /// The degree to which it is traversable.
    room: f64,
}

impl Choice {
    pub fn explain(
        choice: Option<Self>,
        rules: &Engine<'_>,
        mut each: impl FnMut(&str, &Engine<'_>, &[f64]),
    ) {
        choice.into_iter().for_each(|choice| each("speed", rules, &[choice.turn.abs(), choice.room]));
    }
}

impl<'a> Steering<'a> {
    /// For a target in the body's frame.
    pub fn new(rig: &'a Rig, target: Point) -> Self {
        Self::styled(rig, target, &speed::SPEED, Style::PLAIN)
    }

    pub(crate) fn styled(rig: &'a Rig, target: Point, speed_rules: &'a Engine<'a>, style: Style) -> Self {
        let body = &rig.robot().footprint;
        let half_width = body.bounds().max.y.max(-body.bounds().min.y) + rig.margin();
        let sight = target.coords.norm().min(style.sight * body.reach());
        let (bearing, berth) = (heading(target.coords), style.berth * half_width);
        Self { rig, speed_rules, target, bearing, half_width, berth, sight, forbidden: [None; SECTORS] }
    }

    /// Takes in a point of a surface, in the body's frame.
    pub fn avoid(&mut self, point: Point) {
        let distance = point.coords.norm();
        if distance >= self.sight {
            return;
        }
        let off = wrap(heading(point.coords) - self.bearing);
        let brushing = |width: f64| libm::asin((width / distance).min(1.0));
        let core = brushing(self.half_width);
        let (edges, fringe) = ([off - core, off + core], brushing(self.half_width + self.berth) - core);
        let sector = ((off + PI) / TAU * SECTORS as f64) as usize % SECTORS;
        let held = self.forbidden[sector].get_or_insert(Forbidden { edges, fringes: [fringe; 2] });
        for side in [0, 1] {
            if (edges[side] > held.edges[side]) == (side == 1) {
                (held.edges[side], held.fringes[side]) = (edges[side], fringe);
            }
        }
    }

    /// The best direction within `latitude` of the target's, driven at no more than `speed`. None if all are forbidden.
    pub fn decide(&self, latitude: f64, speed: f64) -> Option<Decision> {
        Some(self.drive(self.choose(latitude)?, speed))
    }

    pub(crate) fn choose(&self, latitude: f64) -> Option<Choice> {
        let (mut sets, mut count) = ([Sector::new(0.0, 0.0, 0.0)?; SECTORS], 0);
        for Forbidden { edges: [right, left], fringes } in self.forbidden.into_iter().flatten() {
            let (center, core) = (right.midpoint(left), ((left - right) / 2.0).min(PI));
            let reach = (core + fringes[usize::from(center < 0.0)]).min(PI);
            if center.abs() - reach < latitude {
                sets[count] = Sector::new(center, core, reach)?;
                count += 1;
            }
        }
        let traversable = any_of(&sets[..count]).complement();
        // Of two ways that are equally good, the one that needs less turning.
        let off = (&traversable).min(Sector::new(0.0, 0.0, latitude)?).best_peak(-self.bearing)?.direction;
        Some(Choice { off, turn: wrap(self.bearing + off), room: traversable.degree(off) })
    }

    /// Straight for the target, at the pace for a narrow place.
    #[cfg(feature = "memory")]
    pub(crate) fn straight(&self) -> Choice {
        Choice { off: 0.0, turn: self.bearing, room: 0.0 }
    }

    pub(crate) fn drive(&self, Choice { off, turn, room }: Choice, most: f64) -> Decision {
        let limits = self.rig.dynamics();
        // Any faster, and the robot would circle a near target.
        let circling = limits.max_turn_rate * self.target.coords.norm() / (2.5 * turn.abs());
        let speed =
            (limits.max_speed * speed::share(self.speed_rules, turn.abs(), room)).min(most).min(circling);
        let reason = match () {
            () if speed == 0.0 && most > 0.0 => Reason::Turning,
            () if off.abs() > 1e-3 => Reason::Avoiding,
            () => Reason::Seeking,
        };
        Decision::new(Twist::new(speed, self.rig.steady_turn_rate(turn)), reason)
    }
}
