//! Scans a site along parallel rows, for the stretches in which a band of some width is free.

use grid_planner::{Axes, Bounds, Edge, Field, Point, Pose};

/// From and to, along a row.
pub(super) type Span = [f64; 2];

/// The site in a frame whose x runs along the rows. Rows are at whole multiples of the pitch, wherever the site ends.
pub(super) struct Scan<'a> {
    field: &'a Field,
    pub axes: Axes,
    walls: Vec<Edge>,
    pub extent: Span,
    pub pitch: f64,
    first_row: f64,
    pub rows: usize,
}

impl<'a> Scan<'a> {
    pub fn new(field: &'a Field, heading: f64, area: Bounds, pitch: f64) -> Self {
        let axes = Pose::new(0.0, 0.0, heading).axes();
        let walls =
            field.edges_in(area).map(|it| Edge::new(axes.to_body(it.from), axes.to_body(it.to))).collect();
        let Bounds { min, max } = Bounds::around(area.corners().map(|corner| axes.to_body(corner)));
        let first_row = (min.y / pitch).floor();
        let rows = ((max.y / pitch).ceil() - first_row) as usize + 1;
        Self { field, axes, walls, extent: [min.x, max.x], pitch, first_row, rows }
    }

    /// The y of a row, which may lie between two.
    pub fn offset(&self, row: f64) -> f64 {
        (self.first_row + row) * self.pitch
    }

    /// For each row, the spans of at least `shortest` in which nothing is within `half` of it.
    pub fn free_spans(&self, half: f64, shortest: f64) -> Vec<Vec<Span>> {
        let mut blocked = vec![Vec::<Span>::new(); self.rows];
        let row_at = |y: f64| y / self.pitch - self.first_row;
        for wall in &self.walls {
            let Bounds { min, max } = wall.bounds();
            let (first, end) =
                (row_at(min.y - half).ceil() as usize, (row_at(max.y + half).floor() + 1.0) as usize);
            for (row, spans) in blocked.iter_mut().enumerate().take(end).skip(first) {
                let [from, to] = within_band(wall, self.offset(row as f64), half);
                // The walls of an outline come in order, so most only lengthen the last span.
                match spans.last_mut() {
                    Some(last) if from <= last[1] && last[0] <= to => {
                        *last = [last[0].min(from), last[1].max(to)]
                    }
                    _ => spans.push([from, to]),
                }
            }
        }
        blocked.into_iter().enumerate().map(|(row, spans)| self.gaps(row, spans, shortest)).collect()
    }

    fn gaps(&self, row: usize, mut blocked: Vec<Span>, shortest: f64) -> Vec<Span> {
        blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut gaps, [mut start, last]) = (Vec::new(), self.extent);
        for [from, to] in blocked.into_iter().chain([[last; 2]]) {
            let end = from.min(last);
            let middle = Point::new(start.midpoint(end), self.offset(row as f64));
            if end - start >= shortest && self.field.clearance(self.axes.to_world(middle)) > 0.0 {
                gaps.push([start, end]);
            }
            start = start.max(to);
        }
        gaps
    }
}

/// The x of the part of a wall that is within `half` of `y`.
fn within_band(wall: &Edge, y: f64, half: f64) -> Span {
    let rise = wall.step().y;
    let ends = [(y - half, 0.0), (y + half, 1.0)].map(|(y, level)| {
        wall.at(if rise.abs() < 1e-9 { level } else { ((y - wall.from.y) / rise).clamp(0.0, 1.0) }).x
    });
    [ends[0].min(ends[1]), ends[0].max(ends[1])]
}

/// What two spans have in common. It runs backwards if that is nothing.
pub(super) fn common(a: Span, b: Span) -> Span {
    [a[0].max(b[0]), a[1].min(b[1])]
}

pub(super) fn length([from, to]: Span) -> f64 {
    to - from
}

#[cfg(test)]
mod tests {
    use grid_planner::{Obstacle, Polygon};

    use super::*;

    #[test]
    fn a_post_cuts_only_the_bands_that_touch_it() {
        let hall = Polygon::rectangle(Point::origin(), Point::new(20.0, 6.0));
        let post = Obstacle::rectangle(Point::new(8.0, 2.9), Point::new(9.0, 3.1));
        let field = Field::builder().boundary([hall]).obstacle(post).build().unwrap();
        let spans = Scan::new(&field, 0.0, field.bounds(), 1.0).free_spans(0.95, 1.0);
        let lengths: Vec<Vec<_>> =
            spans.iter().map(|row| row.iter().map(|&it| length(it).round()).collect()).collect();
        let cut = vec![8.0, 11.0];
        assert_eq!(lengths, [vec![], vec![20.0], cut.clone(), cut.clone(), cut, vec![20.0], vec![]]);
    }
}
