//! The layout of a picture or a page: a view of the world, with its header, legend and graphs.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Drawing, Shape, Style, Text, Viewer, Viewport, YAxis};

use super::{Graphs, Header, Legend, MARGIN, TEXT_SIZE, area, palette, round_number, world};
use crate::words;

const SCALE_BAR_HEIGHT: f64 = 34.0;

/// From the top down: the header, the world, a scale bar, the legend and the graphs.
pub struct Figure {
    pub header: Header,
    /// What is in view.
    pub world: Bounds,
    /// Whether y points down and the unit is the cell, as on a Moving AI map.
    pub is_grid: bool,
    /// The largest size of the world's view.
    pub largest: Vector,
    /// The width that is left empty to the right of the world's view.
    pub beside: f64,
    pub legend: Legend,
    pub graphs: Graphs,
}

impl Figure {
    /// The smallest size of the world's view.
    pub const SMALLEST: Vector = Vector::new(600.0, 400.0);

    pub fn view(&self) -> Viewport {
        let size = self.world.size() * self.largest.component_div(&self.world.size()).min();
        let frame = area(MARGIN, self.header.size().y, size.sup(&Self::SMALLEST).map(f64::round));
        Viewport::fit(self.world, frame, self.y_axis())
    }

    pub fn y_axis(&self) -> YAxis {
        if self.is_grid { YAxis::Down } else { YAxis::Up }
    }

    pub fn picture(&self, draw_world: impl FnOnce(&mut Drawing)) -> Drawing {
        let mut drawing = self.uncaptioned(draw_world);
        self.header.write_captions(&mut drawing);
        drawing
    }

    /// Draws within a view's frame, then the frame, and a scale bar under it.
    pub fn draw_view(&self, drawing: &mut Drawing, view: &Viewport, draw_world: impl FnOnce(&mut Drawing)) {
        const LONGEST_BAR: f64 = 220.0;
        world::draw_framed(drawing, view, draw_world);
        let length = round_number(LONGEST_BAR / view.scale());
        let left = Point::new(view.frame().min.x + 1.0, view.frame().max.y + 21.0);
        let (right, tick) = (left + Vector::new(length * view.scale(), 0.0), Vector::new(0.0, -7.0));
        drawing.draw(Shape::line([left + tick, left, right, right + tick]), Style::stroke(palette::INK, 2.0));
        let label = words::size(length, self.is_grid);
        drawing.write(Text::new(&label, right + Vector::new(9.0, -4.0), TEXT_SIZE, palette::INK));
    }

    /// A page whose map area covers `whole`, and which opens on the figure's world. Nothing is drawn on it yet.
    pub fn page(&self, whole: Bounds) -> Viewer {
        let captions: Vec<_> = self.header.captions.iter().map(|(words, _)| words.as_str()).collect();
        let mut viewer = Viewer::new(&self.header.title, &captions.join("\n"), whole, self.y_axis());
        viewer.set_home(self.world);
        viewer.set_unit(words::unit(self.is_grid));
        viewer
    }

    /// The page as a document, with the graphs and the legend. `moments` gives each moment's place along the graphs.
    pub fn finish_page(&self, mut viewer: Viewer, moments: impl Iterator<Item = f64>) -> String {
        let panel = |height: f64| Drawing::new(Viewer::GRAPH_WIDTH as u32, height.ceil() as u32);
        if !self.graphs.graphs.is_empty() {
            let mut graphs = panel(self.graphs.height());
            let area = graphs.bounds();
            self.graphs.draw(&mut graphs, area);
            viewer.add_graph(&graphs, moments.map(|x| self.graphs.cursor(area, x)));
        }
        let mut legend = panel(self.legend.height(Viewer::GRAPH_WIDTH));
        let area = legend.bounds();
        self.legend.draw(&mut legend, area);
        viewer.add_graph(&legend, []);
        viewer.html()
    }

    pub(super) fn uncaptioned(&self, draw_world: impl FnOnce(&mut Drawing)) -> Drawing {
        let (mut drawing, [legend, graphs]) = (self.blank(), self.footer());
        self.header.write_title(&mut drawing);
        self.draw_view(&mut drawing, &self.view(), draw_world);
        self.legend.draw(&mut drawing, legend);
        self.graphs.draw(&mut drawing, graphs);
        drawing
    }

    pub(super) fn blank(&self) -> Drawing {
        let [_, graphs] = self.footer();
        Drawing::new((graphs.max.x + MARGIN) as u32, (graphs.max.y + MARGIN / 2.0) as u32)
    }

    /// Where the legend and the graphs are.
    fn footer(&self) -> [Bounds; 2] {
        let frame = self.view().frame();
        let width = self.header.size().x.max(frame.size().x + self.beside);
        let legend =
            area(MARGIN, frame.max.y + SCALE_BAR_HEIGHT, Vector::new(width, self.legend.height(width)));
        [legend, area(MARGIN, legend.max.y, Vector::new(width, self.graphs.height()))]
    }
}
