//! Curves against the iteration, as in the paper's figures 10 to 12.

use arm_planner::Joints;
use arm_planner::paper::Signals;
use wayfold_geom::{Bounds, Point};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use super::Reach;
use crate::fuzzy::axes::Axes;
use crate::picture::graphs::thinned;
use crate::picture::palette::{BATCH, INK};

const JOINT_COLORS: [Color; 6] = [BATCH[0], BATCH[2], BATCH[4], BATCH[3], BATCH[1], INK];

pub struct Graph {
    title: &'static str,
    /// One, or one for each joint.
    curves: Vec<Vec<f64>>,
}

pub fn of(reach: &Reach<'_>) -> Vec<Graph> {
    let (arm, steps) = (&reach.task.scene.arm, &reach.episode.steps);
    let degrees = |title, rows: Vec<Joints>| {
        let curve = |joint: usize| rows.iter().map(|row| row[joint].to_degrees()).collect();
        Graph { title, curves: (0..arm.links().len()).map(curve).collect() }
    };
    let signal = |title, value: fn(&Signals) -> f64| {
        let curve = |joint: usize| reach.signals.iter().map(|both| value(&both[joint])).collect();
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
    graphs.push(Graph { title: "Clearance in m, up to the sensors' range", curves: vec![clearances] });
    graphs
}

impl Graph {
    pub fn draw(&self, drawing: &mut Drawing, frame: Bounds) {
        let values = self.curves.iter().flatten();
        let [low, high] = values.fold([0.0_f64; 2], |[low, high], &value| [low.min(value), high.max(value)]);
        let headroom = 0.06 * (high - low);
        let axes =
            Axes::new(frame, [0.0, self.curves[0].len().max(1) as f64], [low - headroom, high + headroom]);
        axes.draw_grid(drawing);
        for (joint, (curve, color)) in self.curves.iter().zip(JOINT_COLORS).enumerate() {
            let pixels: Vec<_> =
                curve.iter().enumerate().map(|(at, &value)| axes.pixel(at as f64, value)).collect();
            drawing.draw(Shape::line(thinned(&pixels)), Style::stroke(color, 1.4));
            if self.curves.len() > 1 {
                let at = Point::new(
                    frame.max.x - 52.0 * (self.curves.len() - 1 - joint) as f64,
                    frame.min.y - 11.0,
                );
                drawing
                    .write(Text::new(&format!("joint {}", joint + 1), at, 12.0, color).aligned(Align::Right));
            }
        }
        axes.draw_scales(drawing, "Iteration", self.title);
    }
}
