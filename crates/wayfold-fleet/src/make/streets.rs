//! Finds the streets: long, straight, free bands in the middle of aisles.
//!
//! The longest band is taken first. It *claims* the floor that can be seen square to it, up to a distance, and a further
//! band is taken only for the floor that it adds. Bands for two lanes go before those for one. A street gives way to the
//! stations, as far as its aisle has room.

use std::collections::BinaryHeap;
use std::ops::Range;

use grid_planner::{Bounds, HitchAngles, Point};

use super::axes;
use super::fleet::Fleet;
use super::gate::Gate;
use super::scan::{Scan, Span, common, length};

/// In metres, between the rows of a scan. It is doubled until a site has no more than `MOST_ROWS`.
const PITCH: f64 = 0.05;
const MOST_ROWS: f64 = 4096.0;

/// In body lengths: how far a street claims the floor, and how much it must add.
const CLAIM: f64 = 4.0;
const LEAST_ADDED: f64 = 3.0;

/// In body lengths: how far a street moves for stations. Two that move towards each other stay apart.
const GIVE_WAY: f64 = 1.5;

/// In body lengths: the end of a street that lies beyond the turns into others.
const DEAD_END: f64 = 2.0;

/// Rows are in the same aisle while their bands keep this share of its length.
const SAME_AISLE: f64 = 0.85;

pub(super) struct Street {
    pub heading: f64,
    /// Of its middle, to the left of a line through the origin.
    pub offset: f64,
    pub span: Span,
    pub width: Width,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Width {
    /// From the middle to each lane; 0 for a single lane.
    pub lane: f64,
    /// From the middle to the edge of the band.
    pub half: f64,
}

pub(super) fn find(fleet: &Fleet<'_>, gates: &[Gate]) -> Vec<Street> {
    let field = &fleet.site.field;
    let around = Bounds::around(gates.iter().map(|gate| gate.pose.position)).union(&field.bounds());
    let area = if field.is_bounded() { field.bounds() } else { around.grown(2.0 * CLAIM * fleet.size) };
    let mut pitch = PITCH;
    while area.span() > MOST_ROWS * pitch {
        pitch *= 2.0;
    }
    let mut streets = Vec::new();
    for heading in axes::of(field, fleet.size) {
        let scan = Scan::new(field, heading, area, pitch);
        let mut floor = Floor::new(&scan, fleet.size);
        let taken: Vec<_> = gates.iter().map(|gate| floor_taken(fleet, &scan, gate)).collect();
        for width in widths(fleet) {
            let bands = lengthwise(&scan.free_spans(width.half, LEAST_ADDED * fleet.size), pitch, fleet.size);
            for (rows, span) in floor.aisles(&bands) {
                let aisle = Aisle { scan: &scan, bands: &bands, rows, span, width };
                let range = rows.map(|row| scan.offset(row as f64));
                let served = (width.lane == 0.0).then(|| station_in(&scan, gates, range, span)).flatten();
                let (offset, span) =
                    served.map_or_else(|| aisle.clear_of(&taken, fleet.size), |it| (it, span));
                streets.push(Street { heading, offset, span, width });
            }
        }
    }
    streets
}

/// In a scan's frame: the floor that vehicles at a station stand on.
fn floor_taken(fleet: &Fleet<'_>, scan: &Scan<'_>, gate: &Gate) -> Bounds {
    let bodies = fleet.among(gate.users).flat_map(|it| it.1.robot.bodies(gate.pose, HitchAngles::default()));
    let corners = bodies.flat_map(|(body, pose)| body.bounds().corners().map(|it| pose.to_world(it)));
    Bounds::around(corners.chain([gate.pose.position]).map(|it| scan.axes.to_body(it)))
}

/// The band of a row that is in the same aisle as a span.
fn beside(row: &[Span], span: Span) -> Option<Span> {
    row.iter().copied().find(|&it| length(common(it, span)) >= SAME_AISLE * length(span))
}

/// Without the short bands that only cross an aisle or a room: those that can be moved sideways by half their length.
fn lengthwise(bands: &[Vec<Span>], pitch: f64, size: f64) -> Vec<Vec<Span>> {
    let is_crosswise = |row: usize, span: Span| {
        let (rows, goes_on) =
            ((length(span) / 2.0 / pitch) as usize, |it: &&Vec<Span>| beside(it, span).is_some());
        let (before, after) =
            (bands[..row].iter().rev().take_while(goes_on), bands[row..].iter().take_while(goes_on));
        length(span) < 2.0 * CLAIM * size && before.chain(after).nth(rows).is_some()
    };
    let kept = |(row, spans): (usize, &Vec<Span>)| {
        spans.iter().copied().filter(|&it| !is_crosswise(row, it)).collect()
    };
    bands.iter().enumerate().map(kept).collect()
}

/// In the order in which they are tried: two lanes, then one for each vehicle, with room to spare and then with little.
fn widths(fleet: &Fleet<'_>) -> Vec<Width> {
    let passing = fleet.passing_distance();
    // As much room as the planner prefers.
    let spare = |passing: f64| (passing / 3.0).min(0.5);
    let double = [1.0, 0.25].map(|share| {
        let gap = share * spare(passing);
        Width { lane: (passing + gap) / 2.0, half: passing + gap }
    });
    let mut halves: Vec<_> = fleet.drivers.iter().map(|it| it.half_width() + it.robot.margin).collect();
    halves.sort_by(|a, b| b.total_cmp(a));
    halves.dedup();
    let single =
        |half: f64| [0.4, 0.02].map(|share| Width { lane: 0.0, half: half + share * spare(2.0 * half) });
    double.into_iter().chain(halves.into_iter().flat_map(single)).collect()
}

/// The offset of the station nearest to the middle of a narrow aisle, if one faces along it. A lane through it needs no
/// room for a turn.
fn station_in(scan: &Scan<'_>, gates: &[Gate], [low, high]: Span, span: Span) -> Option<f64> {
    let along = gates
        .iter()
        .filter(|gate| wayfold_geom::cross(gate.pose.axes().ahead(), scan.axes.ahead()).abs() < 1e-6);
    let places = along.map(|gate| scan.axes.to_body(gate.pose.position));
    let inside = places.filter(|it| {
        (span[0]..span[1]).contains(&it.x) && (low - scan.pitch..high + scan.pitch).contains(&it.y)
    });
    let off = |y: &f64| (y - low.midpoint(high)).abs();
    inside.map(|place| place.y).min_by(|a, b| off(a).total_cmp(&off(b)))
}

struct Aisle<'a> {
    scan: &'a Scan<'a>,
    bands: &'a [Vec<Span>],
    /// The first and the last, and the span in the middle.
    rows: [usize; 2],
    span: Span,
    width: Width,
}

