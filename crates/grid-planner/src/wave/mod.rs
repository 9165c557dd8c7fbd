//! The multi-zone Lee wave: the second method of B. B. Budazhapova, *Automating route modelling for a mobile
//! transport robot on large working fields* (Moscow, 2000), chapter 2.
//!
//! Waves from both ends run over the zones of large cells. The cells that their two back-traces cross are split,
//! a few at a time, and the waves run again inside them. The rough route that results is pulled taut, which
//! gives the obstacles passed and the tangents between them.
//!
//! Ours: metric costs, with a band one cell wider than the traces; and splitting on, wherever a line of the
//! rough route is not yet clear, so that no gap is too narrow.

mod overview;
pub(crate) mod tighten;

use rustc_hash::{FxHashMap, FxHashSet};
use wayfold_geom::Point;

use crate::WaveCosts;
use crate::effort::{Meter, Stopped};
use crate::inflated::{Inflated, TOUCH};
use crate::taut::Contact;
use crate::zones::{Band, CellIndex, Grid, Level, TracedZone, Wave};
pub(crate) use overview::overview;
pub use overview::{WaveCell, WaveZone};

/// The fewest cells that are split together. Fewer would fix too many points of the route from the coarse level.
const STRETCH: usize = 24;

pub(crate) fn contacts(
    inflated: &Inflated,
    grid: &Grid,
    costs: WaveCosts,
    [from, to]: [Point; 2],
    meter: &mut Meter,
) -> Result<Option<Vec<Contact>>, Stopped> {
    // Cells as small as the robot, or as the field's detail, are enough to tell which path is shorter. On a large
    // field, splitting twice is nearly enough.
    let finest = inflated.radius.max(2.0 * inflated.grain).max(grid.size / 16.0).min(grid.size / 4.0);
    let mut rough = Rough { inflated, costs, finest, points: vec![from] };
    if !inflated.is_clear(from, to) {
        let ends = [grid.entry(from), grid.entry(to)];
        rough.points.push(ends[0]);
        if !rough.extend(ends, grid.size, Band::Whole(grid), meter)? {
            return Ok(None);
        }
    }
    rough.points.push(to);
    rough.points.dedup();
    Ok(Some(tighten::tighten(inflated, &rough.points)))
}

/// The ends of a stretch, and the cells that it may cross.
type Stretch = ([Point; 2], FxHashSet<CellIndex>);

/// A route of clear straight lines, built from the start onwards.
struct Rough<'a> {
    inflated: &'a Inflated,
    costs: WaveCosts,
    finest: f64,
    points: Vec<Point>,
}

impl<'a> Rough<'a> {
    /// Goes on from one end to the other through the band's cells, which have this `size`. Returns whether it can.
    fn extend(
        &mut self,
        ends: [Point; 2],
        size: f64,
        band: Band<'a>,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        if self.inflated.is_clear(ends[0], ends[1]) {
            self.points.push(ends[1]);
            return Ok(true);
        }
        // Any line within a zone of so small a cell is clear, so only rounding can lead here.
        if size < TOUCH / 64.0 {
            return Ok(false);
        }
        let Some(stretches) = self.stretches(Level::new(self.inflated, size, band, ends), meter)? else {
            return Ok(false);
        };
        for (ends, cells) in stretches {
            if !self.extend(ends, size / Level::SPLIT as f64, Band::Within(cells), meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The stretches of the way across a level, each with the cells to split for it.
    fn stretches(&self, mut level: Level, meter: &mut Meter) -> Result<Option<Vec<Stretch>>, Stopped> {
        let (ends, is_coarse) = (level.ends, level.size() > self.finest);
        let mut waves = Wave::from_both_ends(&mut level, self.costs);
        if !Wave::race(&mut waves[..1 + usize::from(is_coarse)], &mut level, meter)? {
            return Ok(None);
        }
        let Some(forth) = waves[0].finish(&mut level) else { return Ok(None) };
        if !is_coarse {
            let exit = |i: usize| forth.get(i + 1).map_or(ends[1], |next| next.entry);
            return Ok(Some(
                forth
                    .iter()
                    .enumerate()
                    .map(|(i, zone)| ([zone.entry, exit(i)], FxHashSet::from_iter([zone.cell])))
                    .collect(),
            ));
        }
        Ok(waves[1].finish(&mut level).map(|mut back| {
            back.reverse();
            cut_traces(&forth, &back, ends)
                .into_iter()
                .map(|(ends, cells)| (ends, widened(cells, self.costs)))
                .collect()
        }))
    }
}

/// Cuts the traces where they run together, at points that the route must keep. Returns the ends of each
/// stretch, and the cells that either trace crosses between them.
fn cut_traces(
    forth: &[TracedZone],
    back: &[TracedZone],
    [from, to]: [Point; 2],
) -> Vec<([Point; 2], Vec<CellIndex>)> {
    let place_in_back: FxHashMap<_, _> = back.iter().enumerate().map(|(j, zone)| (zone.node, j)).collect();
    let mut cuts = vec![(0, 0, from)];
    for i in STRETCH..forth.len().saturating_sub(STRETCH / 2) {
        let (last_i, last_j, _) = cuts[cuts.len() - 1];
        if let Some(&j) = place_in_back.get(&forth[i].node)
            && i >= last_i + STRETCH
            && j > last_j
            && back[j - 1].node == forth[i - 1].node
        {
            cuts.push((i, j, forth[i].entry));
        }
    }
    cuts.push((forth.len(), back.len(), to));
    let stretch = |&[(i, j, from), (next_i, next_j, to)]: &[(usize, usize, Point); 2]| {
        ([from, to], forth[i..next_i].iter().chain(&back[j..next_j]).map(|zone| zone.cell).collect())
    };
    cuts.array_windows().map(stretch).collect()
}

/// With metric costs the cells round the traces are split too, so that a wrong side of an obstacle can be undone.
fn widened(cells: Vec<CellIndex>, costs: WaveCosts) -> FxHashSet<CellIndex> {
    let reach = i64::from(costs == WaveCosts::Metric);
    let offsets = || (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y)));
    cells.into_iter().flat_map(|[column, row]| offsets().map(move |(x, y)| [column + x, row + y])).collect()
}
