//! What a node shows of itself: its plan, its occupancy grid, the movers, and its diagnostics.

use wayfold_geom::{Point, Pose, Vector, heading};
use wayfold_msgs::{
    Cells, ColorRGBA, DiagnosticArray, DiagnosticStatus, Header, Marker, MarkerArray, OccupancyGrid, Path,
    Vector3,
};
use wayfold_navigate::Seen;

use crate::Navigation;

/// The local grid has so many cells along a side, each of so many metres.
const GRID_CELLS: usize = 120;
const RESOLUTION: f64 = 0.05;

impl Navigation {
    /// What is left of the route. It is empty without a goal.
    pub fn plan_message(&self) -> Path {
        let route =
            self.progress().and(self.navigator.as_ref()).map_or(Vec::new(), |navigator| navigator.route());
        let facing = |at: usize| heading(route[(at + 1).min(route.len() - 1)] - route[at.saturating_sub(1)]);
        let poses = (0..route.len()).map(|at| Pose { position: route[at], heading: facing(at) });
        Path::new(self.inputs.clock.now(), self.inputs.goal_frame(), poses)
    }

    /// What has been sensed round the robot, in the frame of the odometry.
    pub fn occupancy_message(&self) -> Option<OccupancyGrid> {
        let (grid, robot) = (self.navigator.as_ref()?.memory()?, self.seen.as_ref()?.odometry?.position);
        let corner = Point::from(
            robot.coords.map(|at| ((at / RESOLUTION).round() - (GRID_CELLS / 2) as f64) * RESOLUTION),
        );
        let center = |cell: usize| {
            corner
                + Vector::new((cell % GRID_CELLS) as f64 + 0.5, (cell / GRID_CELLS) as f64 + 0.5) * RESOLUTION
        };
        let cells = (0..GRID_CELLS * GRID_CELLS).map(|cell| match grid.seen(center(cell)) {
            Seen::Occupied => Cells::OCCUPIED,
            Seen::Unseen => Cells::UNKNOWN,
            Seen::Free | Seen::Presumed => 0,
        });
        Some(OccupancyGrid::new(self.odometry_header(), corner, RESOLUTION, GRID_CELLS, cells.collect()))
    }

    /// A disc for each mover, and an arrow to where it will be in a second. The first marker deletes the old ones.
    pub fn movers_message(&self) -> MarkerArray {
        const ARROW: i32 = 0;
        const CYLINDER: i32 = 3;
        const DELETE_ALL: i32 = 3;
        let blank = Marker {
            header: self.odometry_header(),
            color: ColorRGBA { r: 1.0, g: 0.5, b: 0.0, a: 0.7 },
            ..Marker::default()
        };
        let movers = self.navigator.iter().flat_map(|navigator| navigator.movers()).zip(0..).flat_map(
            |(mover, id)| {
                let (pose, width) =
                    (Pose { position: mover.center, heading: heading(mover.velocity) }, 2.0 * mover.radius);
                [
                    ("movers", CYLINDER, [width, width, 0.1]),
                    ("velocities", ARROW, [mover.velocity.norm(), 0.05, 0.05]),
                ]
                .map(|(ns, shape, [x, y, z])| Marker {
                    ns: ns.to_owned(),
                    id,
                    r#type: shape,
                    pose: pose.into(),
                    scale: Vector3 { x, y, z },
                    ..blank.clone()
                })
            },
        );
        MarkerArray {
            markers: [Marker { action: DELETE_ALL, ..blank.clone() }].into_iter().chain(movers).collect(),
        }
    }

    /// The status, under the name of a `node`.
    pub fn diagnostics_message(&self, node: &str) -> DiagnosticArray {
        let (level, message) = (wayfold_msgs::Byte(self.status().level as u8), self.status().message.clone());
        let status = DiagnosticStatus {
            level,
            name: format!("{node}: navigator"),
            message,
            hardware_id: node.to_owned(),
            values: Vec::new(),
        };
        DiagnosticArray { header: Header::new(self.inputs.clock.now(), ""), status: vec![status] }
    }

    fn odometry_header(&self) -> Header {
        Header::new(self.inputs.clock.now(), self.inputs.odometry_frame())
    }
}
