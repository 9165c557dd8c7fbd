//! Seeded scenes for an arm. In each, the straight move is blocked, and a collision-free trajectory exists: one is drawn
//! first, and the obstacles are put round it. A planner that cannot foresee the movers may be unable to find it.

use std::f64::consts::{PI, TAU};

use wayfold_control::arm::{Arm, ArmSpec, Goal, Joints, Link};
use wayfold_geom::{Edge, Footprint, Point, direction};
use wayfold_map::{Mover, Obstacle};

use super::{ArmScene, World};
use crate::Random;
use crate::random::Stream;

/// The clearance of the trajectory that the obstacles are put round.
const ROOM: f64 = 0.025;
/// The gap that mixed movers keep from the base, which cannot give way.
const BASE_ROOM: f64 = 0.15;

/// What is in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Clutter {
    /// Three to six fixed discs.
    Discs,
    /// Three to six fixed triangles and boxes.
    Polygons,
    /// Two fixed discs, and two that shuttle at this speed.
    Shuttles(f64),
    /// Two fixed discs, and two that curve, stop and go at up to this speed.
    Wanderers(f64),
    /// Two fixed discs, and two that go to and fro. Each trip has its own ends, pause, and speed of up to this.
    IrregularShuttles(f64),
    /// Two fixed things and two movers, each a disc or a polygon. A mover shuttles or wanders at up to this speed.
    /// It keeps off the base, and leaves the arm alone for the time that it needs to cross the sensors' range.
    Mixed(f64),
}

/// The paper's arm, cut into 2 to 6 equal links. Further joints are like its second.
pub fn links(count: usize) -> Vec<Link> {
    (0..count).map(|link| Link { length: 0.9 / count as f64, ..ArmSpec::PAPER.links[link.min(1)] }).collect()
}

/// A scene for an arm with the paper's reach, such as one made of [`links`].
pub fn scene(arm: &Arm, clutter: Clutter, seed: u64) -> ArmScene {
    let mut random = Stream::World.of(seed);
    loop {
        if let Some(mut scene) = attempt(arm, clutter, &mut random) {
            scene.seed = seed;
            return scene;
        }
    }
}

fn attempt(arm: &Arm, clutter: Clutter, random: &mut Random) -> Option<ArmScene> {
    const TRIES: usize = 60;
    let mut posture = |[low, high]: [f64; 2], bend: f64| {
        arm.each(|joint, _| if joint == 0 { random.between(low, high) } else { random.between(-bend, bend) })
    };
    let bend = 2.5 / (arm.links().len() as f64 - 1.0).sqrt();
    let [start, goal] = [[-1.3, 0.4], [1.5, 4.2]].map(|first| posture(first, bend));
    let corners = [start, posture([-1.3, 1.5], 1.1 * bend), posture([0.4, 4.2], 1.1 * bend), goal];
    let wait = if let Clutter::Mixed(speed) = clutter { arm.sensor_range() / speed.max(1.0) } else { 0.0 };
    let way = [vec![start; (wait / arm.period()) as usize], rows(arm, &corners)].concat();
    let straight = rows(arm, &[start, goal]);
    let empty = ArmScene::new(*arm, start, Goal::Angles(goal));
    let (mut scene, has_movers) = (empty.clone(), !matches!(clutter, Clutter::Discs | Clutter::Polygons));
    let count = if has_movers { 4 } else { random.between(3.0, 7.0) as usize };
    if comes_within(&empty, &way, ROOM) {
        return None;
    }
    for _ in 0..TRIES {
        let mut one = empty.clone();
        match clutter {
            Clutter::Shuttles(speed) if scene.obstacles.len() == 2 => {
                one.movers.push(shuttle(speed, random)?)
            }
            Clutter::Wanderers(speed) if scene.obstacles.len() == 2 => {
                one.movers.push(wanderer(speed, random)?)
            }
            Clutter::IrregularShuttles(speed) if scene.obstacles.len() == 2 => {
                one.movers.push(irregular_shuttle(speed, random)?)
            }
            Clutter::Mixed(speed) if scene.obstacles.len() == 2 => {
                one.movers.extend(any_mover(speed, random))
            }
            _ => one.obstacles.push(fixed(clutter, random)),
        }
        if !comes_within(&one, &way, ROOM) {
            scene.obstacles.extend(one.obstacles);
            scene.movers.extend(one.movers);
        }
        if scene.obstacles.len() + scene.movers.len() == count {
            return comes_within(&scene, &straight, 0.0).then_some(scene);
        }
    }
    None
}

