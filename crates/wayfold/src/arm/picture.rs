//! One picture of an arm's episode: a strip of frames, the joint space, and graphs.

use wayfold_geom::Vector;
use wayfold_render::{Drawing, Text, Viewport};

use super::stage::Stage;
use super::{Reach, joint_space};
use crate::draw::{Figure, MARGIN, area, palette, world};

/// The paper's figure 9 has as many frames.
const COLUMNS: usize = 7;
const ROWS: usize = 3;
const SIDE: f64 = 168.0;
const WIDTH: f64 = COLUMNS as f64 * SIDE;
const JOINT_SPACE_HEIGHT: f64 = 380.0;

impl Reach<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self, title: &str) -> String {
        self.picture(title).svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self, title: &str) -> Vec<u8> {
        self.picture(title).png()
    }

    fn picture(&self, title: &str) -> Drawing {
        let figure = self.figure(title);
        let row = |top: f64, height: f64| area(MARGIN, top, Vector::new(WIDTH, height));
        let strip = row(figure.header.size().y, ROWS as f64 * SIDE);
        let legend = row(strip.max.y + MARGIN / 3.0, figure.legend.height(WIDTH));
        let joints = row(legend.max.y, JOINT_SPACE_HEIGHT);
        let graphs = row(joints.max.y, figure.graphs.height());
        let mut drawing = Drawing::new((graphs.max.x + MARGIN) as u32, (graphs.max.y + MARGIN / 2.0) as u32);
        figure.header.write(&mut drawing);
        (0..COLUMNS * ROWS).for_each(|number| self.draw_frame(&mut drawing, &figure, strip.min.y, number));
        figure.legend.draw(&mut drawing, legend);
        joint_space::draw(self, &mut drawing, joints);
        figure.graphs.draw(&mut drawing, graphs);
        drawing
    }

    fn draw_frame(&self, drawing: &mut Drawing, figure: &Figure, top: f64, number: usize) {
        let iteration = number * self.episode.iterations() / (COLUMNS * ROWS - 1);
        let [left, down] = [number % COLUMNS, number / COLUMNS].map(|place| place as f64 * SIDE);
        let frame = area(MARGIN + left, top + down, Vector::repeat(SIDE));
        let stage = Stage { reach: self, view: Viewport::fit(figure.world, frame, figure.y_axis()) };
        world::draw_framed(drawing, &stage.view, |drawing| {
            stage.draw_set(drawing);
            stage.draw_moment(drawing, iteration);
        });
        drawing.write(Text::new(
            &iteration.to_string(),
            frame.min + Vector::new(5.0, 11.0),
            12.0,
            palette::INK,
        ));
    }
}
