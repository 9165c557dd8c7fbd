//! Obstacles that move: to and fro on a lane, or along a recorded track.

use wayfold_geom::{Bounds, Edge, Footprint, Point, Pose, heading};

use crate::frame::MAX_COORDINATE;

/// Why a mover cannot be made from the given numbers.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MoverError {
    /// A radius or a speed is negative or not usable.
    #[error("`{0}` is {1}; it must be from 0 to 1e9")]
    Size(&'static str, f64),
    /// A time or a coordinate is not usable.
    #[error("a time or a coordinate is {0}; it must be finite and within 1e9 of 0")]
    Number(f64),
    /// A track has fewer than two rows.
    #[error("a track needs two rows or more")]
    ShortTrack,
    /// The time of this row, counted from 1, is not later than the one before.
    #[error("the times of a track must rise, and that of row {0} does not")]
    Order(usize),
}

/// Something that moves. Unless it is made otherwise, it is a disc and gives way to nothing.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "dynamic obstacle")]
pub struct Mover {
    radius: f64,
    course: Course,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Disc,
    Pedestrian,
    Vehicle(Box<Footprint>),
}

#[derive(Clone, Debug, PartialEq)]
enum Course {
    Shuttle { lane: Edge, speed: f64 },
    Track(Vec<(f64, Point)>),
}

impl Mover {
    /// One that is at `from` at time 0, and goes to `to` and back for ever.
    pub fn shuttle(from: Point, to: Point, speed: f64, radius: f64) -> Result<Self, MoverError> {
        check_numbers([from.x, from.y, to.x, to.y])?;
        let course = Course::Shuttle { lane: Edge::new(from, to), speed: size("speed", speed)? };
        Ok(Self { radius: size("radius", radius)?, course, kind: Kind::Disc })
    }

    /// One that goes straight from each time and place to the next, and is absent before and after them.
    pub fn track(rows: impl IntoIterator<Item = (f64, Point)>, radius: f64) -> Result<Self, MoverError> {
        let rows: Vec<_> = rows.into_iter().collect();
        check_numbers(rows.iter().flat_map(|&(time, place)| [time, place.x, place.y]))?;
        if rows.len() < 2 {
            return Err(MoverError::ShortTrack);
        }
        match rows.windows(2).position(|pair| pair[1].0 <= pair[0].0) {
            Some(row) => Err(MoverError::Order(row + 2)),
            None => {
                Ok(Self { radius: size("radius", radius)?, course: Course::Track(rows), kind: Kind::Disc })
            }
        }
    }

    /// The same mover with this body, whose x points along its way. A shuttle goes back in reverse.
    #[must_use]
    pub fn with_footprint(self, footprint: Footprint) -> Self {
        let radius = footprint.reach();
        let kind = if footprint.radius() > 0.0 { Kind::Disc } else { Kind::Vehicle(Box::new(footprint)) };
        Self { radius, kind, ..self }
    }

    /// The same mover as a pedestrian: a disc that leaves its course to get round a robot, and never walks into it.
    #[must_use]
    pub fn giving_way(self) -> Self {
        Self { kind: Kind::Pedestrian, ..self }
    }

    /// See [`giving_way`](Self::giving_way).
    pub fn gives_way(&self) -> bool {
        self.kind == Kind::Pedestrian
    }

    /// Its body, unless that is a disc.
    pub fn footprint(&self) -> Option<&Footprint> {
        if let Kind::Vehicle(footprint) = &self.kind { Some(footprint) } else { None }
    }

    /// Where its body is, unless it is absent then.
    pub fn pose_at(&self, time: f64) -> Option<Pose> {
        Some(Pose { position: self.center_at(time)?, heading: self.heading_at(time) })
    }

    /// Which way its body points. One that stands keeps the heading that it came with, or will leave with.
    pub fn heading_at(&self, time: f64) -> f64 {
        match &self.course {
            Course::Shuttle { lane, .. } => heading(lane.step()),
            Course::Track(rows) => {
                let next = rows.partition_point(|row| row.0 < time).clamp(1, rows.len() - 1);
                let mut legs =
                    (1..=next).rev().chain(next..rows.len()).map(|row| rows[row].1 - rows[row - 1].1);
                legs.find(|leg| leg.norm() > 0.0).map_or(0.0, heading)
            }
        }
    }

    /// Of the disc, or of one that holds its body.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Where its middle is, unless it is absent then.
    pub fn center_at(&self, time: f64) -> Option<Point> {
        match &self.course {
            Course::Shuttle { lane, .. } if lane.length() == 0.0 => Some(lane.from),
            Course::Shuttle { lane, speed } => {
                let phase = (time * speed / lane.length()).rem_euclid(2.0);
                Some(lane.at(1.0 - (1.0 - phase).abs()))
            }
            Course::Track(rows) if rows[0].0 <= time && time <= rows[rows.len() - 1].0 => {
                let next = rows.partition_point(|row| row.0 < time).max(1);
                let ((before, from), (after, to)) = (rows[next - 1], rows[next]);
                Some(Edge::new(from, to).at((time - before) / (after - before)))
            }
            Course::Track(_) => None,
        }
    }

    /// When a track begins. A shuttle is always there.
    pub fn appears(&self) -> Option<f64> {
        match &self.course {
            Course::Shuttle { .. } => None,
            Course::Track(rows) => Some(rows[0].0),
        }
    }

    /// The corners of the line that its middle follows.
    pub fn path(&self) -> Vec<Point> {
        match &self.course {
            Course::Shuttle { lane, .. } => vec![lane.from, lane.to],
            Course::Track(rows) => rows.iter().map(|row| row.1).collect(),
        }
    }

    /// The box round all that it ever covers.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.path()).grown(self.radius)
    }
}

fn size(name: &'static str, value: f64) -> Result<f64, MoverError> {
    if (0.0..=MAX_COORDINATE).contains(&value) { Ok(value) } else { Err(MoverError::Size(name, value)) }
}

fn check_numbers(numbers: impl IntoIterator<Item = f64>) -> Result<(), MoverError> {
    let unusable = numbers.into_iter().find(|number| number.is_nan() || number.abs() > MAX_COORDINATE);
    unusable.map_or(Ok(()), |number| Err(MoverError::Number(number)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn x(x: f64) -> Point {
        Point::new(x, 0.0)
    }

    #[test]
    fn a_shuttle_turns_back_at_each_end() {
        let shuttle = Mover::shuttle(x(1.0), x(5.0), 2.0, 0.3).unwrap();
        let places = [0.0, 1.0, 2.0, 3.5, 4.5].map(|time| shuttle.center_at(time).unwrap().x);
        assert_eq!(places, [1.0, 3.0, 5.0, 2.0, 2.0]);
        assert_eq!(Mover::shuttle(x(1.0), x(1.0), 2.0, 0.3).unwrap().center_at(7.0), Some(x(1.0)));
    }

    #[test]
    fn a_track_is_absent_outside_its_times() {
        let walker = Mover::track([(1.0, x(0.0)), (3.0, x(4.0)), (4.0, x(3.0))], 0.3).unwrap();
        let places = [0.9, 1.0, 2.0, 3.5, 4.0, 4.1].map(|time| walker.center_at(time).map(|place| place.x));
        assert_eq!(places, [None, Some(0.0), Some(2.0), Some(3.5), Some(3.0), None]);
        assert_eq!(Mover::track([(1.0, x(0.0)), (1.0, x(4.0))], 0.3), Err(MoverError::Order(2)));
    }
}
