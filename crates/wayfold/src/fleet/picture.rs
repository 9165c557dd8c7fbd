//! A shift as a picture of its jams, or as a page or a film of who waits for whom.

use grid_planner::{Bounds, Point, Pose, Vector};
use wayfold_fleet::shift::{PERIOD, Status, Wait};
use wayfold_render::{Color, Drawing, Moment, Shape, Style, Text, Viewport};

use super::simulation::Simulation;
use super::summary::clock;
use crate::draw::{Curve, Figure, Graph, Graphs, Header, Legend, Sample, palette, replay, world};
use crate::layout::Picture;

/// What a vehicle is doing, as its colour tells it.
const DOING: [(Color, &str); 4] = [
    (palette::ROUTE, "empty"),
    (palette::GREEN, "loaded"),
    (palette::ORANGE, "waiting"),
    (palette::FAULT, "stalled"),
];
const WAITS_FOR: Style = Style::stroke(palette::ORANGE, 2.0);
const JAM: Style = Style::fill(palette::FAULT.with_opacity(0.3)).with_stroke(palette::FAULT, 1.0);

/// A page has about this many bodies in all its moments.
const MOST_BODIES: usize = 40_000;

/// So many of the longest waits are listed on a page.
const MOST_EVENTS: usize = 100;

impl Simulation<'_> {
    /// Where the jams are, as an SVG document.
    pub fn svg(&self, title: &str) -> String {
        self.drawing(title).svg()
    }

    /// The same as a PNG file.
    pub fn png(&self, title: &str) -> Vec<u8> {
        self.drawing(title).png()
    }

    fn drawing(&self, title: &str) -> Drawing {
        let mut figure = self.figure(title, Vector::new(1300.0, 1100.0));
        figure.legend.add(Sample::Disc(7.0, JAM), "waiting, by its area");
        figure.picture(|drawing| {
            self.draw_site(drawing, &figure.view());
            self.draw_jams(drawing, &figure.view());
            self.draw_vehicles(drawing, &figure.view(), self.last());
        })
    }

    /// The shift as an animated GIF.
    pub fn gif(&self, title: &str) -> Vec<u8> {
        let figure = Figure { graphs: Graphs::default(), ..self.figure(title, Vector::new(800.0, 700.0)) };
        let draw_step = |drawing: &mut Drawing, step| {
            self.draw_vehicles(drawing, &figure.view(), step);
            self.caption(step)
        };
        figure.film(self.last(), 3, 0.06, |drawing| self.draw_site(drawing, &figure.view()), draw_step)
    }

    /// The shift as an HTML document that needs no other file.
    pub fn html(&self, title: &str) -> String {
        let mut figure = self.figure(title, Figure::SMALLEST);
        figure.legend.add(Sample::Line(WAITS_FOR), "waits for");
        figure.legend.add(Sample::Disc(7.0, JAM), "waiting in the whole shift");
        let mut viewer = figure.page(figure.world);
        replay::show_coordinates(&mut viewer, &self.fleet.scene.map.coordinates);
        let (view, last) = (viewer.view(), self.last());
        viewer.show(.., |drawing| {
            self.draw_site(drawing, &view);
            self.draw_jams(drawing, &view);
        });
        let stride =
            (last * self.outcome.vehicles.len()).div_ceil(MOST_BODIES).max(last.div_ceil(4000)).max(1);
        let steps: Vec<_> = (0..last).step_by(stride).chain([last]).collect();
        for (moment, &step) in steps.iter().enumerate() {
            viewer.show(moment..=moment, |drawing| self.draw_vehicles(drawing, &view, step));
            let notes = self.waits_at(step).map(|it| (self.in_words(it), None)).collect();
            let (time, center) = (step as f64 * PERIOD, view.pixel(figure.world.center()));
            viewer.add(Moment { time, caption: self.caption(step), center, facts: Vec::new(), notes });
        }
        let mut waits: Vec<_> = self.outcome.waits.iter().collect();
        waits.sort_by(|a, b| (b.to - b.from).total_cmp(&(a.to - a.from)));
        waits.truncate(MOST_EVENTS);
        waits.sort_by(|a, b| a.from.total_cmp(&b.from));
        for wait in waits {
            let [first, after] = [wait.from, wait.to]
                .map(|time| steps.partition_point(|&it| it as f64 * PERIOD <= time).min(steps.len() - 1));
            viewer.add_event(
                first..=after.saturating_sub(1).max(first),
                &format!("{}, for {}", self.in_words(wait), clock(wait.to - wait.from)),
            );
        }
        figure.finish_page(viewer, steps.iter().map(|&it| it as f64 * PERIOD))
    }

    /// The number of the traces' last row.
    fn last(&self) -> usize {
        self.outcome.vehicles[0].trace.len().saturating_sub(1)
    }

    fn in_words(&self, wait: &Wait) -> String {
        format!("{} waits for {}", self.name(wait.vehicle), self.name(wait.other))
    }

    fn waits_at(&self, step: usize) -> impl Iterator<Item = &Wait> {
        let (waits, time) = (&self.outcome.waits, (step as f64 - 0.5) * PERIOD);
        waits[..waits.partition_point(|it| it.from < time)].iter().filter(move |it| it.to > time)
    }

    fn dropped_by(&self, time: f64) -> usize {
        self.outcome.tasks.iter().filter(|it| it.dropped.is_some_and(|it| it <= time)).count()
    }

    fn caption(&self, step: usize) -> String {
        let (time, tasks) = (step as f64 * PERIOD, self.outcome.tasks.len());
        let done = if tasks > 0 {
            format!("{} of {tasks} tasks done, ", self.dropped_by(time))
        } else {
            String::new()
        };
        format!("{}: {done}{} waiting", clock(time), self.waits_at(step).count())
    }

    fn figure(&self, title: &str, largest: Vector) -> Figure {
        let (scene, outcome) = (&self.fleet.scene, &self.outcome);
        let ends = scene.vehicles.iter().flat_map(|it| it.goal.into_iter().chain([it.start]));
        let poses = outcome.vehicles.iter().flat_map(|it| it.trace.iter().copied().step_by(10)).chain(ends);
        let nodes = self.fleet.layout.iter().flat_map(|it| &it.nodes).map(|it| it.position);
        let reach = scene.vehicles.iter().map(|it| it.robot.footprint.reach()).fold(0.0, f64::max);
        let world = world::with_surroundings(
            Bounds::around(poses.map(|it| it.position).chain(nodes)).grown(reach),
            &scene.map.field,
        );
        let mut legend = Legend::default();
        DOING.into_iter().for_each(|(color, name)| legend.add(Sample::Patch(body_style(color)), name));

        let (end, samples) = ((outcome.duration / PERIOD).round() as usize, 400);
        let over_time = |value: &dyn Fn(usize) -> usize| {
            Curve::new(
                "",
                (0..=samples).map(|it| it * end / samples).map(|it| (it as f64 * PERIOD, value(it) as f64)),
            )
        };
        let done = Graph::new("Tasks done", [over_time(&|it| self.dropped_by(it as f64 * PERIOD))]);
        let waiting = Graph::new("Vehicles waiting", [over_time(&|it| self.waits_at(it).count())]);
        let graphs = [(!outcome.tasks.is_empty()).then_some(done), (end > 0).then_some(waiting)]
            .into_iter()
            .flatten()
            .collect();
        Figure {
            header: Header::of_run(title.to_owned(), self.ending(), outcome.status == Status::Done),
            world,
            is_grid: scene.map.is_grid,
            largest,
            beside: 0.0,
            legend,
            graphs: Graphs { x_name: "Time in s", x_end: outcome.duration.max(PERIOD), graphs },
        }
    }

    /// The lanes, or in free space the ways that were driven. They are pale, so that the vehicles stand out.
    fn draw_site(&self, drawing: &mut Drawing, view: &Viewport) {
        let scene = &self.fleet.scene;
        Picture::of_site(&scene.map, self.fleet.layout(), &scene.vehicles[0].robot).draw_world(drawing, view);
        for (vehicle, record) in scene.vehicles.iter().zip(&self.outcome.vehicles) {
            let way = record.trace.iter().step_by(3).chain(record.trace.last()).map(|it| it.position);
            if self.fleet.layout.is_none() {
                drawing.on_layer("ways", |drawing| {
                    drawing.draw(view.line(way), Style::stroke(palette::ROUTE, 1.5))
                });
            }
            let goal = vehicle.goal.map(|it| world::outline(&vehicle.robot.footprint, it, view));
            drawing.on_layer("goals", |drawing| {
                goal.into_iter().for_each(|it| drawing.draw(it, Style::stroke(palette::GOAL, 1.5)))
            });
        }
        drawing.draw(Shape::rectangle(view.frame()), Style::fill(palette::FLOOR.with_opacity(0.55)));
    }

    fn draw_jams(&self, drawing: &mut Drawing, view: &Viewport) {
        let size = self.fleet.scene.vehicles[0].robot.footprint.bounds().span();
        let jams = self.outcome.jams(2.0 * size);
        for jam in &jams {
            let radius = 1.2 * size * (jam.waiting / jams[0].waiting).sqrt();
            drawing.on_layer("jams", |drawing| drawing.draw(view.disc(jam.place, radius), JAM));
        }
    }

    fn draw_vehicles(&self, drawing: &mut Drawing, view: &Viewport, step: usize) {
        let (scene, time) = (&self.fleet.scene, step as f64 * PERIOD);
        let Some(poses): Option<Vec<Pose>> =
            self.outcome.vehicles.iter().map(|it| it.trace.get(step).copied()).collect()
        else {
            return;
        };
        let mut doing = vec![0; poses.len()];
        let carried = self
            .outcome
            .tasks
            .iter()
            .filter(|it| it.picked.is_some_and(|it| it <= time) && it.dropped.is_none_or(|it| it > time));
        carried.filter_map(|it| it.vehicle).for_each(|it| doing[it] = 1);
        self.waits_at(step).for_each(|it| doing[it.vehicle] = 2);
        scene.stalls.iter().filter(|it| (it.1[0]..it.1[1]).contains(&time)).for_each(|it| doing[it.0] = 3);
        for ((vehicle, &pose), doing) in scene.vehicles.iter().zip(&poses).zip(doing) {
            drawing.on_layer("vehicles", |drawing| {
                drawing.draw(world::outline(&vehicle.robot.footprint, pose, view), body_style(DOING[doing].0))
            });
            let (at, text) = (view.pixel(pose.position), |at: Point| {
                Text::new(&vehicle.name, at + Vector::new(9.0, -9.0), 10.0, palette::INK).shortened(80.0)
            });
            drawing.on_layer("vehicles' names", |drawing| {
                drawing.pinned(at, |drawing| drawing.write(text(at).with_halo(palette::FLOOR)))
            });
        }
        for wait in self.waits_at(step) {
            drawing.on_layer("who waits for whom", |drawing| {
                drawing.draw(view.line([wait.vehicle, wait.other].map(|it| poses[it].position)), WAITS_FOR);
                world::draw_dot(drawing, poses[wait.other].position, 3.5, view, Style::fill(palette::ORANGE));
            });
        }
    }
}

const fn body_style(color: Color) -> Style {
    Style::fill(color.with_opacity(0.8)).with_stroke(palette::INK, 1.0)
}
