//! What is kept of a GeoJSON file.

use wayfold_geom::Point;
use wayfold_map::Obstacle;

use crate::crs::Crs;
use crate::error::quoted;

/// Geometries and the system that they are in.
#[derive(Default)]
pub(crate) struct Shapes {
    pub obstacles: Vec<Obstacle>,
    /// For each feature, how many obstacles there are up to its last.
    pub ends: Vec<usize>,
    pub crs: Option<Crs>,
}

impl Shapes {
    pub fn by_feature(&self) -> impl Iterator<Item = &[Obstacle]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.obstacles[start..end])
    }

    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.obstacles.iter().flat_map(|obstacle| {
            let (first, holes) = match obstacle {
                Obstacle::Polygon(polygon) => (&polygon.outline[..], &polygon.holes[..]),
                Obstacle::Line(points) => (&points[..], &[][..]),
                Obstacle::Disc { center, .. } => (std::slice::from_ref(center), &[][..]),
            };
            first.iter().chain(holes.iter().flatten()).copied()
        })
    }

    /// Notes a `crs` that the file states. All that it states must agree.
    pub fn name_system(&mut self, crs: Option<Crs>) -> Result<(), String> {
        match (&self.crs, crs) {
            (Some(ours), Some(theirs)) if !ours.agrees_with(&theirs) => {
                return Err(format!(
                    "the crs {} is not the file's {}",
                    quoted(&theirs.name()),
                    quoted(&ours.name())
                ));
            }
            (None, theirs) => self.crs = theirs,
            _ => {}
        }
        Ok(())
    }
}