impl Aisle<'_> {
    /// The offset and the span of the street that the fewest stations block, and that is nearest to the middle.
    fn clear_of(&self, stations: &[Bounds], size: f64) -> (f64, Span) {
        let Self { scan, rows: [first, last], span, width, .. } = *self;
        let middle = scan.offset(first as f64).midpoint(scan.offset(last as f64));
        let mut choices = vec![(middle, span)];
        for row in (first..=last).filter(|&row| (scan.offset(row as f64) - middle).abs() < GIVE_WAY * size) {
            // It must still reach the streets at its ends.
            let own =
                beside(&self.bands[row], span).filter(|&it| length(common(it, span)) > length(span) - size);
            choices.extend(own.map(|own| (scan.offset(row as f64), own)));
        }
        choices.sort_by(|a, b| (a.0 - middle).abs().total_cmp(&(b.0 - middle).abs()));
        // A station at the very end of a street is in nobody's way.
        let blocked = |&(offset, [from, to]): &(f64, Span)| -> usize {
            let (ends, half) = ([from + DEAD_END * size, to - DEAD_END * size], width.half - width.lane);
            let lane =
                |y: f64| Bounds { min: Point::new(ends[0], y - half), max: Point::new(ends[1], y + half) };
            let lanes = [offset - width.lane, offset + width.lane].map(lane);
            lanes.iter().map(|lane| stations.iter().filter(|it| it.overlaps(lane)).count()).sum()
        };
        choices.into_iter().min_by_key(blocked).unwrap_or((middle, span))
    }
}

