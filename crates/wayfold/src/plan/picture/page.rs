//! A picture as a web page, on which the robot goes along its route.

use wayfold_render::{Moment, Style, Viewer};

use super::passage::{Passage, Place};
use super::subject::Picture;
use super::{events, extent};
use crate::draw::replay::{self, Event, Schedule};
use crate::draw::{palette, world};

const ROBOT: Style = Style::fill(palette::CONTACT.with_opacity(0.6)).with_stroke(palette::INK, 1.4);

impl Picture<'_> {
    /// The picture as an HTML document that needs no other file.
    pub fn html(&self) -> String {
        let mut figure = self.figure();
        let mut viewer = figure.page(figure.world);
        replay::show_coordinates(&mut viewer, &self.map.coordinates);
        if let Some(detail) = extent::details(self).first() {
            viewer.set_home(detail.grown(figure.world.span() / 200.0));
        }
        let view = viewer.view();
        viewer.show(.., |drawing| self.draw_world(drawing, &view, true));
        let Some(route) = self.only_route().filter(|route| !route.segments.is_empty()) else {
            return figure.finish_page(viewer, std::iter::empty());
        };
        let passage = Passage::new(self.map, route, self.robot);
        let events = events::of(&passage, self.robot);
        let schedule = Schedule::new(passage.last, 0, events.iter().map(Event::first_step));
        let places: Vec<_> = schedule.steps.iter().map(|&step| passage.at(step)).collect();
        for (moment, place) in places.iter().enumerate() {
            self.show_robot(&mut viewer, moment, &passage, place);
        }
        replay::show_events(events, &mut viewer, &schedule, &mut figure.legend);
        figure.finish_page(viewer, places.iter().map(|place| place.distance))
    }

    fn show_robot(&self, viewer: &mut Viewer, moment: usize, passage: &Passage<'_>, place: &Place) {
        let (view, pose) = (viewer.view(), place.pose);
        viewer.show(moment..=moment, |drawing| {
            match self.robot {
                Some(robot) => world::draw_train(drawing, robot, (pose, place.angles), &view, ROBOT),
                None => drawing.draw(view.disc(pose.position, self.radius), ROBOT),
            }
            // On a large map the body is less than a pixel.
            world::draw_dot(drawing, pose.position, 4.0, &view, ROBOT);
        });
        viewer.add(Moment {
            time: place.time,
            caption: passage.caption(place),
            center: view.pixel(pose.position),
            facts: replay::pose_facts(&self.map.coordinates, pose),
            notes: Vec::new(),
        });
    }
}
