//! Places on a page, in the coordinates that users type.

use wayfold_formats::Coordinates;
use wayfold_geom::Pose;
use wayfold_render::Viewer;

use crate::words::fixed;

/// In metres: Web Mercator's x once round the Earth.
const EQUATOR: f64 = std::f64::consts::TAU * 6_378_137.0;

/// Makes the page show the pointer's position in these coordinates.
pub fn show_coordinates(viewer: &mut Viewer, coordinates: &Coordinates) {
    let period = coordinates.origin().map(|_| if coordinates.is_degrees() { 360.0 } else { EQUATOR });
    viewer.set_coordinates(coordinates.decimals() as usize, period, |point| coordinates.to_map(point));
}

/// The robot's position, and then its heading.
pub fn pose_facts(
    coordinates: &Coordinates,
    Pose { position, heading }: Pose,
) -> Vec<(&'static str, String)> {
    let place = coordinates.to_map(position);
    let [x, y] = [place.x, place.y].map(|it| fixed(it, coordinates.decimals() as usize));
    let heading = coordinates.heading_to_map(position, heading).to_degrees();
    let name = if coordinates.is_degrees() { "Longitude, latitude" } else { "Position x,y" };
    vec![(name, format!("{x},{y}")), ("Heading", format!("{}°", fixed(heading, 1)))]
}
