//! The steps of a robot in a scene, simulated or logged, and the parts of a figure that tell of them.

use wayfold_control::{Rig, Sensor};
use wayfold_geom::{Bounds, Vector};
use wayfold_map::{Mover, Obstacle};
use wayfold_render::Style;
use wayfold_sim::Step;

use super::symbols::{UNMAPPED, color, markers, runs, speed_zones};
use crate::draw::{Curve, Figure, Graph, Graphs, Header, Legend, ONE_WAY, Sample, world};
use crate::drive::{DriveScene, Weights, wording};

#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub source: &'a DriveScene,
    /// There is at least one, and the first is at time 0.
    pub steps: &'a [Step],
    /// For each decision.
    pub weights: &'a [Option<Weights>],
    /// With the tracks that they really took.
    pub movers: &'a [Mover],
    pub has_collided: bool,
}

impl Trip<'_> {
    /// The world is no larger than `largest` pixels. The legend has what every form shows, and can be added to.
    pub fn figure(&self, header: Header, largest: Vector, graphs: Vec<Graph>) -> Figure {
        let x_end = self.steps[self.steps.len() - 1].time.max(self.source.scene.rig.dynamics().period);
        Figure {
            header,
            world: self.extent(),
            is_grid: false,
            largest,
            beside: 0.0,
            legend: self.legend(),
            graphs: Graphs { x_name: "Time in s", x_end, graphs },
        }
    }

    pub fn curve(&self, name: &str, value: impl Fn(&Step) -> f64) -> Curve {
        Curve::new(name, self.steps.iter().map(|step| (step.time, value(step))))
    }

    /// Its bands give each step's reason, which the trail cannot show where the robot stands or turns on the spot.
    pub fn speed_graph(&self) -> Graph {
        let bands =
            runs(self.steps).map(|(reason, run)| ([run[0].time, run[run.len() - 1].time], color(reason)));
        let speeds = self.steps.iter().map(|step| (step.time, step.twist.speed));
        Graph {
            bands: bands.collect(),
            ..Graph::of_speed(self.source.scene.rig.dynamics().max_speed, speeds)
        }
    }

    /// There is none unless behaviours were blended.
    pub fn weights_graph(&self) -> Option<Graph> {
        let first = self.weights.iter().flatten().next()?.named();
        let of = |i: usize| {
            let weights = self.weights.iter().map(|weights| weights.map_or(f64::NAN, |all| all.named()[i].1));
            Curve::new(first[i].0, self.steps.iter().map(|step| step.time).zip(weights))
        };
        Some(Graph::new("Weights of the behaviours", (0..first.len()).map(of)))
    }

    pub fn turn_graph(&self) -> Graph {
        Graph::new("Turn rate in °/s", [self.curve("", |step| step.twist.turn_rate.to_degrees())])
    }

    fn legend(&self) -> Legend {
        let scene = &self.source.scene;
        let mut legend = Legend::of_markers(markers(scene).map(|(marker, _)| marker));
        for (reason, _) in wording::reason_counts(self.steps) {
            legend.add(Sample::Line(Style::stroke(color(reason), 3.0)), wording::brief(reason));
        }
        if scene.map.is_some() && !scene.obstacles.is_empty() {
            legend.add(Sample::Patch(world::OBSTACLE), "on the map");
            legend.add(Sample::Patch(UNMAPPED), "not on the map");
        } else if scene.map.is_some() || !scene.obstacles.is_empty() {
            legend.add(Sample::Patch(world::OBSTACLE), "obstacle");
        }
        if scene.keepouts.is_some() {
            legend.add(Sample::Patch(world::KEEPOUT), "keep-out");
        }
        speed_zones(scene).add_to_legend(&mut legend);
        if scene.map.as_ref().is_some_and(|map| !map.one_way().is_empty()) {
            legend.add(Sample::Patch(ONE_WAY), "one-way zone");
        }
        if !self.movers.is_empty() {
            legend.add(Sample::Disc(7.0, world::MOVER), "mover");
        }
        legend
    }

    /// The area to show: the trip with its surroundings, and the scene's obstacles unless they are far larger.
    fn extent(&self) -> Bounds {
        let scene = &self.source.scene;
        let places = self.steps.iter().map(|step| step.pose.position).chain(markers(scene).map(|(_, at)| at));
        let trip = Bounds::around(places).grown(scene.rig.robot().train_reach() + 0.8);
        let corners = scene.obstacles.iter().flat_map(|obstacle| match obstacle {
            Obstacle::Disc { center, .. } => std::slice::from_ref(center),
            Obstacle::Polygon(polygon) => &polygon.outline,
            Obstacle::Line(points) => points,
        });
        let farthest = trip.grown(trip.span().max(4.0) / 2.0);
        let around = Bounds::around(corners.map(|&corner| farthest.nearest(corner))).grown(0.4);
        trip.grown(if scene.map.is_some() || !self.movers.is_empty() { 2.0 } else { 0.0 }).union(&around)
    }
}

/// That of the sensor that sees farthest.
pub fn sensor_range(rig: &Rig) -> f64 {
    rig.sensors().iter().map(Sensor::range).fold(0.0, f64::max)
}
