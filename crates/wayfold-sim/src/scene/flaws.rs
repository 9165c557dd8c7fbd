//! What real hardware does that its navigator is not told of.

/// The flaws of a simulated robot. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flaws {
    /// In seconds: how much longer the time constant of the wheels' speed loop is than the robot's `lag` says.
    pub lag: f64,
    /// In a turn, the body slides outwards at its speed times its turn rate times this. Odometry does not see that.
    pub sideslip: f64,
    /// The standard deviation of the measured speed, and of the measured turn rate.
    pub encoder_noise: f64,
    /// The share of periods in which the navigator is late. Its last command then holds, and its scans wait.
    pub late_steps: f64,
    /// Whether a lidar takes its beams one after another, over all the time between two scans.
    pub sweep: bool,
    /// The share of a lidar's beams that fail, and read NaN or 0.
    pub dropouts: f64,
    /// The share of a lidar's beams at an edge that read between the two surfaces.
    pub mixed_pixels: f64,
    /// Pairs of angles between which a lidar's beams hit a mast, as they do in its declared blind sectors.
    pub masts: Vec<[f64; 2]>,
    /// With one, odometry has a frame of its own, and the robot is told its pose on the map too.
    pub localiser: Option<Localiser>,
}

/// A localiser whose error jumps to a new value each second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Localiser {
    /// The greatest error of its position.
    pub error: f64,
    /// The greatest error of its heading.
    pub turn_error: f64,
}
