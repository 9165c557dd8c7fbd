//! Worlds of posts, and of walkers.

use std::f64::consts::PI;

use wayfold_geom::{Edge, Point, Pose, Vector, direction, left_of};

use super::layout::{Layout, Size};
use crate::Random;

pub const WALKING_TIME: f64 = 180.0;

/// How hard clutter is to cross.
pub struct Density {
    clumps: usize,
    /// The lane's straight parts, and how far its bends are from the middle, as a share of the way to a fence.
    legs: i32,
    swing: f64,
    /// The least and the most that the lane has on each side of a robot that turns round.
    spare: [f64; 2],
}

pub const LOOSE: Density = Density { clumps: 36, legs: 4, swing: 0.5, spare: [0.06, 0.2] };
pub const DENSE: Density = Density { clumps: 54, legs: 3, swing: 0.8, spare: [-0.03, 0.08] };

pub fn clutter(body: Size, Density { clumps, legs, swing, spare }: Density, random: &mut Random) -> Layout {
    const COLUMNS: i32 = 32;
    const HALF_ROWS: i32 = 15;
    let pitch = 0.45 * body.reach;
    let (length, half_width) = (pitch * f64::from(COLUMNS), pitch * f64::from(HALF_ROWS));
    let room = body.reach + random.between(spare[0], spare[1]) + pitch / 2.0;
    let bends = (0..=legs).map(|i| {
        Point::new(length * f64::from(i) / f64::from(legs), half_width * random.between(-swing, swing))
    });
    let lane: Vec<_> = bends.collect();
    let clump = |_| {
        let center = Point::new(random.between(0.0, length), random.between(-half_width, half_width));
        (center, pitch * random.between(0.6, 2.2))
    };
    let clumps: Vec<_> = (0..clumps).map(clump).collect();
    let is_post = |&(column, row): &(i32, i32)| {
        let place = Point::new(column.into(), row.into()) * pitch;
        let is_in_lane = lane.windows(2).any(|ends| Edge::new(ends[0], ends[1]).is_near(place, room));
        let is_in_clump = clumps.iter().any(|(center, radius)| (place - center).norm() < *radius);
        row.abs() == HALF_ROWS || column == -COLUMNS * 2 / 3 || (column >= 0 && is_in_clump && !is_in_lane)
    };
    let lattice = (-COLUMNS * 2 / 3..=COLUMNS)
        .flat_map(|column| (-HALF_ROWS..=HALF_ROWS).map(move |row| (column, row)));
    let post = |(column, row): (i32, i32)| (Point::new(column.into(), row.into()) * pitch, pitch / 2.0);
    Layout {
        start: Pose::new(-0.4 * length, 0.0, random.between(-0.3, 0.3)),
        goal: Point::new(1.5 * length, 0.0),
        posts: lattice.filter(is_post).map(post).collect(),
        ..Layout::default()
    }
}

pub fn posts(random: &mut Random) -> Layout {
    const SPACING: f64 = 3.0;
    let shift = random.between(0.0, SPACING);
    let lattice = (1..=5).flat_map(|column| (-4..4).map(move |row| (column, row)));
    let post = |(column, row): (i32, i32)| {
        let stagger = shift + f64::from(column % 2) * SPACING / 2.0;
        let jitter = Vector::new(random.between(-0.3, 0.3), stagger + random.between(-0.3, 0.3));
        (Point::new(column.into(), row.into()) * SPACING + jitter, random.between(0.08, 0.25))
    };
    Layout {
        posts: lattice.map(post).collect(),
        start: Pose::new(0.0, random.between(-2.0, 2.0), random.between(-0.8, 0.8)),
        goal: Point::new(6.0 * SPACING, random.between(-3.0, 3.0)),
        ..Layout::default()
    }
}

/// Walkers come alone or in pairs, most of them along one street, from 9 m away.
pub fn crowd(random: &mut Random) -> Layout {
    let (street, mut time, mut tracks) = (random.between(-PI, PI), -15.0, Vec::new());
    while time < WALKING_TIME {
        let stray = if random.chance(0.2) { PI } else { 0.25 };
        let way =
            direction(street + random.between(-stray, stray)) * if random.chance(0.5) { 1.0 } else { -1.0 };
        let (speed, mut offset) = (random.between(0.7, 1.7), random.between(-4.0, 4.0));
        let row = |stride: i32| {
            offset += random.normal(0.15);
            let along = 1.5 * f64::from(stride);
            (time + along / speed, Point::origin() + way * (along - 9.0) + left_of(way) * offset)
        };
        let track: Vec<_> = (0..=12).map(row).collect();
        if random.chance(0.3) {
            tracks.push(track.iter().map(|&(time, place)| (time, place + left_of(way) * 0.7)).collect());
        }
        tracks.push(track);
        time += random.between(0.3, 4.0);
    }
    Layout { start: Pose::new(-5.0, 0.0, 0.0), goal: Point::new(5.0, 0.0), tracks, ..Layout::default() }
}

pub fn pacer(random: &mut Random) -> Layout {
    let (length, speed) = (random.between(1.5, 9.0), random.between(0.3, 1.4));
    let (along, share) = (direction(PI / 2.0 + random.between(-0.6, 0.6)) * length, random.between(0.0, 1.0));
    let first = Point::new(random.between(6.0, 9.0), 0.0) - along * share;
    let turns = (0..=(WALKING_TIME * speed / length) as u32 + 1)
        .map(|turn| (f64::from(turn) * length / speed, first + along * f64::from(turn % 2)));
    Layout { goal: Point::new(15.0, 0.0), tracks: vec![turns.collect()], ..Layout::default() }
}
