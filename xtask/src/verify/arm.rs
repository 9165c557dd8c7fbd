//! Plays the arm's fixtures. Each one's comment says why it must end as it does here.

use anyhow::{Result, ensure};
use arm_planner::Goal;
use wayfold::arm::{Method, Status, read_tasks};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/arm");

const CASES: &[(&str, Method, Status)] = &[
    ("paper.toml", Method::Paper, Status::Reached),
    ("paper.toml", Method::Full, Status::Reached),
    ("fold.toml", Method::Paper, Status::Stuck),
    ("fold.toml", Method::Full, Status::Reached),
    ("shuttles.toml", Method::Full, Status::Reached),
    ("shelf.toml", Method::Full, Status::Reached),
    ("barred.toml", Method::Full, Status::Unreachable),
];

pub fn run() -> Result<()> {
    let mut failed = 0;
    for &(file, method, stated) in CASES {
        let task = read_tasks(format!("{FOLDER}/{file}"), method)?.remove(0);
        let episode = task.run().episode;
        let end = episode.steps[episode.iterations()].angles;
        let is_exact = match task.scene().goal {
            Goal::Angles(goal) if stated == Status::Reached => goal == end,
            _ => true,
        };
        let holds = episode.status == stated && is_exact && episode.refusals == 0;
        let (mark, status) = (if holds { "ok  " } else { "MISS" }, episode.status.name());
        println!("{mark}  arm       {file}, {method:?}: {status} after {} iterations", episode.iterations());
        failed += usize::from(!holds);
    }
    ensure!(failed == 0, "some of the arm's episodes are not as stated");
    Ok(())
}
