//! The input of a baseline that keeps no map: the goal and the latest scan.

use wayfold_control::{Fault, Monitor, Observation, Rig};
use wayfold_geom::Point;

pub struct LatestScan {
    monitor: Monitor,
    /// In the frame of the odometry.
    echoes: Vec<Point>,
}

impl LatestScan {
    pub fn new(rig: &Rig) -> Self {
        Self { monitor: Monitor::new(rig), echoes: Vec::new() }
    }

    /// The goal and the echoes, as the body sees them now.
    pub fn observe(
        &mut self,
        rig: &Rig,
        observation: &Observation<'_>,
    ) -> Result<(Point, impl Iterator<Item = Point>), Fault> {
        self.monitor.observe(rig, observation, |view| {
            self.echoes.clear();
            view.echoes(|_, point| self.echoes.push(point));
        })?;
        let (pose, odometry) = observation.raw_pose().zip(observation.odometry).ok_or(Fault::Lost)?;
        let (goal, axes) = (pose.to_body(observation.intent.goal()?.at), odometry.axes());
        Ok((goal, self.echoes.iter().map(move |&point| axes.to_body(point))))
    }
}
