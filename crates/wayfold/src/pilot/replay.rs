//! Giving a log's lines to a new navigator, and comparing its decisions with those that were logged.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use wayfold_control::{Decision, Goal, Observation, Twist};
use wayfold_formats::DriveScene;
use wayfold_geom::Pose;

use super::log::{LogError, LogReader};
use super::{Answer, Session};
use crate::drive::{NavigatorKind, Weights};

/// A log that has been played again.
pub struct Replay<'a> {
    pub(super) source: &'a DriveScene,
    scene: &'a Path,
    log: PathBuf,
    pub(super) navigator: &'static NavigatorKind,
    /// There is at least one.
    pub(super) records: Vec<Record>,
    /// The scene with each map that a line gave, and the number of that line from 0.
    pub(super) maps: Vec<(usize, DriveScene)>,
    /// Of the Wayfold that wrote the log.
    release: String,
    is_cut_short: bool,
    /// How many of the lines have an answer in the log. The last may have none.
    answered: usize,
}

/// What is kept of a line. The scans of a long log would fill the memory.
pub(super) struct Record {
    pub time: f64,
    pub odometry: Option<Pose>,
    /// Of the odometry, in the frame of the goals.
    pub origin: Option<Pose>,
    pub velocity: Twist,
    pub goal: Option<Goal>,
    pub decision: Decision,
    pub weights: Option<Weights>,
    pub error: Option<String>,
    /// In words, if the log has another decision.
    pub difference: Option<String>,
}

/// One line, as the navigator has just answered it.
pub(super) struct Turn {
    pub observation: Observation<'static>,
    pub answer: Answer,
    pub logged: Option<Decision>,
    pub has_map: bool,
    pub has_route: bool,
}

impl<'a> Replay<'a> {
    /// Plays a log with a scene that was read from the path `scene`, and with the log's own navigator unless another is
    /// given. The files that its lines name must still be there.
    pub fn run(
        source: &'a DriveScene,
        scene: &'a Path,
        log: &Path,
        navigator: Option<&'static NavigatorKind>,
    ) -> Result<Self, LogError> {
        let mut reader = LogReader::open(log)?;
        let navigator = navigator.unwrap_or(reader.navigator);
        if let Some(objection) = navigator.objection(&source.scene) {
            return Err(reader.refuse(None, format!("in {}, {objection}", scene.display())));
        }
        let (mut session, mut records, mut maps) =
            (Session::new(source, scene, navigator), Vec::new(), Vec::new());
        let mut answered = 0;
        while let Some(turn) = next_turn(&mut reader, &mut session)? {
            answered += usize::from(turn.logged.is_some());
            maps.extend(turn.has_map.then(|| (records.len(), session.source.clone())));
            records.push(Record::of(turn, session.origin));
        }
        if records.is_empty() {
            return Err(reader.refuse(None, "the pilot was given no line, so there is nothing to replay"));
        }
        let LogReader { release, is_cut_short, .. } = reader;
        Ok(Self {
            source,
            scene,
            log: log.to_owned(),
            navigator,
            records,
            maps,
            release,
            is_cut_short,
            answered,
        })
    }

    /// How many decisions are not those of the log, bit for bit.
    pub fn differences(&self) -> usize {
        self.records.iter().filter(|record| record.difference.is_some()).count()
    }

    /// The maps' files, and any robot's.
    pub fn files(&self) -> &[PathBuf] {
        &self.latest().files
    }

    /// The scene with its last map.
    pub(super) fn latest(&self) -> &DriveScene {
        self.maps.last().map_or(self.source, |(_, source)| source)
    }

    /// A few lines for a person.
    pub fn summary(&self) -> String {
        let (count, mut lines) = (self.answered, Vec::new());
        let mut differences =
            (1..).zip(&self.records).filter_map(|(number, it)| Some((number, it.difference.as_ref()?)));
        if let Some((number, difference)) = differences.next() {
            lines.push(format!("Decisions that differ from the log: {} of {count}", self.differences()));
            lines.push(format!("The first is for input line {number}: {difference}"));
            lines.push(match self.release.as_str() {
                env!("CARGO_PKG_VERSION") => {
                    "Are the scene, its files and the navigator as they were?".to_owned()
                }
                release => format!("The log is of another release of Wayfold, {release:?}"),
            });
        } else {
            lines.push(format!("Every decision is the same as in the log: {count} of {count}"));
        }
        let refused = self.records.iter().filter(|record| record.error.is_some()).count();
        lines.extend((refused > 0).then(|| format!("Lines that were refused: {refused}")));
        lines.extend(self.is_cut_short.then(|| "The log is cut short, as by a crash".to_owned()));
        lines.join("\n")
    }

    /// Plays the log once more, as far as it went the first time, and shows `each` every line with its number from 0.
    pub(super) fn again(&self, mut each: impl FnMut(usize, &Turn, &Session)) -> Result<(), LogError> {
        let mut reader = LogReader::reopen(&self.log)?;
        let mut session = Session::new(self.source, self.scene, self.navigator);
        for index in 0..self.records.len() {
            let turn = next_turn(&mut reader, &mut session)?;
            each(index, &turn.ok_or_else(|| reader.refuse(None, "it changed while it was read"))?, &session);
        }
        Ok(())
    }
}

fn next_turn(reader: &mut LogReader, session: &mut Session) -> Result<Option<Turn>, LogError> {
    let Some(entry) = reader.next_entry()? else { return Ok(None) };
    let [has_map, has_route] =
        ["map", "route"].map(|key| entry.input.as_ref().is_ok_and(|keys| keys.get(key).is_some()));
    // A line that was refused in the log is refused again, even if the file that it named exists by now.
    let line = match entry.input {
        Ok(keys) => {
            Ok(session.take_in(keys).map_err(|refusal| reader.refuse(Some(entry.line), refusal.cause))?)
        }
        Err(refusal) => Err(refusal),
    };
    let (observation, answer) = session.decide(line);
    Ok(Some(Turn { observation, answer, logged: entry.decision, has_map, has_route }))
}

impl Record {
    fn of(Turn { observation, answer, logged, .. }: Turn, origin: Option<Pose>) -> Self {
        Self {
            time: observation.time,
            odometry: observation.usable_odometry(),
            origin,
            velocity: observation.velocity,
            goal: observation.intent.goal().ok(),
            decision: answer.decision,
            weights: answer.weights,
            error: answer.error,
            difference: logged.and_then(|logged| difference(&logged, &answer.decision)),
        }
    }
}

/// The first key in which two decisions differ, in words.
fn difference(logged: &Decision, replayed: &Decision) -> Option<String> {
    const FIRST: [&str; 3] = ["reason", "speed", "turn_rate"];
    let (was, is) = (json!(logged), json!(replayed));
    let others = [&was, &is].into_iter().filter_map(Value::as_object).flat_map(|keys| keys.keys());
    let key = FIRST.into_iter().chain(others.map(String::as_str)).find(|key| was[key] != is[key])?;
    Some(format!("`{key}` was {}, and is {}", was[key], is[key]))
}
