//! Defuzzifiers that integrate the set: centroid, bisector and centre times area.

use super::mass::Mass;
use super::quadrature::{integrate, rough_area};
use super::root::boundary;
use super::set::{Piece, Set};
use crate::line::Line;
use crate::{SNorm, Slot, TNorm};

/// We find two places, with a little less and a little more than half of the area to their left, and take their mean.
/// So a bisector that falls where the set is 0 lies in the middle of that interval, whatever the rounding.
const HALVES: [f64; 2] = [1.0 - 1e-13, 1.0 + 1e-13];

impl Set<'_> {
    pub fn centroid(&mut self) -> Option<f64> {
        let mut total = Mass::default();
        if self.output.aggregation == SNorm::Sum {
            // Under the sum, each firing can be integrated alone. That is faster than a sweep over the corners of them
            // all.
            for firing in 0..self.firings.len() {
                total += self.part(firing).mass()?;
            }
        } else {
            total = self.mass()?;
        }
        Some(if total.area == 0.0 { self.mean_of_singletons() } else { total.moment / total.area })
    }

    pub fn center_times_area(&mut self) -> Option<f64> {
        let mut total = Mass::default();
        for firing in 0..self.firings.len() {
            let area = self.part(firing).mass()?.area;
            let mut whole = [Slot { value: 1.0, implication: TNorm::Product, ..self.firings[firing] }];
            if let Some(center) = (Set { firings: &mut whole, ..*self }).peaks().mean() {
                total += Mass { area, moment: center * area };
            }
        }
        Some(total.moment / total.area)
    }

    pub fn bisector(&mut self) -> Option<f64> {
        let half = self.swept_mass()?.area / 2.0;
        if half <= 0.0 {
            let [first, last] = HALVES.map(|share| self.singleton_with_share(share / 2.0));
            return Some(first?.midpoint(last?));
        }
        let (mut before, mut places) = (0.0, [None; 2]);
        self.visit_masses(|set, piece, mass| {
            for (place, share) in places.iter_mut().zip(HALVES) {
                if place.is_none() && before + mass.area >= half * share {
                    *place = Some(set.place_with_area(piece, half * share - before));
                }
            }
            before += mass.area;
        })?;
        Some(places[0]?.midpoint(places[1]?))
    }

    fn mass(&mut self) -> Option<Mass> {
        self.mass_of_trapezoids().or_else(|| self.mass_of_gaussians()).or_else(|| self.swept_mass())
    }

    fn swept_mass(&mut self) -> Option<Mass> {
        let mut total = Mass::default();
        self.visit_masses(|_, _, mass| total += mass)?;
        Some(total)
    }

    /// Visits pieces that are straight or smooth, with their masses. Nothing if the quadrature gave up.
    #[inline]
    fn visit_masses(&mut self, mut visit: impl FnMut(&Self, &Piece, Mass)) -> Option<()> {
        let (mut area_scale, mut outcome) = (None, Some(()));
        self.sweep(|set, piece| match piece {
            Piece::Line(line) => visit(set, &piece, Mass::of(&line)),
            Piece::Curve { ends, peaks_at_end } => {
                let scale = *area_scale.get_or_insert_with(|| set.area_scale());
                let mut visit = |ends, mass| visit(set, &Piece::Curve { ends, peaks_at_end }, mass);
                outcome = outcome.and_then(|()| integrate(&|x| set.on_curve(x), ends, scale, &mut visit));
            }
        });
        outcome
    }

    /// About the area of the largest firing.
    fn area_scale(&self) -> f64 {
        let [min, max] = self.output.variable.range;
        let area = |slot: &Slot| Set { firings: &mut [*slot], ..*self }.rough_area();
        let strongest = self.firings.iter().max_by(|a, b| a.value.total_cmp(&b.value)).map_or(0.0, area);
        // Another firing can be much larger only if the strongest is very narrow, or lies outside the range.
        let could_dwarf = |slot: &&Slot| slot.value * (max - min) > 100.0 * strongest;
        self.firings.iter().filter(could_dwarf).map(area).fold(strongest, f64::max)
    }

    fn rough_area(&mut self) -> f64 {
        let mut area = 0.0;
        self.sweep(|set, piece| match piece {
            Piece::Line(line) => area += Mass::of(&line).area,
            Piece::Curve { ends, .. } => area += rough_area(&|x| set.on_curve(x), ends),
        });
        area
    }

    /// The place in a piece that has `area` of the piece to its left.
    fn place_with_area(&self, piece: &Piece, area: f64) -> f64 {
        match *piece {
            Piece::Line(Line { x0, y0, x1, y1, .. }) => {
                // The root of y0 d + slope d² / 2 = area, scaled so that a faint set does not underflow.
                let top = y0.max(y1);
                let (y0, slope, area) = (y0 / top, (y1 - y0) / top / (x1 - x0), area / top);
                x0 + 2.0 * area / (y0 + libm::sqrt((y0 * y0 + 2.0 * slope * area).max(0.0)))
            }
            Piece::Curve { ends: [from, to], .. } => {
                boundary(from, to, |x| area - rough_area(&|x| self.on_curve(x), [from, x]))[0]
            }
        }
    }
}
