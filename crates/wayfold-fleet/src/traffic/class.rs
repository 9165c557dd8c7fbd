//! All that vehicles of one kind share: their roadmap, their stations and their parking places.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::roadmap::{Roadmap, Time, millis};
use super::schedule::Place;

#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub roadmap: Roadmap,
    /// For each station, the spots from which it is served. There are none if this class cannot get there and back.
    pub stations: Vec<Vec<u32>>,
    pub parking: Vec<u32>,
    times: FxHashMap<Vec<u32>, Arc<[u32]>>,
}

impl Class {
    pub fn new(roadmap: Roadmap, stations: Vec<Vec<u32>>, parking: Vec<u32>) -> Self {
        Self { roadmap, stations, parking, times: FxHashMap::default() }
    }

    pub fn place(&self, spot: u32) -> Place {
        Place { spot, area: self.roadmap.spot(spot).area }
    }

    /// As [`Roadmap::times_to`], but kept until the roadmap grows.
    pub fn times_to(&mut self, goals: &[u32]) -> Arc<[u32]> {
        let known = self.times.get(goals).filter(|it| it.len() == self.roadmap.spots.len()).cloned();
        known.unwrap_or_else(|| {
            let times = self.roadmap.times_to(goals);
            self.times.insert(goals.to_vec(), times.clone());
            times
        })
    }

    pub fn times_to_station(&mut self, station: usize) -> Arc<[u32]> {
        self.times_to(&self.stations[station].clone())
    }

    /// Works out the times to every station and parking place, so that no task has to wait for that.
    pub fn prepare(&mut self) {
        for goals in self.parking.iter().map(|&it| vec![it]).chain(self.stations.clone()).collect::<Vec<_>>()
        {
            self.times_to(&goals);
        }
    }

    /// From top speed to rest.
    pub fn braking(&self) -> Time {
        millis(self.roadmap.robot.max_speed / self.roadmap.robot.max_accel)
    }
}
