//! The `obstacles` of a scene, fixed and moving.

use serde::{Deserialize, Serialize};
use wayfold_geom::{Footprint, Point};
use wayfold_map::{Mover, Obstacle};

use super::keyed::{KeyError, PlaceRow, TrackRow, Within, each, points};
use crate::{Coordinates, curves};

const FORMS: &str = "an obstacle is a `polygon` of three corners or more, a `center` and a `radius` (with `to` and \
                     `speed` if it shuttles), or a `track` and a `radius`. One that moves may have a `footprint` in \
                     place of its `radius`, or `gives_way`";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an obstacle")]
pub(super) struct ObstacleKeys {
    center: Option<PlaceRow>,
    radius: Option<f64>,
    polygon: Option<Vec<PlaceRow>>,
    to: Option<PlaceRow>,
    speed: Option<f64>,
    track: Option<Vec<TrackRow>>,
    footprint: Option<Vec<PlaceRow>>,
    gives_way: Option<bool>,
}

#[derive(Default)]
pub(super) struct Obstacles {
    /// Discs, and polygons without holes.
    pub fixed: Vec<Obstacle>,
    pub movers: Vec<Mover>,
}

impl Obstacles {
    /// The places in `entries` are typed in these coordinates.
    pub fn build(entries: &[ObstacleKeys], coordinates: &Coordinates) -> Result<Self, KeyError> {
        let mut all = Self::default();
        each("obstacles", entries, |entry| all.add(entry, coordinates)).map(|_| all)
    }

    fn add(&mut self, keys: &ObstacleKeys, coordinates: &Coordinates) -> Result<(), KeyError> {
        let shape = shape(keys.center, keys.radius, keys.polygon.as_deref(), coordinates)?;
        let has_one_body = keys.polygon.is_none() && keys.radius.is_some() != keys.footprint.is_some();
        let radius = keys.radius.unwrap_or(0.0);
        let place = |key, place: [f64; 2]| on_plane(place.into(), coordinates).within(key);
        let mover = match (keys.center, keys.to, keys.speed, &keys.track) {
            (_, None, None, None) if keys.footprint.is_none() && keys.gives_way.is_none() => {
                self.fixed.push(shape.ok_or_else(|| KeyError::new(FORMS))?);
                return Ok(());
            }
            (Some(from), Some(to), Some(speed), None) if has_one_body => {
                Mover::shuttle(place("center", from.0)?, place("to", to.0)?, speed, radius)
            }
            (None, None, None, Some(track)) if has_one_body => {
                let rows = track.iter().map(|&TrackRow([time, x, y])| Ok((time, place("track", [x, y])?)));
                Mover::track(rows.collect::<Result<Vec<_>, KeyError>>()?, radius)
            }
            _ => return Err(KeyError::new(FORMS)),
        };
        with_body(keys, mover.map_err(KeyError::new)?).map(|mover| self.movers.push(mover))
    }
}

/// The disc or the polygon on the plane, if the keys make one.
pub(super) fn shape(
    center: Option<PlaceRow>,
    radius: Option<f64>,
    polygon: Option<&[PlaceRow]>,
    coordinates: &Coordinates,
) -> Result<Option<Obstacle>, KeyError> {
    let mut shape = match (center, radius, polygon) {
        (_, Some(radius), _) if !(radius.is_finite() && radius >= 0.0) => {
            return Err(KeyError::of("radius", format!("is {radius}; it must be finite and not negative")));
        }
        (Some(center), Some(radius), None) => Obstacle::Disc { center: center.0.into(), radius },
        (None, None, Some(corners)) if corners.len() >= 3 => Obstacle::polygon(points(corners)),
        _ => return Ok(None),
    };
    curves::project(std::slice::from_mut(&mut shape), coordinates).map_err(KeyError::new)?;
    Ok(Some(shape))
}

pub(super) fn on_plane(mut place: Point, coordinates: &Coordinates) -> Result<Point, KeyError> {
    coordinates.project(&mut place).map(|()| place).map_err(KeyError::new)
}

fn with_body(keys: &ObstacleKeys, mover: Mover) -> Result<Mover, KeyError> {
    match (&keys.footprint, keys.gives_way == Some(true)) {
        (Some(_), true) => {
            Err(KeyError::of("gives_way", "is for pedestrians, who have a `radius` and no `footprint`"))
        }
        (Some(corners), false) => {
            let footprint = Footprint::polygon(points(corners)).map_err(KeyError::new).within("footprint")?;
            Ok(mover.with_footprint(footprint))
        }
        (None, true) => Ok(mover.giving_way()),
        (None, false) => Ok(mover),
    }
}
