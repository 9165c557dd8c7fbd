//! The lengths that everything else is measured in, from the robot's size.

use wayfold_control::Rig;

use crate::costmap::TILE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The side of a cell of the costmap.
    pub cell: f64,
    /// The inscribed radius, with the margin: the least clearance of the reference point with which the body can pass
    /// straight through.
    pub inscribed: f64,
    /// The circumscribed radius, with the margin: the least clearance with which it can turn on the spot.
    pub circumscribed: f64,
    /// With less clearance than this, a long body is steered by Hybrid A*. It is 0 for a compact body.
    pub cramped: f64,
    /// The inflation radius: a cell with less clearance costs more.
    pub inflation: f64,
    /// The costmap tells clearances up to this.
    pub farthest: f64,
    /// How much wider a gap may turn out to be than it seems, on each side, before it has been looked at closely.
    pub blur: f64,
    /// The usual blur, and the larger one that is tried before a goal is given up.
    pub blurs: [f64; 2],
}

impl Scale {
    pub fn of(rig: &Rig) -> Self {
        let body = &rig.robot().footprint;
        let half_width = body.bounds().max.y.min(-body.bounds().min.y).max(body.reach() / 20.0);
        let circumscribed = body.reach() + rig.margin();
        let inflation = circumscribed + (1.2 * half_width).min(0.25);
        // Cells are large enough that a point changes the clearance only in its own tile and the eight round it.
        let cell = (half_width / 4.0).clamp(0.01, 0.05).max(inflation / (TILE - 6) as f64);
        let blurs = if rig.is_coarse() { [1.5 * cell, 0.6 * half_width.max(2.5 * cell)] } else { [0.0; 2] };
        // Sonars make gaps seem narrower than they are. Without the blur, the robot would manoeuvre in the open.
        let cramped =
            if body.reach() > 1.8 * half_width { 0.85 * circumscribed - 2.0 * blurs[0] } else { 0.0 };
        Self {
            cell,
            inscribed: half_width + rig.margin(),
            circumscribed,
            cramped,
            inflation,
            farthest: inflation + 5.0 * cell,
            blur: blurs[0],
            blurs,
        }
    }

    /// The least clearance of a path through cell centres. It is under the inscribed radius, since the best line can lie
    /// half a cell to one side.
    pub fn least(&self) -> f64 {
        self.inscribed - self.cell / 2.0 - self.blur
    }
}
