//! The image half of a ROS map: from pixels to free and blocked cells, or to the values of a mask.

use wayfold_map::Raster;

use super::pixels::Pixels;
use crate::error::ParseError;
use crate::grids::OCCUPIED;
use crate::{Graded, MapOptions, Source, Unknown};

/// ROS's map saver writes this grey for unknown cells. For years it also wrote a `free_thresh` at which this grey reads
/// as free.
const SAVER_UNKNOWN_GREY: f64 = 205.0;

/// JPEG compression may change that grey by this much. The saver's grey for free cells is 49 away.
const JPEG_NOISE: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// How greys are to be read.
pub(super) struct Shading {
    pub mode: Mode,
    pub negate: bool,
    /// The greatest occupancy that is free.
    pub free: f64,
    /// The least occupancy that is occupied.
    pub occupied: f64,
}

impl Shading {
    fn occupancy(&self, grey: f64) -> f64 {
        if self.negate { grey / 255.0 } else { 1.0 - grey / 255.0 }
    }

    /// How occupied a grey is, from 0 to 100, unless it means unknown. It may be off by `noise`.
    fn value(&self, grey: f64, noise: f64) -> Option<f64> {
        let (occupancy, full) = (self.occupancy(grey), f64::from(OCCUPIED));
        match self.mode {
            Mode::Raw => Some(grey.round()).filter(|&value| value <= full),
            _ if occupancy >= self.occupied => Some(full),
            Mode::Trinary if !self.negate && (grey - SAVER_UNKNOWN_GREY).abs() <= noise => None,
            _ if occupancy <= self.free => Some(0.0),
            Mode::Trinary => None,
            Mode::Scale => Some((occupancy - self.free) / (self.occupied - self.free) * full),
        }
    }
}

pub(super) fn read_raster(
    source: &Source,
    shading: &Shading,
    options: &MapOptions,
) -> Result<Raster, ParseError> {
    let (image, mut raster) = Pixels::read(source)?;
    let is_blocked = |value: Option<f64>| match (value, options.graded) {
        (None, _) => options.unknown == Unknown::Blocked,
        (Some(value), Graded::Blocked) => value > 0.0,
        (Some(value), Graded::Free) => value.round_ties_even() >= OCCUPIED.into(),
    };
    shade(&image, shading, is_blocked, |a, b| a || b, &mut raster);
    Ok(raster)
}

/// The cells of a mask, with 0 for unknown ones.
pub(super) struct Values {
    /// Row by row.
    pub cells: Vec<u8>,
    pub width: usize,
}

impl Values {
    /// Of two values, `stricter` gives the one that forbids more.
    pub fn read(
        source: &Source,
        shading: &Shading,
        stricter: impl Fn(u8, u8) -> u8,
    ) -> Result<Self, ParseError> {
        let (image, blank) = Pixels::read(source)?;
        let mut cells = vec![0; blank.width() * blank.height()];
        shade(
            &image,
            shading,
            |value| value.unwrap_or_default().round_ties_even() as u8,
            stricter,
            &mut cells,
        );
        Ok(Self { cells, width: blank.width() })
    }
}

/// Where the rows of an image go.
trait Rows<Cell> {
    fn take<Pixel>(&mut self, row: usize, pixels: &[Pixel], cell: impl Fn(&Pixel) -> Cell);
}

impl Rows<bool> for Raster {
    fn take<Pixel>(&mut self, row: usize, pixels: &[Pixel], cell: impl Fn(&Pixel) -> bool) {
        self.set_row(row, pixels, cell);
    }
}

impl Rows<u8> for Vec<u8> {
    fn take<Pixel>(&mut self, row: usize, pixels: &[Pixel], cell: impl Fn(&Pixel) -> u8) {
        self[row * pixels.len()..].iter_mut().zip(pixels).for_each(|(value, pixel)| *value = cell(pixel));
    }
}

/// Nav2 takes a colour's luma, and its older releases the mean of the channels. We take the `stricter` of the two.
fn shade<Cell: Copy>(
    image: &Pixels,
    shading: &Shading,
    cell: impl Fn(Option<f64>) -> Cell,
    stricter: impl Fn(Cell, Cell) -> Cell,
    rows: &mut impl Rows<Cell>,
) {
    let (unknown, noise) = (cell(None), if image.is_lossy { JPEG_NOISE } else { 0.0 });
    let by_sum: [Cell; 3 * 255 + 1] = std::array::from_fn(|sum| cell(shading.value(sum as f64 / 3.0, noise)));
    let grey = |grey: u8| by_sum[3 * usize::from(grey)];
    let colour =
        |pixel: [u8; 3]| stricter(by_sum[pixel.map(usize::from).iter().sum::<usize>()], grey(luma(pixel)));
    let with_alpha = |cell, alpha| if alpha == u8::MAX || shading.mode == Mode::Raw { cell } else { unknown };
    match image.channels {
        1 => fill(rows, image, |[g]| grey(g)),
        2 => fill(rows, image, |[g, alpha]| with_alpha(grey(g), alpha)),
        3 => fill(rows, image, colour),
        _ => fill(rows, image, |[r, g, b, alpha]| with_alpha(colour([r, g, b]), alpha)),
    }
}

/// By ITU-R BT.601.
fn luma(pixel: [u8; 3]) -> u8 {
    let [r, g, b] = pixel.map(u32::from);
    ((299 * r + 587 * g + 114 * b + 500) / 1000) as u8
}

/// The image's bottom row is row 0.
fn fill<Cell, const CHANNELS: usize>(
    rows: &mut impl Rows<Cell>,
    image: &Pixels,
    cell: impl Fn([u8; CHANNELS]) -> Cell,
) {
    for (row, pixels) in image.bytes.as_chunks().0.rchunks_exact(image.width).enumerate() {
        rows.take(row, pixels, |&pixel| cell(pixel));
    }
}
