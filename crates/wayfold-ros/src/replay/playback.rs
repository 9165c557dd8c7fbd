//! Playing a bag into a node's inputs, in steps as the node would take them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use wayfold_msgs::{BagError, BagReader};

use super::topics::{Recorded, recorded};
use crate::inputs::Inputs;
use crate::{Input, RosArgs};

pub(super) trait Listener {
    /// A message that arrives at the time `now`.
    fn hear(&mut self, inputs: &Inputs, now: f64, message: &Recorded);

    /// A control step, which the inputs' clock has begun.
    fn step(&mut self, inputs: &mut Inputs) -> Result<()>;
}

/// What else a bag showed.
#[derive(Default)]
pub(super) struct Contents {
    /// Each as its name and its type's.
    pub topics: BTreeSet<String>,
    pub is_cut_short: bool,
}

pub(super) fn play(
    path: &Path,
    args: &RosArgs,
    inputs: &mut Inputs,
    listener: &mut impl Listener,
) -> Result<Contents> {
    let (mut contents, mut simulated, period) = (Contents::default(), None, inputs.setup.period);
    let step_at = |now: f64, inputs: &mut Inputs, listener: &mut dyn Listener| {
        // A jump holds the robot, which the listener then sees.
        let _ = inputs.tick(now);
        listener.step(inputs)
    };
    for record in BagReader::new(BufReader::new(File::open(path)?)) {
        let record = match record {
            Err(BagError::CutShort) if !contents.topics.is_empty() => {
                return Ok(Contents { is_cut_short: true, ..contents });
            }
            record => record?,
        };
        contents.topics.insert(format!("{} ({})", record.topic, record.type_name));
        let Some(message) = recorded(&record, &inputs.setup, args) else { continue };
        let message = message.unwrap_or_else(|error| {
            Recorded::Input(Input::Malformed(format!("a message on {} is malformed: {error}", record.topic)))
        });
        if let Recorded::Clock(time) = message {
            simulated = Some(time);
        }
        // Messages are recorded a little out of order, which is no jump of the clock.
        let (now, last) = (simulated.unwrap_or(record.time), inputs.clock.now());
        let now = if (last - 0.5..last).contains(&now) { last } else { now };
        listener.hear(inputs, now, &message);
        let has_news = matches!(message, Recorded::Input(Input::Reading(0, _)));
        if let Recorded::Input(input) = message {
            inputs.take(input);
        }
        if inputs.clock.is_due(now, period, has_news) {
            step_at(now, inputs, listener).with_context(|| format!("at {now:.2} s"))?;
        }
    }
    Ok(contents)
}
