//! Curves against the iteration, as in the paper's figures 10 to 12.

use arm_planner::Joints;
use arm_planner::paper::Signals;

use super::Reach;
use crate::picture::curves::{Base, Graph};

pub fn base(reach: &Reach<'_>) -> Base {
    Base { name: "Iteration", step: 1.0, steps: reach.episode.iterations() }
}

pub fn of(reach: &Reach<'_>) -> Vec<Graph> {
    let (arm, steps) = (&reach.task.scene.arm, &reach.episode.steps);
    let name = |joint: usize| format!("joint {}", joint + 1);
    let degrees = |title, rows: Vec<Joints>| {
        let curve = |joint: usize| (name(joint), rows.iter().map(|row| row[joint].to_degrees()).collect());
        Graph { title, curves: (0..arm.links().len()).map(curve).collect() }
    };
    let signal = |title, value: fn(&Signals) -> f64| {
        let curve =
            |joint: usize| (name(joint), reach.signals.iter().map(|both| value(&both[joint])).collect());
        Graph { title, curves: (0..2).map(curve).collect() }
    };
    let clearances = steps.iter().map(|step| step.clearance.clamp(0.0, arm.sensor_range())).collect();
    let mut graphs = vec![
        degrees("Angle θ in degrees", steps.iter().map(|step| step.angles).collect()),
        degrees(
            "Step Δθ in degrees",
            steps.array_windows().map(|[from, to]| to.angles - from.angles).collect(),
        ),
    ];
    if !reach.signals.is_empty() {
        graphs.extend([
            signal("The network's code", |it| it.code.into()),
            signal("Modified distance d in m, positive on the left", |it| it.distance),
            signal("Its change Δd in m", |it| it.change),
            signal("Trial step S in degrees", |it| it.trial.to_degrees()),
        ]);
    }
    graphs.push(Graph {
        title: "Clearance in m, up to the sensors' range",
        curves: vec![(String::new(), clearances)],
    });
    graphs
}
