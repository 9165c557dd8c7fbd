//! The straight lanes of the streets, and the ways that leave and join them.

use std::f64::consts::PI;

use grid_planner::{Bounds, Point, Pose, Segment, Side};
use wayfold_geom::wrap;

use super::scan::{Span, common, length};
use super::streets::Street;

/// What a metre costs on a single lane, where on two lanes it costs 1; and the factor on that in the way of a better street.
const SINGLE_COST: f64 = 1.4;
const OVERLAP_COST: f64 = 2.0;

/// One direction of a street. A street's two tracks follow each other in the list.
pub(super) struct Track {
    /// Where distances along it are counted from.
    origin: Pose,
    pub span: Span,
    pub is_double: bool,
    cost: f64,
    /// Where it overlaps a street that was found before it.
    overlaps: Vec<Span>,
}

/// A place on a track.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub track: usize,
    pub along: f64,
}

/// A way off the tracks. It may have no segments, if it only marks a station on a track.
pub(super) struct Way {
    /// Where it leaves a track, and where it joins one.
    pub cuts: [Option<Cut>; 2],
    pub segments: Vec<Segment>,
    pub kind: Kind,
    /// The one that it serves.
    pub station: Option<usize>,
    /// What a trip must save by it, since there is a better one.
    pub penalty: f64,
}

/// What a way or a link is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A piece of a track, whose street has two lanes or one.
    Track { is_double: bool },
    /// From one track to another, or into a lay-by.
    Turn,
    /// A straight way to a station. Each segment is a link of its own, which other ways may share.
    Spur,
    /// The planner's way to a station, or across a gap.
    Planned,
}

pub(super) fn along(streets: &[Street], keep: Side) -> Vec<Track> {
    let mut tracks = Vec::new();
    for (i, street) in streets.iter().enumerate() {
        let is_in_the_way = |it: &&Street| {
            it.heading == street.heading
                && (it.offset - street.offset).abs() < it.width.half + street.width.half
        };
        let overlaps: Vec<_> =
            streets[..i].iter().filter(is_in_the_way).map(|it| common(it.span, street.span)).collect();
        let is_double = street.width.lane > 0.0;
        // Trips prefer long streets, and among equals all prefer the same one, so that they share it.
        let preference =
            street.width.half / length(street.span) + 1e-3 * (street.offset * 0.618).rem_euclid(1.0);
        for sign in [1.0, -1.0] {
            let side = street.offset + sign * keep.sign() * street.width.lane;
            let position = Pose::new(0.0, 0.0, street.heading).to_world(Point::new(0.0, side));
            let directed = |[from, to]: Span| if sign > 0.0 { [from, to] } else { [-to, -from] };
            tracks.push(Track {
                origin: Pose { position, heading: wrap(street.heading + if sign > 0.0 { 0.0 } else { PI }) },
                span: directed(street.span),
                is_double,
                cost: preference + if is_double { 1.0 } else { SINGLE_COST },
                overlaps: overlaps.iter().copied().map(directed).collect(),
            });
        }
    }
    tracks
}

impl Track {
    pub fn heading(&self) -> f64 {
        self.origin.heading
    }

    pub fn pose(&self, along: f64) -> Pose {
        self.origin.then(&Pose::new(along, 0.0, 0.0))
    }

    pub fn line(&self, from: f64, to: f64) -> Segment {
        Segment::line(self.pose(from).position, self.heading(), to - from)
    }

    /// How far along the track a place is, and how far to its left.
    pub fn locate(&self, place: Point) -> Point {
        self.origin.to_body(place)
    }

    /// How far along the track the axis of a pose crosses it. The two may not be parallel.
    pub fn crossing(&self, pose: Pose) -> f64 {
        let seen = self.origin.step_to(&pose);
        seen.position.x - seen.position.y * libm::cos(seen.heading) / libm::sin(seen.heading)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.span.map(|along| self.pose(along).position))
    }

    pub fn holds(&self, along: f64) -> bool {
        (self.span[0]..=self.span[1]).contains(&along)
    }

    /// Of a metre.
    pub fn cost_at(&self, along: f64) -> f64 {
        let overlaps = self.overlaps.iter().any(|it| (it[0]..it[1]).contains(&along));
        if overlaps { OVERLAP_COST * self.cost } else { self.cost }
    }
}
