//! Reads a map of any kind, by its extension.

use super::keyed::KeyError;
use super::scene_file::SceneFile;
use super::site::{self, Boundary};
use super::{mask, movingai, ros, scene_map};
use crate::error::ParseError;
use crate::map_builder::MapBuilder;
use crate::{MapOptions, ReadError, Source};

/// The map, with the boundary and the masks that the options add.
pub(crate) fn read_map(source: &Source, options: &MapOptions) -> Result<MapBuilder, ReadError> {
    with_options(source, options, |boundary| read_file(source, options, boundary, 0))
}

/// The same for a scene that has been read from `source`.
pub(super) fn scene_as_map(
    scene: &SceneFile,
    source: &Source,
    options: &MapOptions,
) -> Result<MapBuilder, KeyError> {
    with_options(source, options, |boundary| {
        scene_map::build(scene, source, 0, |map| read_file(map, options, boundary, 1))
    })
}

fn with_options<E: From<ReadError>>(
    source: &Source,
    options: &MapOptions,
    read: impl FnOnce(Option<&Boundary>) -> Result<MapBuilder, E>,
) -> Result<MapBuilder, E> {
    let boundary = options.boundary.as_ref().map(|path| Boundary::read(&source.other(path))).transpose()?;
    let mut map = read(boundary.as_ref())?;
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
