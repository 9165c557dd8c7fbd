//! A robot's route as CSV: a row for each period, for a controller to follow.

use wayfold_control::{Robot, RobotState, Timeline};
use wayfold_geom::Pose;
use wayfold_map::Field;

use crate::coordinates::rounded;
use crate::version::ROUTES;
use crate::{Answer, Coordinates, WriteError};

const HEAD: &str = "query,status,time,x,y,heading,speed,curvature,steer,turn_rate,left,right";

/// Of one route: 14 hours at 20 rows a second, in about 100 MB.
const MOST_ROWS: f64 = 1e6;

/// As in a profile, in metres.
pub(super) const WIDEST_CORRIDOR: f64 = Field::WIDEST_CORRIDOR;

#[derive(Clone, Copy, Debug)]
pub(super) struct Timing<'a> {
    pub field: &'a Field,
    pub robot: &'a Robot,
    pub period: f64,
}

impl Timing<'_> {
    pub fn head(&self) -> String {
        let more: String = self.more_columns().map(|name| format!(",{name}")).collect();
        format!("{HEAD}{more},reason,wayfold_version\n")
    }

    /// Those that only some robots have.
    fn more_columns(&self) -> impl Iterator<Item = String> {
        let trailers = (1..=self.robot.trailers().len())
            .flat_map(|i| ["x", "y", "heading"].map(|it| format!("trailer{i}_{it}")));
        self.robot.is_omni().then(|| "slide".to_owned()).into_iter().chain(trailers)
    }

    pub fn append(
        &self,
        index: usize,
        answer: &Answer<'_>,
        coordinates: &Coordinates,
        text: &mut Vec<u8>,
    ) -> Result<(), WriteError> {
        let (query, mut rows) = ((index + 1, answer.status().as_str()), csv::Writer::from_writer(text));
        let written = match answer.result {
            Ok(route) => {
                let timeline = Timeline::new(route, self.robot, answer.start_pose());
                row_times(timeline.duration(), self.period)?.try_for_each(|time| {
                    rows.serialize((
                        query,
                        rounded(time, 9),
                        self.cells(&timeline.at(time), coordinates),
                        "",
                        ROUTES,
                    ))
                })
            }
            Err(failure) => {
                rows.serialize((query, vec![""; 10 + self.more_columns().count()], &failure.reason, ROUTES))
            }
        };
        written.expect("rows of one length always serialise to memory");
        Ok(())
    }

    fn cells(&self, state: &RobotState, coordinates: &Coordinates) -> Vec<Option<f64>> {
        let RobotState { pose, speed, curvature, turn_rate, steer, slide, angles, .. } = *state;
        let cell = |value| Some(rounded(value, 6));
        let placed = |Pose { position, heading }| {
            let [x, y] =
                coordinates.to_map(position).map(|value| rounded(value, coordinates.decimals() + 3)).into();
            [Some(x), Some(y), cell(coordinates.heading_to_map(position, heading))]
        };
        let [left, right] = self.field.corridor(pose);
        let mut cells = placed(pose).to_vec();
        cells.extend([cell(speed), cell(curvature), self.robot.car().and(cell(steer))]);
        cells.extend([turn_rate, left, right].map(cell));
        cells.extend(self.robot.is_omni().then(|| cell(slide)));
        cells.extend(self.robot.bodies(pose, angles).skip(1).flat_map(|(_, pose)| placed(pose)));
        cells
    }
}

/// The times of a table that has a row every `period` seconds, up to the first at or after the `duration`.
pub fn row_times(duration: f64, period: f64) -> Result<impl Iterator<Item = f64>, WriteError> {
    let periods = (duration / period).ceil();
    match (0.0..MOST_ROWS).contains(&periods) && period > 0.0 && period.is_finite() {
        true => Ok((0..=periods as u32).map(move |row| f64::from(row) * period)),
        false => Err(WriteError::TooManyRows { duration, period, most: MOST_ROWS as usize }),
    }
}
