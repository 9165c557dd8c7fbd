//! How time and memory grow with the field. Each case runs in a process of its own.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use grid_planner::{Cell, Field, Frame, Method, Planner, Point, WaveCosts};

use super::city::{self, City};
use super::lee;
use crate::bench::timing::{once, rounded};

pub const METHODS: [&str; 4] = ["Lee", "quadtree", "wave", "shortest"];

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
    length: f64,
}

/// A field's side, and the cost of one long route on it by each of the [`METHODS`].
pub struct Size(pub usize, pub Vec<Cost>);

pub fn measure(city: &City, largest: usize) -> Result<Vec<Size>> {
    let size = |side: usize| {
        eprintln!("Measuring {side} x {side}");
        let field = city.builder(side)?.build()?;
        let places = city::places(&field, side, 20)?;
        let pairs = places.iter().flat_map(|&from| places.iter().map(move |&to| (from, to)));
        let pairs = pairs.filter(|&(from, to)| !field.is_clear(from, to, 0.0));
        let (from, to) =
            pairs.max_by_key(|(from, to)| (to - from).norm().to_bits()).context("nothing is in the way")?;
        let cost = |method| in_a_process(&format!("{method},{side},{},{},{},{}", from.x, from.y, to.x, to.y));
        Ok(Size(side, METHODS.into_iter().map(cost).collect::<Result<_>>()?))
    };
    (8..=largest.ilog2()).map(|power| size(1 << power)).collect()
}

pub fn markdown(sizes: &[Size]) -> String {
    let heads = METHODS.map(|method| format!("{method}, ms | MB")).join(" | ");
    let mut table = format!(
        "| Side | {heads} | Longer than shortest, % |\n|--:|{}---|\n",
        "--:|".repeat(2 * METHODS.len())
    );
    for Size(side, costs) in sizes {
        let cells: Vec<_> =
            costs.iter().flat_map(|cost| [cost.seconds * 1e3, cost.megabytes].map(rounded)).collect();
        let (shortest, others) = costs.split_last().expect("there are methods");
        let excesses: Vec<_> = others
            .iter()
            .map(|cost| format!("{:.1}", 100.0 * (cost.length / shortest.length - 1.0).max(0.0)))
            .collect();
        _ = writeln!(table, "| {side} | {} | {} |", cells.join(" | "), excesses.join(", "));
    }
    table
}

/// The cost of ten times as many obstacles, measured in two ways: with full preparation, and with a tolerance and no
/// preparation.
pub fn obstacles() -> Result<String> {
    let mut table = String::from("| Rectangles | Work | Seconds | MB |\n|--:|---|--:|--:|\n");
    let (prepared, hasty) =
        (("prepared", "Build and prepare"), ("hasty", "Build, and one route across within 2%"));
    for (across, (case, work)) in [(100, prepared), (316, prepared), (316, hasty), (1000, hasty)] {
        let Cost { seconds, megabytes, .. } = in_a_process(&format!("{case},{across}"))?;
        writeln!(table, "| {} | {work} | {} | {} |", across * across, rounded(seconds), rounded(megabytes))?;
    }
    Ok(table)
}

fn in_a_process(case: &str) -> Result<Cost> {
    let output = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .args(["--probe", case])
        .output()?;
    ensure!(output.status.success(), "{case}: {}", String::from_utf8_lossy(&output.stderr));
    let numbers: Vec<f64> =
        String::from_utf8(output.stdout)?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let [seconds, megabytes, length] = numbers[..] else { bail!("{case} printed {numbers:?}") };
    Ok(Cost { seconds, megabytes, length })
}

/// Runs one case, and prints its seconds, its megabytes and its route's length.
pub fn probe(city: &City, case: &str) -> Result<()> {
    let (name, numbers) = case.split_once(',').context("a case has a name and numbers")?;
    let (numbers, idle) =
        (numbers.split(',').map(str::parse).collect::<Result<Vec<f64>, _>>()?, memory("VmRSS:")?);
    let (length, seconds) = match numbers[..] {
        [side, a, b, c, d] => cross_city(city, name, side as usize, [Point::new(a, b), Point::new(c, d)])?,
        _ => cross_lots(numbers[0] as usize, name == "prepared")?,
    };
    println!("{seconds} {} {length}", memory("VmHWM:")? - idle);
    Ok(())
}

/// From the raster to the route.
fn cross_city(city: &City, name: &str, side: usize, ends: [Point; 2]) -> Result<(f64, f64)> {
    let raster = city.raster(side)?;
    let method = match name {
        "Lee" => {
            let [from, to] = ends.map(|end| Cell { column: end.x as usize, row: end.y as usize });
            return once(|| lee::steps(&raster, from, to).map(f64::from).context("the wave found no route"));
        }
        "quadtree" => Method::Quadtree,
        "wave" => Method::Wave(WaveCosts::Metric),
        _ => Method::Shortest,
    };
    once(|| {
        let field = Field::builder().raster(raster, Frame::IDENTITY).build()?;
        Ok(Planner::new(&field, 0.0)?.with_method(method).route(ends[0], ends[1])?.length())
    })
}

fn cross_lots(across: usize, is_prepared: bool) -> Result<(f64, f64)> {
    const LOT: f64 = 30.0;
    let parts = city::lots(across, LOT);
    once(|| {
        let field = parts.build()?;
        let mut planner = Planner::new(&field, 0.5)?.with_tolerance(if is_prepared { 0.0 } else { 0.02 });
        if is_prepared {
            planner.prepare();
        }
        Ok(planner.route(Point::origin(), Point::new(across as f64, (across * 2 / 3) as f64) * LOT)?.length())
    })
}

/// In megabytes, from this line of the process's status.
fn memory(key: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status").context("memory is measured only on Linux")?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next());
    Ok(kilobytes.context("the status has no such line")?.parse::<f64>()? / 1024.0)
}
