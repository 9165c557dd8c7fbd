//! An arm's episode as an animated GIF. It is slower than life, in which an episode can be over in a second.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Animation, Drawing};

use super::Reach;
use super::stage::{HEADER, MARGIN, Stage};

const SIDE: f64 = 560.0;
const MOST_FRAMES: usize = 250;
/// In seconds.
const FRAME_TIME: f64 = 0.04;
const LAST_FRAME_TIME: f64 = 2.0;

impl Reach<'_> {
    /// The film as a GIF file.
    pub fn gif(&self, title: &str) -> Vec<u8> {
        let blank = || Drawing::new((SIDE + 2.0 * MARGIN) as u32, (HEADER + SIDE + MARGIN) as u32);
        let corner = Point::new(MARGIN, HEADER);
        let (stage, mut set) =
            (Stage::new(self, Bounds::around([corner, corner + Vector::repeat(SIDE)])), blank());
        self.write_title(&mut set, title);
        stage.draw_set(&mut set);
        let (mut film, last) = (Animation::new(&set), self.episode.iterations());
        for iteration in (0..last).step_by(1 + last / MOST_FRAMES).chain([last]) {
            let mut frame = blank();
            stage.draw_moment(&mut frame, iteration);
            self.write_caption(&mut frame, iteration);
            film.frame(&frame, if iteration == last { LAST_FRAME_TIME } else { FRAME_TIME });
        }
        film.gif()
    }
}
