//! What a still picture and a film share: the caption, the world, the body and the legend.

use wayfold_control::Reason;
use wayfold_geom::{Bounds, Point, Pose, Vector};
use wayfold_map::Obstacle;
use wayfold_render::{Color, Drawing, Shape, Style, Text, View, YAxis};
use wayfold_sim::{Status, Step};

use super::Drive;
use crate::picture::key::round_length;
use crate::picture::marker::Marker;
use crate::picture::{EDGED_OBSTACLE, palette};

const MARGIN: f64 = 20.0;
const HEADER: f64 = 76.0;
const ROW: f64 = 24.0;
const TEXT_SIZE: f64 = 14.0;
pub const MOVER: Style = Style::fill(palette::TRACE).with_stroke(palette::CONTACT, 1.2);
pub const SUBGOAL: Style = Style::fill(palette::GOAL.with_opacity(0.55));
pub const GUARD: Style = Style::stroke(palette::FAULT, 1.2);

/// A name, and how to draw a likeness round a pixel.
pub type Entry = (String, Box<dyn Fn(&mut Drawing, Point)>);

pub fn dot_entry(name: &str, radius: f64, style: Style) -> Entry {
    (name.to_owned(), Box::new(move |drawing, center| drawing.draw(Shape::Circle { center, radius }, style)))
}

pub struct Page<'a> {
    pub drive: &'a Drive<'a>,
    pub view: View,
    /// Each entry with its pixel.
    legend: Vec<(Entry, Point)>,
    /// Where the legend ends.
    pub bottom: f64,
}

impl<'a> Page<'a> {
    /// The world is no larger than `largest` pixels, and `extra` joins the legend.
    pub fn new(drive: &'a Drive<'a>, largest: Vector, extra: Vec<Entry>) -> Self {
        let world = extent(drive);
        let size = world.size() * largest.component_div(&world.size()).min();
        let (corner, size) =
            (Point::new(MARGIN, HEADER), size.sup(&Vector::new(720.0, 240.0)).map(f64::round));
        let view = View::fit(world, Bounds::around([corner, corner + size]), YAxis::Up);
        let mut next = Point::new(MARGIN, view.frame().max.y + 1.8 * ROW);
        let place = |entry: Entry| {
            let width = label(&entry.0, next).bounds().size().x.round() + 42.0;
            let at = if next.x + width > MARGIN + size.x { Point::new(MARGIN, next.y + ROW) } else { next };
            next = at + Vector::new(width, 0.0);
            (entry, at)
        };
        let legend = entries(drive).into_iter().chain(extra).map(place).collect();
        Self { drive, view, legend, bottom: next.y + ROW }
    }

    /// An empty page, with `more` pixels under the legend.
    pub fn blank(&self, more: f64) -> Drawing {
        Drawing::new((self.view.frame().max.x + MARGIN) as u32, (self.bottom + more) as u32)
    }

    /// All that does not move.
    pub fn background(&self, title: &str, more: f64) -> Drawing {
        let (mut drawing, frame) = (self.blank(more), self.view.frame());
        let title = format!("{title}, driven by {}", self.drive.navigator.name);
        drawing
            .write(Text::new(&title, Point::new(MARGIN, 26.0), 20.0, palette::INK).shortened(frame.size().x));
        drawing.within(frame, |drawing| self.draw_world(drawing));
        drawing.draw(Shape::rectangle(frame), Style::stroke(palette::FAINT_INK, 1.0));
        let (metres, left) =
            (round_length(160.0 / self.view.scale()), Point::new(MARGIN, frame.max.y + 16.0));
        let right = left + Vector::new(metres * self.view.scale(), 0.0);
        drawing.draw(Shape::line([left, right]), Style::stroke(palette::INK, 2.5));
        drawing.write(label(&format!("{metres} m"), right + Vector::new(8.0, 0.0)));
        for ((name, draw), at) in &self.legend {
            draw(&mut drawing, at + Vector::new(8.0, 0.0));
            drawing.write(label(name, at + Vector::new(22.0, 0.0)));
        }
        drawing
    }

    pub fn write_outcome(&self, drawing: &mut Drawing) {
        let color = if self.drive.episode.status.is_success() { palette::FAINT_INK } else { palette::FAULT };
        self.write_caption(drawing, &self.drive.outcome(), color);
    }

    pub fn write_caption(&self, drawing: &mut Drawing, caption: &str, color: Color) {
        drawing.write(Text::new(caption, Point::new(MARGIN, 55.0), TEXT_SIZE, color));
    }

