//! What a navigator knows of its own robot: `robot`, the sensors, and the keys of the control loop.

use wayfold_control::{Rig, RobotError};
use wayfold_sim::PERIOD;

use super::sensor;
use crate::ReadError;
use crate::error::{Flaw, quoted};
use crate::read::keys::Keys;
use crate::read::robot::robot_of_scene;

/// The rig, and the names of its sensors.
pub(super) fn read(keys: &Keys<'_>) -> Result<(Rig, Vec<String>), ReadError> {
    let robot = keys.needed("robot", |keys, _| robot_of_scene(keys))?;
    let refusal = |error: RobotError| match error.field {
        key if keys.has(key) => keys.refuse(key, error.problem),
        _ => keys.at("robot", Flaw::new(format!("this `robot` cannot be driven: {error}"))),
    };
    let (tables, period) = (sensor_tables(keys)?, keys.number("period")?.unwrap_or(PERIOD));
    let mut rig = Rig::new(robot, sensor::read(&tables[0])?, period).map_err(refusal)?;
    for table in &tables[1..] {
        rig = rig.with_sensor(sensor::read(table)?).map_err(|error| table.here(error.into()))?;
    }
    rig = rig.with_clear_at_start(keys.number("clear_at_start")?.unwrap_or(0.0)).map_err(refusal)?;
    rig = rig.with_least_width(keys.number("least_width")?.unwrap_or(Rig::LEAST_WIDTH)).map_err(refusal)?;
    let rig = if keys.switch("people")? == Some(false) { rig.without_people() } else { rig };
    Ok((rig, names(&tables)?))
}

/// There is at least one.
pub(super) fn sensor_tables<'a>(keys: &Keys<'a>) -> Result<Vec<Keys<'a>>, ReadError> {
    match (keys.table("sensor")?, keys.tables("sensors")?) {
        (Some(_), _) if keys.has("sensors") => {
            Err(keys.refuse("sensors", "and `sensor` are both given; keep one"))
        }
        (Some(table), _) => Ok(vec![table]),
        (None, tables) if !tables.is_empty() => Ok(tables),
        (None, _) if keys.has("sensors") => Err(keys.refuse("sensors", "is empty")),
        (None, _) => Err(keys.refuse("sensor", "is missing")),
    }
}

fn names(tables: &[Keys<'_>]) -> Result<Vec<String>, ReadError> {
    let mut names = Vec::new();
    for table in tables.iter().filter(|table| tables.len() > 1 || table.has("name")) {
        let name = table.needed("name", Keys::word)?.to_owned();
        if names.contains(&name) {
            return Err(table.refuse("name", format!("is {}, as is another sensor's", quoted(&name))));
        }
        names.push(name);
    }
    Ok(names)
}
