//! Where a scan's beams were in the world, and what they say of a place.

use core::f64::consts::{PI, TAU};

use arrayvec::ArrayVec;
use wayfold_geom::{Axes, Point, Pose, Vector, cross, direction, rough_heading};

use super::{MAX_SONARS, Scan, Sensor, SensorKind};

/// On each side of a place, unknown beams are skipped up to this angle. One may always be skipped.
const BRIDGED: f64 = 2f64.to_radians();

/// What one beam says, once it has been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    /// It met a surface at this distance.
    Echo(f64),
    /// It had no echo from within this distance.
    Clear(f64),
    /// It is invalid, or hits the robot itself.
    Unknown,
}

/// What a scan says of a place, in order from the weakest evidence that it is empty to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    /// No usable beam points there.
    Unknown,
    /// It is behind a surface, or out of range.
    Hidden,
    /// A surface is there.
    Hit,
    /// The beams there had no echo. So it is empty, or holds something that they missed.
    Silent,
    /// The beams there met something farther off.
    Passed,
}

/// The lines of a scan's beams. A lidar that moves while it sweeps has a pose for each block of beams: de-skewing.
#[derive(Clone, Debug)]
pub struct Rays {
    /// Of each sonar, or of a lidar's first beam at the time of each block.
    frames: ArrayVec<Axes, MAX_SONARS>,
    /// A block has 2 to the power of this many beams.
    block_bits: u32,
    count: usize,
    increment: f64,
    beams_a_radian: f64,
    /// The direction of the left edge of a sonar's cone.
    cone_edge: Option<Vector>,
    /// A camera looks over what is nearer than this. A lidar's beam would have been stopped by it.
    min_range: f64,
}

impl Rays {
    pub(super) fn new(sensor: &Sensor, scan: &Scan<'_>, count: usize, pose_at: impl Fn(f64) -> Pose) -> Self {
        let block = match () {
            () if sensor.is_sonar() => 1,
            () if scan.time_increment == 0.0 => count,
            () => count.div_ceil(MAX_SONARS),
        }
        .next_power_of_two();
        let increment = scan.angles.unwrap_or(sensor.angles()).increment;
        let frame = |first: usize| {
            let time = scan.time + scan.time_increment * (first + count.min(first + block) - 1) as f64 / 2.0;
            pose_at(time).then(&scan.beam(sensor, if sensor.is_sonar() { first } else { 0 })).axes()
        };
        Self {
            frames: (0..count).step_by(block).map(frame).collect(),
            block_bits: block.ilog2(),
            count,
            increment,
            beams_a_radian: 1.0 / increment.abs(),
            cone_edge: sensor.cone().map(|cone| direction(cone / 2.0)),
            min_range: if sensor.kind() == SensorKind::Lidar { 0.0 } else { sensor.min_range() },
        }
    }

    /// The same rays in another frame, given where their present frame lies in that.
    #[must_use]
    pub fn placed(&self, origin: Pose) -> Self {
        let from_new = origin.step_to(&Pose::default()).axes();
        Self { frames: self.frames.iter().map(|frame| from_new.step_to(frame)).collect(), ..*self }
    }

    /// The number of beams.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The angle from one of a lidar's beams to the next, without its sign.
    pub fn spacing(&self) -> f64 {
        self.increment.abs()
    }

    /// Whether the last beam is beside the first.
    pub fn is_full_circle(&self) -> bool {
        self.cone_edge.is_none() && self.spacing() * (self.count as f64 + 0.5) > TAU
    }

    /// Where a beam starts.
    #[inline]
    pub fn origin(&self, beam: usize) -> Point {
        self.frames[beam >> self.block_bits].to_world(Point::origin())
    }

    /// Where a sonar is, and which way it looks.
    pub fn axes(&self, sonar: usize) -> Axes {
        self.frames[sonar]
    }

    /// Calls `each` with the number, the start and the direction of every beam.
    #[inline]
    pub fn for_each(&self, mut each: impl FnMut(usize, Point, Vector)) {
        // Each beam is one small turn from the one before, which needs no sine for each.
        let turn = direction(if self.cone_edge.is_some() { 0.0 } else { self.increment });
        let turned = |a: Vector, by: Vector| Vector::new(a.x * by.x - a.y * by.y, a.y * by.x + a.x * by.y);
        let mut along = Vector::new(1.0, 0.0);
        for (block, frame) in self.frames.iter().enumerate() {
            let origin = frame.to_world(Point::origin());
            for beam in block << self.block_bits..self.count.min((block + 1) << self.block_bits) {
                each(beam, origin, turned(along, frame.ahead()));
                along = turned(along, turn);
            }
        }
    }

