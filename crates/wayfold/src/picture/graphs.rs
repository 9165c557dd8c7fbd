//! Curvature, corridor and speed along a robot's route, one above the other.

use grid_planner::{Bounds, Chassis, Point, ProfileRow, Robot, Route};
use wayfold_geom::Vector;
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use super::caption::rounded;
use super::{Picture, key, palette};

const TITLE_HEIGHT: f64 = 28.0;
const PLOT_HEIGHT: f64 = 104.0;
const AXIS_HEIGHT: f64 = 46.0;
/// The room for the values on the left.
const GUTTER: f64 = 46.0;
const TEXT_SIZE: f64 = 13.0;

/// Values against the distance along the route.
struct Graph {
    title: String,
    color: Color,
    /// Each is filled down, or up, to 0.
    curves: Vec<Vec<Point>>,
    /// Drawn dashed.
    limits: Vec<f64>,
    /// The least and the greatest value in view.
    range: [f64; 2],
    /// Whether the values below 0 are distances to the right, and so have no sign.
    is_two_sided: bool,
}

fn subject<'a>(picture: &'a Picture) -> Option<(&'a Robot, &'a Route)> {
    picture.drive().filter(|(_, route)| route.length() > 0.0 && !route.profile.is_empty())
}

pub fn height(picture: &Picture) -> f64 {
    subject(picture).map_or(0.0, |_| 3.0 * (TITLE_HEIGHT + PLOT_HEIGHT) + AXIS_HEIGHT)
}

pub fn draw(drawing: &mut Drawing, picture: &Picture, area: Bounds) {
    let Some((robot, route)) = subject(picture) else { return };
    let mut top = area.min.y;
    for (row, graph) in [curvature(robot, route), corridor(route), speed(robot, route)].iter().enumerate() {
        let min = Point::new(area.min.x + GUTTER, top + TITLE_HEIGHT);
        let frame = Bounds { min, max: Point::new(area.max.x, min.y + PLOT_HEIGHT) };
        let plot = Plot { frame, length: route.length(), range: graph.range };
        plot.draw_ground(drawing, route, row == 2);
        plot.draw_graph(drawing, graph);
        top = frame.max.y;
    }
}

/// The line through all the graphs in `area`, at a share of the route's length.
pub fn upright(area: Bounds, share: f64) -> Bounds {
    let x = area.min.x + GUTTER + share * (area.size().x - GUTTER);
    Bounds::around([area.min.y + TITLE_HEIGHT, area.max.y - AXIS_HEIGHT].map(|y| Point::new(x, y)))
}

fn curvature(robot: &Robot, route: &Route) -> Graph {
    let (mut points, mut start) = (Vec::new(), 0.0);
    for segment in &route.segments {
        let point = |at: f64| Point::new(start + segment.length * at, segment.curvature_at(at));
        points.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(point));
        start += segment.length;
    }
    let (note, limits) = match robot.chassis {
        Chassis::Car(car) => (
            "; the lock is dashed",
            [-1.0, 1.0].map(|side| side * car.max_steer.tan() / car.wheelbase).to_vec(),
        ),
        Chassis::Differential(_) => ("", Vec::new()),
    };
    let most = points.iter().map(|point| point.y.abs()).chain(limits.iter().copied()).fold(0.01, f64::max);
    let title = format!("Curvature in 1/m, positive to the left{note}");
    Graph {
        title,
        color: palette::GOAL,
        curves: vec![points],
        limits,
        range: [-most, most],
        is_two_sided: false,
    }
}

fn corridor(route: &Route) -> Graph {
    let side = |width: fn(&ProfileRow) -> f64| {
        route.profile.iter().map(|row| Point::new(row.distance, width(row))).collect()
    };
    let most = route.profile.iter().map(|row| row.left.max(row.right)).fold(0.01, f64::max);
    Graph {
        title: "Corridor in m, left above and right below".to_owned(),
        color: palette::START,
        curves: vec![side(|row| row.left), side(|row| -row.right)],
        limits: Vec::new(),
        range: [-most, most],
        is_two_sided: true,
    }
}

fn speed(robot: &Robot, route: &Route) -> Graph {
    const PARTS: u8 = 6;
    let between = |&[a, b]: &[ProfileRow; 2]| {
        (0..=PARTS).map(move |part| {
            let speed = a.speed + (b.speed - a.speed) * f64::from(part) / f64::from(PARTS);
            let share = f64::from(part) / f64::from(PARTS) * (a.speed + speed) / (a.speed + b.speed);
            Point::new(a.distance + (b.distance - a.distance) * share, speed)
        })
    };
    Graph {
        title: "Speed in m/s; the top speed is dashed".to_owned(),
        color: palette::ROUTE,
        curves: vec![route.profile.array_windows().flat_map(between).collect()],
        limits: vec![robot.max_speed],
        range: [0.0, robot.max_speed],
        is_two_sided: false,
    }
}

