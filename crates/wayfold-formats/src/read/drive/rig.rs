//! What a navigator knows of its own robot: `robot`, the sensors, and the keys of the control loop.

use wayfold_control::{Rig, RobotError};
use wayfold_sim::PERIOD;

use crate::Source;
use crate::error::quoted;
use crate::read::keyed::{KeyError, Within, each};
use crate::read::scene_file::SceneFile;
use crate::read::sensor::SensorKeys;

impl SceneFile {
    pub(super) fn rig(&self, source: &Source) -> Result<Rig, KeyError> {
        let robot = self.robot(source)?.ok_or_else(|| KeyError::of("robot", "is missing"))?;
        let refusal = |error: RobotError| match error.field {
            "period" => error.into(),
            _ => KeyError::new(format!("this `robot` cannot be driven: {error}")).under("robot"),
        };
        let mut sensors = self.each_sensor(SensorKeys::build)?.into_iter();
        let first = sensors.next().ok_or_else(|| KeyError::of("sensors", "is empty"))?;
        let rig = Rig::new(robot, first, self.period.unwrap_or(PERIOD)).map_err(refusal)?;
        let rig = sensors.try_fold(rig, Rig::with_sensor).map_err(KeyError::new).within("sensors")?;
        let rig = rig.with_clear_at_start(self.clear_at_start)?;
        let rig = rig.with_least_width(self.least_width.unwrap_or(Rig::LEAST_WIDTH))?;
        Ok(if self.people == Some(false) { rig.without_people() } else { rig })
    }

    /// Each of several sensors must have a name. A lone one need not.
    pub(super) fn sensor_names(&self) -> Result<Vec<String>, KeyError> {
        let (mut names, has_several) = (Vec::new(), self.sensors.as_ref().is_some_and(|all| all.len() > 1));
        self.each_sensor(|sensor| match &sensor.name {
            None if has_several => Err(KeyError::of("name", "is missing")),
            Some(name) if names.contains(name) => {
                Err(KeyError::of("name", format!("is {}, as is another sensor's", quoted(name))))
            }
            name => {
                names.extend(name.clone());
                Ok(())
            }
        })?;
        Ok(names)
    }

    /// Calls `read` on the `sensor`, or on each of the `sensors`.
    pub(super) fn each_sensor<T>(
        &self,
        mut read: impl FnMut(&SensorKeys) -> Result<T, KeyError>,
    ) -> Result<Vec<T>, KeyError> {
        match (&self.sensor, &self.sensors) {
            (Some(_), Some(_)) => Err(KeyError::of("sensors", "and `sensor` are both given; keep one")),
            (Some(sensor), None) => Ok(vec![read(sensor).within("sensor")?]),
            (None, Some(sensors)) => each("sensors", sensors, read),
            (None, None) => Err(KeyError::of("sensor", "is missing")),
        }
    }
}
