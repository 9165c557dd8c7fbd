//! Planning a path for a client, on a thread of its own so that driving goes on.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use grid_planner::{DrivePlanner, PlanError};
use wayfold_geom::Pose;
use wayfold_msgs::Path;

use crate::inputs::Inputs;
use crate::job::{Ending, Failure, Problem, Ticket};

const TIMEOUT: Duration = Duration::from_secs(20);

/// Dropping it stops the search.
pub(crate) struct Planning {
    pub ticket: Ticket,
    thread: JoinHandle<Ending>,
    _is_wanted: Arc<()>,
}

impl Planning {
    pub fn begin(ticket: Ticket, [start, goal]: [Pose; 2], inputs: &Inputs) -> Result<Self, Failure> {
        let map = inputs
            .map
            .clone()
            .unwrap_or(Err("there is no map".to_owned()))
            .map_err(|cause| Problem::Other.because(cause))?;
        let (robot, frame, stamp) =
            (inputs.setup.robot.clone(), inputs.goal_frame().to_owned(), inputs.clock.now());
        let (is_wanted, began) = (Arc::new(()), Instant::now());
        let wanted: Weak<()> = Arc::downgrade(&is_wanted);
        let thread = std::thread::spawn(move || {
            let go_on = move |_| match wanted.strong_count() > 0 && began.elapsed() < TIMEOUT {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let planner = DrivePlanner::new(map.field(), &robot)
                .with_speed_zones(map.speed_zones())
                .with_observer(go_on);
            match planner.route(start, goal) {
                Ok(route) if route.segments.is_empty() => {
                    Ending::Planned(Path::new(stamp, &frame, [goal]), 0.0)
                }
                Ok(route) => {
                    Ending::Planned(Path::of_route(stamp, &frame, &route), began.elapsed().as_secs_f64())
                }
                Err(error) => Ending::Failed(problem(&error).because(error)),
            }
        });
        Ok(Self { ticket, thread, _is_wanted: is_wanted })
    }

    pub fn is_over(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn ending(self) -> Ending {
        self.thread.join().unwrap_or_else(|_| Ending::Failed(Problem::Other.because("the planner failed")))
    }
}

fn problem(error: &PlanError) -> Problem {
    match error {
        PlanError::OutsideMap { stop: 0, .. } => Problem::StartOutside,
        PlanError::OutsideMap { .. } => Problem::GoalOutside,
        PlanError::Blocked { stop: 0, .. } => Problem::StartOccupied,
        PlanError::Blocked { .. } => Problem::GoalOccupied,
        PlanError::Stopped => Problem::Timeout,
        _ => Problem::NoPath,
    }
}
