//! A site's boundary: polygons that may abut and overlap, outside which all is blocked.

use wayfold_geom::{Bounds, Edge};

use crate::merge::Area;
use crate::seams::seams;
use crate::{Frame, MapError, Polygon, Walls, thin};

pub(crate) struct Boundary {
    /// All that is within any of the polygons.
    pub site: Area,
    /// Thin walls, where a polygon has a slit or a flat hole.
    pub slits: Vec<Edge>,
}

impl Boundary {
    /// Polygons that are nearer than `seam` are joined. Only the slits that reach `within` are looked for.
    pub fn new(
        polygons: &[Polygon],
        frame: &Frame,
        seam: f64,
        within: Option<Bounds>,
    ) -> Result<Self, MapError> {
        let (mut site, mut slits) = (Area::default(), Vec::new());
        for polygon in polygons {
            let area = Area::of_polygon(polygon, frame);
            let mut edges = thin::edges(polygon, frame)
                .filter(|edge| within.is_none_or(|within| within.overlaps(&edge.bounds())))
                .peekable();
            if edges.peek().is_some() {
                let walls = Walls::new(area.outlines())?;
                slits.extend(edges.filter(|&edge| thin::is_slit(edge, &walls, seam)));
            }
            site.add(area);
        }
        if polygons.len() > 1 {
            let outside = Walls::new(site.merged().reversed().outlines())?;
            seams(&outside, seam).into_iter().for_each(|gap| site.add_thin_wall(gap));
            site = site.merged().reversed().without_slivers(seam)?.reversed();
        }
        Ok(Self { site, slits })
    }
}
