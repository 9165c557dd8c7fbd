//! Trips on a known map among obstacles that it lacks, for a mobile robot, a chair and a car. It prints a table of
//! `docs/benchmarks.md`.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use grid_planner::{DrivePlanner, LiveField, Obstacle, Route, Workspace};
use rayon::prelude::*;
use wayfold::drive::NavigatorKind;
use wayfold_control::{Rig, Robot, RobotSpec};
use wayfold_formats::read_live_map;
use wayfold_geom::{Bounds, Point, Pose, direction};
use wayfold_sim::{Random, Scene, worlds};

use super::episodes::{FIRST_SEED, outcomes, percentiles, run_timed};

const OBSTACLES: usize = 10;

/// A trip counts as possible if the planner finds a route with this much more than the robot's margin.
const SPARE: f64 = 0.12;

/// In metres: of the straight line between a trip's ends, and of its route.
const DISTANCES: [f64; 2] = [10.0, 60.0];
const LONGEST: f64 = 90.0;

pub fn run(maps: &[impl AsRef<Path>], trips: u64) -> Result<()> {
    let robots = [
        ("Mobile robot", "fuzzy", worlds::rover(worlds::lidar())),
        ("Chair", "wheelchair", worlds::chair(worlds::ring())),
        ("Car", "fuzzy", worlds::tractor(worlds::ring())),
    ];
    println!(
        "| Map | Robot | Outcome | Mean length, m | Median step, µs | Longest, µs | Time on a clear map, over the planned | With `people = false` |"
    );
    println!("|---|---|---|---:|---:|---:|---:|---:|");
    for path in maps.iter().map(AsRef::as_ref) {
        let map = Arc::new(read_live_map(path)?);
        for (name, navigator, rig) in &robots {
            let draw = |seed| {
                errand(&map, rig, seed).with_context(|| format!("{}: no room for a trip", path.display()))
            };
            let scenes =
                (FIRST_SEED..FIRST_SEED + trips).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
            let navigator = NavigatorKind::named(navigator).context("no such navigator")?;
            let (episodes, step_us): (Vec<_>, Vec<_>) =
                scenes.par_iter().map(|scene| run_timed(scene, navigator)).unzip();
            for (seed, episode) in
                (FIRST_SEED..).zip(&episodes).filter(|(_, episode)| !episode.status.is_success())
            {
                eprintln!("{name}, seed {seed}: {}", episode.status.name());
            }
            let length = episodes.iter().map(|episode| episode.metrics.length).sum::<f64>() / trips as f64;
            let (map, ratio) = (
                path.file_stem().unwrap_or_default().display(),
                [true, false]
                    .map(|has_people| format!("{:.2}", clear_ratio(&scenes, navigator, has_people)))
                    .join(" | "),
            );
            let [median, _, longest] = percentiles(step_us.concat());
            println!(
                "| {map} | {name} | {} | {length:.0} | {median:.0} | {longest:.0} | {ratio} |",
                outcomes(&episodes)
            );
        }
    }
    Ok(())
}

/// Obstacles are added one by one. Each is put on the current shortest route for a disc slightly wider than the robot.
/// A trip is kept if the robot itself then has a drivable route.
fn errand(map: &Arc<LiveField>, rig: &Rig, seed: u64) -> Option<Scene> {
    let robot =
        Robot::new(RobotSpec { margin: rig.margin() + SPARE, ..RobotSpec::clone(rig.robot()) }).ok()?;
    let (mut random, Bounds { min, max }, reach) =
        (Random::new(seed, 0), map.bounds(), robot.footprint.reach());
    let radius = robot.footprint.bounds().max.y + robot.margin + reach / 5.0;
    let mut world = Workspace::from(LiveField::clone(map));
    (0..100_000).find_map(|_| {
        let start =
            Pose::new(random.between(min.x, max.x), random.between(min.y, max.y), random.between(-PI, PI));
        let goal =
            start.position + direction(random.between(-PI, PI)) * random.between(DISTANCES[0], DISTANCES[1]);
        let ends = Some([start.position, goal])
            .filter(|ends| ends.iter().all(|&end| map.clearance(end) > reach + 0.2))?;
        let plan = |world: &Workspace| {
            world.planner(radius).ok()?.route(ends[0], goal).ok().filter(|route| route.length() < LONGEST)
        };
        let (mut route, mut dropped) = (plan(&world)?, Vec::new());
        for _ in 0..10 * OBSTACLES {
            let Some(obstacle) =
                drop_on(&route, &mut random, ends, reach + 1.0).filter(|_| dropped.len() < OBSTACLES)
            else {
                continue;
            };
            let id = world.add(obstacle.clone()).ok()?;
            match plan(&world) {
                Some(round) => (route, _) = (round, dropped.push((id, obstacle))),
                None => world.remove(id).ok()?,
            }
        }
        let has_way =
            dropped.len() == OBSTACLES && DrivePlanner::new(world.field(), &robot).route(start, goal).is_ok();
        let mut scene = Scene::new(rig.clone(), start, Some(goal));
        for (id, obstacle) in dropped {
            world.remove(id).ok()?;
            scene.obstacles.push(obstacle);
        }
        (scene.map, scene.seed, scene.time_limit) = (Some(map.clone()), seed, 600.0);
        has_way.then_some(scene)
    })
}

/// A post or a crate of 0.3 to 1 m, within 0.5 m of the route, unless that comes too near one of the ends.
fn drop_on(route: &Route, random: &mut Random, ends: [Point; 2], room: f64) -> Option<Obstacle> {
    let mut left = random.between(0.0, route.length());
    let segment = route.segments.iter().find(|segment| {
        left -= segment.length;
        left < 0.0
    })?;
    let center =
        segment.pose_at(1.0 + left / segment.length).to_world(Point::new(0.0, random.between(-0.5, 0.5)));
    let (radius, turned) =
        (random.between(0.15, 0.5), Pose { position: center, heading: random.between(0.0, PI) });
    let corners =
        Bounds::around([Point::origin()]).grown(radius).corners().map(|corner| turned.to_world(corner));
    let obstacle =
        if random.chance(0.5) { Obstacle::Disc { center, radius } } else { Obstacle::polygon(corners) };
    ends.iter().all(|end| (end - center).norm() > room + radius).then_some(obstacle)
}

/// On the same trips without the obstacles: the time taken in all, over that of the planner's drivable routes.
fn clear_ratio(scenes: &[Scene], navigator: &NavigatorKind, has_people: bool) -> f64 {
    let times = |scene: &Scene| {
        let mut clear = scene.clone();
        clear.obstacles.clear();
        clear.rig = if has_people { clear.rig } else { clear.rig.without_people() };
        let planner = DrivePlanner::new(scene.map.as_ref()?.field(), scene.rig.robot());
        let planned = planner.route(scene.start, scene.goal?.at).ok()?.duration()?;
        Some([wayfold_sim::run(&clear, &mut *navigator.for_scene(&clear)).metrics.time, planned])
    };
    let times: Vec<_> = scenes.par_iter().filter_map(times).collect();
    let [driven, planned] = [0, 1].map(|which| times.iter().map(|pair| pair[which]).sum::<f64>());
    driven / planned
}
