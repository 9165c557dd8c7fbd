//! The planner for a disc and the one for a robot's body, behind one set of questions.

use std::f64::consts::TAU;

use grid_planner::{
    Blockage, Docking, DrivePlanner, Field, PlanError, Planner, Point, Pose, Robot, Route, Smoothing, Stop,
    WaveCell, outline_stray,
};
use wayfold_map::SEAM;

#[derive(Clone)]
pub enum AnyPlanner {
    Disc { planner: Box<Planner>, radius: f64 },
    Body { planner: Box<DrivePlanner>, robot: Box<Robot>, smoothing: Smoothing },
}

impl AnyPlanner {
    pub fn robot(&self) -> Option<&Robot> {
        if let Self::Body { robot, .. } = self { Some(robot) } else { None }
    }

    /// Of a plain disc; 0 for a body.
    pub fn radius(&self) -> f64 {
        if let Self::Disc { radius, .. } = self { *radius } else { 0.0 }
    }

    pub fn pays_to_prepare(&self, trips: impl ExactSizeIterator<Item = [Point; 2]>) -> bool {
        match self {
            Self::Disc { planner, .. } => planner.pays_to_prepare(trips),
            Self::Body { planner, .. } => planner.pays_to_prepare(trips),
        }
    }

    pub fn prepare(&mut self) {
        match self {
            Self::Disc { planner, .. } => planner.prepare(),
            Self::Body { planner, .. } => planner.prepare(),
        }
    }

    pub fn route(&self, stops: &[Stop], docking: Docking) -> Result<Route, PlanError> {
        match (self, stops) {
            (Self::Disc { planner, .. }, [from, to]) => planner.route(from.position, to.position),
            (Self::Disc { planner, .. }, _) => {
                planner.route_through(&stops.iter().map(|stop| stop.position).collect::<Vec<_>>())
            }
            (Self::Body { planner, .. }, _) => planner.docking_route(stops, docking),
        }
    }

    pub fn blockage(&self, from: Stop, to: Stop) -> Option<Blockage> {
        match self {
            Self::Disc { planner, .. } => planner.blockage(from.position, to.position),
            Self::Body { planner, .. } => planner.blockage(from, to),
        }
    }

    pub fn wave_cells(&self, from: Stop, to: Stop) -> Vec<WaveCell> {
        match self {
            Self::Disc { planner, .. } => planner.wave_cells(from.position, to.position),
            Self::Body { planner, .. } => planner.wave_cells(from, to),
        }
    }

    pub fn outline_stray(&self, route: &Route) -> Option<f64> {
        matches!(self, Self::Body { smoothing: Smoothing::Thesis, .. }).then(|| outline_stray(route))
    }

    /// A planner for the same robot on another field, with the default options.
    pub fn on(&self, field: &Field) -> Option<Self> {
        Some(match *self {
            Self::Disc { radius, .. } => {
                Self::Disc { planner: Box::new(Planner::new(field, radius).ok()?), radius }
            }
            Self::Body { ref robot, .. } => {
                let planner = Box::new(DrivePlanner::new(field, robot));
                Self::Body { planner, robot: robot.clone(), smoothing: Smoothing::default() }
            }
        })
    }

    /// Whether no gap on the way through the stops is too narrow.
    pub fn is_open(&self, stops: &[Stop]) -> bool {
        matches!(self.route(stops, Docking::default()), Ok(_) | Err(PlanError::NoDrivableRoute { .. }))
    }

    /// Whether the robot surely fits at a stop, at some heading if that is free.
    pub fn fits(&self, field: &Field, Stop { position, heading }: Stop) -> bool {
        const HEADINGS_TRIED: u8 = 16;
        let robot = match self {
            Self::Disc { radius, .. } => return field.clearance(position) > radius + SEAM,
            Self::Body { robot, .. } => robot,
        };
        let fits = |heading| field.fits(&robot.footprint, Pose { position, heading }, robot.margin);
        let fits_somehow =
            || (0..HEADINGS_TRIED).any(|i| fits(TAU * f64::from(i) / f64::from(HEADINGS_TRIED)));
        heading.map_or_else(fits_somehow, fits)
    }
}
