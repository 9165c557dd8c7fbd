//! A figure as an animated GIF.

use wayfold_render::{Animation, Drawing};

use super::{Figure, header, palette};

/// A run that would need more is shown faster.
const MOST_FRAMES: usize = 300;
/// In seconds.
const LAST_FRAME_TIME: f64 = 2.0;

impl Figure {
    /// Shows every `stride`-th step up to the `last`, each for some `seconds`, over what `draw_still` draws.
    /// `draw_step` is given the steps in order, and returns the caption of each.
    pub fn film(
        &self,
        last: usize,
        stride: usize,
        seconds: f64,
        draw_still: impl FnOnce(&mut Drawing),
        mut draw_step: impl FnMut(&mut Drawing, usize) -> String,
    ) -> Vec<u8> {
        let mut film = Animation::new(&self.uncaptioned(draw_still));
        for step in (0..last).step_by(stride.max(last.div_ceil(MOST_FRAMES)).max(1)).chain([last]) {
            let (mut frame, mut caption) = (self.blank(), String::new());
            frame.within(self.view().frame(), |frame| caption = draw_step(frame, step));
            if step == last {
                self.header.write_captions(&mut frame);
            } else {
                frame.write(header::caption(&caption, 0, palette::INK));
            }
            film.frame(&frame, if step == last { LAST_FRAME_TIME } else { seconds });
        }
        film.gif()
    }
}
