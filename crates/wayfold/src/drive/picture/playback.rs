//! The page of a trip, made as its navigator takes each step again.

use wayfold_control::Observation;
use wayfold_geom::Bounds;
use wayfold_render::{Drawing, Moment, Shape, Style, Viewer};
use wayfold_sim::Step;

use super::echoes::Echoes;
use super::occupancy::{FREE, OccupancyLayer};
use super::replans::Replans;
use super::stage::{DOT, GUARD, SUBGOAL, Stage, is_guarded};
use super::stops::{Stop, stops};
use super::trip::{Trip, sensor_range};
use super::truth::Truth;
use crate::draw::replay::{self, Event, Rules, Schedule};
use crate::draw::{Figure, Marker, Sample, palette, world};
use crate::drive::inspect::Inspect;
use crate::drive::wording;

/// In seconds: how long an old route is shown beside the new one.
const OLD_ROUTE_STAYS: f64 = 5.0;

const TRACK: Style = Style::stroke(palette::TEAL, 1.6);

pub struct Playback<'a> {
    pub stage: Stage<'a>,
    pub viewer: Viewer,
    pub schedule: Schedule,
    pub plans: Replans<'a>,
    pub figure: Figure,
    events: Vec<Event>,
    stops: Vec<Stop>,
    occupancy: OccupancyLayer,
    rules: Rules,
    echoes: Echoes<'a>,
    scans: Vec<(usize, Shape)>,
    has_tracks: bool,
}

impl<'a> Playback<'a> {
    /// The page's map area covers the scene's map and `beyond`. Stops, notices and new routes are added to the
    /// `events`.
    pub fn new(trip: Trip<'a>, figure: Figure, beyond: Bounds, mut events: Vec<Event>) -> Self {
        let (scene, steps) = (&trip.source.scene, trip.steps);
        let sensed = figure.world.grown(sensor_range(&scene.rig)).union(&beyond);
        let mut viewer = figure.page(scene.map.as_ref().map_or(sensed, |map| sensed.union(&map.bounds())));
        replay::show_coordinates(&mut viewer, &trip.source.coordinates);
        let stage = Stage { trip, view: viewer.view() };
        viewer.show(.., |drawing| {
            stage.draw_background(drawing);
            let way = stage.view.line(steps.iter().map(|step| step.pose.position));
            drawing.on_layer("trail", |drawing| drawing.draw(way, Style::stroke(palette::SWEPT, 1.5)));
        });
        let notice = |(index, words)| Event::new(Marker::Notice, index, steps[index].pose.position, words);
        events.extend(wording::notices(steps).map(notice));
        let stops = stops(steps);
        let notable =
            events.iter().map(Event::first_step).chain(stops.iter().map(|stop| *stop.steps.start()));
        Self {
            schedule: Schedule::new(steps.len() - 1, Echoes::most(&scene.rig), notable),
            plans: Replans::new(trip),
            occupancy: OccupancyLayer::new(&scene.rig),
            rules: Rules::default(),
            echoes: Echoes::new(&scene.rig),
            scans: Vec::new(),
            has_tracks: false,
            stage,
            viewer,
            figure,
            events,
            stops,
        }
    }

    /// Call it once the navigator has taken in a step's observation.
    pub fn note(&mut self, index: usize, observation: &Observation<'_>, navigator: &dyn Inspect) {
        let step = &self.stage.trip.steps[index];
        self.echoes.note(observation, step.pose);
        self.plans.note(index, step, observation.intent, navigator);
    }

