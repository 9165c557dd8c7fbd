//! A drive as a web page.

use wayfold_control::Decision;
use wayfold_render::{Drawing, Moment, Style, Viewer};
use wayfold_sim::{Simulation, Step};

use super::Drive;
use super::inspect::Inspect;
use super::recall::{FREE, Recall};
use super::routes::Routes;
use super::stage::{DOT, GUARD, SUBGOAL, Stage, is_guarded};
use crate::draw::replay::{self, Rules, Schedule};
use crate::draw::{Figure, Sample, palette, world};

impl Drive<'_> {
    /// The drive as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let (scene, steps) = (&self.source.scene, &self.episode.steps);
        let mut figure = self.figure(title, Figure::SMALLEST, self.all_graphs());
        let sensed = figure.world.grown(scene.rig.sensor().range());
        let mut viewer = figure.page(scene.map.as_ref().map_or(sensed, |map| sensed.union(&map.bounds())));
        let stage = Stage { drive: self, view: viewer.view() };
        viewer.show(.., |drawing| {
            stage.draw_set(drawing);
            let way = stage.view.line(steps.iter().map(|step| step.pose.position));
            drawing.on_layer("trail", |drawing| drawing.draw(way, Style::stroke(palette::SWEPT, 1.5)));
        });
        let points_an_echo = if scene.rig.sensor().is_sonar() { 4 } else { 1 };
        let schedule = Schedule::new(steps.len() - 1, points_an_echo * scene.rig.sensor().beams());
        let routes = self.replay(&mut viewer, &stage, &schedule);
        routes.show(&mut viewer);

        routes.add_to_legend(&mut figure.legend, "planned route");
        replay::add_to_legend(&mut figure.legend);
        figure.legend.add(Sample::Disc(7.0, FREE), "seen to be free");
        figure.legend.add(Sample::Disc(DOT, SUBGOAL), "sub-goal");
        figure.legend.add(Sample::Disc(DOT, GUARD), "guard stepped in");
        figure.finish_page(viewer, schedule.steps.iter().map(|&step| steps[step].time))
    }

    /// Scans, memories and routes are not kept, but the same scene gives the same ones again.
    fn replay(&self, viewer: &mut Viewer, stage: &Stage<'_>, schedule: &Schedule) -> Routes {
        let (scene, steps) = (&self.source.scene, &self.episode.steps);
        let (mut simulation, mut navigator) = (Simulation::new(scene), self.navigator.inspectable(scene));
        let (mut recall, mut rules, mut scans) = (Recall::new(&scene.rig), Rules::default(), Vec::new());
        let mut routes = Routes::default();
        for (index, step) in steps.iter().enumerate() {
            let observation = simulation.observation();
            if step.decision.is_some() {
                navigator.step(&observation);
            }
            if let Some(moment) = schedule.moment(index) {
                if let Some(memory) = navigator.memory().filter(|_| moment % schedule.memory_stride == 0) {
                    recall.note(viewer, moment, step, memory);
                    routes.note(moment, navigator.route());
                }
                if moment % schedule.scan_stride == 0 {
                    scans.push((moment, stage.echoes(step, observation.scan.ranges)));
                }
                let since = &steps[schedule.steps[moment.saturating_sub(1)]..=index];
                viewer.show(moment.., |drawing| draw_progress(stage, drawing, since));
                viewer.show(moment..=moment, |drawing| stage.draw_step(drawing, step));
                let notes = step.decision.map(|decision| notes(&decision, &*navigator, &mut rules));
                let (caption, center) = (self.caption(step), stage.view.pixel(step.pose.position));
                viewer.add(Moment { time: step.time, caption, center, notes: notes.unwrap_or_default() });
            }
            step.decision.iter().for_each(|decision| simulation.advance(decision));
        }
        recall.finish(viewer);
        schedule.show_scans(viewer, scans);
        routes
    }
}

/// The trail over some steps, and where the guard began to step in.
fn draw_progress(stage: &Stage<'_>, drawing: &mut Drawing, steps: &[Step]) {
    drawing.on_layer("trail", |drawing| stage.draw_trail(drawing, steps));
    for [_, step] in steps.array_windows().filter(|[before, step]| !is_guarded(before) && is_guarded(step)) {
        drawing.on_layer("guard", |drawing| {
            world::draw_dot(drawing, step.pose.position, DOT, &stage.view, GUARD)
        });
    }
}

fn notes(decision: &Decision, navigator: &dyn Inspect, rules: &mut Rules) -> Vec<(String, Option<f64>)> {
    let (speed, turn_rate) = (decision.command.speed, decision.command.turn_rate.to_degrees().round() as i32);
    let mut notes =
        vec![(format!("Command: {speed:.2} m/s, {turn_rate}°/s. Guard: {}", decision.guarded), None)];
    if let Some(weights) = decision.weights {
        notes.push(("Weights of the behaviours".to_owned(), None));
        notes.extend(weights.map(|(name, weight)| (name.to_owned(), Some(weight))));
    }
    navigator.explain(&mut |name, engine, inputs| notes.extend(rules.notes(name, engine, inputs)));
    notes
}
