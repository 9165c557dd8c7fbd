//! Decodes the image of a ROS map.

use std::io::{Read, Seek};

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use wayfold_map::{MAX_RASTER_SIDE, Raster};

use crate::Source;
use crate::error::ParseError;

/// That of the largest raster in colour with alpha, at 8 bits a channel.
const MOST_BYTES: u64 = 4 << 30;

pub(super) struct Pixels {
    pub width: usize,
    /// Bytes in a pixel: grey, grey and alpha, colour, or colour and alpha.
    pub channels: usize,
    pub is_lossy: bool,
    /// Row by row, from the top down.
    pub bytes: Vec<u8>,
}

impl Pixels {
    /// The pixels, and a raster of their size.
    pub fn read(source: &Source) -> Result<(Self, Raster), ParseError> {
        let mut reader = ImageReader::new(source.open()?.0).with_guessed_format()?;
        let format = reader.format().or(ImageFormat::from_extension(source.extension()));
        if format == Some(ImageFormat::Jpeg) {
            reader = ImageReader::new(whole_jpeg(reader.into_inner())?);
        }
        format.into_iter().for_each(|format| reader.set_format(format));
        let decoder = reader.into_decoder().map_err(|error| match error {
            ImageError::Limits(_) => ParseError::new(format!(
                "its header claims too much; each side may have {MAX_RASTER_SIDE} cells"
            )),
            ImageError::Unsupported(_) if format.is_some() => ParseError::new(format!(
                "it is of a kind that cannot be read; save it as a PGM or a PNG ({error})"
            )),
            _ => undecodable(error),
        })?;
        let (width, height) = decoder.dimensions();
        let raster = Raster::blocked(width as usize, height as usize)?;
        if decoder.total_bytes() > MOST_BYTES {
            return Err(ParseError::new("its pixels would take over 4 GB; save it with 8 bits a channel"));
        }
        let channels = usize::from(decoder.color_type().channel_count());
        let image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
        let bytes = match channels {
            1 => image.into_luma8().into_raw(),
            2 => image.into_luma_alpha8().into_raw(),
            3 => image.into_rgb8().into_raw(),
            _ => image.into_rgba8().into_raw(),
        };
        Ok((
            Self { width: width as usize, channels, is_lossy: format == Some(ImageFormat::Jpeg), bytes },
            raster,
        ))
    }
}

/// Refuses a JPEG that is cut off, since the decoder would make up the rest.
fn whole_jpeg<File: Read + Seek>(mut file: File) -> Result<File, ParseError> {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).and_then(|_| file.rewind())?;
    match bytes.array_windows().rfind(|marker| [START_OF_SCAN, END_OF_IMAGE].contains(marker)) {
        Some(&END_OF_IMAGE) => Ok(file),
        _ => Err(undecodable("the JPEG has no end")),
    }
}

fn undecodable(error: impl std::fmt::Display) -> ParseError {
    ParseError::new(format!("it is cut off, damaged, or not a PGM, PNG, BMP, JPEG or TIFF ({error})"))
}
