//! The coordinates that the page shows for the pointer.

use serde::Serialize;
use wayfold_geom::{Bounds, Point};

/// The number of samples along each side of the stage. The page interpolates them with a polynomial, so it needs no map
/// projection.
const SAMPLES: u8 = 7;

/// The user's coordinates at an even lattice over the stage.
#[derive(Default, Serialize)]
pub struct Coordinates {
    /// From the top down, and each from the left.
    rows: Vec<Vec<[f64; 2]>>,
    decimals: usize,
    period: Option<f64>,
}

impl Coordinates {
    pub fn new(
        stage: Bounds,
        decimals: usize,
        period: Option<f64>,
        of_pixel: impl Fn(Point) -> Point,
    ) -> Self {
        let middle = of_pixel(stage.center()).x;
        let sample = |column: u8, row: u8| {
            let shares = Point::new(column.into(), row.into()) / f64::from(SAMPLES - 1);
            let place = of_pixel(stage.min + stage.size().component_mul(&shares.coords));
            // No polynomial can follow the jump at the antimeridian.
            let jump = period.map_or(0.0, |period| period * ((place.x - middle) / period).round());
            [place.x - jump, place.y]
        };
        let row = |row| (0..SAMPLES).map(|column| sample(column, row)).collect();
        Self { rows: (0..SAMPLES).map(row).collect(), decimals, period }
    }
}
