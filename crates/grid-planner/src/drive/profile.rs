//! The safety corridor along a route, and the fastest speeds that keep every limit.
//!
//! As in the thesis, the corridor is the distance to the nearest obstacle on each side, and the room sets the speed.

use wayfold_control::{Differential, HitchAngles, TOWING_STEP, Towed};
use wayfold_geom::{Bend, Pose, ProfileRow, Route, Segment};
use wayfold_map::{Corridor, Field, Movement, NearWalls};

use super::context::Context;
use super::speeds::{self, ROW_SPACING, Span};

/// In metres: how close rows may be where the limit changes.
const LEAST_SPACING: f64 = 0.125;

/// The share of the top speed on the way out of the margin or a keep-out zone.
const CREEPING: f64 = 0.15;

/// A row with the share of the top speed that the room round the bodies allows there.
#[derive(Clone, Copy)]
struct Row {
    row: ProfileRow,
    share: f64,
}

struct Profiler<'a> {
    context: &'a Context,
    walls: NearWalls,
    corridor: Corridor<'a>,
    /// The trailers' steps along the current segment.
    towed: Vec<Towed>,
    /// Of the current move, which is from rest to rest.
    rows: Vec<Row>,
    spans: Vec<Span>,
}

impl Context {
    /// Gives a route its profile, and the durations of its turns on the spot and of its steering at rest.
    ///
    /// `limits` are further speed limits, each with the distance at which it ends. That must be the end of a segment.
    pub fn time(&self, start: Pose, route: &mut Route, limits: &[[f64; 2]]) {
        let robot = &self.vehicle.robot;
        let towed = vec![Towed::default()];
        let mut profiler = Profiler {
            context: self,
            walls: NearWalls::default(),
            corridor: Corridor::new(&self.site.field),
            towed,
            rows: Vec::new(),
            spans: Vec::new(),
        };
        let first = profiler.row(start, 0.0, 0.0);
        (profiler.rows, route.profile) = (vec![first], vec![first.row]);
        for segments in route.segments.chunk_by_mut(|a, b| !a.stops_before(b)) {
            for i in 0..segments.len() {
                let end = segments.get(i + 1).map_or_else(|| segments[i].end_pose(), Segment::start_pose);
                profiler.add(&mut segments[i], end);
            }
            let creeping = profiler.spans.iter_mut().take_while(|span| span.start < route.escape - 1e-9);
            creeping.for_each(|span| span.speed = span.speed.min(CREEPING * robot.max_speed));
            for span in &mut profiler.spans {
                let at = limits.partition_point(|&[end, _]| end < span.start.midpoint(span.end));
                span.speed = limits.get(at).map_or(span.speed, |&[_, limit]| span.speed.min(limit));
            }
            profiler.finish_move(segments, &mut route.profile);
        }
        route.limits_jerk = Some(robot.max_jerk().is_some());
        route.steering_time = route
            .segments
            .array_windows()
            .map(|[a, b]| robot.pause_between(a, b))
            .fold(0.0, |sum, pause| sum + pause);
    }
}

