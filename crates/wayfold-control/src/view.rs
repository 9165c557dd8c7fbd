//! A scan that has been checked, as geometry about the body.

use core::f64::consts::{PI, TAU};

use wayfold_geom::{Axes, Point, Pose, Vector, cross, direction, heading, is_finite};

use crate::{Fault, Observation, Reading, Rig, Sensor, Silence, Twist};

/// A scan older than this many seconds, and than two periods, is stale.
const STALE: f64 = 0.25;

/// A lidar may have invalid beams, if no run of them is wider than this and they are under a tenth of all.
const WIDEST_HOLE: f64 = 2.0 * PI / 180.0;

/// A scan that can be driven on. Its points are as the body sees them now, even if the scan is a little old.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    rig: &'a Rig,
    ranges: &'a [f64],
    /// Where the body was when the ranges were measured.
    then: Pose,
    first_beam: Axes,
}

impl<'a> View<'a> {
    /// Checks an observation's scan, pose and velocity. It takes the velocity as steady since the scan;
    /// [`Guard::view`](crate::Guard::view) knows better.
    pub fn new(rig: &'a Rig, observation: &Observation<'a>) -> Result<Self, Fault> {
        Self::after(rig, observation, &[])
    }

    /// `earlier` has the velocities of the periods before the observation's, the latest first.
    pub(crate) fn after(
        rig: &'a Rig,
        observation: &Observation<'a>,
        earlier: &[Twist],
    ) -> Result<Self, Fault> {
        let Observation { pose, velocity, scan, .. } = *observation;
        if !(velocity.is_finite()
            && pose.is_some_and(|pose| is_finite(pose.position) && pose.heading.is_finite()))
        {
            return Err(Fault::Lost);
        }
        if scan.ranges.len() != rig.sensor().beams() {
            return Err(Fault::Missing);
        }
        if !(0.0..=STALE.max(2.0 * rig.dynamics().period)).contains(&scan.age) {
            return Err(Fault::Stale);
        }
        let (mut then, mut twist, mut age, period) =
            (Pose::default(), velocity, scan.age, rig.dynamics().period);
        for &before in earlier.iter().take((age / period) as usize) {
            (then, twist, age) = (then.then(&twist.arc(-period)), before, age - period);
        }
        let then = then.then(&twist.arc(-age));
        let view =
            Self { rig, ranges: scan.ranges, then, first_beam: then.then(&rig.sensor().beam(0)).axes() };
        view.check_beams().map(|()| view)
    }

    fn check_beams(&self) -> Result<(), Fault> {
        let (sensor, body) = (self.sensor(), &self.rig.robot().footprint);
        let longest_run = sensor.spacing().map_or(0, |spacing| (WIDEST_HOLE / spacing) as usize);
        // No range from a beam that starts on the body can end inside it if it is longer than this.
        let across = body.reach() + sensor.farthest_mount();
        let (mut run, mut invalid) = (0, 0);
        for (beam, &range) in self.ranges.iter().enumerate() {
            if range >= across.max(sensor.min_range()) {
                run = 0;
                continue;
            }
            let reading = sensor.read(range);
            run = if reading == Reading::Invalid { run + 1 } else { 0 };
            invalid += usize::from(run > 0);
            let surface = match reading {
                Reading::Invalid if run > longest_run || invalid * 10 > self.ranges.len() => {
                    return Err(Fault::Invalid);
                }
                Reading::Hit(range) if range < across => range + 4.0 * sensor.noise(),
                Reading::TooNear => sensor.min_range(),
                _ => continue,
            };
            let (from, half) = (sensor.beam(beam), sensor.cone().unwrap_or(0.0) / 2.0);
            let is_inside = |off: f64| {
                body.clearance(from.position + direction(from.heading + off) * surface, 0.01) <= 0.0
            };
            if surface == 0.0 || (is_inside(0.0) && (half == 0.0 || is_inside(-half) && is_inside(half))) {
                return Err(Fault::TooNear);
            }
        }
        Ok(())
    }