    /// A lidar's beam number, with a fraction, that points at a place, and its distance.
    #[inline]
    pub fn locate(&self, point: Point) -> Option<(f64, f64)> {
        let (mut block, last) = (self.frames.len() / 2, (self.count - 1) as f64);
        // The beam depends on the pose, and the pose on the beam's time. One iteration is enough, except for very near
        // points.
        for _ in 0..4 {
            let offset = self.frames[block].to_body(point).coords;
            let angle = rough_heading(offset) * self.increment.signum();
            let angle = if angle < 0.0 { angle + TAU } else { angle };
            let beam = angle * self.beams_a_radian;
            // In a blind sector, the nearer end of the scan is the one to ask again.
            let is_before_first = beam > last && angle > PI + last * self.spacing() / 2.0;
            let found = if is_before_first { 0 } else { (beam.min(last) as u32 >> self.block_bits) as usize };
            if found.abs_diff(block) <= 1 {
                return (beam <= last || self.is_full_circle()).then(|| (beam, offset.norm()));
            }
            block = found;
        }
        None
    }

    /// The number of the beam that is `on` beams after `beam`.
    #[inline]
    pub fn beside(&self, beam: usize, on: isize) -> Option<usize> {
        let (other, count) = (beam as isize + on, self.count as isize);
        match other {
            _ if (0..count).contains(&other) => Some(other as usize),
            _ => self.is_full_circle().then(|| other.rem_euclid(count) as usize),
        }
    }

    /// What the beams say of a place, give or take `slack` along them. For a lidar, those on both sides must agree.
    #[inline]
    pub fn probe(&self, point: Point, slack: f64, read: impl Fn(usize) -> Beam) -> Probe {
        let says = |beam: Beam, distance: f64| match beam {
            Beam::Echo(range) if range > distance + slack => Probe::Passed,
            Beam::Echo(range) if range >= distance - slack => Probe::Hit,
            Beam::Clear(range) if range > distance + slack => Probe::Silent,
            Beam::Echo(_) | Beam::Clear(_) => Probe::Hidden,
            Beam::Unknown => Probe::Unknown,
        };
        if self.cone_edge.is_some() {
            let cones = self.cones_over(point).map(|(sonar, distance)| says(read(sonar), distance));
            return cones.max().unwrap_or(Probe::Unknown);
        }
        let Some((beam, distance)) = self.locate(point).filter(|found| found.1 >= self.min_range) else {
            return Probe::Unknown;
        };
        let nearest_known = |first: isize, way: isize| {
            let (mut on, mut found) = (0, Probe::Unknown);
            while found == Probe::Unknown && (on < 2 || on as f64 * self.spacing() <= BRIDGED) {
                let Some(other) = self.beside(beam as usize, first + way * on) else { break };
                (found, on) = (says(read(other), distance), on + 1);
            }
            found
        };
        match [nearest_known(0, -1), nearest_known(1, 1)] {
            [Probe::Hit, _] | [_, Probe::Hit] => Probe::Hit,
            [before, after] => before.min(after),
        }
    }

    /// Whether the line of one of a lidar's beams is within 2 mm of a place. Only such a beam can show that something
    /// which is thinner than the gap between beams has gone.
    pub fn runs_through(&self, point: Point) -> bool {
        let off = |(beam, distance): (f64, f64)| (beam - libm::round(beam)).abs() * self.spacing() * distance;
        self.locate(point).is_some_and(|found| off(found) < 0.002)
    }

    /// The sonars that have a place inside their cone, and its distance from each.
    pub fn cones_over(&self, point: Point) -> impl Iterator<Item = (usize, f64)> {
        self.frames.iter().enumerate().filter_map(move |(sonar, frame)| {
            let offset = frame.to_body(point);
            (cross(Vector::new(offset.x, offset.y.abs()), self.cone_edge?) > 0.0)
                .then(|| (sonar, offset.coords.norm()))
        })
    }

    /// Points about 2 cm apart across a sonar's cone at this range. Its echo came from one of them.
    pub fn arc(&self, sonar: usize, range: f64) -> impl Iterator<Item = Point> + Clone + use<> {
        let (from, cone) = (self.axes(sonar), self.cone_edge.map_or(0.0, |edge| 2.0 * rough_heading(edge)));
        let parts = (cone * range / 0.02).clamp(1.0, 255.0) as u32 + 1;
        let angle = move |part| cone * (f64::from(part) / f64::from(parts) - 0.5);
        (0..=parts).map(move |part| from.to_world(Point::from(direction(angle(part)) * range)))
    }
}
