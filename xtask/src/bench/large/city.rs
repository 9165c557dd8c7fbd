//! Fields of any size, and places on them.

use std::path::Path;

use anyhow::{Context, Result};
use grid_planner::{Field, FieldBuilder, Frame, Obstacle, Planner, Point, Pose, Raster};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

/// Rows of cells, true where blocked, which are mirrored to fill a larger square.
pub struct City(Vec<Vec<bool>>);

impl City {
    pub fn read(path: &Path) -> Result<Self> {
        // The product's reader refuses all that is not well formed.
        wayfold::Map::read(path, &wayfold::MapOptions::default())
            .ok()
            .filter(|map| map.is_grid)
            .context("--city takes a Moving AI map")?;
        let text = std::fs::read_to_string(path)?;
        let rows = text
            .lines()
            .map(str::trim)
            .skip_while(|line| !line.eq_ignore_ascii_case("map"))
            .skip(1)
            .filter(|row| !row.is_empty());
        Ok(Self(rows.map(|row| row.chars().map(|cell| !".GS".contains(cell)).collect()).collect()))
    }

    /// Turned blocks on lots of 64 cells.
    pub fn generated() -> Result<Self> {
        let field = lots(16, 64.0).build()?;
        let is_blocked =
            |x: u32, y: u32| field.clearance(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5)) < 0.0;
        Ok(Self((0..1024).map(|y| (0..1024).map(|x| is_blocked(x, y)).collect()).collect()))
    }

    pub fn raster(&self, side: usize) -> Result<Raster> {
        let mirrored =
            |i: usize, size: usize| if (i / size).is_multiple_of(2) { i % size } else { size - 1 - i % size };
        let (mut raster, columns) =
            (Raster::blocked(side, side)?, Vec::from_iter((0..side).map(|x| mirrored(x, self.0[0].len()))));
        for y in 0..side {
            let row = &self.0[mirrored(y, self.0.len())];
            raster.set_row(y, &columns, |&x| row[x]);
        }
        Ok(raster)
    }

    pub fn builder(&self, side: usize) -> Result<FieldBuilder> {
        Ok(Field::builder().raster(self.raster(side)?, Frame::IDENTITY))
    }
}

/// Seeded numbers from 0 to 1.
pub fn shares(seed: u128) -> impl FnMut() -> f64 {
    let mut random = Pcg64Mcg::new(seed);
    move || f64::from(random.next_u32()) / (f64::from(u32::MAX) + 1.0)
}

/// A square of lots with this side, each with a turned rectangle.
pub fn lots(across: usize, side: f64) -> FieldBuilder {
    let mut share = shares(1);
    Field::builder().obstacles((0..across * across).map(|lot| {
        let pose = Pose::new(
            ((lot % across) as f64 + 0.5) * side,
            ((lot / across) as f64 + 0.5) * side,
            3.2 * share(),
        );
        let [x, y] = [share(), share()].map(|share| (0.1 + 0.2 * share) * side);
        Obstacle::polygon([(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| pose.to_world(Point::new(x, y))))
    }))
}

/// Seeded middles of cells that routes join, from the largest group among a few more than are asked for.
pub fn places(field: &Field, side: usize, count: usize) -> Result<Vec<Point>> {
    let mut share = shares(2);
    let drawn = std::iter::repeat_with(|| {
        Point::from([share(), share()].map(|share| (share * side as f64).floor() + 0.5))
    });
    let free: Vec<_> =
        drawn.take(100 * count).filter(|&place| field.clearance(place) > 0.0).take(2 * count).collect();
    let planner = Planner::new(field, 0.0)?.with_tolerance(1.0);
    let joined = |hub: &Point| {
        Vec::from_iter(free.iter().copied().filter(|&place| planner.route(*hub, place).is_ok()).take(count))
    };
    free.iter()
        .take(8)
        .map(joined)
        .find(|places| places.len() == count)
        .context("too little of the map is joined up")
}
