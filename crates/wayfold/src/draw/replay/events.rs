//! The notable events of a run. Each is an entry in the page's list, and a marker on its map.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use wayfold_geom::{Point, Vector};
use wayfold_render::{Color, Drawing, Style, Text, Viewer, Viewport};

use super::Schedule;
use crate::draw::{Legend, Marker, Sample, palette, world};

const LAYER: &str = "events";
const CAUSE: Style = Style::stroke(palette::ORANGE, 2.0);

pub struct Event {
    pub marker: Marker,
    /// The steps that it lasts.
    pub steps: RangeInclusive<usize>,
    pub at: Point,
    pub text: String,
    /// The places that the text refers to. They are circled while the event lasts.
    pub causes: Vec<Point>,
}

impl Event {
    /// One that lasts one step.
    pub fn new(marker: Marker, step: usize, at: Point, text: String) -> Self {
        Self { marker, steps: step..=step, at, text, causes: Vec::new() }
    }

    pub fn first_step(&self) -> usize {
        *self.steps.start()
    }

    fn draw_marker(&self, drawing: &mut Drawing, view: &Viewport) {
        let at = view.pixel(self.at);
        self.marker.draw(drawing, at, 1.0);
        if self.marker == Marker::Narrowest {
            let label = Text::new("narrowest", at + Vector::new(12.0, -12.0), 12.0, palette::WALL);
            drawing.pinned(at, |drawing| drawing.write(label.with_halo(Color::WHITE)));
        }
    }

    fn draw_causes(&self, drawing: &mut Drawing, view: &Viewport) {
        for &cause in &self.causes {
            drawing.draw(view.line([self.at, cause]), Style::stroke(palette::ORANGE.with_opacity(0.6), 1.0));
            world::draw_dot(drawing, cause, 8.0, view, CAUSE);
        }
    }
}

/// Lists the events in the order of time, and marks them over all that has been shown so far.
pub fn show_events(mut events: Vec<Event>, viewer: &mut Viewer, schedule: &Schedule, legend: &mut Legend) {
    let view = viewer.view();
    events.sort_by_key(Event::first_step);
    viewer.show(0..schedule.steps.len(), |drawing| {
        drawing.on_layer(LAYER, |drawing| events.iter().for_each(|event| event.draw_marker(drawing, &view)));
    });
    for event in &events {
        let moments = schedule.moment_from(event.first_step())..=schedule.moment_from(*event.steps.end());
        viewer.show(moments.clone(), |drawing| drawing.on_layer(LAYER, |it| event.draw_causes(it, &view)));
        viewer.add_event(moments, &event.text);
    }
    for marker in BTreeSet::from_iter(events.iter().map(|event| event.marker)) {
        legend.add(Sample::Marker(marker), marker.name());
    }
    if events.iter().any(|event| !event.causes.is_empty()) {
        legend.add(Sample::Disc(7.0, CAUSE), "what an event tells of");
    }
}
