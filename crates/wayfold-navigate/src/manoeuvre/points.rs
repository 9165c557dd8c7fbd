//! A copy of the points that are known round the robot, so that a search sees one world from start to end.

use wayfold_geom::{Bounds, Footprint, Point, Pose};

/// Points in square buckets.
#[derive(Clone, Debug)]
pub(super) struct Points {
    area: Bounds,
    side: f64,
    columns: usize,
    /// Bucket by bucket, and where each bucket's begin.
    points: Vec<Point>,
    firsts: Vec<usize>,
}

impl Points {
    pub fn new(mut points: Vec<Point>, side: f64) -> Self {
        let area = if points.is_empty() {
            Bounds::around([Point::origin()])
        } else {
            Bounds::around(points.clone())
        };
        let side = side.max(area.span() / 256.0);
        let [columns, rows] = [area.size().x, area.size().y].map(|size| (size / side) as usize + 1);
        let bucket = |point: &Point| {
            ((point.y - area.min.y) / side) as usize * columns + ((point.x - area.min.x) / side) as usize
        };
        points.sort_by_cached_key(bucket);
        let mut firsts = vec![0; columns * rows + 1];
        points.iter().for_each(|point| firsts[bucket(point) + 1] += 1);
        (1..firsts.len()).for_each(|at| firsts[at] += firsts[at - 1]);
        Self { area, side, columns, points, firsts }
    }

    /// Makes `near` those that are within `limit` of the body at a pose, in the body's frame. Returns how many it read.
    pub fn gather(&self, body: &Footprint, pose: Pose, limit: f64, near: &mut Vec<Point>) -> usize {
        let (axes, around) = (pose.axes(), body.bounds().grown(limit));
        let area = Bounds::around(around.corners().map(|corner| axes.to_world(corner)));
        near.clear();
        if !area.overlaps(&self.area) {
            return 0;
        }
        let [low, high] =
            [area.min, area.max].map(|corner| (self.area.nearest(corner) - self.area.min) / self.side);
        let mut read = 0;
        for row in (low.y as usize..=high.y as usize).map(|row| row * self.columns) {
            let points =
                &self.points[self.firsts[row + low.x as usize]..self.firsts[row + high.x as usize + 1]];
            near.extend(
                points.iter().map(|&point| axes.to_body(point)).filter(|&point| around.contains(point)),
            );
            read += points.len();
        }
        read
    }
}

/// From the body at a pose to the nearest of the points, up to `limit`.
pub(super) fn clearance(body: &Footprint, pose: Pose, points: &[Point], limit: f64) -> f64 {
    let axes = pose.axes();
    points.iter().fold(limit, |least, &point| body.clearance(axes.to_body(point), least))
}
