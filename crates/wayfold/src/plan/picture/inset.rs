//! A magnified detail. It is beside the map, where it hides nothing.

use grid_planner::Bounds;
use wayfold_geom::Vector;
use wayfold_map::SEAM;
use wayfold_render::{Drawing, Shape, Style, Viewport};

use super::extent;
use super::subject::Picture;
use crate::draw::{Figure, MARGIN, area, palette};

/// No higher than the [smallest](Figure::SMALLEST) map.
const SIDE: f64 = 400.0;
/// A detail with fewer pixels across than this is magnified.
const PLAIN_TO_SEE: f64 = 180.0;

pub struct Inset {
    pub view: Viewport,
    /// The part of the map that it shows, in pixels.
    source: Bounds,
}

impl Inset {
    /// What it adds to a picture's width.
    pub const ROOM: f64 = MARGIN + SIDE;

    /// There is one if the figure's view is too coarse for some detail.
    pub fn new(picture: &Picture, figure: &Figure) -> Option<Self> {
        /// The least share of the overview that it shows. A gap of no width still needs its surroundings.
        const FEWEST_PIXELS: f64 = 120.0;
        let (map, frame) = (figure.view(), figure.view().frame());
        let detail =
            extent::details(picture).into_iter().find(|detail| detail.span() * map.scale() < PLAIN_TO_SEE)?;
        let detail =
            if detail.span() > SEAM { detail } else { detail.grown(FEWEST_PIXELS / map.scale() / 2.0) };
        let source = Bounds::around(detail.corners().map(|corner| map.pixel(corner)));
        // As nearly level with its source as the map's height allows.
        let top = (source.center().y - SIDE / 2.0).min(frame.max.y - SIDE).max(frame.min.y);
        let own_frame = area(frame.max.x + MARGIN, top.round(), Vector::repeat(SIDE));
        Some(Self { view: Viewport::fit(detail, own_frame, figure.y_axis()), source })
    }

    /// Frames the magnified part of the map, and joins it to the inset.
    pub fn draw_leaders(&self, drawing: &mut Drawing, map: &Viewport) {
        const SMALLEST_FRAME: f64 = 64.0;
        let source = self.source.grown((SMALLEST_FRAME - self.source.span()).max(0.0) / 2.0);
        let source = Bounds::around(source.corners().map(|corner| map.frame().nearest(corner)));
        let ([_, top, bottom, _], [own_top, .., own_bottom]) =
            (source.corners(), self.view.frame().corners());
        let leaders = Shape::Lines(vec![vec![top, own_top], vec![bottom, own_bottom]]);
        drawing.draw(leaders, Style::stroke(palette::INK.with_opacity(0.6), 1.2).dashed());
        for frame in [source, self.view.frame()] {
            drawing.draw(Shape::rectangle(frame), Style::stroke(palette::INK, 2.0));
        }
    }
}
