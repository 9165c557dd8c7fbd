//! A layout on its map, as a picture or a page.

use grid_planner::{Bounds, Point, Pose, Robot, Vector};
use wayfold_fleet::{Lane, Layout, Station};
use wayfold_formats::Map;
use wayfold_geom::left_of;
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, Viewport};

use super::commission::Commission;
use super::review::Review;
use crate::draw::{
    Figure, Header, Legend, Marker, ONE_WAY, Sample, SpeedZones, draw_one_way, palette, replay, world,
};
use crate::words::counted;

const LARGEST_MAP: Vector = Vector::new(1500.0, 1500.0);

const STATION: Style = Style::fill(palette::START.with_opacity(0.25)).with_stroke(palette::START, 1.2);
const WAITING: Style = Style::fill(palette::GOAL.with_opacity(0.15)).with_stroke(palette::GOAL, 1.2);
const NODE: Style = Style::fill(Color::WHITE).with_stroke(palette::INK, 0.8);

/// In pixels.
const LANE_WIDTH: f64 = 1.5;
const NODE_RADIUS: f64 = 1.8;
const ARROW: f64 = 4.0;
const NAME_SIZE: f64 = 11.0;

/// The kinds of lane, in the order in which they are drawn.
const LANES: [(Color, &str); 3] = [
    (palette::ROUTE, "one-way lane"),
    (palette::ORANGE, "single lane, for both ways"),
    (palette::REVERSE, "in reverse"),
];

/// A layout on its map, with any faults.
pub struct Picture<'a> {
    title: &'a str,
    caption: String,
    map: &'a Map,
    layout: Option<&'a Layout>,
    robot: &'a Robot,
    stations: Vec<(&'a str, Pose)>,
    faults: Vec<Point>,
}

impl<'a> Picture<'a> {
    /// Of a layout that was made, or of the stations that cannot be joined.
    pub fn new(title: &'a str, commission: &'a Commission<'a>) -> Self {
        let (brief, unjoined) = (commission.brief, commission.result.as_ref().err());
        Self {
            title,
            caption: commission.summary().lines().next().unwrap_or_default().to_owned(),
            map: commission.map,
            layout: commission.layout(),
            robot: &brief.vehicles[0].robot,
            stations: brief.stations.iter().map(|it| (it.name.as_str(), it.pose)).collect(),
            faults: unjoined
                .into_iter()
                .flatten()
                .map(|it| brief.stations[it.0.station].pose.position)
                .collect(),
        }
    }

    /// Of a layout that was judged, for each of some vehicles. There must be at least one review.
    pub fn of_reviews(title: &'a str, reviews: &'a [Review<'a>]) -> Self {
        let Review { map, layout, robot, .. } = reviews[0];
        let faults: Vec<_> =
            reviews.iter().flat_map(|it| it.faults().iter().map(|fault| it.place(fault))).collect();
        let caption =
            format!("{}, with {}.", counted(layout.lanes.len(), "edge"), counted(faults.len(), "fault"));
        Self { title, caption, faults, ..Self::of_site(map, Some(layout), robot) }
    }

    /// With no words, for something else to be drawn on.
    pub(crate) fn of_site(map: &'a Map, layout: Option<&'a Layout>, robot: &'a Robot) -> Self {
        let station = |layout: &'a Layout, it: &'a Station| {
            (
                it.name.as_str(),
                Pose {
                    position: layout.nodes[it.nodes[0]].position,
                    heading: it.heading.unwrap_or_default(),
                },
            )
        };
        let stations =
            layout.into_iter().flat_map(|layout| layout.stations.iter().map(move |it| station(layout, it)));
        Self {
            title: "",
            caption: String::new(),
            map,
            layout,
            robot,
            stations: stations.collect(),
            faults: Vec::new(),
        }
    }

    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        self.drawing().svg()
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.drawing().png()
    }

    /// The picture as an HTML document that needs no other file.
    pub fn html(&self) -> String {
        let figure = self.figure();
        let mut viewer = figure.page(figure.world);
        replay::show_coordinates(&mut viewer, &self.map.coordinates);
        let view = viewer.view();
        viewer.show(.., |drawing| self.draw_world(drawing, &view));
        figure.finish_page(viewer, std::iter::empty())
    }