/// For each cell of a scan's rows, the number of the street that has claimed it.
struct Floor {
    cells: Vec<Vec<u32>>,
    start: f64,
    cell_length: f64,
    claim_rows: usize,
    least_added: usize,
    streets: u32,
}

const UNCLAIMED: u32 = 0;
const BLOCKED: u32 = u32::MAX;

impl Floor {
    fn new(scan: &Scan<'_>, size: f64) -> Self {
        let cell_length = (size / 4.0).max(2.0 * scan.pitch);
        let mut floor = Self {
            cells: Vec::new(),
            start: (scan.extent[0] / cell_length).floor() * cell_length,
            cell_length,
            claim_rows: (CLAIM * size / scan.pitch).ceil() as usize,
            least_added: (LEAST_ADDED * size / cell_length).ceil() as usize,
            streets: 0,
        };
        for spans in scan.free_spans(scan.pitch / 2.0, cell_length) {
            let mut row = vec![BLOCKED; floor.columns(scan.extent).end];
            spans.into_iter().for_each(|span| row[floor.columns(span)].fill(UNCLAIMED));
            floor.cells.push(row);
        }
        floor
    }

    /// The cells that are wholly in a span.
    fn columns(&self, span: Span) -> Range<usize> {
        let [from, to] = span.map(|x| (x - self.start) / self.cell_length);
        (from.ceil() as usize).min(to as usize)..to as usize
    }

    /// How many cells a band adds: those of its long unclaimed stretches, and of doors, which lead from the floor of one
    /// street to that of another.
    fn added(&self, row: usize, span: Span) -> usize {
        let stretches: Vec<_> = self.cells[row][self.columns(span)].chunk_by(|a, b| a == b).collect();
        let claimant = |i: usize| stretches.get(i).map(|it| it[0]).filter(|&it| it != BLOCKED);
        let is_door =
            |i: usize| claimant(i.wrapping_sub(1)).zip(claimant(i + 1)).is_some_and(|(a, b)| a != b);
        let counts =
            |&(i, it): &(usize, &&[u32])| it[0] == UNCLAIMED && (it.len() >= self.least_added || is_door(i));
        stretches.iter().enumerate().filter(counts).map(|(_, it)| it.len()).sum()
    }

    /// Chooses among the bands and claims their floor. Each aisle has its first and last row, and the span in its middle.
    fn aisles(&mut self, bands: &[Vec<Span>]) -> Vec<([usize; 2], Span)> {
        let all = bands.iter().enumerate().flat_map(|(row, spans)| (0..spans.len()).map(move |i| (row, i)));
        let mut open: BinaryHeap<_> = all.map(|(row, i)| (self.added(row, bands[row][i]), row, i)).collect();
        let mut aisles = Vec::new();
        while let Some((before, row, i)) = open.pop().filter(|it| it.0 > 0) {
            let (span, added) = (bands[row][i], self.added(row, bands[row][i]));
            if added < before {
                open.push((added, row, i));
                continue;
            }
            let alike = |row: usize| {
                beside(&bands[row], span)
                    .filter(|&it| self.added(row, it) as f64 >= SAME_AISLE * added as f64)
            };
            let first = (0..row).rev().take_while(|&it| alike(it).is_some()).last().unwrap_or(row);
            let last = (row + 1..bands.len()).take_while(|&it| alike(it).is_some()).last().unwrap_or(row);
            let middle = first.midpoint(last);
            let own = alike(middle).unwrap_or(span);
            self.claim(middle, own);
            aisles.push(([first, last], own));
            // In a hall that is wider than a claim, this band is still of use.
            open.extend((middle != row).then_some((added, row, i)));
        }
        aisles
    }

    fn claim(&mut self, row: usize, span: Span) {
        self.streets += 1;
        let (first, last) =
            (row.saturating_sub(self.claim_rows), (row + self.claim_rows).min(self.cells.len() - 1));
        for column in self.columns(span) {
            let is_free = |&row: &usize| self.cells[row][column] != BLOCKED;
            let low = (first..row).rev().take_while(is_free).last().unwrap_or(row);
            let high = (row + 1..=last).take_while(is_free).last().unwrap_or(row);
            for cells in self.cells[low..=high].iter_mut().filter(|cells| cells[column] == UNCLAIMED) {
                cells[column] = self.streets;
            }
        }
    }
}
