//! An arm's episode as a web page.

use arm_planner::{Controller, PaperPlanner, Planner, Reason, Scan};
use wayfold_control::arm::PATCHES;
use wayfold_geom::Bounds;
use wayfold_render::{Drawing, Moment, Shape, Viewer};
use wayfold_sim::arm::run;

use super::stage::Stage;
use super::{CHECKED, Method, Reach, joint_space};
use crate::draw::replay::{self, Rules, Schedule, Surfaces};

impl Reach<'_> {
    /// The episode as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let (arm, last) = (&self.task.scene.arm, self.episode.iterations());
        let mut figure = self.figure(title);
        let mut viewer = figure.page(figure.world);
        let stage = Stage { reach: self, view: viewer.view() };
        let schedule = Schedule::new(last, arm.links().len() * PATCHES);
        viewer.show(.., |drawing| stage.draw_set(drawing));
        for (moment, &iteration) in schedule.steps.iter().enumerate() {
            let since = schedule.steps[moment.saturating_sub(1)];
            viewer.show(moment.., |drawing| {
                drawing.on_layer("trail", |drawing| stage.draw_trail(drawing, since, iteration));
            });
            viewer.show(moment..=moment, |drawing| stage.draw_bodies(drawing, iteration));
        }
        let mut notes = self.replay(&mut viewer, &schedule).into_iter();
        for &iteration in &schedule.steps {
            viewer.add(Moment {
                time: iteration as f64 * arm.period(),
                caption: self.caption(iteration),
                center: viewer.view().pixel(arm.tip(&self.episode.steps[iteration].angles)),
                notes: notes.next().unwrap_or_default(),
            });
        }
        self.add_joint_space(&mut viewer, &schedule.steps);
        replay::add_to_legend(&mut figure.legend);
        figure.finish_page(viewer, schedule.steps.iter().map(|&iteration| iteration as f64))
    }

    /// Shows the readings and the memory, which are not kept but come again, and returns each moment's notes.
    fn replay(&self, viewer: &mut Viewer, schedule: &Schedule) -> Vec<Vec<(String, Option<f64>)>> {
        let (scene, view, mut scans) = (&self.task.scene, viewer.view(), Vec::new());
        let (mut surfaces, mut rules, mut notes) = (Surfaces::default(), Rules::default(), Vec::new());
        let mut keep_scan = |moment: usize, scan: &Scan| {
            if moment.is_multiple_of(schedule.scan_stride) {
                let echoes = (0..scene.arm.links().len()).flat_map(|link| scan.echoes(link));
                scans.push((moment, Shape::dots(echoes.map(|(_, echo)| view.pixel(echo.point)))));
            }
        };
        match self.task.method {
            Method::Full => {
                let planner = Planner::new(&scene.arm, &scene.start, &scene.goal).expect(CHECKED);
                self.watch(planner, schedule, |moment, planner, scan| {
                    keep_scan(moment, scan);
                    let reason = self.episode.steps[schedule.steps[moment]].reason;
                    notes.push(Vec::from_iter(reason.map(|reason| (in_words(reason).to_owned(), None))));
                    if moment.is_multiple_of(schedule.memory_stride) {
                        surfaces.note(moment, planner.surfaces().iter().copied(), |point| point);
                    }
                });
            }
            Method::Paper => {
                let planner = PaperPlanner::new(&scene.arm, &self.task.goal).expect(CHECKED);
                self.watch(planner, schedule, |moment, planner, scan| {
                    keep_scan(moment, scan);
                    let own = notes.push_mut(Vec::new());
                    planner.explain(|name, engine, inputs| own.extend(rules.notes(name, engine, inputs)));
                });
            }
        }
        surfaces.show(viewer);
        schedule.show_scans(viewer, scans);
        notes
    }

    /// Plays the scene, and shows `look` the planner and its scan at each moment but the last.
    fn watch<C: Controller>(
        &self,
        mut planner: C,
        schedule: &Schedule,
        mut look: impl FnMut(usize, &C, &Scan),
    ) {
        let mut iterations = 0..;
        run(&self.task.scene, &mut planner, |planner, scan| {
            if let Some(moment) = iterations.next().and_then(|it| schedule.moment(it)) {
                look(moment, planner, scan);
            }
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

fn in_words(reason: Reason) -> &'static str {
    match reason {
        Reason::Moving => "It follows its way, with nothing moving in sight",
        Reason::Yielding => {
            "It times its way round something that moves, which can mean waiting or backing off"
        }
        Reason::Limited => "The guard shortened the step, so that the arm can still stop clear",
        Reason::Searching => "It has no way yet, and moves only to keep clear of movers",
        Reason::BadReading => "It brakes, since a reading is not finite",
        Reason::Arrived => "The step ends at the goal",
        Reason::Unreachable => "What it has sensed shuts the goal off",
    }
}
