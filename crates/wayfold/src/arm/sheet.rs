//! One picture of an arm's episode: a strip of frames, the joint space, and graphs.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Drawing, Text};

use super::stage::{HEADER, MARGIN, Stage};
use super::{Reach, graphs, joint_space};
use crate::picture::curves::inside;
use crate::picture::palette;

/// The paper's figure 9 has as many frames.
const COLUMNS: usize = 7;
const ROWS: usize = 3;
const SIDE: f64 = 168.0;
const GRAPH_HEIGHT: f64 = 190.0;

impl Reach<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self, title: &str) -> String {
        self.sheet(title).svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self, title: &str) -> Vec<u8> {
        self.sheet(title).png()
    }

    fn sheet(&self, title: &str) -> Drawing {
        let (graphs, width) = (graphs::of(self), COLUMNS as f64 * SIDE);
        let top = HEADER + ROWS as f64 * SIDE + MARGIN;
        let height = top + (2 + graphs.len().div_ceil(2)) as f64 * GRAPH_HEIGHT;
        let mut drawing = Drawing::new((width + 2.0 * MARGIN) as u32, height as u32);
        self.write_title(&mut drawing, title);
        self.write_caption(&mut drawing, self.episode.iterations());
        self.draw_strip(&mut drawing);
        let panel = |corner: Point, size: Vector| Bounds { min: corner, max: corner + size };
        let corner = Point::new(MARGIN, top);
        joint_space::draw(self, &mut drawing, inside(panel(corner, Vector::new(width, 2.0 * GRAPH_HEIGHT))));
        for (index, graph) in graphs.iter().enumerate() {
            let (size, place) =
                (Vector::new(width / 2.0, GRAPH_HEIGHT), [index % 2, 2 + index / 2].map(|it| it as f64));
            graph.draw(
                &mut drawing,
                panel(corner + size.component_mul(&Vector::from(place)), size),
                graphs::base(self),
            );
        }
        drawing
    }

    fn draw_strip(&self, drawing: &mut Drawing) {
        for frame in 0..COLUMNS * ROWS {
            let iteration = frame * self.episode.iterations() / (COLUMNS * ROWS - 1);
            let corner = Point::new(
                MARGIN + (frame % COLUMNS) as f64 * SIDE,
                HEADER + (frame / COLUMNS) as f64 * SIDE,
            );
            let stage = Stage::new(self, Bounds::around([corner, corner + Vector::repeat(SIDE)]));
            stage.draw_set(drawing);
            stage.draw_moment(drawing, iteration);
            drawing.write(Text::new(
                &iteration.to_string(),
                corner + Vector::new(5.0, 11.0),
                12.0,
                palette::INK,
            ));
        }
    }
}
