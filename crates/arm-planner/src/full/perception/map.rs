//! The obstacle map: the still surface points that have been sensed. A point stays until its place is seen to be clear.

use rustc_hash::FxHashMap;
use wayfold_control::arm::PATCHES;

use crate::full::scales::Scales;
use crate::{Arm, Echo, Point, Scan};

/// Only echoes within this share of the sensors' range are mapped. By then, the tracker has recognised a mover.
const TRUSTED_RANGE: f64 = 0.75;
/// How many points are looked at again in a period.
const REVIEWS: usize = 24;

/// In units: points that are this close are on one surface.
const SAME_SURFACE: f64 = 6.0;

/// A square that holds at most one point, and whether it is of the finer kind.
type Square = (i32, i32, bool);

#[derive(Clone, Debug, Default)]
pub(crate) struct ObstacleMap {
    points: Vec<Point>,
    squares: Vec<Square>,
    /// For each square, when the surface that its point is on was first remembered.
    taken: FxHashMap<Square, f64>,
    now: f64,
    /// The latest of those times.
    latest: Option<f64>,
    /// Sensed in the last period. They are kept if they are still there in this one.
    candidates: Vec<(Square, Point)>,
    previous: Option<Box<Scan>>,
    next_review: usize,
    revision: u64,
}

impl ObstacleMap {
    /// Within a revision, points are only added at the end.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Changes whenever a point is forgotten.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// For how many periods a surface has been known at this place.
    pub fn age_at(&self, arm: &Arm, point: Point) -> Option<f64> {
        let since =
            [false, true].into_iter().find_map(|is_fine| self.taken.get(&square(arm, point, is_fine)));
        since.map(|since| self.now - since)
    }

    pub fn has_newer_than(&self, age: f64) -> bool {
        self.latest.is_some_and(|latest| self.now - latest < age)
    }

    /// The points of each surface that has been known for fewer periods than this, and for how many.
    pub fn newer_than(&self, age: f64) -> Vec<(Vec<Point>, f64)> {
        let ages = self.squares.iter().map(|square| self.now - self.taken[square]);
        let mut points: Vec<_> = self.points.iter().zip(ages).filter(|it| it.1 < age).collect();
        points.sort_by(|a, b| a.1.total_cmp(&b.1));
        points
            .chunk_by(|a, b| a.1 == b.1)
            .map(|run| (run.iter().map(|it| *it.0).collect(), run[0].1))
            .collect()
    }

    /// Adds the echoes that are not on a mover, and removes points that are now seen to be clear.
    pub fn update(&mut self, arm: &Arm, scan: &Scan, now: f64, is_on_mover: impl Fn(Point) -> bool) {
        self.now = now;
        let scales = Scales::new(arm);
        self.review(scan, scales.tolerance);
        for (square, point) in std::mem::take(&mut self.candidates) {
            if !scan.is_clear(point, scales.tolerance)
                && !is_on_mover(point)
                && !self.taken.contains_key(&square)
            {
                let beside = self
                    .points
                    .iter()
                    .zip(&self.squares)
                    .filter(|it| (it.0 - point).norm() < SAME_SURFACE * scales.unit);
                let since = beside.map(|it| self.taken[it.1]).fold(self.now, f64::min);
                self.latest = Some(self.latest.map_or(since, |latest| latest.max(since)));
                self.taken.insert(square, since);
                self.points.push(point);
                self.squares.push(square);
            }
        }
        let echoes = (0..arm.links().len()).flat_map(|link| scan.echoes(link));
        // At a link's root only the edge of a thing may show, which does not tell whether it moves.
        let is_trusted = |&(patch, echo): &(usize, Echo)| match patch == 0 || patch == PATCHES - 1 {
            true => echo.gap < scales.margin + 3.0 * scales.unit,
            false => echo.gap < TRUSTED_RANGE * arm.sensor_range(),
        };
        let farthest = arm.reach() + arm.link_radius() + scales.margin + 5.0 * scales.unit;
        for (_, echo) in echoes.filter(is_trusted).filter(|(_, echo)| echo.point.coords.norm() < farthest) {
            // What the arm brushes past, such as a corner, must be known more finely.
            let square = square(arm, echo.point, echo.gap < scales.unit);
            let was_clear = |previous: &Scan| previous.is_clear(echo.point, scales.tolerance);
            if !self.taken.contains_key(&square)
                && !is_on_mover(echo.point)
                && !self.previous.as_deref().is_some_and(was_clear)
            {
                self.candidates.push((square, echo.point));
            }
        }
        match &mut self.previous {
            Some(previous) => (**previous).clone_from(scan),
            None => self.previous = Some(Box::new(scan.clone())),
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(Point) -> bool) {
        for index in (0..self.points.len()).rev() {
            if is_gone(self.points[index]) {
                self.remove(index);
            }
        }
    }

    fn review(&mut self, scan: &Scan, tolerance: f64) {
        for _ in 0..REVIEWS.min(self.points.len()) {
            self.next_review = (self.next_review + 1) % self.points.len();
            if scan.is_clear(self.points[self.next_review], tolerance) {
                self.remove(self.next_review);
            }
        }
    }

    fn remove(&mut self, index: usize) {
        self.points.swap_remove(index);
        self.taken.remove(&self.squares.swap_remove(index));
        self.revision += 1;
    }
}

fn square(arm: &Arm, point: Point, is_fine: bool) -> Square {
    let scales = Scales::new(arm);
    let side = (scales.unit / if is_fine { 4.0 } else { 1.0 }).max(scales.noise_bound);
    ((point.x / side).floor() as i32, (point.y / side).floor() as i32, is_fine)
}
