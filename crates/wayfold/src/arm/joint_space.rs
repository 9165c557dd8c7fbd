//! The first two joints against each other: where the arm would touch something fixed, and the path that it took.

use arm_planner::Joints;
use wayfold_geom::{Bounds, Point};
use wayfold_render::{Drawing, Shape, Style};
use wayfold_sim::arm::World;

use super::Reach;
use crate::draw::axes::{Axes, inside};
use crate::draw::{Marker, palette};

/// In pixels.
const CELL: f64 = 2.0;

pub fn draw(reach: &Reach<'_>, drawing: &mut Drawing, panel: Bounds) -> Axes {
    let (scene, steps) = (&reach.task.scene, &reach.episode.steps);
    let [x, y] = [0, 1].map(|joint| scene.arm.links()[joint].limits.map(f64::to_degrees));
    let axes = Axes::new(inside(panel), x, y);
    let pixel = |angles: &Joints| pixel(&axes, angles);
    axes.draw_grid(drawing);
    // With more links, what is blocked depends on the other joints too.
    let is_whole = scene.arm.links().len() == 2;
    if is_whole {
        drawing.draw(blocked(reach, &axes), Style::fill(palette::OBSTACLE));
    }
    let way = steps.iter().rev().step_by(1 + steps.len() / 10_000).map(|step| pixel(&step.angles));
    drawing.draw(Shape::line(way), Style::stroke(palette::ROUTE, 2.0));
    let goal =
        if reach.episode.status.is_success() { &steps[steps.len() - 1].angles } else { &reach.task.goal };
    Marker::Start.draw(drawing, pixel(&scene.start), 0.9);
    Marker::Goal.draw(drawing, pixel(goal), 0.9);
    let note = if is_whole { "; grey is blocked by something fixed" } else { "" };
    axes.draw_scales(drawing, "Joint 1 in degrees", &format!("Joint 2 in degrees{note}"));
    axes
}

pub fn pixel(axes: &Axes, angles: &Joints) -> Point {
    axes.pixel(angles[0].to_degrees(), angles[1].to_degrees())
}

/// A box for each run of blocked cells in a column.
fn blocked(reach: &Reach<'_>, axes: &Axes) -> Shape {
    let (arm, world) = (&reach.task.scene.arm, World::new(&reach.task.scene));
    let counts = axes.frame.size().map(|side| (side / CELL).round());
    let degrees = |cell: [f64; 2]| {
        [0, 1].map(|axis| {
            [axes.x, axes.y].map(|[low, high]| low + (high - low) * cell[axis] / counts[axis])[axis]
        })
    };
    let corner = |column: u32, row: u32| -> Point {
        let [x, y] = degrees([column, row].map(f64::from));
        axes.pixel(x, y)
    };
    let (rows, mut boxes): (Vec<_>, _) = ((0..counts.y as u32).collect(), Vec::new());
    for column in 0..counts.x as u32 {
        let is_blocked = |&row: &u32| {
            let middle = degrees([column, row].map(|it| f64::from(it) + 0.5));
            (row, world.fixed_gap(&arm.each(|joint, _| middle[joint].to_radians())) <= 0.0)
        };
        let cells: Vec<_> = rows.iter().map(is_blocked).collect();
        for run in cells.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let ends = [corner(column, run[0].0), corner(column + 1, run[run.len() - 1].0 + 1)];
            boxes.push(Bounds::around(ends).corners().to_vec());
        }
    }
    Shape::Rings(boxes)
}
