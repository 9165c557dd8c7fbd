//! Drawings in succession, as an animated GIF. Only this module knows the gif crate.

use std::cmp::Reverse;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tiny_skia::Pixmap;

use crate::Drawing;

const IN_MEMORY: &str = "writing to memory does not fail";
/// The index of the pixels that stay as they were. Colours take those above it.
const UNCHANGED: u8 = 0;
/// In hundredths of a second. Browsers show a shorter frame for a tenth of a second.
const SHORTEST_FRAME: u16 = 2;

type Rgb = [u8; 3];

/// A film that loops. Its background is painted once, and each frame stores only what changed.
///
/// ```
/// use wayfold_geom::Point;
/// use wayfold_render::{Animation, Color, Drawing, Shape, Style};
///
/// let mut film = Animation::new(&Drawing::new(80, 40));
/// for x in [10.0, 40.0, 70.0] {
///     let mut ball = Drawing::new(80, 40);
///     ball.draw(Shape::Circle { center: Point::new(x, 20.0), radius: 5.0 }, Style::fill(Color::hex(0xdc1f2e)));
///     film.frame(&ball, 0.1);
/// }
/// assert!(film.gif().starts_with(b"GIF89a"));
/// ```
pub struct Animation {
    background: Pixmap,
    shown: Option<Pixmap>,
    encoder: Encoder<Vec<u8>>,
}

impl Animation {
    /// A film as large as its `background`, with no frame yet.
    pub fn new(background: &Drawing) -> Self {
        let (width, height) = (background.width as u16, background.height as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &[]).expect(IN_MEMORY);
        encoder.set_repeat(Repeat::Infinite).expect(IN_MEMORY);
        Self { background: background.pixels(), shown: None, encoder }
    }

    /// Shows the marks of `overlay` on the background for some `seconds`, rounded to hundredths.
    pub fn frame(&mut self, overlay: &Drawing, seconds: f64) {
        let mut page = self.background.clone();
        overlay.paint_on(&mut page);
        let frame = Frame {
            delay: ((seconds * 100.0).round() as u16).max(SHORTEST_FRAME),
            dispose: DisposalMethod::Keep,
            ..difference(&page, self.shown.as_ref())
        };
        self.encoder.write_frame(&frame).expect(IN_MEMORY);
        self.shown = Some(page);
    }

    /// The film as a GIF file.
    pub fn gif(self) -> Vec<u8> {
        self.encoder.into_inner().expect(IN_MEMORY)
    }
}

/// The rows from the first that changed to the last, with a palette of their own.
fn difference(page: &Pixmap, shown: Option<&Pixmap>) -> Frame<'static> {
    let (pixels, width) = (page.pixels(), page.width() as usize);
    let is_new = |&i: &usize| shown.is_none_or(|shown| shown.pixels()[i] != pixels[i]);
    let changed: Vec<_> = (0..pixels.len()).filter(is_new).collect();
    let color = |i: usize| [pixels[i].red(), pixels[i].green(), pixels[i].blue()];
    let (palette, indices) = palette(changed.iter().map(|&i| color(i)).collect());
    let [top, bottom] = [changed.first(), changed.last()].map(|i| i.map_or(0, |i| i / width));
    let mut buffer = vec![UNCHANGED; (bottom + 1 - top) * width];
    for i in changed {
        buffer[i - top * width] = indices[indices.partition_point(|entry| entry.0 < color(i))].1;
    }
    Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(UNCHANGED),
        palette: Some([Rgb::default()].iter().chain(&palette).flatten().copied().collect()),
        buffer: buffer.into(),
        ..Frame::default()
    }
}

/// A palette of the commonest colours, so that flat areas stay exact. Also every colour in sorted order, with the index
/// of its nearest palette entry.
fn palette(mut colors: Vec<Rgb>) -> (Vec<Rgb>, Vec<(Rgb, u8)>) {
    colors.sort_unstable();
    let mut runs: Vec<_> = colors.chunk_by(PartialEq::eq).collect();
    let distinct: Vec<_> = runs.iter().map(|run| run[0]).collect();
    runs.sort_by_key(|run| Reverse(run.len()));
    let palette: Vec<_> = runs.iter().take(u8::MAX.into()).map(|run| run[0]).collect();
    let nearest = |color: Rgb| {
        let gap = |other: &Rgb| (0..3).map(|i| u32::from(color[i].abs_diff(other[i])).pow(2)).sum::<u32>();
        (
            color,
            (1..=u8::MAX).zip(&palette).min_by_key(|(_, other)| gap(other)).map_or(UNCHANGED, |best| best.0),
        )
    };
    let indices = distinct.into_iter().map(nearest).collect();
    (palette, indices)
}

#[cfg(test)]
mod tests {
    use wayfold_geom::Point;

    use super::*;
    use crate::{Color, Shape, Style};

    #[test]
    fn the_frames_decode_to_what_was_drawn() {
        let ball = |x| {
            let mut ball = Drawing::new(60, 30);
            ball.draw(
                Shape::Circle { center: Point::new(x, 15.0), radius: 6.0 },
                Style::fill(Color::hex(0xc2187a)),
            );
            ball
        };
        let drawings = [10.0, 40.0, 40.0].map(ball);
        let mut film = Animation::new(&Drawing::new(60, 30));
        drawings.iter().for_each(|drawing| film.frame(drawing, 0.1));
        let (bytes, mut options) = (film.gif(), gif::DecodeOptions::new());
        options.set_color_output(gif::ColorOutput::RGBA);
        let (mut decoder, mut screen) = (options.read_info(&bytes[..]).unwrap(), vec![0; 60 * 30 * 4]);
        for drawing in &drawings {
            let frame = decoder.read_next_frame().unwrap().unwrap();
            let pixels = screen[usize::from(frame.top) * 60 * 4..].chunks_mut(4).zip(frame.buffer.chunks(4));
            pixels.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| old.copy_from_slice(new));
            assert!(frame.delay == 10 && screen == drawing.pixels().data());
        }
    }
}
