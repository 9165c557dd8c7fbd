//! Traps and doors.

use std::f64::consts::PI;

use wayfold_control::Rig;
use wayfold_geom::{Point, Pose};

use super::layout::{Layout, Size, WALL_THICKNESS};
use crate::Random;

impl Size {
    /// The width of a passage in which the robot can turn round, between the centre lines of its walls.
    fn passage(self, random: &mut Random) -> f64 {
        (2.0 * self.reach + WALL_THICKNESS + 0.1).max(1.4) * random.between(1.0, 1.25)
    }

    /// The distance from a door's middle to the end of the wall's centre line.
    fn jamb(self, random: &mut Random) -> f64 {
        (self.width + random.between(0.17, 0.3) + WALL_THICKNESS) / 2.0
    }
}

/// Open towards -x.
fn cup(mouth: f64, bottom: f64, side: f64) -> Vec<[f64; 2]> {
    vec![[mouth, -side], [bottom, -side], [bottom, side], [mouth, side]]
}

fn approach(from: f64, to: f64, walls: Vec<Vec<[f64; 2]>>, random: &mut Random) -> Layout {
    Layout {
        start: Pose::new(from, random.between(-1.0, 1.0), random.between(-0.8, 0.8)),
        goal: Point::new(to, random.between(-0.8, 0.8)),
        walls,
        ..Layout::default()
    }
}

pub fn u(body: Size, random: &mut Random) -> Layout {
    let (depth, side) = (random.between(2.5, 4.5), body.passage(random));
    approach(-2.0 - body.reach, depth + 1.5 + body.reach, vec![cup(0.0, depth, side)], random)
}

pub fn nested_u(body: Size, random: &mut Random) -> Layout {
    let passage = body.passage(random);
    let (depth, side) = (random.between(1.5, 2.5), 0.65 * passage);
    let mut room = cup(-passage, depth + passage, side + passage);
    room.insert(0, [-passage, -side]);
    room.push([-passage, side]);
    let (from, to) = (-passage - 1.5 - body.reach, depth + passage + 1.0 + body.reach);
    approach(from, to, vec![cup(0.0, depth, side), room], random)
}

pub fn spiral(body: Size, random: &mut Random) -> Layout {
    let passage = body.passage(random);
    let (inner, hand) = (0.5 * passage + 0.25, if random.chance(0.5) { 1.0 } else { -1.0 });
    let outer = inner + passage;
    let turns = [
        [-inner, inner],
        [inner, inner],
        [inner, -inner],
        [-outer, -inner],
        [-outer, outer],
        [outer, outer],
        [outer, -outer],
        [-outer - 1.0, -outer],
    ];
    Layout {
        start: Pose::new(random.between(-0.15, 0.15), random.between(-0.15, 0.15), random.between(-PI, PI)),
        goal: Point::new(outer + 1.5 + body.reach, random.between(-1.0, 1.0)),
        walls: vec![turns.map(|[x, y]| [x, y * hand]).to_vec()],
        ..Layout::default()
    }
}

pub fn dead_end(body: Size, random: &mut Random) -> Layout {
    let side = (body.width + WALL_THICKNESS) / 2.0 + body.reach * random.between(0.24, 0.3);
    let depth = random.between(3.0, 4.5) + body.reach;
    Layout {
        start: Pose::new(
            random.between(1.5, 2.5),
            side * random.between(-0.05, 0.05),
            random.between(-0.05, 0.05),
        ),
        goal: Point::new(depth + 1.5 + body.reach, random.between(-0.8, 0.8)),
        walls: vec![cup(0.0, depth, side)],
        ..Layout::default()
    }
}

/// A closed room on the -x side of a door at the origin.
fn room(jamb: f64, depth: f64, side: f64) -> Vec<Vec<[f64; 2]>> {
    vec![vec![[0.0, -jamb], [0.0, -side], [-depth, -side], [-depth, side], [0.0, side], [0.0, jamb]]]
}

pub fn door(body: Size, random: &mut Random) -> Layout {
    let (depth, side) = (3.5 + 2.0 * body.reach, 3.0 + body.reach);
    Layout {
        walls: room(body.jamb(random), depth, side),
        start: Pose::new(
            -body.reach - random.between(0.4, 3.0),
            random.between(-2.6, 2.6),
            random.between(-0.9, 0.9),
        ),
        goal: Point::new(2.0 + body.reach, random.between(-2.0, 2.0)),
        ..Layout::default()
    }
}

pub fn side_door(body: Size, random: &mut Random) -> Layout {
    let (width, hand) = (0.9 * body.passage(random), if random.chance(0.5) { 1.0 } else { -1.0 });
    let heading = hand * PI / 2.0 + random.between(-0.1, 0.1);
    Layout {
        walls: room(body.jamb(random), width, 4.5 + body.reach),
        start: Pose::new(-width * random.between(0.45, 0.55), -hand * random.between(2.0, 4.0), heading),
        goal: Point::new(2.0 + body.reach, random.between(-1.0, 1.0)),
        ..Layout::default()
    }
}

pub fn blind_door(rig: &Rig, random: &mut Random) -> Layout {
    const WALL: f64 = 8.0;
    let (limits, middle) = (rig.dynamics(), random.between(-0.3, 0.3));
    let jamb = rig.robot().footprint.bounds().max.y + random.between(0.4, 1.0);
    let quickest = WALL / limits.max_speed + limits.max_speed / limits.max_accel / 2.0;
    let (passing, speed) = (quickest * random.between(0.9, 1.8), random.between(0.8, 1.4));
    let (lane, hand) = (WALL + random.between(0.4, 1.0), if random.chance(0.5) { 1.0 } else { -1.0 });
    Layout {
        goal: Point::new(WALL + 6.0, 0.0),
        walls: [1.0, -1.0].map(|side| vec![[WALL, middle + side * jamb], [WALL, side * 9.0]]).to_vec(),
        tracks: vec![
            [-8.0, 8.0].map(|along| (passing + along / speed, Point::new(lane, hand * along))).to_vec(),
        ],
        ..Layout::default()
    }
}
