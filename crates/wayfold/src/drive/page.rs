//! What a still picture and a film share: the layout, the caption and the colours.

use wayfold_control::{Decision, Reason};
use wayfold_geom::{Bounds, Point, Vector};
use wayfold_map::Obstacle;
use wayfold_render::{Color, Drawing, Shape, Style, Text, View, YAxis};
use wayfold_sim::Step;

use super::Drive;
use super::legend::{Entry, Legend, ROW};
use super::stage::Stage;
use crate::picture::key::round_length;
use crate::picture::marker::Marker;
use crate::picture::palette;

const MARGIN: f64 = 20.0;
const HEADER: f64 = 76.0;
const TEXT_SIZE: f64 = 14.0;
pub const MOVER: Style = Style::fill(palette::TRACE).with_stroke(palette::CONTACT, 1.2);
pub const SUBGOAL: Style = Style::fill(palette::GOAL.with_opacity(0.55));
pub const GUARD: Style = Style::stroke(palette::FAULT, 1.2);

pub struct Page<'a> {
    pub stage: Stage<'a>,
    pub legend: Legend,
}

impl<'a> Page<'a> {
    /// The world is no larger than `largest` pixels, and `extra` joins the legend.
    pub fn new(drive: &'a Drive<'a>, largest: Vector, extra: Vec<Entry>) -> Self {
        let world = extent(drive);
        let size = world.size() * largest.component_div(&world.size()).min();
        let (corner, size) =
            (Point::new(MARGIN, HEADER), size.sup(&Vector::new(720.0, 240.0)).map(f64::round));
        let view = View::fit(world, Bounds::around([corner, corner + size]), YAxis::Up);
        let legend = Legend::new(drive, extra, Point::new(MARGIN, view.frame().max.y + 1.8 * ROW), size.x);
        Self { stage: Stage { drive, view }, legend }
    }

    /// An empty page, with `more` pixels under the legend.
    pub fn blank(&self, more: f64) -> Drawing {
        Drawing::new((self.stage.view.frame().max.x + MARGIN) as u32, (self.legend.bottom + more) as u32)
    }

    /// All that does not move.
    pub fn background(&self, title: &str, more: f64) -> Drawing {
        let (mut drawing, frame) = (self.blank(more), self.stage.view.frame());
        let title = self.stage.drive.heading(title);
        drawing
            .write(Text::new(&title, Point::new(MARGIN, 26.0), 20.0, palette::INK).shortened(frame.size().x));
        drawing.within(frame, |drawing| self.stage.draw_world(drawing));
        drawing.draw(Shape::rectangle(frame), Style::stroke(palette::FAINT_INK, 1.0));
        let (metres, left) =
            (round_length(160.0 / self.stage.view.scale()), Point::new(MARGIN, frame.max.y + 16.0));
        let right = left + Vector::new(metres * self.stage.view.scale(), 0.0);
        drawing.draw(Shape::line([left, right]), Style::stroke(palette::INK, 2.5));
        drawing.write(label(&format!("{metres} m"), right + Vector::new(8.0, 0.0)));
        self.legend.draw(&mut drawing);
        drawing
    }

    /// What happens at a step, or at the last, how the drive ended.
    pub fn write_caption(&self, drawing: &mut Drawing, step: &Step) {
        let color = match step.decision {
            Some(_) => palette::INK,
            None if self.stage.drive.episode.status.is_success() => palette::FAINT_INK,
            None => palette::FAULT,
        };
        drawing.write(Text::new(&self.stage.drive.caption(step), Point::new(MARGIN, 55.0), TEXT_SIZE, color));
    }
}

impl Drive<'_> {
    pub(super) fn heading(&self, title: &str) -> String {
        format!("{title}, driven by {}", self.navigator.name)
    }

    pub(super) fn caption(&self, step: &Step) -> String {
        let Some(Decision { reason, guarded, .. }) = step.decision else { return self.outcome() };
        let guard = if guarded.intervened() { format!("; {guarded} by the guard") } else { String::new() };
        format!("{:.2} s, {:.2} m/s: {reason}{guard}", step.time, step.twist.speed)
    }
}

pub fn label(content: &str, at: Point) -> Text {
    Text::new(content, at, TEXT_SIZE, palette::INK)
}

pub fn color(reason: Reason) -> Color {
    match reason {
        Reason::Seeking | Reason::Obeying | Reason::Arrived => palette::ROUTE,
        Reason::Avoiding | Reason::Correcting => palette::BATCH[1],
        Reason::FollowingWall => palette::BATCH[4],
        Reason::Turning | Reason::Looking => palette::SPEED_ZONE,
        Reason::Manoeuvring => palette::BATCH[3],
        Reason::Retreating | Reason::Yielding => palette::BATCH[2],
        Reason::Blocked | Reason::Unreachable | Reason::Fault(_) => palette::FAULT,
        _ => palette::FAINT_INK,
    }
}

pub fn markers(drive: &Drive<'_>) -> impl Iterator<Item = (Marker, Point)> {
    let scene = &drive.source.scene;
    let vias = scene.waypoints.iter().map(|waypoint| (Marker::Via, waypoint.at));
    [(Marker::Start, scene.start.position)]
        .into_iter()
        .chain(vias)
        .chain(scene.goal.map(|goal| (Marker::Goal, goal.at)))
}

/// The trip with its surroundings, and all the scene's obstacles unless they would dwarf it.
pub fn extent(drive: &Drive<'_>) -> Bounds {
    let scene = &drive.source.scene;
    let places =
        drive.episode.steps.iter().map(|step| step.pose.position).chain(markers(drive).map(|(_, at)| at));
    let trip = Bounds::around(places).grown(scene.rig.robot().footprint.reach() + 0.8);
    let corners = scene.obstacles.iter().flat_map(|obstacle| match obstacle {
        Obstacle::Disc { center, .. } => std::slice::from_ref(center),
        Obstacle::Polygon(polygon) => &polygon.outline,
        Obstacle::Line(points) => points,
    });
    let farthest = trip.grown(trip.span().max(4.0) / 2.0);
    let around = Bounds::around(corners.map(|&corner| farthest.nearest(corner))).grown(0.4);
    trip.grown(if scene.map.is_some() || !scene.movers.is_empty() { 2.0 } else { 0.0 }).union(&around)
}
