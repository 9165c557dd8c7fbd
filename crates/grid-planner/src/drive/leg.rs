//! One leg of a drivable route, from a stop to the next: along a taut route if that can be driven, or else by a search.

use wayfold_geom::{Point, Pose, Route, Segment, heading, wrap};

use super::checker::Checker;
use super::connect::{Node, PartialPath};
use super::discs::Discs;

/// The limits on the expansions of Hybrid A*: to bridge a break in a chain, to improve a poor chain, and when there is
/// no chain.
const LOCAL_SEARCH: usize = 1500;
const SECOND_SEARCH: usize = 3000;
const LAST_SEARCH: usize = 120_000;

/// A search across a break begins and ends this many of the robot's scales from it.
const BRIDGE: f64 = 3.0;

/// A taut route that is this much longer than another takes a different way, and does not just keep more clearance.
const DETOUR: f64 = 1.05;

pub(super) struct Leg<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub discs: &'a Discs,
    pub starts: Vec<PartialPath>,
    pub goals: Vec<Node>,
    /// Whether any heading will do at each end.
    pub is_free: [bool; 2],
    /// Goals that cost up to this much more than the best are wanted too.
    pub spread: f64,
    /// The taut route that it followed, or else that of the disc inside the body.
    pub guide: Route,
}

/// The cheapest first, each with the number of its goal.
type Arrivals = Vec<(usize, PartialPath)>;

impl Leg<'_, '_> {
    pub async fn plan(&mut self, may_follow: bool) -> Arrivals {
        let (vehicle, ends) = (&self.checker.context.vehicle, self.ends());
        // At a cramped end a guide may exist although the way is closed, and following it would be wasted.
        let is_cramped = ends
            .iter()
            .any(|&end| self.checker.context.site.field.clearance(end) < self.discs.guides[0].radius);
        if is_cramped && !self.is_open() {
            return Vec::new();
        }
        let (guided, length) = if may_follow { self.guided().await } else { Default::default() };
        let most = match guided.first() {
            None if !is_cramped && !self.is_open() => return guided,
            None => LAST_SEARCH,
            Some(best @ (_, partial)) => {
                let cost = self.cost(best) - self.starts[0].cost;
                if cost < vehicle.acceptable_cost(length)
                    && partial.in_zones - self.starts[0].in_zones < 0.1 * cost
                {
                    return guided;
                }
                SECOND_SEARCH + (20.0 * length / vehicle.scale) as usize
            }
        };
        let Some(found) = self.checker.search(&self.starts, &self.goals, self.discs.core(), most).await
        else {
            return guided;
        };
        let searched = self.checker.shorten(&self.starts, found, &self.goals, self.spread).await;
        if guided.first().is_some_and(|guided| self.cost(guided) <= self.cost(&searched[0])) {
            return guided;
        }
        self.guide = self.discs.inner().route(ends).unwrap_or_default();
        searched
    }

    fn ends(&self) -> [Point; 2] {
        [self.starts[0].end.position, self.goals[0].pose.position]
    }

    fn cost(&self, (goal, partial): &(usize, PartialPath)) -> f64 {
        partial.whole_cost(&self.checker.context.vehicle, &self.goals[*goal])
    }

    /// Whether the disc inside the body can get from a start to a goal.
    fn is_open(&self) -> bool {
        let goals: Vec<_> = self.goals.iter().map(|goal| goal.pose).collect();
        self.discs.connects(self.starts.iter().map(|start| start.end), &goals)
    }

    /// Whether the guide's ends are visible from the leg's. An end that was moved to where the disc fits may be behind
    /// a wall.
    fn is_in_sight(&self, guide: &Route) -> bool {
        let own = [guide.segments.first().map(|first| first.start), guide.segments.last().map(Segment::end)];
        let field = &self.checker.context.site.field;
        let sees = |(end, own): (Point, Option<Point>)| {
            own.is_none_or(|own| (own - end).norm() < 1e-6 || field.is_clear(end, own, 0.0))
        };
        self.ends().into_iter().zip(own).all(sees)
    }

    /// The cheapest paths along the guides, and the length of the shortest guide.
    async fn guided(&mut self) -> (Arrivals, f64) {
        let mut shortest = f64::MAX;
        let (context, ends, mut best) = (self.checker.context, self.ends(), Arrivals::new());
        let is_detour = |length: f64, shorter: f64| length > DETOUR * shorter + context.vehicle.scale;
        for disc in &self.discs.guides {
            self.checker.budget.step().await;
            let Some(guide) = disc.route(ends).filter(|guide| self.is_in_sight(guide)) else { continue };
            let length = guide.length();
            shortest = shortest.min(length);
            // A smaller disc is worth following only if it finds a way that is much shorter.
            if self.guide.segments.is_empty() || is_detour(self.guide.length(), length) {
                let is_allowed =
                    guide.segments.iter().all(|segment| context.goes_the_right_way(segment, 0.3));
                let mut partials = Arrivals::new();
                if is_allowed {
                    let waypoints = self.checker.waypoints(&guide, disc.radius, self.is_free);
                    self.add_headings_along(&waypoints);
                    partials = self.follow(&waypoints).await;
                    partials = self.or_in_reverse(partials, &waypoints, length).await;
                }
                if best
                    .first()
                    .is_none_or(|old| partials.first().is_some_and(|new| self.cost(new) < self.cost(old)))
                {
                    (best, self.guide) = (partials, guide);
                }
            }
            if !is_detour(length, (ends[1] - ends[0]).norm()) {
                break;
            }
        }
        (best, shortest)
    }

