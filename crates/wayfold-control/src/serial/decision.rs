//! A decision's keys.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use std::sync::{Mutex, PoisonError};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::number::{Number, of_point, to_point};
use crate::{Decision, Guarded, Notice, Reason, State, Twist};

/// `state` and `reason` follow from the rest, and are for the reader.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "a decision's object")]
struct Keys {
    speed: Number,
    turn_rate: Number,
    #[serde(default, skip_serializing_if = "is_zero")]
    steer: Number,
    state: State,
    reason: String,
    code: Reason,
    guard: Guarded,
    #[serde(skip_serializing_if = "Option::is_none")]
    subgoal: Option<[Number; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notice: Option<Notice>,
}

fn is_zero(number: &Number) -> bool {
    number.0 == 0.0
}

impl Serialize for Decision {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = Keys {
            speed: Number(self.command.speed),
            turn_rate: Number(self.command.turn_rate),
            steer: Number(self.command.steer),
            state: self.state(),
            reason: self.reason.to_string(),
            code: self.reason,
            guard: self.guarded,
            subgoal: self.subgoal.map(of_point),
            notice: self.notice,
        };
        keys.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Decision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keys = Keys::deserialize(deserializer)?;
        Ok(Self {
            command: Twist { speed: keys.speed.0, turn_rate: keys.turn_rate.0, steer: keys.steer.0 },
            reason: keys.code,
            guarded: keys.guard,
            subgoal: keys.subgoal.map(to_point),
            notice: keys.notice,
        })
    }
}

/// The text of `Reason::Other` is `'static`, so each distinct text that is read is leaked. Their number and length are
/// therefore limited.
pub(crate) fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'static str, D::Error> {
    const MOST: usize = 1024;
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let name = String::deserialize(deserializer)?;
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name.as_str()) {
        return Ok(known);
    } else if names.len().max(name.len()) >= MOST {
        return Err(Error::custom("the names of reasons are too many or too long"));
    }
    let name = name.leak();
    names.insert(name);
    Ok(name)
}
