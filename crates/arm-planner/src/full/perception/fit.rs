//! A leg of a track: a stretch of even, straight motion, fitted by least squares. Time is counted in periods.

use wayfold_geom::Vector;

use crate::Point;

#[derive(Clone, Copy, Debug)]
pub(super) struct LineFit {
    pub count: u32,
    pub first_time: f64,
    pub last_time: f64,
    mean_time: f64,
    mean_place: Point,
    time_spread: f64,
    covariance: Vector,
}

impl LineFit {
    pub fn new(time: f64, place: Point) -> Self {
        let (time_spread, covariance) = (0.0, Vector::zeros());
        Self {
            count: 1,
            first_time: time,
            last_time: time,
            mean_time: time,
            mean_place: place,
            time_spread,
            covariance,
        }
    }

    pub fn add(&mut self, time: f64, place: Point) {
        self.count += 1;
        self.last_time = time;
        let later = time - self.mean_time;
        self.mean_time += later / f64::from(self.count);
        self.mean_place += (place - self.mean_place) / f64::from(self.count);
        self.time_spread += later * (time - self.mean_time);
        self.covariance += (place - self.mean_place) * later;
    }

    /// In metres a period.
    pub fn velocity(&self) -> Vector {
        if self.count > 1 { self.covariance / self.time_spread } else { Vector::zeros() }
    }

    pub fn length(&self) -> f64 {
        self.velocity().norm() * (self.last_time - self.first_time)
    }

    pub fn at(&self, time: f64) -> Point {
        self.mean_place + self.velocity() * (time - self.mean_time)
    }
}
