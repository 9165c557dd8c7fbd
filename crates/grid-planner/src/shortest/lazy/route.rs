//! Routes and tables of distances on the lazy graph.

use wayfold_geom::Point;

use super::ends::End;
use super::graph::TangentGraph;
use crate::effort::{Effort, Meter, Stopped, Work};
use crate::shortest::crossing::Trip;
use crate::shortest::explore::Ways;
use crate::shortest::graph::{Connector, Terminal};
use crate::shortest::rows::Rows;
use crate::taut::Contact;

impl TangentGraph<'_> {
    /// The corners of a route that is at most `weight` times as long as the shortest, if there is any.
    pub fn contacts(
        &self,
        ends: [Point; 2],
        weight: f64,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Contact>>, Stopped> {
        if self.inflated.is_clear(ends[0], ends[1]) {
            return Ok(Some(Vec::new()));
        }
        let ends = ends.map(|at| self.end(at));
        let (known, direct) = self.between(&ends[0], &ends[1]).unzip();
        let (mut middle, mut contacts) = (Vec::new(), Vec::new());
        let crossing = self.with_terminals(&ends, |ends| {
            Trip { ends: [&ends[0], &ends[1]], known, weight }.cross(
                self,
                self.lazy.landmarks.get(),
                meter,
                &mut middle,
            )
        })?;
        let Some(crossing) = crossing else { return Ok(direct) };
        Ways::join([&ends[0].ways, &ends[1].ways], crossing.arrivals, &middle, &mut contacts);
        Ok(Some(contacts))
    }

    /// For each place, the distance to each of those after it, which is infinite if there is no route.
    pub fn table(&self, places: &[Point], effort: &Effort) -> Result<Vec<Vec<f64>>, Stopped> {
        let ends = effort.share(places.len(), |_| Work::Tabulating(0.0), |i| Ok(self.end(places[i])))?;
        self.with_terminals(&ends, |terminals| {
            let rows = Rows::new(self, self.lazy.landmarks.get(), terminals);
            effort.share(ends.len(), Work::Tabulating, |from| {
                let direct = |to| self.between(&ends[from], to).map_or(f64::INFINITY, |(length, _)| length);
                let mut lengths: Vec<_> = ends[from + 1..].iter().map(direct).collect();
                rows.lower(from, &mut lengths, effort).map(|()| lengths)
            })
        })
    }

    fn with_terminals<T>(&self, ends: &[End], work: impl FnOnce(&[Terminal]) -> T) -> T {
        let checks: Vec<_> =
            ends.iter().map(|end| |connector: &Connector| self.check(end, connector)).collect();
        let terminals = ends.iter().zip(&checks).map(|(end, check)| Terminal {
            at: end.at,
            connectors: &end.connectors,
            check,
        });
        work(&Vec::from_iter(terminals))
    }
}
