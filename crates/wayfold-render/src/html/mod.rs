//! Drawings as one self-contained web page. The scripts beside this file show them, and know nothing of robots. The
//! *stage* is the page's map area, a *mark* is a shape or a text on it, and a *moment* is one position of the time
//! slider.

mod coordinates;
mod marks;

use std::ops::{Bound, RangeBounds, RangeInclusive};

use serde::Serialize;
use wayfold_geom::{Bounds, Point};

use crate::{Drawing, Viewport, YAxis};
use coordinates::Coordinates;
use marks::{Interner, MarkGroup, Paint, tenths};

/// Each script comes after those that it imports.
const SCRIPTS: [&str; 14] = [
    include_str!("show.js"),
    include_str!("camera.js"),
    include_str!("paint.js"),
    include_str!("past.js"),
    include_str!("stage.js"),
    include_str!("gestures.js"),
    include_str!("pointer.js"),
    include_str!("panel.js"),
    include_str!("graph.js"),
    include_str!("events.js"),
    include_str!("link.js"),
    include_str!("keys.js"),
    include_str!("player.js"),
    include_str!("main.js"),
];

/// A web page with a map area (the stage) to pan and zoom, a time slider of moments, and graphs that follow it.
///
/// ```
/// use wayfold_geom::{Bounds, Point};
/// use wayfold_render::{Color, Moment, Shape, Style, Viewer, YAxis};
///
/// let world = Bounds::around([Point::origin()]).grown(5.0);
/// let mut viewer = Viewer::new("A ball", "It rolls 4 m", world, YAxis::Up);
/// let view = viewer.view();
/// for second in 0..5 {
///     let center = view.pixel(Point::new(second as f64, 0.0));
///     let ball = Shape::Circle { center, radius: 0.5 * view.scale() };
///     viewer.show(second..=second, |drawing| drawing.draw(ball, Style::fill(Color::hex(0xdc1f2e))));
///     let facts = vec![("Place", format!("{second},0"))];
///     viewer.add(Moment { time: second as f64, caption: format!("{second} s"), center, facts, notes: Vec::new() });
/// }
/// viewer.add_event(4..=4, "It comes to rest");
/// assert!(viewer.html().starts_with("<!doctype html>"));
/// ```
pub struct Viewer {
    view: Viewport,
    show: Show,
}

/// One place on the page's slider.
#[derive(Clone, Debug)]
pub struct Moment {
    /// When it is played, in seconds. It is later than the one before.
    pub time: f64,
    /// What happens, in one line.
    pub caption: String,
    /// The pixel of the stage to keep in sight.
    pub center: Point,
    /// Values with their names, for a table under the caption.
    pub facts: Vec<(&'static str, String)>,
    /// Why it happens. A line with a share from 0 to 1 gets a bar, and one without is a heading.
    pub notes: Vec<(String, Option<f64>)>,
}

/// As `show.js` describes it.
#[derive(Default, Serialize)]
struct Show {
    title: String,
    summary: String,
    scale: f64,
    unit: &'static str,
    coordinates: Coordinates,
    whole: [f64; 4],
    home: [f64; 4],
    layers: Interner<&'static str>,
    paints: Interner<Paint>,
    lines: Interner<String>,
    groups: Vec<MarkGroup>,
    moments: Vec<SavedMoment>,
    events: Vec<Event>,
    graphs: Vec<Graph>,
}

#[derive(Serialize)]
struct SavedMoment {
    time: f64,
    caption: String,
    center: [f64; 2],
    facts: Vec<(usize, String)>,
    notes: Vec<(usize, Option<f64>)>,
}

#[derive(Serialize)]
struct Event {
    first: usize,
    last: usize,
    text: String,
}

#[derive(Serialize)]
struct Graph {
    svg: String,
    cursors: Vec<[f64; 4]>,
}

impl Viewer {
    /// The width in pixels of the drawings beside the stage.
    pub const GRAPH_WIDTH: f64 = 500.0;

    /// An empty stage that holds `world`.
    pub fn new(title: &str, summary: &str, world: Bounds, y_axis: YAxis) -> Self {
        /// A pixel is a centimetre, unless the stage would be so large that a browser's `f32` could not resolve a tenth
        /// of a pixel.
        const SCALE: f64 = 100.0;
        const SIDES: [f64; 2] = [4000.0, 250_000.0];
        let size = world.size() * ((world.span() * SCALE).clamp(SIDES[0], SIDES[1]) / world.span());
        let view = Viewport::fit(world, Bounds::around([Point::origin(), size.into()]), y_axis);
        let (title, summary, whole) = (title.to_owned(), summary.to_owned(), boxed(view.frame()));
        let show =
            Show { title, summary, scale: view.scale(), unit: "m", whole, home: whole, ..Show::default() };
        let mut viewer = Self { view, show };
        viewer.set_coordinates(3, None, |point| point);
        viewer
    }