/// The angles at each period of the quickest move through these corners. With limits of acceleration it stops at each.
fn rows(arm: &Arm, corners: &[Joints]) -> Vec<Joints> {
    let leg = |&[from, to]: &[Joints; 2]| {
        let at_speed = arm.each(|joint, link| (to - from)[joint] / link.max_step).amax();
        let inertia = arm.each(|joint, _| (to - from)[joint] / arm.max_step_change(joint)).amax();
        // A trapezoid of speed, in periods.
        let cruise = at_speed.max(inertia.sqrt()).ceil();
        let ramp = (inertia / cruise).ceil();
        let ramped = move |time: f64| {
            let on_ramp = time.clamp(0.0, ramp);
            time.max(0.0) - on_ramp + on_ramp * on_ramp / (2.0 * ramp.max(1.0))
        };
        let share = move |time: f64| (ramped(time) - ramped(time - cruise)) / cruise;
        (1..=(cruise + ramp) as u32).map(move |row| from.lerp(&to, share(f64::from(row))))
    };
    corners.iter().copied().take(1).chain(corners.array_windows().flat_map(leg)).collect()
}

fn comes_within(scene: &ArmScene, rows: &[Joints], gap: f64) -> bool {
    let world = World::new(scene);
    rows.iter().enumerate().any(|(row, angles)| world.gap(angles, row as f64 * scene.arm.period()) < gap)
}

fn place(random: &mut Random) -> Point {
    Point::origin() + direction(random.between(0.0, TAU)) * random.between(0.35, 0.95)
}

fn fixed(clutter: Clutter, random: &mut Random) -> Obstacle {
    let (center, radius) = (place(random), random.between(0.04, 0.12));
    if clutter == Clutter::Polygons || matches!(clutter, Clutter::Mixed(_)) && random.chance(0.5) {
        Obstacle::polygon(corners(center, radius, random))
    } else {
        Obstacle::Disc { center, radius }
    }
}

/// The corners of a triangle or a box that is about as large as a disc of this radius.
fn corners(center: Point, radius: f64, random: &mut Random) -> impl Iterator<Item = Point> + use<> {
    let (first, spread) = (random.between(0.0, TAU), random.between(0.3, PI / 2.0));
    let corners = [0.0, spread, PI, PI + spread].map(|turn| center + direction(first + turn) * 1.5 * radius);
    corners.into_iter().take(if random.chance(0.5) { 3 } else { 4 })
}

fn any_mover(top_speed: f64, random: &mut Random) -> Option<Mover> {
    let speed = top_speed * random.between(0.25, 1.0);
    let mut mover = if random.chance(0.5) { shuttle(speed, random) } else { wanderer(top_speed, random) }?;
    if random.chance(0.5) {
        let body = Footprint::polygon(corners(Point::origin(), mover.radius(), random)).ok()?;
        mover = mover.with_footprint(body);
    }
    let is_near =
        |&[from, to]: &[Point; 2]| Edge::new(from, to).is_near(Point::origin(), BASE_ROOM + mover.radius());
    (!mover.path().array_windows().any(is_near)).then_some(mover)
}

/// A shuttle whose ends, speed and pauses vary. Its track lasts 10 s.
fn irregular_shuttle(top_speed: f64, random: &mut Random) -> Option<Mover> {
    let regular = shuttle(top_speed, random)?;
    let (mut lane, mut time) = (Edge::new(regular.path()[0], regular.path()[1]), 0.0);
    let mut rows = vec![(time, lane.from)];
    while time < 10.0 {
        let end = lane.at(random.between(0.8, 1.0));
        time += (end - rows[rows.len() - 1].1).norm() / (top_speed * random.between(0.7, 1.0));
        let pause = random.between(0.001, 0.05);
        rows.extend([(time, end), (time + pause, end)]);
        (lane, time) = (Edge::new(lane.to, lane.from), time + pause);
    }
    Mover::track(rows, regular.radius()).ok()
}

fn shuttle(speed: f64, random: &mut Random) -> Option<Mover> {
    let (middle, half) = (place(random), direction(random.between(0.0, TAU)) * random.between(0.2, 0.6));
    Mover::shuttle(middle - half, middle + half, speed, random.between(0.04, 0.08)).ok()
}

/// A mover that curves, stops and goes within a ring round the base. Its track lasts 10 s.
fn wanderer(top_speed: f64, random: &mut Random) -> Option<Mover> {
    const INTERVAL: f64 = 0.01;
    let (mut at, mut heading, mut speed, mut bend) = (place(random), random.between(0.0, TAU), 0.0, 0.0);
    let row = |row: u32| {
        if row == 0 || random.chance(0.04) {
            speed = if random.chance(0.3) { 0.0 } else { top_speed * random.between(0.3, 1.0) };
            bend = random.between(-5.0, 5.0);
        }
        let (distance, outwards) = (at.coords.norm(), at.coords.dot(&direction(heading)));
        let is_straying = distance < 0.55 && outwards < 0.0 || distance > 0.95 && outwards > 0.0;
        heading += speed * INTERVAL * if is_straying { 12f64.copysign(bend) } else { bend };
        at += direction(heading) * speed * INTERVAL;
        (f64::from(row) * INTERVAL, at)
    };
    let rows: Vec<_> = (0..=1000).map(row).collect();
    Mover::track(rows, random.between(0.04, 0.08)).ok()
}
