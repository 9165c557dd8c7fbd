//! Speed zones and one-way zones.

use grid_planner::{OneWayZone, Pose, Robot, SpeedLimit, SpeedZone};
use wayfold_render::{Drawing, Style, Viewport};

use super::{Legend, Sample, palette};
use crate::words::number;

/// A map's speed zones, and the robot whose top speed a percentage refers to.
pub struct SpeedZones<'a> {
    pub zones: &'a [SpeedZone],
    pub robot: Option<&'a Robot>,
}

impl SpeedZones<'_> {
    pub fn draw(&self, drawing: &mut Drawing, view: &Viewport) {
        for zone in self.zones {
            drawing.draw(view.obstacles(&zone.area), self.style(zone));
        }
    }

    /// Adds each limit, or only the lowest and the highest if there are many.
    pub fn add_to_legend(&self, legend: &mut Legend) {
        const MOST_NAMED: usize = 5;
        let mut zones: Vec<_> = self.zones.iter().collect();
        zones.sort_by(|a, b| self.share(a).total_cmp(&self.share(b)));
        zones.dedup_by_key(|zone| self.name(zone));
        if zones.len() > MOST_NAMED {
            zones.drain(1..zones.len() - 1);
        }
        zones.into_iter().for_each(|zone| legend.add(Sample::Patch(self.style(zone)), self.name(zone)));
    }

    fn name(&self, zone: &SpeedZone) -> String {
        match (zone.limit, self.robot) {
            (SpeedLimit::Percent(percent), None) => format!("zone of {}%", number(percent, 1)),
            (limit, _) => format!("zone of {} m/s", number(limit.speed(self.top_speed()), 2)),
        }
    }

    /// A slower zone has a darker colour.
    fn style(&self, zone: &SpeedZone) -> Style {
        let opacity = 0.55 - 0.42 * self.share(zone).min(1.0);
        Style::fill(palette::SPEED_ZONE.with_opacity(opacity)).with_stroke(palette::SPEED_ZONE, 0.8)
    }

    fn share(&self, zone: &SpeedZone) -> f64 {
        zone.limit.speed(self.top_speed()) / self.top_speed()
    }

    fn top_speed(&self) -> f64 {
        self.robot.map_or(1.0, |robot| robot.max_speed)
    }
}

pub const ONE_WAY: Style = Style::fill(palette::TEAL.with_opacity(0.14)).with_stroke(palette::TEAL, 0.8);

/// With an arrow at its middle.
pub fn draw_one_way(drawing: &mut Drawing, zone: &OneWayZone, view: &Viewport) {
    let bounds = zone.area.bounds();
    let (middle, size) =
        (Pose { position: bounds.center(), heading: zone.direction }, bounds.size().min() / 3.0);
    let arrow = [[-1.0, 0.0], [1.0, 0.0], [0.4, 0.45], [1.0, 0.0], [0.4, -0.45]];
    drawing.draw(view.obstacles(&zone.area), ONE_WAY);
    drawing.draw(
        view.line(arrow.map(|at| middle.to_world(at.map(|it| it * size).into()))),
        Style::stroke(palette::TEAL, 2.0),
    );
}
