//! A replay as a web page. It is drawn in the frame of the goals.

use std::ops::Range;

use wayfold_control::Twist;
use wayfold_formats::DriveScene;
use wayfold_geom::Bounds;
use wayfold_sim::Step;

use super::replay::Record;
use super::{LogError, Replay};
use crate::draw::replay::Event;
use crate::draw::{Figure, Graph, Header, Marker, Sample};
use crate::drive::picture::playback::Playback;
use crate::drive::picture::stage::{draw_map, draw_tolerances};
use crate::drive::picture::trip::Trip;
use crate::drive::wording;

/// In seconds. A longer gap between two lines is a pause or a clock that was set, and the page leaves it out.
const LONGEST_GAP: f64 = 10.0;

impl Replay<'_> {
    /// The replay as an HTML document that needs no other file. This reads the log a second time.
    pub fn html(&self, title: &str) -> Result<String, LogError> {
        self.html_saying(title, self.summary())
    }

    /// The same with another summary at its head.
    pub fn html_saying(&self, title: &str, summary: String) -> Result<String, LogError> {
        let (steps, mut source) = (self.steps(), self.latest().clone());
        source.scene.start = steps[0].pose;
        let weights = Vec::from_iter(self.records.iter().map(|record| record.weights));
        let trip =
            Trip { source: &source, steps: &steps, weights: &weights, movers: &[], has_collided: false };
        let title = format!("{title}, replayed by {}", self.navigator.name);
        let header = Header::of_run(title, summary, self.differences() == 0);
        let mut figure = trip.figure(header, Figure::SMALLEST, graphs(trip));
        let goals = Bounds::around(self.records.iter().filter_map(|record| Some(record.goal?.at)));
        let maps = self.changing_maps().filter_map(|(_, source)| source.scene.map.as_ref());
        let beyond = maps.fold(goals, |all, map| all.union(&map.bounds()));
        if self.records.iter().any(|record| record.goal.is_some()) {
            figure.legend.add(Sample::Marker(Marker::Goal), Marker::Goal.name());
        }
        // If the map changes during the log, it is left out of the background, and each map is shown only while it is
        // in use.
        let bare = self.maps.first().and_then(|_| source.clone().with_map(None).ok());
        let trip = Trip { source: bare.as_ref().unwrap_or(&source), ..trip };
        let mut page = Playback::new(trip, figure, beyond, self.events(&steps));
        self.show_maps_and_goals(&mut page);
        self.again(|index, turn, session| {
            let news = turn.has_route.then_some("a route").or(turn.has_map.then_some("a map"));
            page.plans.news = news.or(page.plans.news);
            page.note(index, &turn.observation, &*session.navigator);
            page.show(index, &*session.navigator, |step| {
                (wording::caption(step).unwrap_or_default(), facts(index, &self.records[index]))
            });
        })?;
        Ok(page.html())
    }

    /// Times rise from 0. A pose or velocity that a line lacks is the last that was known, or else the first.
    fn steps(&self) -> Vec<Step> {
        /// In metres or radians a second.
        const PLAUSIBLE: f64 = 1e4;
        let (records, period) = (&self.records, self.source.scene.rig.dynamics().period);
        let first_origin = records.iter().find_map(|record| record.origin).unwrap_or_default();
        let mut odometry = records.iter().find_map(|record| record.odometry).unwrap_or_default();
        let (mut time, mut stamp, mut twist) = (-period, f64::NAN, Twist::STOP);
        let mut hitch_angles = Default::default();
        let step = |record: &Record| {
            let gap = record.time - std::mem::replace(&mut stamp, record.time);
            time += if gap > 1e-6 && gap < LONGEST_GAP { gap } else { period };
            let before = odometry;
            odometry = record.odometry.unwrap_or(odometry);
            hitch_angles = self.source.scene.rig.robot().tow([before, odometry], hitch_angles);
            if record.velocity.speed.abs() + record.velocity.turn_rate.abs() < PLAUSIBLE {
                twist = record.velocity;
            }
            let pose = record.origin.unwrap_or(first_origin).then(&odometry);
            let mut step = Step::new(time, pose, odometry, twist, record.decision);
            step.hitch_angles = hitch_angles;
            step
        };
        records.iter().map(step).collect()
    }

    /// One for each run of lines that were refused, or whose decisions differ.
    fn events(&self, steps: &[Step]) -> Vec<Event> {
        let mut events = Vec::new();
        let mut add = |marker, what: &str, cause: fn(&Record) -> Option<&String>| {
            for (lines, record) in self.runs(|record| cause(record).is_some()) {
                let (Some(cause), step) = (cause(record), &steps[lines.start]) else { continue };
                let (time, first, last) = (step.time, lines.start + 1, lines.end);
                let text = match first == last {
                    true => format!("{time:.2} s: input line {first} is {what}: {cause}"),
                    false => {
                        format!("{time:.2} s: input lines {first} to {last} are {what}. The first: {cause}")
                    }
                };
                let event = Event::new(marker, lines.start, step.pose.position, text);
                events.push(Event { steps: lines.start..=lines.end - 1, ..event });
            }
        };
        add(Marker::Refusal, "refused", |record| record.error.as_ref());
        add(Marker::Difference, "decided otherwise", |record| record.difference.as_ref());
        events
    }

    /// Each run of consecutive lines with the same `key`, and its first record.
    fn runs<K: PartialEq>(
        &self,
        key: impl Fn(&Record) -> K,
    ) -> impl Iterator<Item = (Range<usize>, &Record)> {
        self.records.chunk_by(move |a, b| key(a) == key(b)).scan(0, |next, run| {
            *next += run.len();
            Some((*next - run.len()..*next, &run[0]))
        })
    }

    /// The scene with each of its maps, and the lines for which that holds. There are none unless a line gave a map.
    fn changing_maps(&self) -> impl Iterator<Item = (Range<usize>, &DriveScene)> {
        let first = self.maps.first().map(|_| (0, self.source));
        let ends = self.maps.iter().map(|(from, _)| *from).chain([self.records.len()]);
        let all = first.into_iter().chain(self.maps.iter().map(|(from, source)| (*from, source)));
        all.zip(ends).map(|((from, source), end)| (from..end, source))
    }

    fn show_maps_and_goals(&self, page: &mut Playback<'_>) {
        let Playback { viewer, schedule, stage, .. } = page;
        let moments = |lines: Range<usize>| {
            let [from, until] =
                [lines.start, lines.end].map(|line| schedule.steps.partition_point(|&it| it < line));
            Some(from..until).filter(|moments| !moments.is_empty())
        };
        for (moments, source) in self.changing_maps().filter_map(|(lines, it)| Some((moments(lines)?, it))) {
            viewer.show(moments, |drawing| draw_map(drawing, &source.scene, &stage.view));
        }
        for (moments, goal) in self.runs(|it| it.goal).filter_map(|(lines, it)| moments(lines).zip(it.goal)) {
            viewer.show(moments, |drawing| {
                draw_tolerances(drawing, goal, &stage.view);
                Marker::Goal.draw(drawing, stage.view.pixel(goal.at), 0.9);
            });
        }
    }
}

/// Beside what was measured, they show what was commanded.
fn graphs(trip: Trip<'_>) -> Vec<Graph> {
    let with_command = |mut graph: Graph, part: fn(Twist) -> f64| {
        "measured".clone_into(&mut graph.curves[0].name);
        graph
            .curves
            .push(trip.curve("command", |step| step.decision.map_or(f64::NAN, |it| part(it.command))));
        graph
    };
    let speed = with_command(trip.speed_graph(), |twist| twist.speed);
    let turn_rate = with_command(trip.turn_graph(), |twist| twist.turn_rate.to_degrees());
    [speed].into_iter().chain(trip.weights_graph()).chain([turn_rate]).collect()
}

fn facts(index: usize, record: &Record) -> Vec<(&'static str, String)> {
    let mut facts =
        vec![("Input line", (index + 1).to_string()), ("Time stamp", format!("{:.3}", record.time))];
    facts.extend(record.error.clone().map(|error| ("Refused", error)));
    facts.extend(record.difference.clone().map(|difference| ("Unlike the log", difference)));
    facts
}
