//! Keep-out and speed zones.

use grid_planner::{SpeedLimit, SpeedZone};
use wayfold_render::{Drawing, Style, View};

use super::Picture;
use crate::draw::{Legend, Sample, palette};
use crate::words::number;

const KEEPOUT: Style = Style::fill(palette::KEEPOUT).with_stroke(palette::FAULT, 1.0);

pub fn draw_keepout(drawing: &mut Drawing, picture: &Picture, view: &View) {
    if let Some(keepout) = &picture.map.keepout {
        drawing.draw(view.obstacles(keepout), KEEPOUT);
    }
}

pub fn draw_speed_zones(drawing: &mut Drawing, picture: &Picture, view: &View) {
    for zone in &picture.map.speed_zones {
        drawing.draw(view.obstacles(&zone.area), style(picture, zone));
    }
}

/// The keep-outs, and each limit or, of many, for the lowest and the highest.
pub fn add_to_legend(legend: &mut Legend, picture: &Picture) {
    const MOST_NAMED: usize = 5;
    if picture.map.keepout.is_some() {
        legend.add(Sample::Patch(KEEPOUT), "keep-out");
    }
    let mut zones: Vec<_> = picture.map.speed_zones.iter().collect();
    zones.sort_by(|a, b| share(picture, a).total_cmp(&share(picture, b)));
    zones.dedup_by_key(|zone| name(picture, zone));
    if zones.len() > MOST_NAMED {
        zones.drain(1..zones.len() - 1);
    }
    zones.into_iter().for_each(|zone| legend.add(Sample::Patch(style(picture, zone)), name(picture, zone)));
}

fn name(picture: &Picture, zone: &SpeedZone) -> String {
    match (zone.limit, picture.robot) {
        (SpeedLimit::Percent(percent), None) => format!("zone of {}%", number(percent, 1)),
        (limit, _) => format!("zone of {} m/s", number(limit.speed(top_speed(picture)), 2)),
    }
}

/// The slower, the deeper.
fn style(picture: &Picture, zone: &SpeedZone) -> Style {
    let opacity = 0.55 - 0.42 * share(picture, zone).min(1.0);
    Style::fill(palette::SPEED_ZONE.with_opacity(opacity)).with_stroke(palette::SPEED_ZONE, 0.8)
}

fn share(picture: &Picture, zone: &SpeedZone) -> f64 {
    zone.limit.speed(top_speed(picture)) / top_speed(picture)
}

fn top_speed(picture: &Picture) -> f64 {
    picture.robot.map_or(1.0, |robot| robot.max_speed)
}
