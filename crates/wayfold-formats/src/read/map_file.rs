//! Reads a map of any kind, by its extension.

use super::site::{self, Boundary};
use super::{mask, movingai, ros, scene_map};
use crate::error::ParseError;
use crate::map_builder::MapBuilder;
use crate::{MapOptions, ReadError, Source};

/// The map, with the boundary and the masks that the options add.
pub(crate) fn read_map(source: &Source, options: &MapOptions) -> Result<MapBuilder, ReadError> {
    let boundary = options.boundary.as_ref().map(|path| Boundary::read(&source.other(path))).transpose()?;
    let mut map = read_file(source, options, boundary.as_ref(), 0)?;
    if let Some(boundary) = boundary {
        map.parts = map.parts.boundary(boundary.polygons(&map.coordinates)?);
        map.files.extend(options.boundary.clone());
    }
    if let Some(path) = &options.keepout {
        mask::add_keepout(&mut map, &source.other(path))?;
    }
    if let Some(speeds) = &options.speed_mask {
        mask::add_speeds(&mut map, &source.other(&speeds.path), speeds)?;
    }
    Ok(map)
}

/// `depth` counts the scenes that led to this file.
fn read_file(
    source: &Source,
    options: &MapOptions,
    boundary: Option<&Boundary>,
    depth: usize,
) -> Result<MapBuilder, ReadError> {
    let map = match source.extension().as_str() {
        "toml" => return scene_map::read(source, depth, |map| read_file(map, options, boundary, depth + 1)),
        kind if kind != "dxf" && !(options.layers.is_empty() && options.skip_layers.is_empty()) => {
            Err(ParseError::new("only a DXF drawing has layers"))
        }
        "geojson" | "json" => site::read(source, options, boundary),
        _ if options.indoor.is_some() => {
            Err(ParseError::new("only a GeoJSON map can be read as an indoor plan"))
        }
        #[cfg(feature = "dxf")]
        "dxf" => super::dxf::read(source, options),
        #[cfg(not(feature = "dxf"))]
        "dxf" => Err(ParseError::new("this program was built without the feature `dxf`")),
        "map" | "yaml" | "yml" if options.unit.is_some() => {
            Err(ParseError::new("only a GeoJSON map can be given a unit, or a DXF drawing"))
        }
        "map" => movingai::read(source),
        "yaml" | "yml" => ros::read(source, options),
        "pgm" | "png" | "bmp" | "jpg" | "jpeg" | "tif" | "tiff" => {
            Err(ParseError::new("an image has no scale; name the .yaml that goes with it"))
        }
        _ => Err(ParseError::new(
            "a map's name must end in .map (Moving AI), .yaml (ROS), .geojson, .dxf or .toml (a scene)",
        )),
    };
    let mut map = map.map_err(|error| error.in_file(source.path()))?;
    map.files.push(source.path().to_owned());
    Ok(map)
}
