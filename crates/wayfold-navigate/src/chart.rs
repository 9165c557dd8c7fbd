//! The map that the robot was given, with what it has since found that the map lacks.

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use grid_planner::{LiveField, Obstacle, ObstacleId, Workspace};
use wayfold_geom::{Bounds, Edge, Point, direction, heading};

use crate::memory::Memory;
use crate::perception::Beat;

/// In cells: surfaces go onto the map in square patches of this side, from within this distance of the robot.
const PATCH: f64 = 8.0;
const CHARTED_WITHIN: f64 = 250.0;

/// The patches that may be changed in a control period of one second.
const CHANGES_A_SECOND: f64 = 80.0;

type Patch = [i64; 2];

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    /// As it was given.
    pub map: Arc<LiveField>,
    pub workspace: Workspace,
    /// Each is a line through the patch's surfaces.
    added: BTreeMap<Patch, (ObstacleId, Vec<Point>)>,
    beats: Vec<ObstacleId>,
    /// What each of these patches should become.
    pending: VecDeque<(Patch, Vec<Point>)>,
}

impl Chart {
    pub fn new(map: Arc<LiveField>) -> Self {
        Self {
            workspace: LiveField::clone(&map).into(),
            map,
            added: BTreeMap::new(),
            beats: Vec::new(),
            pending: VecDeque::new(),
        }
    }

    /// Lists the changes that would make it agree with the memory round the robot, and with some `extra` surfaces.
    /// With `afresh`, what was added farther off is taken away, as it may have gone since.
    pub fn begin_update(
        &mut self,
        memory: &Memory,
        robot: Point,
        extra: impl Iterator<Item = Point>,
        afresh: bool,
    ) {
        self.set_beats(memory.beats());
        let (cell, mut patches) = (memory.scale().cell, BTreeMap::<Patch, Vec<Point>>::new());
        let patch_of = |point: Point| [point.x, point.y].map(|at| libm::floor(at / (PATCH * cell)) as i64);
        let area = Bounds::around([robot]).grown(CHARTED_WITHIN * cell);
        for point in
            memory.surfaces_in(area).chain(extra).filter(|&point| self.map.clearance(point) > cell / 2.0)
        {
            // Patches overlap, so that a corner of the body cannot slip between their lines.
            let mut keys = Bounds::around([point]).grown(0.75 * cell).corners().map(patch_of).to_vec();
            keys.sort_unstable();
            keys.dedup();
            keys.into_iter().for_each(|key| patches.entry(key).or_default().push(point));
        }
        for (key, (_, points)) in &self.added {
            if afresh || area.contains(points[0]) {
                patches.entry(*key).or_default();
            }
        }
        let lines = patches.into_iter().map(|(key, points)| (key, line_through(points, cell)));
        let known = |key: &Patch| self.added.get(key).map_or(&[][..], |(_, points)| points);
        self.pending = lines.filter(|(key, line)| line[..] != *known(key)).collect();
    }

    fn set_beats(&mut self, beats: &[Beat]) {
        self.beats.drain(..).for_each(|id| drop(self.workspace.remove(id)));
        for Beat { line, radius } in beats {
            // Its ends are round, so that all of it is within the beat.
            let angle = heading(line.step());
            let cap = |end: Point, from: f64| {
                (0..=4).map(move |part| end + direction(from + f64::from(part) * FRAC_PI_4) * *radius)
            };
            let outline = cap(line.to, angle - FRAC_PI_2).chain(cap(line.from, angle + FRAC_PI_2));
            self.beats.extend(self.workspace.add(Obstacle::polygon(outline)));
        }
    }

    /// Makes one period's share of the changes. True if none was left.
    pub fn update(&mut self, period: f64) -> bool {
        let was_done = self.pending.is_empty();
        for _ in 0..(CHANGES_A_SECOND * period) as usize + 1 {
            let Some((key, line)) = self.pending.pop_front() else { break };
            // A change fails only at the limits of a field's size. The memory and the guard still know of the surface.
            if let Some((id, _)) = self.added.remove(&key) {
                let _ = self.workspace.remove(id);
            }
            if !line.is_empty()
                && let Ok(id) = self.workspace.add(Obstacle::Line(line.clone()))
            {
                self.added.insert(key, (id, line));
            }
        }
        was_done
    }
}

/// The points in order along their longer spread, but for those that add nothing. A lone one becomes a short line.
fn line_through(mut points: Vec<Point>, cell: f64) -> Vec<Point> {
    let size = Bounds::around(points.iter().copied()).size();
    let axis = usize::from(size.y > size.x);
    points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    points.dedup_by(|a, b| (*a - *b).norm() < cell / 4.0);
    if let [only] = points[..] {
        points.push(Point::new(only.x + cell / 10.0, only.y));
    }
    simplified(&points, cell / 4.0)
}

/// After Douglas and Peucker: those of the points that a line needs so as to pass within `tolerance` of them all.
fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    let [first, .., last] = *points else { return points.to_vec() };
    let off = |at: usize| Edge::new(first, last).distance_squared(points[at]);
    match (1..points.len() - 1)
        .max_by(|&a, &b| off(a).total_cmp(&off(b)))
        .filter(|&at| off(at) > tolerance * tolerance)
    {
        Some(at) => {
            [&simplified(&points[..=at], tolerance), &simplified(&points[at..], tolerance)[1..]].concat()
        }
        None => vec![first, last],
    }
}
