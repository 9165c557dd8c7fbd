//! The header, legend and graphs of an arm's picture, film and page.

use arm_planner::paper::Signals;
use arm_planner::{Goal, Joints};
use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::Style;

use super::stage::{GOAL_POSTURE, TRAIL};
use super::{Method, Reach};
use crate::draw::{Curve, Figure, Graph, Graphs, Header, Legend, Marker, Sample, world};

impl Reach<'_> {
    pub(super) fn figure(&self, title: &str) -> Figure {
        let planner = match self.method {
            Some(Method::Paper) => "the paper's planner",
            Some(Method::Tuned) => "the tuned neuro-fuzzy planner",
            Some(Method::Full) => "the full planner",
            None => "your controller",
        };
        Figure {
            header: Header::of_run(
                format!("{title}, by {planner}"),
                self.ending(),
                self.episode.status.is_success(),
            ),
            world: Bounds::around([Point::origin()]).grown(1.2 * self.task.scene.arm.reach()),
            is_grid: false,
            largest: Vector::repeat(Figure::SMALLEST.x),
            beside: 0.0,
            legend: self.legend(),
            graphs: Graphs {
                x_name: "Iteration",
                x_end: self.episode.iterations().max(1) as f64,
                graphs: self.graphs(),
            },
        }
    }

    /// What the arm does at an iteration. For the last iteration, how the episode ended.
    pub(super) fn caption(&self, iteration: usize) -> String {
        let reason = self.episode.steps[iteration].reason;
        reason.map_or_else(|| self.ending(), |reason| format!("Iteration {iteration}: {}", reason.name()))
    }

    fn legend(&self) -> Legend {
        let (scene, mut legend) = (&self.task.scene, Legend::default());
        let goal = match scene.goal {
            Goal::Angles(_) => Sample::Line(Style::stroke(GOAL_POSTURE, 6.0)),
            Goal::Tip(_) => Sample::Marker(Marker::Goal),
        };
        legend.add(goal, "goal");
        legend.add(Sample::Line(TRAIL), "way of the tip");
        if !scene.obstacles.is_empty() {
            legend.add(Sample::Patch(world::OBSTACLE), "obstacle");
        }
        if !scene.movers.is_empty() {
            legend.add(Sample::Disc(7.0, world::MOVER), "mover");
        }
        legend
    }

    /// As in the paper's figures 10 to 12.
    fn graphs(&self) -> Vec<Graph> {
        let (arm, steps) = (&self.task.scene.arm, &self.episode.steps);
        let name = |joint: usize| format!("joint {}", joint + 1);
        let degrees = |title, rows: Vec<Joints>| {
            let of = |joint: usize| curve(&name(joint), rows.iter().map(|row| row[joint].to_degrees()));
            Graph::new(title, (0..arm.links().len()).map(of))
        };
        let signal = |title, value: fn(&Signals) -> f64| {
            let of = |joint: usize| curve(&name(joint), self.signals.iter().map(|both| value(&both[joint])));
            Graph::new(title, (0..2).map(of))
        };
        let mut graphs = vec![
            degrees("Angle θ in degrees", steps.iter().map(|step| step.angles).collect()),
            degrees(
                "Step Δθ in degrees",
                steps.array_windows().map(|[from, to]| to.angles - from.angles).collect(),
            ),
        ];
        if !self.signals.is_empty() {
            graphs.extend([
                signal("The network's code", |it| it.code.into()),
                signal("Modified distance d in m, positive on the left", |it| it.distance),
                signal("Its change Δd in m", |it| it.change),
                signal("Trial step S in degrees", |it| it.trial.to_degrees()),
            ]);
        }
        let clearances = steps.iter().map(|step| step.clearance.clamp(0.0, arm.sensor_range()));
        graphs.push(Graph::new("Clearance in m, up to the sensors' range", [curve("", clearances)]));
        graphs
    }
}

/// A curve of one value for each iteration.
fn curve(name: &str, values: impl Iterator<Item = f64>) -> Curve {
    Curve::new(name, (0..).map(f64::from).zip(values))
}
