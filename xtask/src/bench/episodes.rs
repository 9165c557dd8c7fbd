//! Generates worlds for the navigators' tables, and summarises their episodes.

use cpu_time::ThreadTime;
use wayfold::drive::NavigatorKind;
use wayfold_control::{Controller, Decision, Observation, Rig};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Episode, Scene, Status};

/// Training draws its worlds from seeds under this.
pub const FIRST_SEED: u64 = 10_000;

/// A robot, and who drives it.
pub struct Entrant {
    pub name: &'static str,
    pub navigator: &'static NavigatorKind,
    pub rig: Rig,
}

/// A mobile robot, a chair and a car, each with a lidar all round.
pub fn entrants() -> [Entrant; 3] {
    let wheelchair = NavigatorKind::named("wheelchair").expect("there is such a navigator");
    [
        ("Mobile robot", NavigatorKind::DEFAULT, worlds::rover(worlds::ring())),
        ("Chair", wheelchair, worlds::chair(worlds::ring())),
        ("Car", NavigatorKind::DEFAULT, worlds::tractor(worlds::ring())),
    ]
    .map(|(name, navigator, rig)| Entrant { name, navigator, rig })
}

/// So many of each kind.
pub fn drawn(worlds: &[World], rig: &Rig, count: u64) -> Vec<Scene> {
    let seeds = FIRST_SEED..FIRST_SEED + count;
    worlds.iter().flat_map(|world| seeds.clone().map(|seed| world.scene(rig, seed))).collect()
}

/// The median of the episodes' median steps, and the longest step of all, in microseconds.
pub fn step_times(episodes: &[Episode]) -> [f64; 2] {
    let mut medians: Vec<_> = episodes.iter().map(|episode| episode.step_us.median).collect();
    medians.sort_by(f64::total_cmp);
    [medians[medians.len() / 2], episodes.iter().map(|episode| episode.step_us.max).fold(0.0, f64::max)]
}

/// Reached / collided / neither, and the mean time of those that were reached.
pub fn outcomes(episodes: &[Episode]) -> String {
    let with = |status| episodes.iter().filter(move |episode| episode.status == status);
    let [reached, collided] = [Status::Reached, Status::Collided].map(|status| with(status).count());
    let time = mean(with(Status::Reached).map(|episode| episode.metrics.time));
    let time = time.map_or(String::new(), |time| format!(", {time:.1} s"));
    format!("{reached}/{collided}/{}{time}", episodes.len() - reached - collided)
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Also how many microseconds each step took.
pub fn run_timed(scene: &Scene, navigator: &NavigatorKind) -> (Episode, Vec<f32>) {
    let mut timed = Timed { navigator: navigator.for_scene(scene), step_us: Vec::new() };
    (wayfold_sim::run(scene, &mut timed), timed.step_us)
}

/// The median, the 99.9th percentile and the greatest.
pub fn percentiles(mut values: Vec<f32>) -> [f32; 3] {
    values.sort_unstable_by(f32::total_cmp);
    let at = |share: f64| values.get((values.len().saturating_sub(1) as f64 * share) as usize).copied();
    [0.5, 0.999, 1.0].map(|share| at(share).unwrap_or(f32::NAN))
}

/// By the thread's own clock, which other work on the machine does not advance.
struct Timed {
    navigator: Box<dyn Controller>,
    step_us: Vec<f32>,
}

impl Controller for Timed {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        let began = ThreadTime::now();
        let decision = self.navigator.step(observation);
        self.step_us.push(began.elapsed().as_secs_f32() * 1e6);
        decision
    }
}