    fn drawing(&self) -> Drawing {
        let figure = self.figure();
        figure.picture(|drawing| self.draw_world(drawing, &figure.view()))
    }

    fn lanes(&self) -> impl Iterator<Item = &'a Lane> {
        self.layout.into_iter().flat_map(|layout| &layout.lanes)
    }

    fn waiting_places(&self) -> impl Iterator<Item = Pose> {
        let nodes =
            self.layout.into_iter().flat_map(|layout| &layout.nodes).filter(|node| node.is_waiting_place);
        nodes.map(|node| Pose { position: node.position, heading: node.heading.unwrap_or_default() })
    }

    fn speed_zones(&self) -> SpeedZones<'a> {
        SpeedZones { zones: &self.map.speed_zones, robot: Some(self.robot) }
    }

    fn figure(&self) -> Figure {
        let places = self
            .lanes()
            .flat_map(|lane| lane.points(0.1))
            .chain(self.stations.iter().map(|it| it.1.position));
        let own = Bounds::around(places).grown(self.robot.footprint.reach());
        Figure {
            header: Header::of_run(self.title.to_owned(), self.caption.clone(), self.faults.is_empty()),
            world: world::with_surroundings(own, &self.map.field),
            is_grid: self.map.is_grid,
            largest: LARGEST_MAP,
            beside: 0.0,
            legend: self.legend(),
            graphs: Default::default(),
        }
    }

    fn legend(&self) -> Legend {
        let mut legend = Legend::default();
        for (_, (color, name)) in (0..).zip(LANES).filter(|(i, _)| self.lanes().any(|lane| kind(lane) == *i))
        {
            legend.add(Sample::Line(Style::stroke(color, 2.0)), name);
        }
        let entries = [
            (self.layout.is_some(), Sample::Disc(3.0, NODE), "node"),
            (!self.stations.is_empty(), Sample::Patch(STATION), "station"),
            (self.waiting_places().next().is_some(), Sample::Patch(WAITING), "waiting place"),
            (!self.faults.is_empty(), Sample::Marker(Marker::Unreached), "fault"),
            (self.map.keepout.is_some(), Sample::Patch(world::KEEPOUT), "keep-out"),
            (!self.map.one_way.is_empty(), Sample::Patch(ONE_WAY), "one-way zone"),
        ];
        entries.into_iter().filter(|entry| entry.0).for_each(|(_, sample, name)| legend.add(sample, name));
        self.speed_zones().add_to_legend(&mut legend);
        legend
    }

    pub(crate) fn draw_world(&self, drawing: &mut Drawing, view: &Viewport) {
        const ZONES: &str = "keep-out and speed zones";
        world::draw_floor(drawing, view);
        drawing.on_layer(ZONES, |drawing| {
            self.speed_zones().draw(drawing, view);
            self.map.one_way.iter().for_each(|zone| draw_one_way(drawing, zone, view));
        });
        world::draw_map(drawing, &self.map.field, view);
        if let Some(keepout) = &self.map.keepout {
            drawing.on_layer(ZONES, |drawing| drawing.draw(view.obstacles(keepout), world::KEEPOUT));
        }
        drawing.on_layer("stations and waiting places", |drawing| {
            let bodies = self
                .stations
                .iter()
                .map(|it| (it.1, STATION))
                .chain(self.waiting_places().map(|it| (it, WAITING)));
            bodies.for_each(|(pose, style)| {
                world::draw_train(drawing, self.robot, (pose, Default::default()), view, style)
            });
        });
        for (i, (color, _)) in LANES.into_iter().enumerate() {
            let lanes = self.lanes().filter(|lane| kind(lane) == i);
            drawing.on_layer("lanes", |drawing| lanes.for_each(|lane| draw_lane(drawing, lane, color, view)));
        }
        let nodes = self.layout.into_iter().flat_map(|layout| &layout.nodes);
        drawing.on_layer("nodes", |drawing| {
            nodes.for_each(|it| world::draw_dot(drawing, it.position, NODE_RADIUS, view, NODE))
        });
        drawing.on_layer("names", |drawing| self.write_names(drawing, view));
        drawing.on_layer("faults", |drawing| {
            self.faults.iter().for_each(|&at| Marker::Unreached.draw(drawing, view.pixel(at), 1.0))
        });
    }

    /// Each goes on the first side of its station where it covers no other name, and if it can, no lane.
    fn write_names(&self, drawing: &mut Drawing, view: &Viewport) {
        /// In pixels.
        const LONGEST: f64 = 160.0;
        const GAP: f64 = 3.0;
        let on_lanes = self.lanes().flat_map(|lane| &lane.segments).flat_map(|it| {
            let count = (it.length * view.scale() / NAME_SIZE * 2.0).ceil().clamp(1.0, 1000.0) as u16;
            (0..count).map(move |i| view.pixel(it.pose_at(f64::from(i) / f64::from(count)).position))
        });
        let (on_lanes, mut taken) = (on_lanes.collect::<Vec<_>>(), Vec::<Bounds>::new());
        for &(name, pose) in &self.stations {
            let bodies = self.robot.bodies(pose, Default::default());
            let corners = bodies.flat_map(|(body, pose)| body.bounds().corners().map(|it| pose.to_world(it)));
            let body = Bounds::around(corners.map(|it| view.pixel(it)));
            let (middle, rise) = (body.center(), GAP + NAME_SIZE / 2.0);
            // A page keeps the offset as it zooms, so that is counted from the body's edge.
            let sides = [
                (Point::new(body.max.x, middle.y), Vector::new(GAP, 0.0), Align::Left),
                (Point::new(body.min.x, middle.y), Vector::new(-GAP, 0.0), Align::Right),
                (Point::new(middle.x, body.min.y), Vector::new(0.0, -rise), Align::Center),
                (Point::new(middle.x, body.max.y), Vector::new(0.0, rise), Align::Center),
            ];
            let texts = sides.map(|(edge, offset, align)| {
                (
                    edge,
                    Text::new(name, edge + offset, NAME_SIZE, palette::INK).aligned(align).shortened(LONGEST),
                )
            });
            let is_free = |(_, text): &(Point, Text)| {
                let area = text.bounds();
                view.frame().union(&area) == view.frame() && !taken.iter().any(|it| it.overlaps(&area))
            };
            let covered = |(_, text): &(Point, Text)| {
                let area = text.bounds();
                on_lanes.iter().filter(|&&it| area.contains(it)).count()
            };
            if let Some((edge, text)) = texts.into_iter().filter(is_free).min_by_key(covered) {
                taken.push(text.bounds());
                drawing.pinned(edge, |drawing| drawing.write(text.with_halo(palette::FLOOR)));
            }
        }
    }
}

/// Its place in [`LANES`].
fn kind(lane: &Lane) -> usize {
    if lane.segments[0].reverse { 2 } else { usize::from(lane.single_lane.is_some()) }
}

/// With an arrow, if it is long enough. That is past the middle, so that the two of a single lane are apart.
fn draw_lane(drawing: &mut Drawing, lane: &Lane, color: Color, view: &Viewport) {
    drawing.draw(view.line(lane.points(0.02 / view.scale())), Style::stroke(color, LANE_WIDTH));
    let mut rest = 0.62 * lane.length();
    for segment in lane.segments.iter().filter(|_| lane.length() * view.scale() > 7.0 * ARROW) {
        if rest <= segment.length {
            let (place, course) = (segment.point_at(rest), segment.course_at(rest / segment.length));
            let at = view.pixel(place);
            let ahead = (view.pixel(place + wayfold_geom::direction(course)) - at).normalize() * ARROW;
            let head = [at + ahead, at - ahead + left_of(ahead) * 0.7, at - ahead - left_of(ahead) * 0.7];
            return drawing.pinned(at, |drawing| drawing.draw(Shape::polygon(head), Style::fill(color)));
        }
        rest -= segment.length;
    }
}
