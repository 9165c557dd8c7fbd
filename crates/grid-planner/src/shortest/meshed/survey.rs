//! Runs a visibility sweep from every corner, to find the tangents of the roadmap.

use wayfold_geom::{Side, Vector};

use super::visibility::Visibility;
use super::windows::{Viewpoint, Window, Windows};
use crate::effort::{Effort, Stopped, Work};
use crate::inflated::Arc;
use crate::shortest::tangents::{Directions, Link, Source};
use crate::taut::normal;

/// The most tangents that are stored, for each corner and in all. Beyond both limits the field gets the lazy graph.
/// Among many small, scattered obstacles, tangents grow with the square of the corners.
const MOST_LINES_A_CORNER: usize = 16;
const MOST_LINES: usize = 1_000_000;

/// Each takes 32 bytes, and twice that while they are sorted.
const MOST_WINDOWS: usize = 2_000_000;

/// The corners are taken in this many interleaved rounds. So the first round already shows whether the limits will be
/// exceeded.
const ROUNDS: usize = 31;

/// An end of a tangent, for a robot that sets off from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub corner: u32,
    /// Which of the corner's arcs it is on.
    pub arc: u32,
    pub normal: Vector,
    pub side: Side,
}

/// A clear tangent between two corners.
pub(super) struct Line {
    pub ends: [Touch; 2],
    pub length: f64,
}

pub(super) struct Survey {
    /// Each tangent once.
    pub lines: Vec<Line>,
    /// Unless they are too many.
    pub windows: Option<Windows>,
}

impl Survey {
    /// `None` if there are too many tangents.
    pub fn new(visibility: &Visibility, effort: &Effort) -> Result<Option<Self>, Stopped> {
        let corners = visibility.inflated.walls.len();
        let most_lines = MOST_LINES.max(MOST_LINES_A_CORNER * corners);
        let (mut lines, mut viewpoints, mut openings) = (Vec::new(), Vec::new(), Vec::new());
        let mut windows = Some(Vec::new());
        for round in 0..ROUNDS {
            effort.report(Work::Preparing(round as f64 / ROUNDS as f64))?;
            for corner in (round as u32..corners as u32).step_by(ROUNDS) {
                for (side, arc) in
                    visibility.arcs(corner).flat_map(|arc| [(Side::Left, arc), (Side::Right, arc)])
                {
                    let eye = visibility.eye_at(corner);
                    let source = Source { at: eye.at, leaving: Some((side, arc)) };
                    let (viewpoint, number) =
                        (Viewpoint { at: eye.at, arc, corner, side }, viewpoints.len() as u32);
                    viewpoints.extend(windows.is_some().then_some(viewpoint));
                    let on_link = |link| lines.extend(line(visibility, corner, &source, link));
                    // Only windows need the whole view.
                    let directions = if windows.is_some() { Directions::All } else { Directions::Upwards };
                    visibility.links(eye, &source, directions, &mut openings, on_link, |triangle, wedge| {
                        if let Some(windows) = &mut windows {
                            windows.extend(
                                Window::new(visibility, &viewpoint, number, triangle, wedge)
                                    .map(|w| (triangle, w)),
                            );
                        }
                    });
                }
            }
            let fits = |so_far: usize, budget: usize| so_far * ROUNDS <= budget * (round + 1);
            windows = windows.filter(|windows| fits(windows.len(), MOST_WINDOWS));
            if !fits(lines.len(), most_lines) {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            lines,
            windows: windows.map(|windows| Windows::new(visibility, viewpoints, &windows)),
        }))
    }
}

#[inline]
fn line(visibility: &Visibility, corner: u32, source: &Source, link: Link) -> Option<Line> {
    let (is_point, direction, (side, _)) =
        (visibility.inflated.is_point(), link.tangent.direction, source.leaving?);
    if !Directions::Upwards.holds(visibility.inflated.walls.corner(link.corner) - source.at)
        || !(is_point || visibility.is_clear(source.line(link.tangent, visibility.inflated.radius)))
    {
        return None;
    }
    let touch = |corner, direction, side| {
        let normal = normal(direction, side);
        let arc = if is_point {
            0
        } else {
            visibility.arcs(corner).position(|arc: Arc| arc.contains(normal))? as u32
        };
        Some(Touch { corner, arc, normal, side })
    };
    let ends = [touch(corner, direction, side)?, touch(link.corner, -direction, link.side.opposite())?];
    Some(Line { ends, length: link.tangent.length })
}
