//! Drives the fixtures' scenes, and holds each episode to its stated end and to the robot's limits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use wayfold::drive::{Drive, Episode, NavigatorKind, read_drive_scenes};
use wayfold_control::Dynamics;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answers {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    scene: PathBuf,
    navigator: String,
    status: String,
    /// The least and the most.
    length: [f64; 2],
}

pub fn run(path: &Path) -> Result<()> {
    let cases = super::read_answers::<Answers>(path)?.case;
    ensure!(!cases.is_empty(), "{}: there are no cases", path.display());
    let verdicts: Vec<_> =
        cases.par_iter().map(|case| case.check(&path.with_file_name(&case.scene))).collect();
    for (case, verdict) in cases.iter().zip(&verdicts) {
        let name = format!("{} by {}", case.scene.display(), case.navigator);
        match verdict {
            Ok(found) => println!("ok    scene     {name}: {found}"),
            Err(fault) => println!("MISS  scene     {name}: {fault:#}"),
        }
    }
    ensure!(verdicts.iter().all(Result::is_ok), "some drives did not end as stated");
    Ok(())
}

impl Case {
    fn check(&self, path: &Path) -> Result<String> {
        let source = read_drive_scenes(path)?.remove(0);
        let episode =
            Drive::run(&source, NavigatorKind::named(&self.navigator).context("no such navigator")?).episode;
        let (status, length, [least, most]) = (episode.status.name(), episode.metrics.length, self.length);
        let found = format!("{status} after {:.1} s and {length:.1} m", episode.metrics.time);
        ensure!(status == self.status, "{found}; stated {}", self.status);
        ensure!((least..=most).contains(&length), "{found}; stated {least} to {most} m");
        check_limits(&episode, source.scene.rig.dynamics())?;
        Ok(found)
    }
}

fn check_limits(episode: &Episode, limits: &Dynamics) -> Result<()> {
    let rates = |values: &[f64]| {
        values.windows(2).map(|pair| (pair[1] - pair[0]) / limits.period).collect::<Vec<_>>()
    };
    let (speeds, turn_rates): (Vec<_>, Vec<_>) =
        episode.steps.iter().map(|step| (step.twist.speed, step.twist.turn_rate)).unzip();
    for (name, values, limit) in [
        ("jerk", rates(&rates(&speeds)), limits.max_jerk.unwrap_or(f64::INFINITY)),
        ("acceleration", rates(&speeds), limits.max_accel),
        ("speed", speeds, limits.max_speed),
        ("turn acceleration", rates(&turn_rates), limits.max_turn_accel),
        ("turn rate", turn_rates, limits.max_turn_rate),
    ] {
        ensure!(values.iter().all(|value| value.abs() <= limit + 1e-6), "the limit of {name} is broken");
    }
    Ok(())
}
