//! Seeded scenes for an arm. In each the straight move is blocked, and a way exists: the obstacles are put round one.

use std::f64::consts::{PI, TAU};

use wayfold_control::arm::{Arm, ArmSpec, Goal, Joints, Link};
use wayfold_geom::{Point, direction};
use wayfold_map::{Mover, Obstacle};

use super::{ArmScene, World};
use crate::Random;
use crate::random::Stream;

/// The gap that the way which is known to exist keeps.
const ROOM: f64 = 0.025;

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
    let (way, straight) = (rows(arm, &corners), rows(arm, &[start, goal]));
    let empty = ArmScene::new(*arm, start, Goal::Angles(goal));
    let (mut scene, has_movers) =
        (empty.clone(), matches!(clutter, Clutter::Shuttles(_) | Clutter::Wanderers(_)));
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

/// The angles at each period of a move through these corners at full speed.
fn rows(arm: &Arm, corners: &[Joints]) -> Vec<Joints> {
    let leg = |&[from, to]: &[Joints; 2]| {
        let count = arm.each(|joint, link| (to - from)[joint] / link.max_step).amax().ceil();
        (1..=count as u32).map(move |row| from.lerp(&to, f64::from(row) / count))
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
    if clutter != Clutter::Polygons {
        return Obstacle::Disc { center, radius };
    }
    let (first, spread) = (random.between(0.0, TAU), random.between(0.3, PI / 2.0));
    let corners = [0.0, spread, PI, PI + spread].map(|turn| center + direction(first + turn) * 1.5 * radius);
    Obstacle::polygon(corners.into_iter().take(if random.chance(0.5) { 3 } else { 4 }))
}

fn shuttle(speed: f64, random: &mut Random) -> Option<Mover> {
    let (middle, half) = (place(random), direction(random.between(0.0, TAU)) * random.between(0.2, 0.6));
    Mover::shuttle(middle - half, middle + half, speed, random.between(0.04, 0.08)).ok()
}

/// It keeps to a ring round the base, and is there for 10 s.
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
