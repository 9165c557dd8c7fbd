//! Replays queries on the fixtures, with each method, against answers that were found without Wayfold.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use wayfold::plan::{Cause, Method, Outcome, Router, WaveCosts};
use wayfold::{Map, MapOptions, Point};

use super::{drivable, read_answers};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answers {
    /// How far a measure may be from the stated one, in the map's unit.
    tolerance: f64,
    /// How much longer than the shortest a route of the wave may be.
    wave_excess_percent: f64,
    case: Vec<Case>,
    #[serde(default)]
    drive: Vec<drivable::Drive>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    map: PathBuf,
    stops: Vec<[f64; 2]>,
    radius: f64,
    status: String,
    measure: Measure,
}

/// The number that goes with a status.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Measure {
    Length(f64),
    Gap(f64),
    Overlap(f64),
    Sealed,
}

pub fn run(path: &Path) -> Result<()> {
    let answers: Answers = read_answers(path)?;
    ensure!(!answers.case.is_empty(), "{}: there are no cases", path.display());
    let methods = [
        ("shortest", Method::Shortest, 0.0),
        ("wave", Method::Wave(WaveCosts::Metric), answers.wave_excess_percent / 100.0),
    ];
    let mut failed = 0;
    for case in &answers.case {
        let map = Map::read(path.with_file_name(&case.map), &MapOptions::default())?;
        let stops: Vec<_> = case.stops.iter().copied().map(Point::from).collect();
        for (method_name, method, excess) in methods {
            let outcome = Router::new(&map, case.radius, method)?.plan(&stops).context(case.name.clone())?;
            let (status, measure) = (outcome.status().as_str(), Measure::of(&outcome));
            let agrees = |measure| case.measure.admits(measure, answers.tolerance, excess);
            let got = measure.map_or(status.to_owned(), |measure| format!("{status}, {measure:.4?}"));
            if status == case.status && measure.is_some_and(agrees) {
                println!("ok    {method_name:8}  {}: {got}", case.name);
            } else {
                println!(
                    "MISS  {method_name:8}  {}: {got}; stated {}, {:?}",
                    case.name, case.status, case.measure
                );
                failed += 1;
            }
        }
    }
    for drive in &answers.drive {
        for (method_name, method, _) in methods {
            let (agrees, got) = drive.replay(path, method).context(drive.name.clone())?;
            println!("{}  {method_name:8}  {}: {got}", if agrees { "ok  " } else { "MISS" }, drive.name);
            failed += usize::from(!agrees);
        }
    }
    println!(
        "{} passed, {failed} failed",
        (answers.case.len() + answers.drive.len()) * methods.len() - failed
    );
    ensure!(failed == 0, "some answers are not as stated");
    Ok(())
}

impl Measure {
    fn of(outcome: &Outcome) -> Option<Self> {
        match outcome.failure().map(|failure| &failure.cause) {
            None => outcome.length().map(Self::Length),
            Some(Cause::Gap { width, .. }) => Some(Self::Gap(*width)),
            Some(Cause::Blocked { overlap, .. }) => Some(Self::Overlap(*overlap)),
            Some(Cause::Sealed { .. }) => Some(Self::Sealed),
            Some(_) => None,
        }
    }

    /// Whether `got` agrees with this stated measure. A length may be longer by the share `excess`.
    fn admits(self, got: Self, tolerance: f64, excess: f64) -> bool {
        match (self, got) {
            (Self::Length(stated), Self::Length(got)) => {
                (stated - tolerance..=stated * (1.0 + excess) + tolerance).contains(&got)
            }
            (Self::Gap(stated), Self::Gap(got)) | (Self::Overlap(stated), Self::Overlap(got)) => {
                (got - stated).abs() <= tolerance
            }
            (Self::Sealed, Self::Sealed) => true,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Measure::{Gap, Length, Overlap, Sealed};

    #[test]
    fn only_a_length_may_have_an_excess_and_none_may_be_short() {
        let admitted =
            [9.9, 10.0, 12.4, 12.6, f64::NAN].map(|got| Length(10.0).admits(Length(got), 0.01, 0.25));
        assert_eq!(admitted, [false, true, true, false, false]);
        let admitted = [Gap(1.0), Gap(1.1), Overlap(1.0), Sealed].map(|got| Gap(1.0).admits(got, 0.01, 0.25));
        assert_eq!(admitted, [true, false, false, false]);
    }
}
