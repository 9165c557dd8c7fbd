//! An arm's episode as a web page.

use arm_planner::{Controller, Scan};
use wayfold_control::arm::PATCHES;
use wayfold_geom::Bounds;
use wayfold_render::{Drawing, Moment, Shape, Viewer};
use wayfold_sim::arm::run;

use super::plans::Plans;
use super::stage::Stage;
use super::{Method, Reach, events, joint_space, wording};
use crate::draw::replay::{self, Event, Rules, Schedule, Surfaces};
use crate::words::fixed;

/// In periods: how long an old path is shown beside the new one.
const OLD_WAY_STAYS: usize = 40;

impl Reach<'_> {
    /// The episode as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let (arm, last) = (&self.task.scene.arm, self.episode.iterations());
        let mut figure = self.figure(title);
        let mut viewer = figure.page(figure.world);
        let stage = Stage { reach: self, view: viewer.view() };
        let mut events = events::of(self);
        let schedule = Schedule::new(last, arm.links().len() * PATCHES, events.iter().map(Event::first_step));
        viewer.show(.., |drawing| stage.draw_set(drawing));
        for (moment, &iteration) in schedule.steps.iter().enumerate() {
            let since = schedule.steps[moment.saturating_sub(1)];
            viewer.show(moment.., |drawing| {
                drawing.on_layer("trail", |drawing| stage.draw_trail(drawing, since, iteration));
            });
            viewer.show(moment..=moment, |drawing| stage.draw_bodies(drawing, iteration));
        }
        let mut plans = Plans::new(self);
        let mut notes = self.replay(&mut viewer, &schedule, &mut plans).into_iter();
        plans.routes.show(&mut viewer, &schedule, OLD_WAY_STAYS, &mut figure.legend);
        events.extend(plans.events);
        replay::show_events(events, &mut viewer, &schedule, &mut figure.legend);
        for &iteration in &schedule.steps {
            viewer.add(Moment {
                time: iteration as f64 * arm.period(),
                caption: self.caption(iteration),
                center: viewer.view().pixel(arm.tip(&self.episode.steps[iteration].angles)),
                facts: self.facts(iteration),
                notes: notes.next().unwrap_or_default(),
            });
        }
        self.add_joint_space(&mut viewer, &schedule.steps);
        replay::add_to_legend(&mut figure.legend);
        figure.finish_page(viewer, schedule.steps.iter().map(|&iteration| iteration as f64))
    }

    fn facts(&self, iteration: usize) -> Vec<(&'static str, String)> {
        let (arm, step) = (&self.task.scene.arm, &self.episode.steps[iteration]);
        let angles =
            step.angles.iter().take(arm.links().len()).map(|angle| fixed(angle.to_degrees(), 1) + "°");
        let tip = arm.tip(&step.angles);
        let clearance = match step.clearance {
            gap if gap.is_finite() => format!("{} m", fixed(gap, 3)),
            _ => "nothing is near".to_owned(),
        };
        vec![
            ("Time", format!("{:.3} s", iteration as f64 * arm.period())),
            ("Joint angles", angles.collect::<Vec<_>>().join(", ")),
            ("Tip x,y", format!("{},{}", fixed(tip.x, 3), fixed(tip.y, 3))),
            ("Clearance", clearance),
        ]
    }

    /// Replays the scene to draw the scans and the obstacle map, which an episode does not store. It returns each moment's notes.
    fn replay(
        &self,
        viewer: &mut Viewer,
        schedule: &Schedule,
        plans: &mut Plans<'_>,
    ) -> Vec<Vec<(String, Option<f64>)>> {
        let (scene, view, mut scans) = (&self.task.scene, viewer.view(), Vec::new());
        let (mut surfaces, mut rules, mut notes) = (Surfaces::default(), Rules::default(), Vec::new());
        let mut keep_scan = |moment: usize, scan: &Scan| {
            if moment.is_multiple_of(schedule.scan_stride) {
                let echoes = (0..scene.arm.links().len()).flat_map(|link| scan.echoes(link));
                scans.push((moment, Shape::dots(echoes.map(|(_, echo)| view.pixel(echo.point)))));
            }
        };
        match self.method {
            None => self.watch(Recorded(self.episode.steps.iter()), |iteration, _, scan| {
                let Some(moment) = schedule.moment(iteration) else { return };
                keep_scan(moment, scan);
                notes.push(Vec::new());
            }),
            Some(Method::Full) => {
                let planner = self.task.full_planner();
                self.watch(planner, |iteration, planner, scan| {
                    plans.note(iteration, planner);
                    let Some(moment) = schedule.moment(iteration) else { return };
                    keep_scan(moment, scan);
                    let lines = self.episode.steps[iteration].reason.map(wording::of_full_planner);
                    notes.push(lines.into_iter().flatten().map(|line| (line, None)).collect());
                    if moment.is_multiple_of(schedule.memory_stride) {
                        surfaces.note(moment, planner.surfaces().iter().copied(), |point| point);
                    }
                });
            }
            Some(Method::Paper | Method::Tuned) => {
                let planner = self.task.paper_planner();
                self.watch(planner, |iteration, planner, scan| {
                    let Some(moment) = schedule.moment(iteration) else { return };
                    keep_scan(moment, scan);
                    let own = notes.push_mut(Vec::new());
                    planner.explain(|name, engine, inputs| own.extend(rules.notes(name, engine, inputs)));
                    let signals = self.signals[iteration].iter().enumerate();
                    own.extend(
                        signals.filter_map(|(joint, it)| Some((wording::without_rules(joint, it)?, None))),
                    );
                });
            }
        }
        surfaces.show(viewer);
        schedule.show_scans(viewer, scans);
        notes
    }

    /// Plays the scene, and shows `look` the planner and its scan at each iteration but the last.
    fn watch<C: Controller>(&self, mut planner: C, mut look: impl FnMut(usize, &C, &Scan)) {
        let mut iteration = 0;
        run(&self.task.scene, &mut planner, |planner, scan| {
            look(iteration, planner, scan);
            iteration += 1;
        });
    }

    fn add_joint_space(&self, viewer: &mut Viewer, shown: &[usize]) {
        let mut drawing = Drawing::new(Viewer::GRAPH_WIDTH as u32, 300);
        let panel = drawing.bounds();
        let axes = joint_space::draw(self, &mut drawing, panel);
        let square = |&step: &usize| {
            Bounds::around([joint_space::pixel(&axes, &self.episode.steps[step].angles)]).grown(4.0)
        };
        viewer.add_graph(&drawing, shown.iter().map(square));
    }
}

/// Stands in for a controller that is not ours, by commanding the angles that the arm took. It has the steps to come.
struct Recorded<'a>(std::slice::Iter<'a, wayfold_sim::arm::Step>);

impl Controller for Recorded<'_> {
    fn step(&mut self, scan: &Scan) -> arm_planner::Command {
        let reason = self.0.next().and_then(|step| step.reason).unwrap_or(arm_planner::Reason::Moving);
        arm_planner::Command {
            angles: self.0.as_slice().first().map_or(*scan.angles(), |next| next.angles),
            reason,
        }
    }
}
