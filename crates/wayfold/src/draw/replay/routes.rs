//! The routes that were planned during a run. Each is shown while it is followed, and then for a while beside the next.

use wayfold_geom::Point;
use wayfold_render::{Drawing, Style, Viewer, Viewport};

use super::Schedule;
use crate::draw::{Legend, Sample, palette};

pub const PLANNED: Style = Style::stroke(palette::WALL, 1.5).dashed();
const DROPPED: Style = Style::stroke(palette::FAULT, 2.0).dashed();

#[derive(Default)]
pub struct Routes(Vec<Planned>);

struct Planned {
    step: usize,
    points: Vec<Point>,
    /// The step at which it was given up, and what was left of it.
    dropped: Option<(usize, Vec<Point>)>,
}

impl Routes {
    pub fn begin(&mut self, step: usize, points: Vec<Point>) {
        self.0.push(Planned { step, points, dropped: None });
    }

    /// Gives up the last route, unless that has been done.
    pub fn give_up(&mut self, step: usize, left: impl FnOnce() -> Vec<Point>) {
        if let Some(last) = self.0.last_mut() {
            last.dropped.get_or_insert_with(|| (step, left()));
        }
    }

    /// An old route stays for `overlap` steps after the next begins.
    pub fn show(&self, viewer: &mut Viewer, schedule: &Schedule, overlap: usize, legend: &mut Legend) {
        let (view, moment) = (viewer.view(), |step| schedule.moment_from(step));
        for (index, Planned { step, points, dropped }) in self.0.iter().enumerate() {
            let Some((dropped_at, left)) = dropped else {
                viewer.show(moment(*step).., |drawing| draw(drawing, points, &view, PLANNED));
                continue;
            };
            viewer.show(moment(*step)..moment(*dropped_at), |drawing| draw(drawing, points, &view, PLANNED));
            let until = self.0.get(index + 1).map_or(schedule.steps.len(), |next| {
                let next_dropped = next.dropped.as_ref().map_or(usize::MAX, |(step, _)| moment(*step));
                (moment(next.step + overlap) + 1).min(next_dropped)
            });
            viewer.show(moment(*dropped_at)..until, |drawing| draw(drawing, left, &view, DROPPED));
        }
        if let Some(first) = self.0.first() {
            legend.add(Sample::Line(PLANNED), "planned route");
            first.dropped.iter().for_each(|_| legend.add(Sample::Line(DROPPED), "old route"));
        }
    }
}

fn draw(drawing: &mut Drawing, route: &[Point], view: &Viewport, style: Style) {
    drawing.on_layer("planned route", |drawing| drawing.draw(view.line(route.iter().copied()), style));
}
