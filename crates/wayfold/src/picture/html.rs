//! A picture as a web page, on which the robot goes along its route.

use grid_planner::{Bounds, Pose, Robot, Route};
use wayfold_formats::Timeline;
use wayfold_geom::Vector;
use wayfold_render::{Drawing, Moment, Shape, Style, Viewer};

use super::{Picture, Trip, body, caption, extent, graphs, key, palette};
use crate::replay::MOST_MOMENTS;

const ROBOT: Style = Style::fill(palette::CONTACT.with_opacity(0.6)).with_stroke(palette::INK, 1.4);

/// Where the robot is at one moment.
struct Place {
    time: f64,
    pose: Pose,
    distance: f64,
    caption: String,
}

impl Picture<'_> {
    /// The picture as an HTML document that needs no other file.
    pub fn html(&self) -> String {
        let summary: Vec<_> = caption::lines(self).into_iter().map(|(line, _)| line).collect();
        let world = extent::overview(self);
        let mut viewer = Viewer::new(self.title, &summary.join("\n"), world, self.y_axis());
        if self.is_grid {
            viewer.set_unit("cells");
        }
        if let Some(detail) = extent::details(self).first() {
            viewer.set_home(detail.grown(world.span() / 200.0));
        }
        let view = viewer.view();
        viewer.show(.., |drawing| self.draw_scene(drawing, &view, true));
        if let Some(Trip { result: Ok(route), .. }) = self.only_trip()
            && !route.segments.is_empty()
        {
            self.play(&mut viewer, route);
        }
        let mut legend = sheet(key::legend_height(self, Viewer::GRAPH_WIDTH));
        let area = legend.bounds();
        key::draw_legend(&mut legend, self, area);
        viewer.add_graph(&legend, []);
        viewer.html()
    }

    fn play(&self, viewer: &mut Viewer, route: &Route) {
        let places = self.robot.map_or_else(|| self.at_even_pace(route), |robot| as_driven(robot, route));
        if graphs::height(self) > 0.0 {
            let mut drawing = sheet(graphs::height(self));
            let area = Bounds { max: drawing.bounds().max - Vector::new(12.0, 0.0), ..drawing.bounds() };
            graphs::draw(&mut drawing, self, area);
            viewer.add_graph(
                &drawing,
                places.iter().map(|at| graphs::upright(area, at.distance / route.length())),
            );
        }
        let view = viewer.view();
        for (moment, Place { time, pose, caption, .. }) in places.into_iter().enumerate() {
            let center = view.pixel(pose.position);
            let outline = match self.robot {
                Some(robot) => body::outline(&robot.footprint, pose, &view),
                None => Shape::Circle { center, radius: self.radius * view.scale() },
            };
            viewer.show(moment..=moment, |drawing| {
                drawing.draw(outline, ROBOT);
                // On a large map the body is less than a pixel.
                drawing.pinned(center, |drawing| drawing.draw(Shape::Circle { center, radius: 4.0 }, ROBOT));
            });
            viewer.add(Moment { time, caption, center, notes: Vec::new() });
        }
    }

    /// A disc's route has no speeds.
    fn at_even_pace(&self, route: &Route) -> Vec<Place> {
        const SECONDS: f64 = 15.0;
        const PARTS: u32 = 900;
        let ends = route.segments.iter().scan(0.0, |end, segment| {
            *end += segment.length;
            Some(*end)
        });
        let (ends, length): (Vec<_>, _) = (ends.collect(), route.length());
        let place = |share: f64| {
            let distance = share * length;
            let index = ends.partition_point(|&end| end < distance).min(ends.len() - 1);
            let segment = &route.segments[index];
            let position = segment.point_at(distance - (ends[index] - segment.length));
            let caption = format!("{} along the route", caption::length(self, distance));
            Place { time: share * SECONDS, pose: Pose { position, heading: 0.0 }, distance, caption }
        };
        (0..=PARTS).map(|part| place(f64::from(part) / f64::from(PARTS))).collect()
    }
}

fn as_driven(robot: &Robot, route: &Route) -> Vec<Place> {
    const PERIOD: f64 = 0.05;
    let timeline = Timeline::new(route, robot, route.segments[0].start_pose());
    let period = PERIOD.max(timeline.duration() / MOST_MOMENTS as f64);
    let (mut distance, mut before) = (0.0, timeline.at(0.0).pose.position);
    let place = |time: f64| {
        let state = timeline.at(time);
        distance += (state.pose.position - std::mem::replace(&mut before, state.pose.position)).norm();
        let row = route.profile[..route.profile.partition_point(|row| row.distance <= distance)].last();
        let corridor = row.map(|row| {
            format!("; corridor {:.2} m to the left and {:.2} m to the right", row.left, row.right)
        });
        let caption = format!(
            "{time:.2} s, {distance:.2} m along: {:.2} m/s, curvature {:.3}/m{}",
            state.speed,
            state.curvature,
            corridor.unwrap_or_default()
        );
        Place { time, pose: state.pose, distance, caption }
    };
    let times = (0..=(timeline.duration() / period).ceil() as u32).map(|step| f64::from(step) * period);
    times.map(|time| time.min(timeline.duration())).map(place).collect()
}

fn sheet(height: f64) -> Drawing {
    Drawing::new(Viewer::GRAPH_WIDTH as u32, height.ceil() as u32)
}
