//! The first method of B. B. Budazhapova, *Automating route modelling for a mobile transport robot on large working
//! fields* (Moscow, 2000), chapter 2.
//!
//! The field is split into a quadtree, whose smallest cells are dropped if they hold any of an inflated obstacle. Lists
//! of free cells that join the ends are found, a standard Lee wave runs on the smallest cells within each, and the
//! shortest result is kept.
//!
//! Ours: the thesis asks for every list, which are more than can be counted, so we take the best few. Where the way
//! is finer than the smallest cell, the thesis' second method takes over, so that a route is found whenever there is one.

mod lee;
mod lists;
mod tree;

use wayfold_geom::Point;

use crate::PlanError;
use crate::effort::Meter;
use crate::failure::MOST_QUADTREE_CELLS;
use crate::inflated::Inflated;
use crate::taut::{self, Contact};
use crate::wave::tighten::tighten;
use crate::zones::Grid;
use lists::Lists;
use tree::Tree;

/// How many lists of cells get a wave.
const LISTS: usize = 3;

/// Nothing if no list of cells joins the ends. The planner then falls back to the wave.
pub(crate) fn contacts(
    inflated: &Inflated,
    grid: &Grid,
    [from, to]: [Point; 2],
    meter: &mut Meter,
) -> Result<Option<Vec<Contact>>, PlanError> {
    if inflated.is_clear(from, to) {
        return Ok(Some(Vec::new()));
    }
    let (mut tree, ends) = (Tree::new(inflated, grid), [grid.entry(from), grid.entry(to)]);
    let mut routes = Vec::new();
    if let [Some(first), Some(last)] = ends.map(|end| tree.free_beside(end)) {
        let mut lists = Lists::new([first, last]);
        while routes.len() < LISTS
            && let Some(list) = lists.next(&mut tree, meter)?
        {
            let squares: Vec<_> = list.into_iter().map(|node| tree.square(node)).collect();
            let cells = squares.iter().map(|square| (square.side as u64).pow(2)).sum();
            if cells > MOST_QUADTREE_CELLS {
                if routes.is_empty() {
                    return Err(PlanError::TooManyCells(cells));
                }
                break;
            }
            let turns =
                lee::turns(&squares, [first.1, last.1], meter)?.into_iter().map(|cell| tree.center(cell));
            let mut rough: Vec<_> = [from, ends[0]].into_iter().chain(turns).chain([ends[1], to]).collect();
            rough.dedup();
            let contacts = tighten(inflated, &rough);
            routes.push((
                taut::route(&inflated.field, inflated.radius, from, &contacts, to).length(),
                contacts,
            ));
        }
    }
    Ok(routes.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, contacts)| contacts))
}