struct Plot {
    frame: Bounds,
    length: f64,
    range: [f64; 2],
}

impl Plot {
    fn pixel(&self, distance: f64, value: f64) -> Point {
        /// In pixels, so that a curve at its limit stays off the frame.
        const HEADROOM: f64 = 8.0;
        let (Bounds { min, max }, [low, high]) = (self.frame, self.range);
        let bottom = if low < 0.0 { max.y - HEADROOM } else { max.y };
        let y = bottom + (min.y + HEADROOM - bottom) * (value - low) / (high - low);
        Point::new(min.x + (max.x - min.x) * distance / self.length, y)
    }

    fn level(&self, value: f64) -> Shape {
        Shape::line([0.0, self.length].map(|distance| self.pixel(distance, value)))
    }

    fn upright(&self, distance: f64) -> [Point; 2] {
        [self.frame.min.y, self.frame.max.y].map(|y| Point::new(self.pixel(distance, 0.0).x, y))
    }

    /// The stretches in reverse, and the lines of distance.
    fn draw_ground(&self, drawing: &mut Drawing, route: &Route, has_axis: bool) {
        const TICK_SPACING: f64 = 150.0;
        let mut start = 0.0;
        for segment in &route.segments {
            if segment.reverse {
                let band = Bounds::around([self.upright(start)[0], self.upright(start + segment.length)[1]]);
                let color = palette::SWEPT_IN_REVERSE.mixed(Color::WHITE, 0.4);
                drawing.draw(Shape::rectangle(band), Style::fill(color).with_stroke(color, 0.8));
            }
            start += segment.length;
        }
        let step = key::round_length(self.length * TICK_SPACING / self.frame.size().x);
        for distance in (0..=(self.length / step) as u32).map(|tick| f64::from(tick) * step) {
            let line = self.upright(distance);
            drawing.draw(Shape::line(line), Style::stroke(palette::GRID, 1.0));
            if has_axis {
                drawing.write(
                    label(&rounded(distance, 3), line[1] + Vector::new(0.0, 13.0)).aligned(Align::Center),
                );
            }
        }
        if has_axis {
            let below = Point::new(self.frame.center().x, self.frame.max.y + 34.0);
            drawing.write(label("Distance along the route in m", below).aligned(Align::Center));
        }
    }

    fn draw_graph(&self, drawing: &mut Drawing, graph: &Graph) {
        let [low, high] = self.range;
        let step = key::round_length((high - low) / 2.0);
        for value in ((low / step) as i32..=(high / step + 1e-9) as i32).map(|tick| f64::from(tick) * step) {
            drawing.draw(self.level(value), Style::stroke(palette::GRID, 1.0));
            let text = rounded(if graph.is_two_sided { value.abs() } else { value }, 3);
            drawing.write(label(&text, self.pixel(0.0, value) - Vector::new(7.0, 0.0)).aligned(Align::Right));
        }
        for &limit in &graph.limits {
            drawing.draw(self.level(limit), Style::stroke(palette::FAINT_INK, 1.0).dashed());
        }
        for curve in &graph.curves {
            let line = thinned(&curve.iter().map(|point| self.pixel(point.x, point.y)).collect::<Vec<_>>());
            let area = line.iter().copied().chain([self.pixel(self.length, 0.0), self.pixel(0.0, 0.0)]);
            drawing.draw(Shape::polygon(area), Style::fill(graph.color.with_opacity(0.13)));
            drawing.draw(Shape::line(line), Style::stroke(graph.color, 1.7));
        }
        drawing.draw(Shape::rectangle(self.frame), Style::stroke(palette::FAINT_INK, 1.0));
        drawing.write(Text::new(&graph.title, self.frame.min - Vector::new(0.0, 11.0), 14.0, palette::INK));
    }
}

fn label(content: &str, at: Point) -> Text {
    Text::new(content, at, TEXT_SIZE, palette::FAINT_INK)
}

/// Of each column of pixels, only the points that can be told apart: its ends, its highest and its lowest.
pub fn thinned(pixels: &[Point]) -> Vec<Point> {
    let kept = |column: &[Point]| {
        let by_height = |&a: &usize, &b: &usize| column[a].y.total_cmp(&column[b].y);
        let extremes = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
        let mut kept: Vec<_> = extremes.into_iter().flatten().chain([0, column.len() - 1]).collect();
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|i| column[i]).collect::<Vec<_>>()
    };
    pixels.chunk_by(|a, b| a.x.floor() == b.x.floor()).flat_map(kept).collect()
}