    /// From the world to the stage's pixels.
    pub fn view(&self) -> Viewport {
        self.view
    }

    /// Names the world's unit, which is otherwise the metre.
    pub fn set_unit(&mut self, unit: &'static str) {
        self.show.unit = unit;
    }

    /// Sets how the pointer's position is shown: `convert` maps a point of the world to the user's coordinates. It must
    /// be smooth, except that an x with a `period`, such as a longitude, may jump by that period.
    pub fn set_coordinates(
        &mut self,
        decimals: usize,
        period: Option<f64>,
        convert: impl Fn(Point) -> Point,
    ) {
        // The page has the stage's corners to a tenth of a pixel.
        let [x, y, width, height] = self.show.whole;
        let stage = Bounds { min: Point::new(x, y), max: Point::new(x + width, y + height) };
        self.show.coordinates =
            Coordinates::new(stage, decimals, period, |pixel| convert(self.view.point(pixel)));
    }

    /// Opens on this part of the world, and not on all of it.
    pub fn set_home(&mut self, world: Bounds) {
        let pixels = world.corners().map(|corner| self.view.frame().nearest(self.view.pixel(corner)));
        self.show.home = boxed(Bounds::around(pixels));
    }

    /// Shows what `draw` adds during some moments, which are numbered from 0. Marks that are always shown (`..`) are
    /// the lowest layer. Marks that appear and then stay (`first..`) are above them.
    pub fn show(&mut self, moments: impl RangeBounds<usize>, draw: impl FnOnce(&mut Drawing)) {
        let mut drawing = Drawing::of_stage(self.view.frame());
        draw(&mut drawing);
        let from = match moments.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(&before) => Some(before + 1),
            Bound::Unbounded => None,
        };
        let until = match moments.end_bound() {
            Bound::Included(&last) => Some(last + 1),
            Bound::Excluded(&after) => Some(after),
            Bound::Unbounded => None,
        };
        let Show { layers, paints, groups, .. } = &mut self.show;
        groups.extend(MarkGroup::of(drawing, from, until, layers, paints));
    }

    /// Adds the next moment.
    pub fn add(&mut self, Moment { time, caption, center, facts, notes }: Moment) {
        let thousandths = |value: f64| (value * 1e3).round() / 1e3;
        let notes =
            notes.into_iter().map(|(line, share)| (self.show.lines.number(line), share.map(thousandths)));
        let (notes, center) = (notes.collect(), [center.x, center.y].map(tenths));
        let facts = facts.into_iter().map(|(name, value)| (self.show.lines.number(name.to_owned()), value));
        self.show.moments.push(SavedMoment { time, caption, center, facts: facts.collect(), notes });
    }

    /// Adds the next entry to the list of events. A click on it goes to its first moment, and it is highlighted during
    /// its moments.
    pub fn add_event(&mut self, moments: RangeInclusive<usize>, text: &str) {
        self.show.events.push(Event { first: *moments.start(), last: *moments.end(), text: text.to_owned() });
    }

    /// Puts a drawing beside the stage. `cursors` is empty, or has a box to highlight on the drawing for each moment.
    pub fn add_graph(&mut self, drawing: &Drawing, cursors: impl IntoIterator<Item = Bounds>) {
        self.show
            .graphs
            .push(Graph { svg: drawing.svg(), cursors: cursors.into_iter().map(boxed).collect() });
    }

    /// The page as an HTML document.
    pub fn html(&self) -> String {
        let json = serde_json::to_string(&self.show).expect("plain data always serialises");
        // Escaping `<` keeps any text from closing the script element.
        let json = json.replace('<', "\\u003c");
        // Joined, the scripts are one module.
        let script = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
        let script: String = script.filter(|line| !line.starts_with("import ")).collect();
        let (markup, style) = (include_str!("page.html"), include_str!("page.css"));
        format!(
            "{markup}<style>\n{style}</style>\n<script id=\"show\" type=\"application/json\">{json}</script>\n\
             <script type=\"module\">\n{script}</script>\n"
        )
    }
}

fn boxed(bounds: Bounds) -> [f64; 4] {
    [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y].map(tenths)
}