    /// The sensor that it came from.
    #[inline]
    pub fn sensor(&self) -> &'a Sensor {
        self.rig.sensor()
    }

    /// Where a beam started, and which way its axis pointed.
    pub fn beam(&self, index: usize) -> Pose {
        self.then.then(&self.sensor().beam(index))
    }

    /// The ranges as they came.
    pub fn ranges(&self) -> &'a [f64] {
        self.ranges
    }

    /// The same scan with other ranges, if there is one for each beam.
    pub fn with_ranges(self, ranges: &'a [f64]) -> Option<Self> {
        (ranges.len() == self.ranges.len()).then_some(Self { ranges, ..self })
    }

    /// Where the body was when they were measured.
    pub fn taken_at(&self) -> Pose {
        self.then
    }

    /// What a beam's raw range says.
    #[inline]
    pub fn reading(&self, index: usize) -> Reading {
        self.sensor().read(self.ranges[index])
    }

    /// How far along a beam the nearest surface may be, if there was an echo.
    #[inline]
    pub fn echo(&self, index: usize) -> Option<f64> {
        match self.sensor().read(self.ranges[index]) {
            Reading::Hit(range) => Some(self.smoothed(index, range)),
            Reading::TooNear => Some(self.just_outside(index)),
            Reading::Clear | Reading::Invalid => None,
        }
    }

    /// A noisy lidar's range is averaged with those beside it on the same surface.
    #[inline]
    fn smoothed(&self, index: usize, range: f64) -> f64 {
        let (sensor, noise) = (self.sensor(), self.sensor().noise());
        if noise == 0.0 || sensor.is_sonar() {
            return range;
        }
        let beside = &self.ranges[index.saturating_sub(3)..self.ranges.len().min(index + 4)];
        let alike =
            beside.iter().filter(|&&other| (other - range).abs() < 4.0 * noise && other < sensor.range());
        let (sum, count) = alike.fold((0.0, 0.0), |(sum, count), other| (sum + other, count + 1.0));
        sum / count
    }

    /// What is too near to measure may be touching the body.
    #[cold]
    fn just_outside(&self, index: usize) -> f64 {
        let (from, least) = (self.sensor().beam(index), self.sensor().min_range());
        let is_outside =
            |range: &f64| self.rig.robot().footprint.depth(from.to_world(Point::new(*range, 0.0))) < 0.0;
        (1..16).map(|part| least * f64::from(part) / 16.0).find(is_outside).unwrap_or(least)
    }

    /// Calls `each` with the beam and the place of every echo nearer than `within` to its sensor. A sonar's echo
    /// may come from anywhere across its cone, so it gives that whole arc.
    #[inline]
    pub fn echoes(&self, within: f64, mut each: impl FnMut(usize, Point)) {
        let Some(spacing) = self.sensor().spacing() else {
            for beam in 0..self.ranges.len() {
                let near = self.echo(beam).filter(|&range| range < within);
                near.into_iter().flat_map(|range| self.arc(beam, range)).for_each(|point| each(beam, point));
            }
            return;
        };
        // Each beam is one small turn from the first of its block, which needs neither a table nor a sine for each.
        const BLOCK: usize = 16;
        let turned = |a: Vector, by: Vector| Vector::new(a.x * by.x - a.y * by.y, a.y * by.x + a.x * by.y);
        let (step, mut across) = (direction(spacing), Vector::new(1.0, 0.0));
        let offsets: [Vector; BLOCK] = core::array::from_fn(|_| {
            let next = turned(across, step);
            core::mem::replace(&mut across, next)
        });
        let (origin, mut first) =
            (self.first_beam.to_world(Point::origin()), direction(self.beam(0).heading));
        let (is_raw, least, within) =
            (self.sensor().noise() == 0.0, self.sensor().min_range(), within.min(self.sensor().range()));
        for (block, ranges) in self.ranges.chunks(BLOCK).enumerate() {
            for (number, (&range, offset)) in
                ranges.iter().zip(offsets).enumerate().filter(|(_, (range, _))| **range < within)
            {
                let (beam, along) = (block * BLOCK + number, turned(first, offset));
                if let Some(range) = if is_raw && range > least { Some(range) } else { self.echo(beam) } {
                    each(beam, Point::new(origin.x + along.x * range, origin.y + along.y * range));
                }
            }
            first = turned(first, across);
        }
    }

    /// Points about 2 cm apart across a sonar's cone at this range, but for those inside the body.
    pub fn arc(&self, beam: usize, range: f64) -> impl Iterator<Item = Point> + Clone + use<'a> {
        let (from, cone, body) =
            (self.beam(beam), self.sensor().cone().unwrap_or(0.0), &self.rig.robot().footprint);
        let parts = (cone * range / 0.02).clamp(1.0, 255.0) as u32 + 1;
        let at = move |part| {
            from.position
                + direction(from.heading + cone * (f64::from(part) / f64::from(parts) - 0.5)) * range
        };
        (0..=parts).map(at).filter(|&point| body.clearance(point, 0.01) > 0.0)
    }

    /// Whether a point lies in a direction that the sensor looks in.
    pub fn covers(&self, point: Point) -> bool {
        match self.sensor().spacing() {
            Some(spacing) => self.beams_beside(point, spacing).is_some(),
            None => self.cones_over(point).next().is_some(),
        }
    }

    /// Whether the scan shows that nothing is at a point, or within `slack` beyond it.
    pub fn sees_past(&self, point: Point, slack: f64, silence: &Silence) -> bool {
        let sensor = self.sensor();
        let passes = |beam: usize, distance: f64| match sensor.read(self.ranges[beam]) {
            Reading::Hit(range) => self.smoothed(beam, range) > distance + slack,
            Reading::Clear => {
                sensor.range() > distance + slack && (!sensor.is_sonar() || silence.has_lasted(beam))
            }
            Reading::TooNear | Reading::Invalid => false,
        };
        match sensor.spacing() {
            Some(spacing) => (self.beams_beside(point, spacing))
                .is_some_and(|(beams, distance)| beams.into_iter().all(|beam| passes(beam, distance))),
            None => self.cones_over(point).any(|(beam, distance)| passes(beam, distance)),
        }
    }

    /// Whether a lidar's echo is of something so thin that the beams on both sides go well past it. Later scans may
    /// miss it altogether, so it has gone only if a beam [runs through](Self::runs_through) its place.
    pub fn is_thin(&self, beam: usize) -> bool {
        const WELL_PAST: f64 = 0.1;
        let (count, beyond) =
            (self.ranges.len(), self.ranges[beam] + WELL_PAST + 4.0 * self.sensor().noise());
        !self.sensor().is_sonar()
            && [beam + count - 1, beam + 1].iter().all(|beside| self.ranges[beside % count] > beyond)
    }

    /// Whether the line of one of a lidar's beams is within 2 mm of a point.
    pub fn runs_through(&self, point: Point) -> bool {
        let beside = self.sensor().spacing().and_then(|spacing| self.beams_beside(point, spacing));
        beside.is_some_and(|(beams, _)| {
            beams.into_iter().any(|beam| self.beam(beam).to_body(point).y.abs() < 0.002)
        })
    }

    /// The lidar's beams on either side of a point, and its distance.
    #[inline]
    fn beams_beside(&self, point: Point, spacing: f64) -> Option<([usize; 2], f64)> {
        let (offset, count) = (self.first_beam.to_body(point).coords, self.ranges.len());
        let angle = heading(offset);
        let before = (if angle < 0.0 { angle + TAU } else { angle } / spacing) as usize;
        let is_covered = before + 1 < count || self.sensor().sees_all_round();
        is_covered.then(|| ([before % count, (before + 1) % count], offset.norm()))
    }

    /// The sonars that have a point inside their cone, and its distance from each.
    fn cones_over(&self, point: Point) -> impl Iterator<Item = (usize, f64)> {
        let edge = direction(self.sensor().cone().unwrap_or(0.0) / 2.0);
        (0..self.ranges.len()).filter_map(move |beam| {
            let offset = self.beam(beam).to_body(point);
            (cross(Vector::new(offset.x, offset.y.abs()), edge) > 0.0).then(|| (beam, offset.coords.norm()))
        })
    }
}