impl Profiler<'_> {
    /// At a `fraction` of the current segment.
    fn row(&mut self, pose: Pose, distance: f64, fraction: f64) -> Row {
        let (vehicle, field) = (&self.context.vehicle, &self.context.site.field);
        let ([left, right], robot) = (self.corridor.at(pose), &vehicle.robot);
        let (wanted, mut least) = (robot.margin + vehicle.preferred_clearance, f64::MAX);
        let is_open = left.min(right) >= (robot.footprint.reach() + wanted).min(Field::WIDEST_CORRIDOR);
        let angles = self.towed
            [self.towed.partition_point(|it| it.fraction < fraction).min(self.towed.len() - 1)]
        .angles;
        for (body, pose) in robot.bodies(pose, angles).skip(usize::from(is_open)) {
            self.walls.gather(field, pose.axes(), body.bounds().grown(wanted));
            least = least.min(self.walls.clearance(body, Pose::default().axes(), wanted + 1e-9));
        }
        Row {
            row: ProfileRow { distance, speed: 0.0, left, right },
            share: vehicle.share_of_speed(least - robot.margin),
        }
    }

    fn add(&mut self, segment: &mut Segment, end: Pose) {
        let (first, angles) = (self.rows[self.rows.len() - 1], self.towed[self.towed.len() - 1].angles);
        self.towed.clear();
        self.towed.push(Towed { fraction: 0.0, pose: segment.start_pose(), angles });
        self.towed.extend(self.context.towing(*segment, angles, TOWING_STEP).map(|[_, after]| after));
        if let (Bend::Spin { turn, .. }, Some(limits)) = (segment.bend, self.context.vehicle.spin) {
            let robot = &self.context.vehicle.robot;
            let most = if first.share < 1.0 {
                first.share * robot.max_speed / robot.footprint.reach()
            } else {
                f64::MAX
            };
            let max_turn_rate = limits.max_turn_rate.min(self.zone_limit(segment, 0.0, 1.0).0).min(most);
            segment.bend =
                Bend::Spin { turn, duration: Differential { max_turn_rate, ..limits }.spin_duration(turn) };
        }
        let parts = (segment.length / ROW_SPACING).ceil();
        for part in 0..parts as u64 {
            let [from, to] = [part, part + 1].map(|part| part as f64 / parts);
            let pose = if to == 1.0 { end } else { segment.pose_at(to) };
            let end = self.row(pose, first.row.distance + segment.length * to, to);
            self.add_part(segment, [from, to], end);
        }
    }

    /// Adds the rows up to `end`, with more where the room changes or a zone begins or ends.
    fn add_part(&mut self, segment: &Segment, [from, to]: [f64; 2], end: Row) {
        let (robot, start) = (&self.context.vehicle.robot, self.rows[self.rows.len() - 1]);
        let (length, middle) = (segment.length * (to - from), (from + to) / 2.0);
        let (zone_speed, is_at_zone_edge) = self.zone_limit(segment, from, to);
        // A body that is shorter than the way between two rows could pass a post unseen.
        let nearest = [start, end].iter().map(|it| it.row.left.min(it.row.right)).fold(f64::MAX, f64::min);
        let wanted = robot.footprint.reach() + robot.margin + self.context.vehicle.preferred_clearance;
        let may_miss = length > robot.footprint.bounds().size().x && nearest < wanted + length / 2.0;
        // Each side can be nearer between the rows, by up to half the distance between them.
        let width = [start, end].iter().map(|it| it.row.left + it.row.right).fold(f64::MAX, f64::min);
        let may_be_narrow = width - length
            < robot.footprint.bounds().size().y
                + 2.0 * robot.margin
                + self.context.vehicle.preferred_clearance;
        let is_uneven = (may_miss || may_be_narrow || (start.share - end.share).abs() > 0.2)
            && length > 2.0 * LEAST_SPACING;
        if is_uneven || (is_at_zone_edge && length > LEAST_SPACING) {
            let row =
                self.row(segment.pose_at(middle), (start.row.distance + end.row.distance) / 2.0, middle);
            self.add_part(segment, [from, middle], row);
            return self.add_part(segment, [middle, to], end);
        }
        if end.row.distance > start.row.distance {
            let mut stretch = robot.stretch_of(segment);
            if stretch.steering > 0.0 && to - from < 1.0 {
                stretch = robot.stretch_of(&segment.part(from, to));
            }
            let [speed, accel] = robot.limits_on(stretch);
            let speed = speed.min(zone_speed).min(robot.max_speed * start.share.min(end.share));
            self.spans.push(Span { start: start.row.distance, end: end.row.distance, speed, accel });
            self.rows.push(end);
        }
    }

    /// The speed zones' limit on a part of a segment: the highest speed, or turn rate in a turn on the spot, at which the
    /// fastest point obeys every zone that any body is in. Also whether the vehicle is outside such a zone at either end of
    /// the part.
    fn zone_limit(&self, segment: &Segment, from: f64, to: f64) -> (f64, bool) {
        let robot = &self.context.vehicle.robot;
        if !self.context.has_speed_zones() {
            return (f64::INFINITY, false);
        }
        let first = self.towed.partition_point(|it| it.fraction <= from).saturating_sub(1);
        let towed =
            &self.towed[first..self.towed.len().min(self.towed.partition_point(|it| it.fraction < to) + 1)];
        let swing = |fraction: f64, angles: HitchAngles| match segment.bend {
            Bend::Spin { .. } => robot.fastest_point([0.0; 2].into(), 1.0, angles),
            _ => robot.swing(segment, fraction, angles),
        };
        let swings = towed.iter().flat_map(|it| [from, to].map(|fraction| swing(fraction, it.angles)));
        let (swing, part) = (swings.fold(0.0, f64::max), segment.part(from, to));
        let (reach, mut lowest) =
            (robot.train_reach() + part.rates()[0] + LEAST_SPACING, (f64::INFINITY, false));
        for (zone, limit) in self.context.zones_near(part.start, reach) {
            let (area, speed) = (&zone.area, limit / swing);
            if speed < lowest.0 && area.clearance(part.start) < reach {
                let is_outside =
                    [part.start_pose(), part.end_pose()].map(|pose| area.fits(&robot.footprint, pose, 0.0));
                let mut trailers = towed.iter().flat_map(|it| robot.bodies(it.pose, it.angles).skip(1));
                if !is_outside[0]
                    || !area.sweeps_clear(&robot.footprint, &part, 0.0)
                    || trailers.any(|(body, pose)| !area.fits(body, pose, 2.0 * TOWING_STEP))
                {
                    lowest = (speed, is_outside.contains(&true));
                }
            }
        }
        lowest
    }

    /// Adds the rows of the current move, except for its first.
    fn finish_move(&mut self, segments: &[Segment], profile: &mut Vec<ProfileRow>) {
        let (spans, rows) = (std::mem::take(&mut self.spans), std::mem::take(&mut self.rows));
        self.rows.extend(rows.last());
        let speeds = match self.context.vehicle.robot.max_jerk() {
            _ if spans.is_empty() => return,
            Some(jerk) => speeds::smooth_speeds(&spans, jerk),
            None => speeds::fastest_speeds(&spans, 1.1),
        };
        let (mut known, mut ahead, mut offset) = (rows.iter().peekable(), segments, spans[0].start);
        for &[distance, speed] in &speeds[1..] {
            while known.next_if(|it| it.row.distance < distance).is_some() {}
            while ahead.len() > 1 && distance > offset + ahead[0].length {
                (offset, ahead) = (offset + ahead[0].length, &ahead[1..]);
            }
            let [left, right] = match known.peek().filter(|it| it.row.distance == distance) {
                Some(Row { row, .. }) => [row.left, row.right],
                None => self.corridor.at(ahead[0].pose_at((distance - offset) / ahead[0].length)),
            };
            profile.push(ProfileRow { distance, speed, left, right });
        }
    }
}