    /// Call it for every step, in order. `tell` gives a caption, and facts besides the pose.
    pub fn show(
        &mut self,
        index: usize,
        navigator: &dyn Inspect,
        tell: impl FnOnce(&Step) -> (String, Vec<(&'static str, String)>),
    ) {
        let Self { stage, viewer, schedule, .. } = self;
        let (Some(moment), step) = (schedule.moment(index), &stage.trip.steps[index]) else { return };
        if let Some(memory) = navigator.memory().filter(|_| moment % schedule.memory_stride == 0) {
            self.occupancy.note(viewer, moment, step, memory);
        }
        if moment % schedule.scan_stride == 0 {
            self.scans.extend(self.echoes.shapes(&stage.view).map(|shape| (moment, shape)));
        }
        let since = &stage.trip.steps[schedule.steps[moment.saturating_sub(1)]..=index];
        viewer.show(moment.., |drawing| draw_progress(stage, drawing, since));
        let tracks = navigator.movers();
        self.has_tracks |= !tracks.is_empty();
        viewer.show(moment..=moment, |drawing| {
            stage.draw_step(drawing, step);
            tracks.iter().for_each(|track| draw_track(stage, drawing, step, track));
        });
        let (caption, facts) = tell(step);
        viewer.add(Moment {
            time: step.time,
            caption,
            center: stage.view.pixel(step.pose.position),
            facts: [replay::pose_facts(&stage.trip.source.coordinates, step.pose), facts].concat(),
            notes: notes(step, navigator, &mut self.rules),
        });
    }

    /// The page as a document.
    pub fn html(self) -> String {
        let Self { stage: Stage { trip, .. }, mut viewer, schedule, plans, mut figure, mut events, .. } =
            self;
        self.occupancy.finish(&mut viewer);
        schedule.show_scans(&mut viewer, self.scans);
        let overlap = (OLD_ROUTE_STAYS / trip.source.scene.rig.dynamics().period) as usize;
        plans.routes.show(&mut viewer, &schedule, overlap, &mut figure.legend);
        events.extend(self.stops.into_iter().map(|stop| explained(trip, stop, &plans)));
        events.extend(plans.events);
        replay::show_events(events, &mut viewer, &schedule, &mut figure.legend);

        replay::add_to_legend(&mut figure.legend);
        figure.legend.add(Sample::Disc(7.0, FREE), "seen to be free");
        if self.has_tracks {
            figure.legend.add(Sample::Disc(7.0, TRACK), "taken to be moving");
        }
        figure.legend.add(Sample::Disc(DOT, SUBGOAL), "sub-goal");
        figure.legend.add(Sample::Disc(DOT, GUARD), "guard stepped in");
        figure.finish_page(viewer, schedule.steps.iter().map(|&step| trip.steps[step].time))
    }
}

/// Explains a stop: by the cause of the new route that it braked or waited for, or else by what was near.
fn explained(trip: Trip<'_>, stop: Stop, plans: &Replans<'_>) -> Event {
    /// In seconds: a robot may drive on for so long after a new route, before it brakes for that.
    const DRIVES_ON: f64 = 1.0;
    let Stop { steps, braked_at, hindrances, mut text } = stop;
    let (step, scene) = (&trip.steps[*steps.start()], &trip.source.scene);
    let since = braked_at.saturating_sub((DRIVES_ON / scene.rig.dynamics().period) as usize);
    let causes = if let Some(cause) = plans.cause_during(&(since..=*steps.end())) {
        text += &format!(". It plans anew, since {}", cause.words);
        Vec::from_iter(cause.place)
    } else {
        let near = Truth(trip).suspects(step, &hindrances);
        let words: Vec<_> =
            near.iter().map(|it| it.in_words(step.pose, &scene.rig.robot().footprint)).collect();
        if !near.is_empty() {
            text += &format!(". Nearest: {}", words.join("; "));
        }
        near.iter().map(|it| it.at).collect()
    };
    Event { marker: Marker::Stop, steps, at: step.pose.position, text, causes }
}

/// A mover as the navigator sees it, with a line to where it would be in a second.
fn draw_track(stage: &Stage<'_>, drawing: &mut Drawing, step: &Step, track: &mobile_nav::Mover) {
    let [now, soon] =
        [track.center, track.center + track.velocity].map(|at| step.pose.to_world(step.estimate.to_body(at)));
    drawing.on_layer("tracks", |drawing| {
        drawing.draw(stage.view.disc(now, track.radius), TRACK);
        drawing.draw(stage.view.line([now, soon]), TRACK);
    });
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

fn notes(step: &Step, navigator: &dyn Inspect, rules: &mut Rules) -> Vec<(String, Option<f64>)> {
    let Some(decision) = &step.decision else { return Vec::new() };
    let mut notes = vec![(wording::command(decision, step.twist), None)];
    if let Some(weights) = navigator.weights() {
        notes.push(("Weights of the behaviours".to_owned(), None));
        notes.extend(weights.named().map(|(name, weight)| (name.to_owned(), Some(weight))));
    }
    let without_rules = notes.len();
    navigator.explain(&mut |name, engine, inputs| notes.extend(rules.notes(name, engine, inputs)));
    if notes.len() == without_rules {
        notes.push((format!("No rule decides: {}", wording::decider(decision, navigator.steering())), None));
    }
    notes
}
