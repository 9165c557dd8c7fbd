//! A drive as a web page.

use wayfold_control::Decision;
use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Drawing, Moment, Shape, Style, Viewer, YAxis};
use wayfold_sim::{Simulation, Step};

use super::legend::{Legend, ROW, dot_entry};
use super::page::{GUARD, SUBGOAL, extent};
use super::recall::{FREE, Recall};
use super::stage::Stage;
use super::still::{GRAPH_HEIGHT, draw_speeds, is_guarded};
use super::{Drive, Inspect};
use crate::picture::curves::{Base, Graph};
use crate::picture::palette;
use crate::replay::{ECHO, Rules, SURFACE, Schedule};

impl Drive<'_> {
    /// The drive as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let (scene, steps) = (&self.source.scene, &self.episode.steps);
        let sensed = extent(self).grown(scene.rig.sensor().range());
        let world = scene.map.as_ref().map_or(sensed, |map| sensed.union(&map.bounds()));
        let mut viewer = Viewer::new(&self.heading(title), &self.outcome(), world, YAxis::Up);
        viewer.set_home(extent(self));
        let stage = Stage { drive: self, view: viewer.view() };
        viewer.show(.., |drawing| {
            stage.draw_world(drawing);
            let way = Shape::line(stage.pixels(steps.iter().map(|step| step.pose.position)));
            drawing.on_layer("trail", |drawing| drawing.draw(way, Style::stroke(palette::SWEPT, 1.5)));
        });
        let points_an_echo = if scene.rig.sensor().is_sonar() { 4 } else { 1 };
        let schedule = Schedule::new(steps.len() - 1, points_an_echo * scene.rig.sensor().beams());
        self.replay(&mut viewer, &stage, &schedule);
        self.add_graphs(&mut viewer, &schedule.steps);
        self.add_legend(&mut viewer);
        viewer.html()
    }

    /// Scans and memories are not kept, but the same scene gives the same ones again.
    fn replay(&self, viewer: &mut Viewer, stage: &Stage<'_>, schedule: &Schedule) {
        let (scene, steps) = (&self.source.scene, &self.episode.steps);
        let (mut simulation, mut navigator) = (Simulation::new(scene), self.navigator.for_scene(scene));
        let (mut recall, mut rules, mut scans) = (Recall::new(&scene.rig), Rules::default(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let observation = simulation.observation();
            if step.decision.is_some() {
                navigator.step(&observation);
            }
            if let Some(moment) = schedule.moment(index) {
                if let Some(memory) = navigator.memory().filter(|_| moment % schedule.memory_stride == 0) {
                    recall.note(viewer, moment, step, memory);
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
    }

    fn add_graphs(&self, viewer: &mut Viewer, shown: &[usize]) {
        let (steps, period) = (&self.episode.steps, self.source.scene.rig.dynamics().period);
        let mut speeds = Drawing::new(Viewer::GRAPH_WIDTH as u32, GRAPH_HEIGHT as u32);
        let frame = draw_speeds(self, &mut speeds, Point::new(0.0, 10.0), Viewer::GRAPH_WIDTH - 14.0);
        let upright = |&step: &usize| {
            let top =
                frame.min + Vector::new(frame.size().x * step as f64 / (steps.len() - 1).max(1) as f64, 0.0);
            Bounds::around([top, top + Vector::new(0.0, frame.size().y)])
        };
        viewer.add_graph(&speeds, shown.iter().map(upright));

        let curve =
            |name: &str, value: &dyn Fn(&Step) -> f64| (name.to_owned(), steps.iter().map(value).collect());
        let weights = |step: &Step| step.decision?.weights;
        let behaviours = steps.iter().find_map(weights).map(|first| {
            let of = |i: usize| curve(first[i].0, &|step| weights(step).map_or(f64::NAN, |all| all[i].1));
            Graph { title: "Weights of the behaviours", curves: (0..first.len()).map(of).collect() }
        });
        let others = [
            Graph { title: "Clearance in m", curves: vec![curve("", &|step| step.clearance)] },
            Graph {
                title: "Turn rate in °/s",
                curves: vec![curve("", &|step| step.twist.turn_rate.to_degrees())],
            },
        ];
        let base = Base { name: "Time in s", step: period, steps: steps.len() - 1 };
        behaviours.iter().chain(&others).for_each(|graph| graph.add_to(viewer, base, shown));
    }

    fn add_legend(&self, viewer: &mut Viewer) {
        let extra = vec![
            dot_entry("echo", 1.1, ECHO),
            dot_entry("remembered surface", 1.0, SURFACE),
            dot_entry("seen to be free", 7.0, FREE),
            dot_entry("sub-goal", 4.0, SUBGOAL),
            dot_entry("guard stepped in", 4.0, GUARD),
        ];
        let legend = Legend::new(self, extra, Point::new(0.0, ROW / 2.0), Viewer::GRAPH_WIDTH);
        let mut drawing = Drawing::new(Viewer::GRAPH_WIDTH as u32, legend.bottom as u32);
        legend.draw(&mut drawing);
        viewer.add_graph(&drawing, []);
    }
}

/// The trail over some steps, and where the guard began to step in.
fn draw_progress(stage: &Stage<'_>, drawing: &mut Drawing, steps: &[Step]) {
    drawing.on_layer("trail", |drawing| stage.draw_trail(drawing, steps));
    for [_, step] in steps.array_windows().filter(|[before, step]| !is_guarded(before) && is_guarded(step)) {
        drawing.on_layer("guard", |drawing| stage.draw_dot(drawing, step.pose.position, 4.0, GUARD));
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
