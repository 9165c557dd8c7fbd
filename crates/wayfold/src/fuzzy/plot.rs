//! One page for an engine: a panel of terms for each variable, then one of the surface for each output.

use fuzzy_core::{Engine, Slot};
use wayfold_geom::Vector;
use wayfold_render::Drawing;

use super::brief;
use super::surface::{CELL, Surface};
use super::terms::Terms;
use crate::draw::axes::along;
use crate::draw::{Header, area, palette};

/// In pixels. A frame's sides are whole numbers of cells, and of bands of the key.
const FRAME: [f64; 2] = [336.0, 216.0];
const PANEL: [f64; 2] = [464.0, 290.0];
const FIRST_CORNER: [f64; 2] = [62.0, 100.0];
const COLUMNS: usize = 3;
/// As many as fit on the largest page.
const MOST_PANELS: usize = 81;

/// An engine has too many variables for one page.
#[derive(Debug, thiserror::Error)]
#[error("the picture would have {0} panels, and a page holds {MOST_PANELS}")]
pub struct TooManyPanels(usize);

/// A picture of an engine.
pub struct Plot<'a> {
    /// Its heading.
    pub title: &'a str,
    /// The engine.
    pub engine: &'a Engine<'a>,
    /// The numbers of the one or two inputs that vary.
    pub varied: &'a [usize],
    /// A value for every input, at which those that do not vary are held.
    pub held: &'a [f64],
}

impl Plot<'_> {
    /// The drawing over the first two inputs, with any others at the middle of their ranges.
    pub fn overview(title: &str, engine: &Engine<'_>) -> Result<Drawing, TooManyPanels> {
        let middles =
            engine.design().inputs.iter().map(|input| input.extent()).map(|[low, high]| low.midpoint(high));
        let held = Vec::from_iter(middles);
        Plot { title, engine, varied: &[0, 1][..held.len().min(2)], held: &held }.drawing()
    }

    /// Draws the page.
    ///
    /// # Panics
    /// Unless `varied` and `held` are as they are described.
    pub fn drawing(&self) -> Result<Drawing, TooManyPanels> {
        let design = self.engine.design();
        let variables = design.variables().count();
        let panels = variables + design.outputs.len();
        if panels > MOST_PANELS {
            return Err(TooManyPanels(panels));
        }
        let columns = if panels == 4 { 2 } else { COLUMNS };
        let [width, height] = [columns as f64 * PANEL[0], panels.div_ceil(columns) as f64 * PANEL[1] + 64.0];
        let mut drawing = Drawing::new(width as u32, height as u32);
        self.header().write(&mut drawing);
        let frame = |panel: usize| {
            let [left, top] = [(panel % columns) as f64 * PANEL[0], (panel / columns) as f64 * PANEL[1]];
            area(FIRST_CORNER[0] + left, FIRST_CORNER[1] + top, Vector::from(FRAME))
        };
        let mut scratch = vec![Slot::EMPTY; self.engine.scratch_len()];
        let answer = self.engine.evaluate(self.held, &mut scratch).expect("every input has a value");
        for (number, variable) in design.variables().enumerate() {
            let output = number.checked_sub(design.inputs.len()).map(|output| &design.outputs[output]);
            let is_weighted = output.is_some_and(|output| output.defuzzifier.is_weighted());
            let role = if output.is_some() { "Terms of an output" } else { "Terms of an input" };
            Terms { variable, number, is_weighted, answer }.draw(&mut drawing, frame(number), role);
        }
        let inputs: Vec<_> = self
            .varied
            .iter()
            .map(|&input| (design.inputs[input].name, design.inputs[input].extent()))
            .collect();
        for ((panel, output), rows) in
            (variables..).zip(design.outputs).zip(self.sample(&inputs, &mut scratch))
        {
            Surface { name: output.variable.name, inputs: &inputs, rows }.draw(&mut drawing, frame(panel));
        }
        Ok(drawing)
    }

    fn header(&self) -> Header {
        let inputs = self.engine.design().inputs.iter().zip(self.held).enumerate();
        let held = inputs.filter(|(number, _)| !self.varied.contains(number));
        let held: Vec<_> =
            held.map(|(_, (input, &value))| format!("{} = {}", input.name, brief(value))).collect();
        let caption =
            (!held.is_empty()).then(|| (format!("Surfaces are at {}", held.join(", ")), palette::FAINT_INK));
        Header { title: self.title.to_owned(), captions: Vec::from_iter(caption) }
    }

    /// For each output, its rows of values.
    fn sample(&self, inputs: &[(&str, [f64; 2])], scratch: &mut [Slot]) -> Vec<Vec<Vec<Option<f64>>>> {
        let counts =
            if inputs.len() == 1 { [FRAME[0] as usize, 1] } else { FRAME.map(|side| (side / CELL) as usize) };
        let mut surfaces = vec![vec![Vec::new(); counts[1]]; self.engine.design().outputs.len()];
        let mut values = self.held.to_vec();
        for cell in (0..counts[1]).flat_map(|row| (0..counts[0]).map(move |column| [column, row])) {
            for (axis, (&input, (_, span))) in self.varied.iter().zip(inputs).enumerate() {
                values[input] = along(*span, (cell[axis] as f64 + 0.5) / counts[axis] as f64);
            }
            let answer = self.engine.evaluate(&values, scratch).ok();
            for (output, rows) in surfaces.iter_mut().enumerate() {
                rows[cell[1]].push(answer.and_then(|answer| answer.output(output).ok()));
            }
        }
        surfaces
    }
}
