//! A drive as an animated GIF, with what the sensor saw.

use wayfold_geom::Vector;
use wayfold_render::{Animation, Drawing};
use wayfold_sim::{Simulation, Step};

use super::Drive;
use super::legend::dot_entry;
use super::page::{Page, SUBGOAL};
use crate::replay::ECHO;

const LARGEST_WORLD: Vector = Vector::new(760.0, 560.0);
/// In seconds. A drive that would need more frames than `MOST_FRAMES` is shown faster than life.
const FRAME_TIME: f64 = 0.1;
const MOST_FRAMES: usize = 300;
const LAST_FRAME_TIME: f64 = 2.0;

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
    let (mut drawing, stage, now) = (page.blank(0.0), &page.stage, &so_far[so_far.len() - 1]);
    drawing.within(stage.view.frame(), |drawing| {
        stage.draw_trail(drawing, so_far);
        drawing.draw(stage.echoes(now, ranges), ECHO);
        stage.draw_step(drawing, now);
    });
    page.write_caption(&mut drawing, now);
    drawing
}
