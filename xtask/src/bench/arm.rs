//! The arm's planners on the same seeded scenes, beside a potential field.

mod field;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use arm_planner::paper::Rules;
use arm_planner::{Arm, ArmSpec, Command, Controller, Joints, Link, PaperPlanner, Planner, Scan, postures};
use cpu_time::ThreadTime;
use field::PotentialField;
use wayfold_sim::Status;
use wayfold_sim::arm::ArmScene;
use wayfold_sim::arm::worlds::{self, Clutter};

/// Scenes of each kind; with real joints among mixed movers; and of that kind with noise or a limit of jerk.
const COUNT: u64 = 200;
const REAL_COUNT: u64 = 500;
const FLAWED_COUNT: u64 = 100;

type Maker = fn(&ArmScene) -> Result<Box<dyn Controller>>;

const PAPER: (&str, Maker) = ("The paper", |it| by_rules(it, Rules::PAPER));
const PLAIN: (&str, Maker) = ("Our variant, set by hand", |it| by_rules(it, Rules::PLAIN));
const TUNED: (&str, Maker) = ("Our variant, tuned", |it| by_rules(it, Rules::TUNED));
const FIELD: (&str, Maker) =
    ("Potential field", |it| Ok(Box::new(PotentialField { arm: it.arm, goal: goal(it)? })));
const FULL: (&str, Maker) = ("Full", |it| Ok(Box::new(full(it)?)));
const GOVERNED: (&str, Maker) = ("Full, governed", |it| Ok(Box::new(full(it)?.governed()?)));

fn by_rules(scene: &ArmScene, rules: Rules<'static>) -> Result<Box<dyn Controller>> {
    Ok(Box::new(PaperPlanner::new(&scene.arm, &goal(scene)?)?.with_rules(rules)))
}

fn full(scene: &ArmScene) -> Result<Planner> {
    let mover_speed = scene.mover_speed.unwrap_or(Planner::DEFAULT_MOVER_SPEED);
    Ok(Planner::new(&scene.arm, &scene.start, &scene.goal)?.with_mover_speed(mover_speed)?)
}

fn goal(scene: &ArmScene) -> Result<Joints> {
    Ok(postures(&scene.arm, &scene.start, &scene.goal)?[0])
}

#[derive(clap::Args)]
pub struct Options {
    /// Files of scenes, to play in place of the seeded ones
    files: Vec<PathBuf>,
    /// Play only the seeded rows whose names contain this text
    #[arg(long, default_value = "")]
    rows: String,
    /// The seed of each row's first scene
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many scenes each row has. A rate of collisions takes thousands to measure
    #[arg(long)]
    count: Option<u32>,
}

pub fn run(Options { files, rows, seed, count }: &Options) -> Result<()> {
    println!(
        "| Scenes | Planner | Reached | Collided | Neither | Iterations | Step: median, 99.9%, most | In time |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for file in files {
        let scenes: Vec<_> =
            wayfold_formats::read_arm_scenes(file)?.into_iter().map(|(scene, _)| scene).collect();
        let planners = [PAPER, FIELD, FULL];
        let has_two_links = scenes.iter().all(|scene| scene.arm.links().len() == 2);
        print_rows(&file.display().to_string(), &scenes, &planners[usize::from(!has_two_links)..])?;
    }
    if files.is_empty() { print_seeded(rows, u64::from(*seed), count.map(u64::from)) } else { Ok(()) }
}

