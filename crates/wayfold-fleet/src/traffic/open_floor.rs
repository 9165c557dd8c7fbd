//! Routes for vehicles in free space. Each is added to its vehicle's roadmap as a chain of steps.

use grid_planner::{Bend, DrivePlanner, Obstacle, Point, Robot, Route, Site, Stop};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use wayfold_control::speed_spans;
use wayfold_geom::{direction, left_of};

use super::areas::Areas;
use super::roadmap::Roadmap;
use super::stint::{Stint, cut, piece_length};

/// The planner's steps for a route that only adds to the choice, and for one without which a vehicle is stuck.
const BUDGETS: [usize; 2] = [300, 30_000];

#[derive(Clone, Debug)]
pub(crate) struct OpenFloor {
    site: Site,
    planners: Vec<(Robot, DrivePlanner)>,
}

impl OpenFloor {
    pub fn new(site: &Site) -> Self {
        Self { site: site.clone(), planners: Vec::new() }
    }

    fn planner(&mut self, robot: &Robot) -> DrivePlanner {
        self.planners.iter().find(|it| it.0 == *robot).map(|it| it.1.clone()).unwrap_or_else(|| {
            let planner = DrivePlanner::on(self.site.clone(), robot);
            self.planners.push((robot.clone(), planner.clone()));
            planner
        })
    }

    /// The route that it would take alone.
    pub fn add_best_route(&mut self, roadmap: &mut Roadmap, areas: &mut Areas, ends: [u32; 2]) -> bool {
        let [from, to] = ends.map(|it| roadmap.spot(it).pose);
        self.planner(&roadmap.robot).route(from, to).is_ok_and(|route| add(roadmap, areas, ends, &route))
    }

    /// A route through a place to one side of the straight way, by at most `spread` times the body's length.
    pub fn add_detour(
        &mut self,
        roadmap: &mut Roadmap,
        areas: &mut Areas,
        ends: [u32; 2],
        spread: f64,
        random: &mut Pcg64Mcg,
    ) -> bool {
        /// How many places are drawn before it gives up.
        const DRAWS: usize = 20;
        let ([from, to], robot) = (ends.map(|it| roadmap.spot(it).pose), &roadmap.robot);
        let (way, size) = (to.position - from.position, robot.footprint.bounds().span());
        let ahead = way.try_normalize(1e-6).unwrap_or(direction(from.heading));
        let mut draw = |_| {
            let along = way * random.random_range(0.2..0.8)
                + ahead * size * (spread - 2.0) * random.random_range(-1.0..1.0);
            from.position + along + left_of(ahead) * size * spread * random.random_range(-1.0..1.0)
        };
        let is_free = |it: &Point| {
            self.site.field.covers(*it)
                && self.site.field.clearance(*it) > robot.footprint.bounds().size().y / 2.0 + robot.margin
        };
        let Some(via) = (0..DRAWS).map(&mut draw).find(is_free) else { return false };
        let planner = self.planner(robot).with_budget(BUDGETS[usize::from(spread > 2.0)]);
        planner
            .route_through(&[from.into(), Stop::from(via), to.into()])
            .is_ok_and(|route| add(roadmap, areas, ends, &route))
    }

    /// A route that keeps `room` more than the margins from those of these areas that leave its own ends free.
    pub fn add_route_round(
        &self,
        roadmap: &mut Roadmap,
        areas: &mut Areas,
        ends: [u32; 2],
        others: &[u32],
        room: f64,
    ) -> bool {
        let (robot, own) = (&roadmap.robot, ends.map(|it| areas.get(roadmap.spot(it).area)));
        let outlines = others
            .iter()
            .map(|&it| areas.get(it))
            .map(|it| it.hull.grown((it.margin - robot.margin).max(0.0) + room));
        let outlines =
            outlines.filter(|it| own.iter().all(|end| !it.is_within(&end.hull, robot.margin + 1e-3)));
        let obstacles: Vec<_> = outlines.map(|it| Obstacle::polygon(it.corners().iter().copied())).collect();
        let ([from, to], mut site) = (ends.map(|it| roadmap.spot(it).pose), self.site.clone());
        let Ok(field) = site.field.with_obstacles(&obstacles) else { return false };
        (site.field, site.keepout) = (field, None);
        DrivePlanner::on(site, robot)
            .with_budget(BUDGETS[1])
            .route(from, to)
            .is_ok_and(|route| add(roadmap, areas, ends, &route))
    }
}

fn add(roadmap: &mut Roadmap, areas: &mut Areas, [mut from, goal]: [u32; 2], route: &Route) -> bool {
    let (robot, mut stints) = (&roadmap.robot, Vec::new());
    for (&segment, spans) in speed_spans(route) {
        if let (Bend::Spin { turn, duration }, Some(limits)) = (segment.bend, robot.spin_limits()) {
            // The rate at the top of a trapezoid that takes this long.
            let most = limits.max_turn_accel * duration / 2.0;
            stints.push(Stint::new(
                robot,
                segment,
                most - (most * most - limits.max_turn_accel * turn.abs()).max(0.0).sqrt(),
            ));
        }
        // The profile keeps both ends of a span within its limit, so the higher speed is safe all along it.
        stints.extend(spans.iter().map(|it| {
            Stint::new(robot, segment.part(it.part[0], it.part[1]), it.speeds[0].max(it.speeds[1]))
        }));
    }
    stints.retain(|it| it.extent() > 0.0 && it.max_speed > 0.0);
    if stints.is_empty() {
        let pose = roadmap.spot(from).pose;
        stints.push(Stint::new(
            robot,
            grid_planner::Segment::line(pose.position, pose.heading, 0.0),
            f64::MAX,
        ));
    }
    let pieces = cut(&stints, piece_length(robot));
    let count = pieces.len();
    for (i, piece) in pieces.into_iter().enumerate() {
        let last = piece[piece.len() - 1];
        let to = if i + 1 == count {
            goal
        } else {
            let area = roadmap.standing(areas, last.segment.end_pose());
            roadmap.add_spot(last.segment.end_pose(), area, None, Some(last))
        };
        let area = roadmap.swept(areas, [from, to], &piece);
        roadmap.add_step([std::mem::replace(&mut from, to), to], area, piece.into(), None);
    }
    true
}
