//! A picture as a web page, on which the robot goes along its route.

use grid_planner::{Pose, Robot, Route};
use wayfold_formats::Timeline;
use wayfold_render::{Moment, Style, Viewer};

use super::{Picture, extent, graphs};
use crate::draw::replay::MOST_MOMENTS;
use crate::draw::{palette, world};
use crate::words::size;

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
        let figure = self.figure();
        let mut viewer = figure.page(figure.world);
        if let Some(detail) = extent::details(self).first() {
            viewer.set_home(detail.grown(figure.world.span() / 200.0));
        }
        let view = viewer.view();
        viewer.show(.., |drawing| self.draw_world(drawing, &view, true));
        let places = match (self.only_route().filter(|route| !route.segments.is_empty()), self.robot) {
            (None, _) => Vec::new(),
            (Some(route), None) => self.at_even_pace(route),
            (Some(route), Some(robot)) => as_driven(robot, route),
        };
        places.iter().enumerate().for_each(|(moment, place)| self.show_robot(&mut viewer, moment, place));
        figure.finish_page(viewer, places.iter().map(|place| place.distance))
    }

    fn show_robot(&self, viewer: &mut Viewer, moment: usize, &Place { time, pose, ref caption, .. }: &Place) {
        let view = viewer.view();
        viewer.show(moment..=moment, |drawing| {
            match self.robot {
                Some(robot) => world::draw_body(drawing, &robot.footprint, pose, &view, ROBOT),
                None => drawing.draw(view.disc(pose.position, self.radius), ROBOT),
            }
            // On a large map the body is less than a pixel.
            world::draw_dot(drawing, pose.position, 4.0, &view, ROBOT);
        });
        viewer.add(Moment {
            time,
            caption: caption.clone(),
            center: view.pixel(pose.position),
            notes: Vec::new(),
        });
    }

    /// A disc's route has no speeds.
    fn at_even_pace(&self, route: &Route) -> Vec<Place> {
        const SECONDS: f64 = 15.0;
        const PARTS: u32 = 900;
        let (segments, length): (Vec<_>, _) = (graphs::with_starts(route).collect(), route.length());
        let place = |share: f64| {
            let distance = share * length;
            let (start, segment) = segments[segments.partition_point(|&(start, _)| start <= distance) - 1];
            let position = segment.point_at(distance - start);
            let caption = format!("{} along the route", size(distance, self.map.is_grid));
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