    /// Each break in the chain of connections is bridged by a search.
    async fn follow(&mut self, waypoints: &[Node]) -> Arrivals {
        let vehicle = &self.checker.context.vehicle;
        let (mut starts, mut rest, mut has_searched) = (self.starts.clone(), waypoints, false);
        let found = loop {
            let mut reached = self.checker.connect(&starts, rest, &self.goals, self.spread).await;
            if !reached.goals.is_empty() && !has_searched {
                return reached.goals;
            } else if !reached.goals.is_empty() {
                break reached.goals.swap_remove(0);
            }
            let last = reached.nodes.iter().rposition(Option::is_some);
            let at_break = last.or((!rest.is_empty()).then_some(0)).map_or(0.0, |last| rest[last].to_go);
            let span = BRIDGE * vehicle.scale * vehicle.cost_per_metre(false);
            let before = reached
                .nodes
                .into_iter()
                .zip(rest)
                .rev()
                .find_map(|(partial, node)| partial.filter(|_| node.to_go > at_break + span));
            let after = rest.iter().position(|node| node.to_go < at_break - span);
            if before.is_none() && after.is_none() && !has_searched {
                return Vec::new();
            }
            starts = before.map_or(starts, |partial| vec![partial]);
            let goals = after.map_or(&self.goals[..], |after| &rest[after..rest.len().min(after + 2)]);
            let Some((goal, partial)) =
                self.checker.search(&starts, goals, self.discs.core(), LOCAL_SEARCH).await
            else {
                return Vec::new();
            };
            let Some(after) = after else { break (goal, partial) };
            (starts, rest, has_searched) = (vec![partial], &rest[after + goal + 1..], true);
        };
        self.checker.shorten(&self.starts, found, &self.goals, self.spread).await
    }

    /// If the robot faces away from the guide at both ends, reversing all the way may be cheaper than turning round
    /// twice.
    async fn or_in_reverse(&mut self, forwards: Arrivals, waypoints: &[Node], length: f64) -> Arrivals {
        let vehicle = &self.checker.context.vehicle;
        let to_beat = forwards.first().map_or(0.0, |best| self.cost(best));
        let least =
            self.starts[0].cost + length * vehicle.cost_per_metre(true) + 2.0 * vehicle.slowing(0.0, true);
        let faces_away = |end: Pose, nearest: Option<&Node>| {
            nearest.is_some_and(|it| wrap(it.pose.heading - end.heading).abs() > 1.2)
        };
        let is_apt = faces_away(self.starts[0].end, waypoints.first())
            && faces_away(self.goals[0].pose, waypoints.last());
        if !vehicle.robot.may_reverse() || !is_apt || least >= to_beat {
            return forwards;
        }
        let turned = |node: &Node| {
            let pose = Pose { heading: node.pose.heading + std::f64::consts::PI, ..node.pose };
            Node::new(
                pose,
                node.onward.map(|it| it.reversed()),
                node.to_go * vehicle.cost_per_metre(true) / vehicle.cost_per_metre(false),
            )
        };
        let waypoints: Vec<_> =
            waypoints.iter().map(turned).filter(|node| self.checker.fits(node.pose)).collect();
        let backwards = self.checker.connect(&self.starts, &waypoints, &self.goals, self.spread).await.goals;
        if backwards.first().is_some_and(|best| self.cost(best) < to_beat) { backwards } else { forwards }
    }

    /// Where any heading will do, the best is often that of the nearest waypoint, or of the line between the ends.
    fn add_headings_along(&mut self, waypoints: &[Node]) {
        let [from, to] = self.ends();
        let courses = |nearest: Option<&Node>| {
            nearest.map(|node| node.pose.heading).into_iter().chain([heading(to - from)])
        };
        let is_new = |pose: Pose, old: Pose| {
            old.position != pose.position || wrap(old.heading - pose.heading).abs() > 1e-9
        };
        for pose in courses(waypoints.first()).map(|heading| Pose { position: from, heading }) {
            let angles = self.starts[0].angles;
            let fits = || {
                self.checker.fits(pose)
                    && self.checker.context.trailer_room(pose, angles)
                        > self.checker.margins[1] - self.checker.context.vehicle.robot.margin
            };
            if self.is_free[0] && self.starts.iter().all(|start| is_new(pose, start.end)) && fits() {
                let mut start = PartialPath::new(pose, angles);
                start.path.pin();
                self.starts.push(start);
            }
        }
        for pose in courses(waypoints.last()).map(|heading| Pose { position: to, heading }) {
            if self.is_free[1]
                && self.goals.iter().all(|goal| is_new(pose, goal.pose))
                && self.checker.fits(pose)
            {
                self.goals.push(Node { pose, ..self.goals[0] });
            }
        }
    }
}
