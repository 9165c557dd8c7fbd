//! The summaries of an outcome, a batch and a table, in words.

use std::time::Duration;

use wayfold_formats::Map;
use wayfold_geom::Bend;

use super::{Matrix, Outcome, Route, Totals};
use crate::words::{capitalised, size};

impl Outcome {
    /// A few lines for a person, in the unit of the map.
    pub fn summary(&self, map: &Map) -> String {
        let answer = self.answer();
        match answer.result {
            Ok(route) => format!(
                "Found a route of {} in {}: {}, bending round {}.{}{}{}",
                size(route.length(), map.is_grid),
                time(answer.query_us),
                counted(route.segments.len(), "segment", "segments"),
                counted(route.passes.len(), "obstacle", "obstacles"),
                route
                    .duration()
                    .map(|duration| of_drive(map, route, duration, self.reversing()))
                    .unwrap_or_default(),
                answer.outline_stray.map(of_outline).unwrap_or_default(),
                if route.is_fallback {
                    "\nThe quadtree found no way, so it fell back to the wave."
                } else {
                    ""
                },
            ),
            Err(failure) => capitalised(&failure.reason) + ".",
        }
    }
}

fn of_drive(map: &Map, route: &Route, duration: f64, backwards: f64) -> String {
    let moves: Vec<_> = route.segments.iter().filter(|segment| segment.length > 0.0).collect();
    let mut facts = vec![format!("Driving it takes {duration:.1} s")];
    facts.push(if backwards > 0.0 {
        format!("with {} in reverse", size(backwards, map.is_grid))
    } else {
        "without reversing".to_owned()
    });
    let changes = moves.array_windows().filter(|[a, b]| a.reverse != b.reverse).count();
    facts.extend((changes > 0).then(|| counted(changes, "change of gear", "changes of gear")));
    let spins = route.segments.iter().filter(|segment| matches!(segment.bend, Bend::Spin { .. })).count();
    facts.extend((spins > 0).then(|| counted(spins, "turn on the spot", "turns on the spot")));
    let slides = route.segments.iter().filter(|segment| matches!(segment.bend, Bend::Slide(_))).count();
    facts.extend((slides > 0).then(|| counted(slides, "slide", "slides")));
    format!("\n{}.{}", facts.join(", "), of_escape(map, route).unwrap_or_default())
}

fn of_escape(map: &Map, route: &Route) -> Option<String> {
    let start = route.segments.first().filter(|_| route.escape > 0.0)?.start;
    let is_kept_out = map.keepout.is_some() && map.solid()?.clearance(start) > map.field.clearance(start);
    let what = if is_kept_out {
        "in a keep-out zone, or within its margin of one"
    } else {
        "within its margin of an obstacle"
    };
    Some(format!("\nThe robot starts {what}, and creeps {} to get clear.", size(route.escape, map.is_grid)))
}

fn of_outline(stray: f64) -> String {
    format!("\nIts plain arc-to-arc outline strays {stray:.3} m from it.")
}

impl Totals {
    /// How many of the queries have a route.
    pub fn found(&self) -> usize {
        self.statuses.get(&super::Status::Found).copied().unwrap_or(0)
    }

    /// A few lines for a person, on a batch that ran on this many threads after any preparation.
    pub fn summary(&self, map: &Map, threads: usize, preparation: Option<Duration>) -> String {
        let statuses: Vec<_> =
            self.statuses.iter().map(|(status, n)| format!("{n} {}", status.as_str())).collect();
        let mut lines =
            vec![format!("Answered {}: {}.", counted(self.count(), "query", "queries"), statuses.join(", "))];
        lines.extend(self.first_failures.iter().map(|(line, reason)| format!("  line {line}: {reason}")));
        let found = self.found();
        let unlisted = self.count() - found - self.first_failures.len();
        if unlisted > 0 {
            lines.push(format!("  and {unlisted} more"));
        }
        if found > 0 {
            lines.push(format!("Mean length {}.", size(self.length / found as f64, map.is_grid)));
        }
        if self.fallbacks > 0 {
            lines.push(format!(
                "The quadtree fell back to the wave for {}.",
                counted(self.fallbacks, "route", "routes")
            ));
        }
        if self.duration > 0.0 {
            let (duration, backwards) =
                (self.duration / found as f64, size(self.reversing / found as f64, map.is_grid));
            lines.push(format!("Mean drive {duration:.1} s, with {backwards} in reverse."));
        }
        lines.extend(
            preparation.map(|took| format!("Prepared the map in {}.", time(took.as_secs_f64() * 1e6))),
        );
        let mean = time(self.query_us / self.count() as f64);
        lines.push(format!("Mean query {mean}, on {}.", counted(threads, "thread", "threads")));
        lines.join("\n")
    }
}

impl Matrix<'_> {
    /// A few lines for a person, on a table that took so long.
    pub fn summary(&self, took: Duration) -> String {
        const MOST_NAMED: usize = 5;
        let (mut missing, mut blocked) = (0, Vec::new());
        for (i, (place, row)) in self.places.iter().zip(self.rows()).enumerate() {
            missing += row.lengths[..i].iter().filter(|length| length.is_none()).count();
            if self.has_durations() {
                missing += row.lengths[i + 1..].iter().filter(|length| length.is_none()).count();
            }
            blocked.extend(row.reason.map(|reason| format!("\n  line {}: {reason}", place.line)));
        }
        let pairs = self.places.len() * self.places.len().saturating_sub(1);
        let (pairs, names) = if self.has_durations() {
            (pairs, ["trip between", "trips between"])
        } else {
            (pairs / 2, ["pair of", "pairs of"])
        };
        let unnamed = blocked.len().saturating_sub(MOST_NAMED);
        blocked.truncate(MOST_NAMED);
        blocked.extend((unnamed > 0).then(|| format!("\n  and {unnamed} more")));
        format!(
            "Measured {} places in {}: {missing} without a route.{}",
            counted(pairs, names[0], names[1]),
            time(took.as_secs_f64() * 1e6),
            blocked.concat()
        )
    }
}

fn time(microseconds: f64) -> String {
    match microseconds {
        ..1e3 => format!("{microseconds:.1} µs"),
        ..1e6 => format!("{:.1} ms", microseconds / 1e3),
        _ => format!("{:.1} s", microseconds / 1e6),
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
