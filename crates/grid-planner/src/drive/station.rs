//! A place in a sequence of connections: a terminal, or where a lead meets the rest of the route.

use std::cell::OnceCell;

use wayfold_geom::{Pose, Vector, direction};

use super::driver::Driver;
use super::lead::Lead;
use super::path::Path;
use super::stops::Terminal;

pub(super) struct Station<'a> {
    pub terminal: Terminal,
    /// If this is where a manoeuvre meets the rest of the route: that manoeuvre.
    pub lead: Option<&'a Lead>,
    /// The pose at the manoeuvre's other end, or else this one.
    pub end: Pose,
    ahead: Vector,
    is_clear: OnceCell<bool>,
}

impl<'a> Station<'a> {
    pub fn new(terminal: Terminal) -> Self {
        Self {
            terminal,
            lead: None,
            end: terminal.pose,
            ahead: direction(terminal.pose.heading),
            is_clear: OnceCell::new(),
        }
    }

    /// The poses at an end, and if it has just one, the manoeuvres there.
    pub fn at_end(driver: &'a Driver, ends: &[Terminal], is_goal: bool) -> Vec<Self> {
        let mut stations: Vec<_> = ends.iter().copied().map(Self::new).collect();
        if let &[Terminal { pose: end, is_at_rest: true, .. }] = ends {
            stations.extend(driver.leads[usize::from(is_goal)].iter().map(|lead| {
                let terminal = Terminal { pose: end.then(&lead.terminal.pose), ..lead.terminal };
                Self { lead: Some(lead), end, ..Self::new(terminal) }
            }));
        }
        stations
    }

    /// The manoeuvre, if any, as it is driven.
    pub fn path(&self) -> Path {
        self.lead.map_or(Path::default(), |lead| {
            if lead.is_into_goal { lead.path.undone() } else { lead.path.clone() }
        })
    }

    pub fn is_clear(&self, driver: &Driver) -> bool {
        let keeps_margin =
            |lead: &Lead| driver.keeps(driver.vehicle.robot.margin, self.end, lead.path.pieces());
        *self.is_clear.get_or_init(|| self.lead.is_none_or(keeps_margin))
    }

    /// About what a connection to `to` costs: the distance, and the turning at both ends or a stop.
    #[inline]
    pub fn guess(&self, driver: &Driver, to: &Self, may_reverse: bool) -> f64 {
        let step = to.terminal.pose.position - self.terminal.pose.position;
        let distance = step.norm_squared().sqrt();
        if may_reverse || driver.vehicle.can_spin() || distance == 0.0 {
            return distance + if may_reverse { driver.vehicle.stop_cost() } else { 0.0 };
        }
        // Turning by α on a radius R adds R (α - sin α), which this follows without the trigonometry.
        let turning = |ahead: Vector| 0.57 * (1.0 - ahead.dot(&step) / distance).powi(2);
        // At an end, ramps and obstacles add about a radius, and a manoeuvre often does not fit. Allowing for both means that
        // a connection which is nearly the best is tried before all its rivals are worked out.
        let is_at_end = self.terminal.is_at_rest || to.terminal.is_at_rest;
        let allowance = f64::from(is_at_end) + f64::from(self.lead.is_some()) + f64::from(to.lead.is_some());
        distance
            + driver.turns.shape(driver.turns.tight).radius
                * (allowance + turning(self.ahead) + turning(to.ahead))
    }
}