fn print_seeded(wanted: &str, first: u64, count: Option<u64>) -> Result<()> {
    let (slow, fast, wanderers) = (Clutter::Shuttles(0.8), Clutter::Shuttles(10.0), Clutter::Wanderers(1.0));
    let plain = |links| arm(links, 0.0, None);
    let (noisy, heavy) = (arm(2, 0.002, None), arm(2, 0.0, Some(125.0)));
    let print = |name: &str, usual: u64, arm: &dyn Fn(u64) -> Arm, clutter, planners: &[_]| {
        let scenes =
            (first..first + count.unwrap_or(usual)).map(|seed| worlds::scene(&arm(seed), clutter, seed));
        if name.contains(wanted) { print_rows(name, &scenes.collect::<Vec<_>>(), planners) } else { Ok(()) }
    };
    let real = |seed: u64, noise| arm(2 + seed as usize % 5, noise, Some(2000_f64.to_radians()));
    let smooth = |seed| {
        let arm = real(seed, 0.0);
        arm.with_max_jerk(&vec![100_000_f64.to_radians(); arm.links().len()]).expect("this jerk is usable")
    };
    let mixed = Clutter::Mixed(2.0);
    print("2 to 6 links, 2000°/s², mixed, 2 m/s", REAL_COUNT, &|seed| real(seed, 0.0), mixed, &[FULL])?;
    print("The same with 2 mm of noise", FLAWED_COUNT, &|seed| real(seed, 0.002), mixed, &[FULL])?;
    print("The same with 100,000°/s³", FLAWED_COUNT, &smooth, mixed, &[FULL])?;
    print(
        "2 to 6 links, 2000°/s², mixed, 1 m/s",
        REAL_COUNT,
        &|seed| real(seed, 0.0),
        Clutter::Mixed(1.0),
        &[FULL],
    )?;
    for (name, arm, clutter, planners) in [
        ("Discs", plain(2), Clutter::Discs, &[PAPER, PLAIN, TUNED, FIELD, FULL, GOVERNED][..]),
        ("Polygons", plain(2), Clutter::Polygons, &[PAPER, FIELD, FULL]),
        ("Shuttles, 0.8 m/s", plain(2), slow, &[PAPER, TUNED, FIELD, FULL]),
        ("Shuttles, 10 m/s", plain(2), fast, &[PAPER, FIELD, FULL]),
        ("Irregular shuttles, 10 m/s", plain(2), Clutter::IrregularShuttles(10.0), &[FULL]),
        ("Wanderers, 1 m/s", plain(2), wanderers, &[PAPER, FIELD, FULL]),
        ("Wanderers, 3 m/s", plain(2), Clutter::Wanderers(3.0), &[PAPER, FIELD, FULL]),
        ("3 links, discs", plain(3), Clutter::Discs, &[FIELD, FULL]),
        ("4 links, discs", plain(4), Clutter::Discs, &[FIELD, FULL]),
        ("6 links, discs", plain(6), Clutter::Discs, &[FIELD, FULL]),
        ("4 links, wanderers, 1 m/s", plain(4), wanderers, &[FULL]),
        ("4 links, shuttles, 10 m/s", plain(4), fast, &[FULL]),
        ("2 mm of noise, polygons", noisy, Clutter::Polygons, &[FULL]),
        ("2 mm of noise, shuttles, 10 m/s", noisy, fast, &[FULL]),
        ("125 rad/s², discs", heavy, Clutter::Discs, &[FULL]),
        ("125 rad/s², wanderers, 1 m/s", heavy, wanderers, &[FULL]),
        ("125 rad/s², shuttles, 0.8 m/s", heavy, slow, &[FULL]),
        ("125 rad/s², shuttles, 10 m/s", heavy, fast, &[FULL]),
    ] {
        print(name, COUNT, &|_| arm, clutter, planners)?;
    }
    Ok(())
}

fn arm(links: usize, noise: f64, max_accel: Option<f64>) -> Arm {
    let links: Vec<_> = worlds::links(links).into_iter().map(|link| Link { max_accel, ..link }).collect();
    Arm::new(ArmSpec { links: &links, noise, ..ArmSpec::PAPER }).expect("these arms are usable")
}

fn print_rows(name: &str, scenes: &[ArmScene], planners: &[(&str, Maker)]) -> Result<()> {
    for (row, &(planner, make)) in planners.iter().enumerate() {
        let episodes: Vec<_> = scenes.iter().map(|scene| play(scene, make)).collect::<Result<_>>()?;
        let with = |status| episodes.iter().filter(move |episode| episode.status == status);
        let (reached, collided) = (with(Status::Reached).count(), with(Status::Collided).count());
        let mut iterations: Vec<_> = with(Status::Reached).map(|episode| episode.iterations).collect();
        iterations.sort_unstable();
        println!(
            "| {} | {planner} | {reached} | {collided} | {} | {} | {} |",
            if row == 0 { name } else { "" },
            scenes.len() - reached - collided,
            iterations.get(reached / 2).map_or(String::new(), usize::to_string),
            time_cells(scenes, &episodes),
        );
    }
    Ok(())
}

/// What is kept of an episode. The traces of thousands would fill the memory.
struct Played {
    status: Status,
    iterations: usize,
    times: Vec<Duration>,
}

fn play(scene: &ArmScene, make: Maker) -> Result<Played> {
    let mut timed = Timed { planner: make(scene)?, times: Vec::new() };
    let episode = wayfold_sim::arm::run(scene, &mut timed, |_, _| {});
    Ok(Played { status: episode.status, iterations: episode.iterations(), times: timed.times })
}

struct Timed {
    planner: Box<dyn Controller>,
    times: Vec<Duration>,
}

impl Controller for Timed {
    /// The wall clock includes other programs' time, and the thread's clock includes its own slow system call. So we
    /// take the lesser of the two.
    fn step(&mut self, scan: &Scan) -> Command {
        let (thread, wall) = (ThreadTime::now(), Instant::now());
        let command = self.planner.step(scan);
        self.times.push(wall.elapsed().min(thread.elapsed()));
        command
    }
}

fn time_cells(scenes: &[ArmScene], episodes: &[Played]) -> String {
    let late = |(scene, episode): (&ArmScene, &Played)| {
        episode.times.iter().filter(|time| time.as_secs_f64() > scene.arm.period()).count()
    };
    let late: usize = scenes.iter().zip(episodes).map(late).sum();
    let mut times: Vec<Duration> =
        episodes.iter().flat_map(|episode| episode.times.iter().copied()).collect();
    times.sort_unstable();
    let micros = |share: f64| {
        let rank = (times.len() as f64 * share).ceil() as usize;
        times.get(rank.saturating_sub(1)).map_or(0.0, |time| time.as_secs_f64() * 1e6)
    };
    // Rounded down, so that 100% means every one.
    let in_time = ((1.0 - late as f64 / times.len().max(1) as f64) * 1e4).floor() / 100.0;
    format!("{:.1}, {:.0}, {:.0} µs | {in_time}%", micros(0.5), micros(0.999), micros(1.0))
}
