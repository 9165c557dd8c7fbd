//! The YAML half of a ROS map, as Nav2's `map_io` reads it.

use std::path::PathBuf;

use serde::Deserialize;
use serde_saphyr::Spanned;
use wayfold_geom::Point;
use wayfold_map::{Field, Frame};

use super::occupancy::{Mode, Shading, read_raster};
use crate::error::{ParseError, quoted, with_space_hint};
use crate::map_builder::MapBuilder;
use crate::{Caution, Graded, MapOptions, Source, Unknown};

const MOST_MEGABYTES: u64 = 1;

/// Other keys are let through, since mapping tools add their own.
#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: Number,
    origin: Vec<Number>,
    negate: Switch,
    occupied_thresh: Number,
    free_thresh: Number,
    mode: Option<String>,
}

/// A number is kept as text with its line, since the parser's own error would not name the key.
type Number = Spanned<String>;

fn number(key: &str, text: &Number) -> Result<f64, ParseError> {
    let cause = match text.value.parse::<f64>() {
        Ok(number) if number.is_finite() => return Ok(number),
        _ if key == "origin" && text.value.to_lowercase().ends_with("nan") => {
            "which a map saver writes for a yaw that it does not know; put the true value there, most often 0"
        }
        _ => "which is not a finite number",
    };
    Err(ParseError::on_line(
        text.referenced.line() as usize,
        format!("`{key}` has {}, {cause}", quoted(&text.value)),
    ))
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`negate` must be 0, 1, true or false")]
enum Switch {
    Boolean(bool),
    Number(f64),
}

pub(super) fn read(source: &Source, options: &MapOptions) -> Result<MapBuilder, ParseError> {
    let ((raster, mode), frame, image) =
        read_with(source, |image, shading| Ok((read_raster(image, shading, options)?, shading.mode)))?;
    let cautions = [
        (mode != Mode::Trinary && options.graded == Graded::Blocked).then_some(Caution::GradedCells),
        (options.unknown == Unknown::Blocked).then_some(Caution::UnknownCells),
    ];
    let cautions = cautions.into_iter().flatten().collect();
    Ok(MapBuilder { files: vec![image], cautions, ..MapBuilder::new(Field::builder().raster(raster, frame)) })
}

/// The cells as `read_image` makes them, where they lie, and the image's file.
pub(super) fn read_with<Cells>(
    source: &Source,
    read_image: impl FnOnce(&Source, &Shading) -> Result<Cells, ParseError>,
) -> Result<(Cells, Frame, PathBuf), ParseError> {
    let text = source.text(MOST_MEGABYTES)?;
    let description: Description = serde_saphyr::from_str(&text)
        .map_err(|error| ParseError::new(with_space_hint(error.without_snippet(), &text)))?;
    let (frame, shading) = (description.frame()?, description.shading()?);
    let image = find_image(source, &description.image);
    let cells = read_image(&image, &shading)
        .map_err(|error| error.at(format_args!("image {}", image.path().display())))?;
    Ok((cells, frame, image.path().to_owned()))
}

impl Description {
    fn frame(&self) -> Result<Frame, ParseError> {
        match &self.origin[..] {
            [x, y, yaw] | [x, y, yaw, _] => {
                let [x, y, yaw] = [x, y, yaw].map(|text| number("origin", text));
                Ok(Frame::new(Point::new(x?, y?), yaw?, number("resolution", &self.resolution)?)?)
            }
            _ => Err(ParseError::new(format!(
                "`origin` has {} numbers; it must be [x, y, yaw]",
                self.origin.len()
            ))),
        }
    }

    fn shading(&self) -> Result<Shading, ParseError> {
        let (free, occupied) =
            (number("free_thresh", &self.free_thresh)?, number("occupied_thresh", &self.occupied_thresh)?);
        if !(0.0 <= free && free <= occupied && occupied <= 1.0) {
            return Err(ParseError::new(format!(
                "`free_thresh` is {free} and `occupied_thresh` is {occupied}; both must be from 0 to 1, \
                 and the first no greater than the second"
            )));
        }
        let negate = match self.negate {
            Switch::Boolean(negate) => negate,
            Switch::Number(number) if number == 0.0 || number == 1.0 => number == 1.0,
            Switch::Number(number) => {
                return Err(ParseError::new(format!("`negate` is {number}; it must be 0 or 1")));
            }
        };
        let mode = match self.mode.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None | Some("trinary") => Mode::Trinary,
            Some("scale") => Mode::Scale,
            Some("raw") => Mode::Raw,
            Some(other) => {
                return Err(ParseError::new(format!(
                    "`mode` is {}; it must be trinary, scale or raw",
                    quoted(other)
                )));
            }
        };
        Ok(Shading { mode, negate, free, occupied })
    }
}

/// The image as named, or else beside the YAML: map savers write a path on the computer that they ran on.
fn find_image(yaml: &Source, name: &str) -> Source {
    let named = yaml.beside(name);
    let beside = yaml.beside(&named.path().file_name().unwrap_or_default().to_string_lossy());
    if !named.exists() && beside.exists() { beside } else { named }
}
