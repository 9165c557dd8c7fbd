//! The YAML half of a ROS map, as Nav2's `map_io` reads it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use wayfold_geom::Point;
use wayfold_map::{Field, Frame};

use super::occupancy::{Mode, Shading, read_raster};
use super::{read_text, with_space_hint};
use crate::Unknown;
use crate::error::{Flaw, quoted};
use crate::map::Draft;

const MOST_MEGABYTES: u64 = 1;

/// Other keys are let through, since mapping tools add their own.
#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: f64,
    origin: Vec<f64>,
    negate: Switch,
    occupied_thresh: f64,
    free_thresh: f64,
    mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`negate` must be 0, 1, true or false")]
enum Switch {
    Boolean(bool),
    Number(f64),
}

pub(crate) fn read(path: &Path, unknown: Unknown) -> Result<Draft, Flaw> {
    let (raster, frame, image) = read_with(path, |image, shading| read_raster(image, shading, unknown))?;
    Ok(Draft { files: vec![image], ..Draft::new(Field::builder().raster(raster, frame)) })
}

/// The cells as `read_image` makes them, where they lie, and the image's file.
pub(super) fn read_with<Cells>(
    path: &Path,
    read_image: impl FnOnce(&Path, &Shading) -> Result<Cells, Flaw>,
) -> Result<(Cells, Frame, PathBuf), Flaw> {
    let text = read_text(path, MOST_MEGABYTES)?;
    let description: Description = serde_saphyr::from_str(&text)
        .map_err(|error| Flaw::new(with_space_hint(error.without_snippet(), &text)))?;
    let (frame, shading) = (description.frame()?, description.shading()?);
    let image = find_image(path, &description.image);
    let cells =
        read_image(&image, &shading).map_err(|flaw| flaw.at(format_args!("image {}", image.display())))?;
    Ok((cells, frame, image))
}

impl Description {
    fn frame(&self) -> Result<Frame, Flaw> {
        match self.origin[..] {
            [x, y, yaw] | [x, y, yaw, _] => Ok(Frame::new(Point::new(x, y), yaw, self.resolution)?),
            _ => {
                Err(Flaw::new(format!("`origin` has {} numbers; it must be [x, y, yaw]", self.origin.len())))
            }
        }
    }

    fn shading(&self) -> Result<Shading, Flaw> {
        let (free, occupied) = (self.free_thresh, self.occupied_thresh);
        if !(0.0 <= free && free <= occupied && occupied <= 1.0) {
            return Err(Flaw::new(format!(
                "`free_thresh` is {free} and `occupied_thresh` is {occupied}; both must be from 0 to 1, \
                 and the first no greater than the second"
            )));
        }
        let negate = match self.negate {
            Switch::Boolean(negate) => negate,
            Switch::Number(number) if number == 0.0 || number == 1.0 => number == 1.0,
            Switch::Number(number) => {
                return Err(Flaw::new(format!("`negate` is {number}; it must be 0 or 1")));
            }
        };
        let mode = match self.mode.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            Some(other) => {
                return Err(Flaw::new(format!(
                    "`mode` is {}; it must be trinary, scale or raw",
                    quoted(other)
                )));
            }
        };
        Ok(Shading { mode, negate, free, occupied })
    }
}

/// The image as named, or else beside the YAML: map savers write a path on the computer that they ran on.
fn find_image(yaml: &Path, name: &str) -> PathBuf {
    let named = yaml.with_file_name(name.replace('\\', "/"));
    let beside = yaml.with_file_name(named.file_name().unwrap_or_default());
    if !named.exists() && beside.is_file() { beside } else { named }
}