    fn draw_world(&self, drawing: &mut Drawing) {
        let scene = &self.drive.source.scene;
        drawing.draw(Shape::rectangle(self.view.frame()), Style::fill(palette::FLOOR));
        if let Some(map) = &scene.map {
            drawing.draw(Shape::obstacles(map, &self.view), EDGED_OBSTACLE);
        }
        for obstacle in &scene.obstacles {
            let shape = match obstacle {
                Obstacle::Disc { center, radius } => self.disc(*center, *radius),
                Obstacle::Polygon(polygon) => {
                    Shape::Rings(vec![self.pixels(polygon.outline.iter().copied())])
                }
                Obstacle::Line(points) => Shape::line(self.pixels(points.iter().copied())),
            };
            drawing.draw(shape, EDGED_OBSTACLE);
        }
        for stop in scene.stops() {
            drawing.draw(self.disc(stop.at, stop.tolerance), Style::stroke(palette::GOAL, 1.0).dashed());
        }
        self.draw_markers(drawing);
    }

    pub fn draw_markers(&self, drawing: &mut Drawing) {
        markers(self.drive).for_each(|(marker, at)| marker.draw(drawing, self.view.pixel(at), 0.9));
    }

    /// The way of the reference point, coloured by why it went there.
    pub fn draw_trail(&self, drawing: &mut Drawing, steps: &[Step]) {
        let reason = |step: &Step| step.decision.map(|decision| decision.reason);
        let mut first = 0;
        for run in steps.chunk_by(|a, b| reason(a) == reason(b)) {
            let places = steps[first..].iter().take(run.len() + 1).map(|step| step.pose.position);
            if let Some(reason) = reason(&run[0]) {
                drawing.draw(Shape::line(self.pixels(places)), Style::stroke(color(reason), 3.0));
            }
            first += run.len();
        }
    }

    /// Its outline, and a line from the reference point to its front.
    pub fn draw_body(&self, drawing: &mut Drawing, pose: Pose, style: Style) {
        let footprint = &self.drive.source.scene.rig.robot().footprint;
        let outline = match footprint.corners() {
            [_] => self.disc(pose.position, footprint.radius()),
            corners => Shape::polygon(self.pixels(corners.iter().map(|&corner| pose.to_world(corner)))),
        };
        drawing.draw(outline, style);
        let front = pose.to_world(Point::new(footprint.bounds().max.x, 0.0));
        drawing.draw(Shape::line(self.pixels([pose.position, front])), style);
    }

    pub fn last_body_style(&self) -> Style {
        let has_collided = self.drive.episode.status == Status::Collided;
        body_style(if has_collided { palette::FAULT } else { palette::ROUTE })
    }

    pub fn draw_movers(&self, drawing: &mut Drawing, time: f64) {
        let movers = self.drive.source.scene.movers.iter();
        let discs = movers.filter_map(|mover| Some(self.disc(mover.center_at(time)?, mover.radius())));
        discs.for_each(|disc| drawing.draw(disc, MOVER));
    }

    pub fn dot(&self, at: Point, radius: f64) -> Shape {
        Shape::Circle { center: self.view.pixel(at), radius }
    }

    pub fn pixels(&self, places: impl IntoIterator<Item = Point>) -> Vec<Point> {
        places.into_iter().map(|place| self.view.pixel(place)).collect()
    }

    fn disc(&self, center: Point, radius: f64) -> Shape {
        self.dot(center, (radius * self.view.scale()).max(0.5))
    }
}

pub fn body_style(color: Color) -> Style {
    Style::fill(color.with_opacity(0.25)).with_stroke(color, 1.6)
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

fn markers(drive: &Drive<'_>) -> impl Iterator<Item = (Marker, Point)> {
    let scene = &drive.source.scene;
    let vias = scene.waypoints.iter().map(|waypoint| (Marker::Via, waypoint.at));
    [(Marker::Start, scene.start.position)]
        .into_iter()
        .chain(vias)
        .chain(scene.goal.map(|goal| (Marker::Goal, goal.at)))
}

fn entries(drive: &Drive<'_>) -> Vec<Entry> {
    let shown = Marker::ALL.into_iter().filter(|&kind| markers(drive).any(|(marker, _)| marker == kind));
    let marker = |kind: Marker| -> Entry {
        (kind.name().to_owned(), Box::new(move |page, at| kind.draw(page, at, 0.9)))
    };
    let reasons = drive
        .reasons()
        .into_iter()
        .map(|(reason, _)| dot_entry(&reason.to_string(), 4.5, Style::fill(color(reason))));
    let movers = drive.source.scene.movers.first().map(|_| dot_entry("mover", 7.0, MOVER));
    shown.map(marker).chain(reasons).chain(movers).collect()
}

/// The trip with its surroundings, and all the scene's obstacles unless they would dwarf it.
fn extent(drive: &Drive<'_>) -> Bounds {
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
