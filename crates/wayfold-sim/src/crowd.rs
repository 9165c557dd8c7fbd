//! Where the movers are. Those that give way leave their tracks to get round the robot, and then catch up.

use crate::scene::Scene;
use wayfold_geom::{Edge, Footprint, Point, Pose, Vector, cross, left_of};
use wayfold_map::Mover;

use crate::nearby::Disc;

/// In metres from the robot's body: where a pedestrian begins to give way, and the least that they choose to keep.
const NOTICED: f64 = 1.2;
const KEPT: f64 = 0.1;
/// In metres a second: the most by which they hurry to get back to their track.
const CATCHING_UP: f64 = 0.4;

/// A mover's outline at one time.
#[derive(Clone, Debug)]
pub enum Shape {
    Disc(Disc),
    Polygon(Vec<Edge>),
}

impl Shape {
    pub fn of(body: &Footprint, pose: Pose) -> Self {
        if let [_] = body.corners() {
            return Self::Disc(Disc { center: pose.position, radius: body.radius() });
        }
        let pose = pose.axes();
        Self::Polygon(
            body.edges().map(|side| Edge::new(pose.to_world(side.from), pose.to_world(side.to))).collect(),
        )
    }

    /// A disc's middle, or a polygon's nearest point to `viewer`.
    pub fn place_for(&self, viewer: Point) -> Point {
        match self {
            Self::Disc(disc) => disc.center,
            Self::Polygon(sides) => {
                let distance = |side: &&Edge| side.distance_squared(viewer);
                let nearest = sides.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                nearest.map_or(viewer, |side| side.nearest(viewer))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Crowd {
    /// How far each is off its course, when the latest period began and when it ended.
    offsets: Vec<[Vector; 2]>,
    /// When that period ended.
    time: f64,
    /// Where each of those that give way has been.
    walked: Vec<Vec<(f64, Point)>>,
}

impl Crowd {
    pub fn new(scene: &Scene) -> Self {
        let first = |mover: &Mover| {
            Vec::from_iter(mover.center_at(0.0).filter(|_| mover.gives_way()).map(|at| (0.0, at)))
        };
        Self {
            offsets: vec![Default::default(); scene.movers.len()],
            time: 0.0,
            walked: scene.movers.iter().map(first).collect(),
        }
    }

    /// Lets the period up to `time` pass, at whose start the robot is at `robot`.
    pub fn advance(&mut self, scene: &Scene, robot: Pose, time: f64) {
        let (before, body) = (std::mem::replace(&mut self.time, time), &scene.rig.robot().footprint);
        for (index, mover) in scene.movers.iter().enumerate().filter(|(_, mover)| mover.gives_way()) {
            let Some(due) = mover.center_at(time) else { continue };
            let (offset, elapsed) = (self.offsets[index][1], time - before);
            let place = mover.center_at(before).unwrap_or(due) + offset;
            let wanted = due + offset - place - offset.cap_magnitude(CATCHING_UP * elapsed);
            let gap = |at: Point| -body.depth(robot.to_body(at)) - mover.radius();
            let next = place + giving_way(wanted, place, robot.to_world(body.bounds().center()), gap);
            self.offsets[index] = [offset, next - due];
            self.walked[index].push((time, next));
        }
    }

    /// Those that are there at a time in or just before the latest period, each with its place in the scene's list.
    pub fn at<'a>(&'a self, scene: &'a Scene, time: f64) -> impl Iterator<Item = (usize, Shape)> + 'a {
        let early = ((self.time - time) / scene.rig.dynamics().period).clamp(0.0, 1.0);
        scene.movers.iter().zip(&self.offsets).enumerate().filter_map(move |(index, (mover, [from, to]))| {
            let center = mover.center_at(time)? + to + (from - to) * early;
            let disc = Shape::Disc(Disc { center, radius: mover.radius() });
            let pose = || Pose { position: center, heading: mover.heading_at(time) };
            Some((index, mover.footprint().map_or(disc, |body| Shape::of(body, pose()))))
        })
    }

    /// The scene's movers, with the tracks that they really took.
    pub fn as_walked(&self, scene: &Scene) -> Vec<Mover> {
        let walked = |(mover, rows): (&Mover, &Vec<(f64, Point)>)| {
            Mover::track(rows.iter().copied(), mover.radius()).unwrap_or_else(|_| mover.clone())
        };
        scene.movers.iter().zip(&self.walked).map(walked).collect()
    }
}

/// The step that a pedestrian takes in place of the one that they `wanted`. The nearer the robot is, the more of their
/// motion towards it is turned sideways. They keep to their own side of the body's `middle`.
fn giving_way(wanted: Vector, place: Point, middle: Point, gap: impl Fn(Point) -> f64) -> Vector {
    let slope = |x: f64, y: f64| gap(place + Vector::new(x, y)) - gap(place - Vector::new(x, y));
    let Some(away) = Vector::new(slope(0.01, 0.0), slope(0.0, 0.01)).try_normalize(1e-9) else {
        return Vector::zeros();
    };
    let nearness = ((NOTICED - gap(place)) / (NOTICED - KEPT)).clamp(0.0, 1.0);
    let given_up = (-wanted.dot(&away)).max(0.0) * nearness;
    let aside = left_of(away) * 1f64.copysign(cross(place - middle, wanted));
    (wanted + (away + aside) * given_up).cap_magnitude(wanted.norm())
}
