//! All the vehicles of a brief, and the sizes that they call for.

use std::f64::consts::FRAC_PI_2;

use grid_planner::{Segment, Site};

use super::curves;
use crate::brief::Brief;
use crate::driver::Driver;
use crate::error::HasTrailers;

/// Some of the vehicles, with a bit for each.
pub(super) type Users = u32;

pub(super) struct Fleet<'a> {
    pub site: &'a Site,
    pub drivers: Vec<Driver<'a>>,
    /// The least agile first, so that the others can share its curves.
    pub order: Vec<usize>,
    /// The greatest [size](Driver::size).
    pub size: f64,
}

impl<'a> Fleet<'a> {
    pub fn new(site: &'a Site, brief: &'a Brief) -> Result<Self, HasTrailers> {
        let drivers: Vec<_> =
            brief.vehicles.iter().map(|it| Driver::new(site, &it.robot)).collect::<Result<_, _>>()?;
        let mut order: Vec<_> = (0..drivers.len()).collect();
        let key = |i: usize| (drivers[i].robot.car().is_some(), turning_room(&drivers[i]));
        order.sort_by(|&a, &b| key(b).0.cmp(&key(a).0).then(key(b).1.total_cmp(&key(a).1)));
        Ok(Self { site, size: drivers.iter().map(Driver::size).fold(0.0, f64::max), drivers, order })
    }

    /// Those for which `test` holds.
    pub fn those(&self, test: impl Fn(usize, &Driver<'a>) -> bool) -> Users {
        self.drivers
            .iter()
            .enumerate()
            .filter(|(i, driver)| test(*i, driver))
            .fold(0, |users, (i, _)| users | 1 << i)
    }

    pub fn users(&self, segments: &[Segment]) -> Users {
        self.those(|_, driver| driver.drives(segments))
    }

    pub fn among(&self, users: Users) -> impl Iterator<Item = (usize, &Driver<'a>)> {
        self.drivers.iter().enumerate().filter(move |(i, _)| includes(users, *i))
    }

    /// The least distance between two lanes on which any two vehicles can pass.
    pub fn passing_distance(&self) -> f64 {
        self.drivers.iter().map(|it| 2.0 * (it.half_width() + it.robot.margin)).fold(0.0, f64::max)
    }
}

pub(super) fn includes(users: Users, vehicle: usize) -> bool {
    users >> vehicle & 1 == 1
}

/// How far before a right-angled corner a vehicle likes to begin its turn.
pub(super) fn turning_room(driver: &Driver<'_>) -> f64 {
    curves::corners(driver, FRAC_PI_2).next().map_or(0.0, |corner| corner.setback()).max(driver.size())
}
