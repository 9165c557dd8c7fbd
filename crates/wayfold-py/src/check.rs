//! `wayfold.check`

use std::path::PathBuf;

use pyo3::prelude::*;
use wayfold::Source;
use wayfold::check::{SavedRoute, Verdict, read_routes};

use crate::convert::{Object, from_json, helper, readable, record, refusal};
use crate::map::Map;
use crate::robot::Robot;
use crate::route::Route;

/// Judges whether a robot can drive a route on a map, whoever planned it. The `Verdict` is true if it can.
///
/// `route` is a `Route`; a file of one route (Wayfold's .json, a VDA 5050 order or a .csv); or rows of `(x, y)` or
/// `(x, y, heading)`. With the `times` or `speeds` of those rows, the robot's limits are judged too.
#[pyfunction]
#[pyo3(signature = (map, robot, route, *, times = None, speeds = None))]
pub fn check<'py>(
    py: Python<'py>,
    map: &Map,
    robot: &Robot,
    route: &Object<'py>,
    times: Option<&Object<'py>>,
    speeds: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let map = map.snapshot();
    let read = |source: Source| match <[_; 1]>::try_from(
        read_routes(source, &map.coordinates, &robot.0).map_err(refusal)?,
    ) {
        Ok([(_, route)]) => Ok(route),
        Err(routes) => Err(refusal(format_args!("the file holds {} routes, and not one", routes.len()))),
    };
    let saved = match (route.cast::<Route>(), route.extract::<PathBuf>()) {
        (Ok(_), _) | (_, Ok(_)) if times.or(speeds).is_some() => {
            return Err(refusal("times and speeds are for rows of poses"));
        }
        (Ok(route), _) if *route.get().coordinates() != map.coordinates => {
            return Err(refusal("the route was planned on a map with other coordinates; give its .points"));
        }
        (Ok(route), _) => SavedRoute::Segments(route.get().route().clone()),
        (_, Ok(path)) => read(readable(py, path)?.into())?,
        _ => {
            let table: String = helper(py, "as_csv", (route, times, speeds))?.extract()?;
            let mut saved = read(Source::from_bytes("route.csv", table))?;
            if let SavedRoute::Poses(rows) = &mut saved {
                // The table's first row is on its second line.
                rows.iter_mut().for_each(|row| row.line -= 2);
            }
            saved
        }
    };
    let (is_fine, summary, json) = py.detach(|| {
        let verdict = Verdict::new(&map, &robot.0, &saved);
        (verdict.violation().is_none(), verdict.summary(), verdict.json(1))
    });
    let summary =
        if route.extract::<PathBuf>().is_ok() { summary } else { summary.replace("(line ", "(row ") };
    record(py, "Verdict", (is_fine, summary, from_json(py, &json)?.call_method1("get", ("violation",))?))
}
