//! One picture of a whole drive.

use wayfold_geom::{Bounds, Point, Vector, wrap};
use wayfold_render::{Align, Drawing, Shape, Style};
use wayfold_sim::Step;

use super::Drive;
use super::legend::dot_entry;
use super::page::{GUARD, Page, SUBGOAL, color, label};
use super::stage::Stage;
use crate::picture::palette;

const LARGEST_WORLD: Vector = Vector::new(1100.0, 860.0);
pub const GRAPH_HEIGHT: f64 = 150.0;

impl Drive<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self, title: &str) -> String {
        self.still(title).svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self, title: &str) -> Vec<u8> {
        self.still(title).png()
    }

    fn still(&self, title: &str) -> Drawing {
        let steps = &self.episode.steps;
        let extra = [
            steps.iter().find_map(Step::subgoal).map(|_| dot_entry("sub-goal", 2.5, SUBGOAL)),
            steps.iter().find(|step| is_guarded(step)).map(|_| dot_entry("guard stepped in", 4.0, GUARD)),
        ];
        let page = Page::new(self, LARGEST_WORLD, extra.into_iter().flatten().collect());
        let mut drawing = page.background(title, GRAPH_HEIGHT);
        let frame = page.stage.view.frame();
        page.write_caption(&mut drawing, &steps[steps.len() - 1]);
        drawing.within(frame, |drawing| draw_run(&page.stage, drawing));
        draw_speeds(self, &mut drawing, Point::new(frame.min.x, page.legend.bottom), frame.size().x);
        drawing
    }
}

pub fn is_guarded(step: &Step) -> bool {
    step.decision.is_some_and(|decision| decision.guarded.intervened())
}

fn draw_run(stage: &Stage<'_>, drawing: &mut Drawing) {
    let (scene, steps) = (&stage.drive.source.scene, &stage.drive.episode.steps);
    let (last, reach) = (&steps[steps.len() - 1], scene.rig.robot().footprint.reach());
    for mover in scene.movers.iter().filter(|mover| mover.appears().is_none_or(|time| time <= last.time)) {
        drawing.draw(Shape::line(stage.pixels(mover.path())), Style::stroke(palette::TRACE, 1.0));
    }
    let mut poses: Vec<_> = steps.iter().map(|step| step.pose).collect();
    poses.dedup_by(|pose, kept| {
        (pose.position - kept.position).norm() < reach && wrap(pose.heading - kept.heading).abs() < 0.5
    });
    poses.into_iter().for_each(|pose| stage.draw_body(drawing, pose, Style::stroke(palette::SWEPT, 1.0)));
    let mut dots = |mut places: Vec<Point>, radius, style| {
        places.dedup_by(|place, kept| (*place - *kept).norm() * stage.view.scale() < 8.0);
        places.into_iter().for_each(|place| stage.draw_dot(drawing, place, radius, style));
    };
    dots(steps.iter().filter_map(Step::subgoal).collect(), 1.6, SUBGOAL);
    dots(steps.iter().filter(|step| is_guarded(step)).map(|step| step.pose.position).collect(), 4.0, GUARD);
    stage.draw_trail(drawing, steps);
    stage.draw_step(drawing, last);
    stage.draw_markers(drawing);
}

/// Speed against time, over a strip that gives each step's reason, turns on the spot too.
/// Returns the box in which the time runs.
pub fn draw_speeds(drive: &Drive<'_>, drawing: &mut Drawing, corner: Point, width: f64) -> Bounds {
    let (steps, dynamics) = (&drive.episode.steps, drive.source.scene.rig.dynamics());
    let plot = Bounds::around([corner + Vector::new(70.0, 0.0), corner + Vector::new(width, 100.0)]);
    let (top, bottom) = (dynamics.max_speed, steps.iter().map(|step| step.twist.speed).fold(0.0, f64::min));
    let duration = drive.episode.metrics.time.max(dynamics.period);
    let pixel = |time: f64, speed: f64| {
        plot.min + plot.size().component_mul(&Vector::new(time / duration, (top - speed) / (top - bottom)))
    };
    for speed in [0.0, top] {
        drawing.draw(
            Shape::line([pixel(0.0, speed), pixel(duration, speed)]),
            Style::stroke(palette::GRID, 1.0),
        );
        drawing.write(
            label(&format!("{speed} m/s"), pixel(0.0, speed) - Vector::new(8.0, 0.0)).aligned(Align::Right),
        );
    }
    drawing.draw(
        Shape::line(steps.iter().map(|step| pixel(step.time, step.twist.speed))),
        Style::stroke(palette::INK, 1.4),
    );
    let reason = |step: &Step| step.decision.map(|decision| decision.reason);
    for (run, reason) in
        steps.chunk_by(|a, b| reason(a) == reason(b)).filter_map(|run| Some((run, reason(&run[0])?)))
    {
        let ends = [(run[0].time, 6.0), (run[run.len() - 1].time + dynamics.period, 16.0)];
        let strip = Bounds::around(ends.map(|(time, down)| pixel(time, bottom) + Vector::new(0.0, down)));
        drawing.draw(Shape::rectangle(strip), Style::fill(color(reason)));
    }
    for (time, align) in [(0.0, Align::Left), (duration, Align::Right)] {
        drawing.write(
            label(&format!("{time:.1} s"), pixel(time, bottom) + Vector::new(0.0, 30.0)).aligned(align),
        );
    }
    Bounds { max: plot.max + Vector::new(0.0, 16.0), ..plot }
}
