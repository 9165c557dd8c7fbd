//! A drive as an animated GIF, with what the sensor saw.

use wayfold_control::Reading;
use wayfold_geom::{Point, Vector, direction};
use wayfold_render::{Animation, Drawing, Shape, Style};
use wayfold_sim::{Simulation, Step};

use super::Drive;
use super::page::{Page, SUBGOAL, body_style, dot_entry};
use crate::picture::palette;

const LARGEST_WORLD: Vector = Vector::new(760.0, 560.0);
/// In seconds. A drive that would need more frames than `MOST_FRAMES` is shown faster than life.
const FRAME_TIME: f64 = 0.1;
const MOST_FRAMES: usize = 300;
const LAST_FRAME_TIME: f64 = 2.0;
const ECHO: Style = Style::stroke(palette::REVERSE, 2.2);

impl Drive<'_> {
    /// The film as a GIF file.
    pub fn gif(&self, title: &str) -> Vec<u8> {
        let (scene, steps) = (&self.source.scene, &self.episode.steps);
        let extra = vec![dot_entry("echo", 1.1, ECHO), dot_entry("sub-goal", 4.0, SUBGOAL)];
        let page = Page::new(self, LARGEST_WORLD, extra);
        let mut film = Animation::new(&page.background(title, 0.0));
        let stride = ((FRAME_TIME / scene.rig.dynamics().period).round() as usize)
            .max(steps.len().div_ceil(MOST_FRAMES));
        // Scans are not kept, but the same decisions give the same scans again.
        let mut replay = Simulation::new(scene);
        for (index, step) in steps.iter().enumerate() {
            if index % stride == 0 || step.decision.is_none() {
                let seconds = if step.decision.is_some() { FRAME_TIME } else { LAST_FRAME_TIME };
                film.frame(&frame(&page, &steps[..=index], replay.observation().scan.ranges), seconds);
            }
            step.decision.iter().for_each(|decision| replay.advance(decision));
        }
        film.gif()
    }
}

fn frame(page: &Page<'_>, so_far: &[Step], ranges: &[f64]) -> Drawing {
    let (mut drawing, now) = (page.blank(0.0), &so_far[so_far.len() - 1]);
    drawing.within(page.view.frame(), |drawing| {
        page.draw_trail(drawing, so_far);
        page.draw_movers(drawing, now.time);
        drawing.draw(echoes(page, now, ranges), ECHO);
        now.subgoal().into_iter().for_each(|subgoal| drawing.draw(page.dot(subgoal, 4.0), SUBGOAL));
        page.draw_body(
            drawing,
            now.pose,
            now.decision.map_or(page.last_body_style(), |_| body_style(palette::ROUTE)),
        );
    });
    match now.decision {
        Some(decision) => {
            let guard = if decision.guarded.intervened() {
                format!("; {} by the guard", decision.guarded)
            } else {
                String::new()
            };
            let caption =
                format!("{:.1} s, {:.2} m/s: {}{guard}", now.time, now.twist.speed, decision.reason);
            page.write_caption(&mut drawing, &caption, palette::INK);
        }
        None => page.write_outcome(&mut drawing),
    }
    drawing
}

/// An arc across each sonar's cone, and a dot for each of a lidar's beams.
fn echoes(page: &Page<'_>, now: &Step, ranges: &[f64]) -> Shape {
    let sensor = page.drive.source.scene.rig.sensor();
    let (width, parts) = sensor.cone().map_or((1e-3, 1), |cone| (cone, 6));
    let echo = |(beam, &range): (usize, &f64)| -> Option<Vec<Point>> {
        let (Reading::Hit(range), from) = (sensor.read(range), now.pose.then(&sensor.beam(beam))) else {
            return None;
        };
        let across =
            (0..=parts).map(|part| from.heading + width * (f64::from(part) / f64::from(parts) - 0.5));
        Some(page.pixels(across.map(|angle| from.position + direction(angle) * range)))
    };
    Shape::Lines(ranges.iter().enumerate().filter_map(echo).collect())
}
