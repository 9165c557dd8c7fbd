//! The panel that shows one variable's terms.

use fuzzy_core::{Answer, Shape as Meaning, Variable};
use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use crate::draw::axes::{Axes, LABEL_SIZE, along, label, span_of};
use crate::draw::palette::SERIES;

/// More than this hide one another.
const MOST_TERMS: usize = 100;
const SAMPLES: u32 = 600;

pub struct Terms<'a> {
    pub variable: &'a Variable<'a>,
    /// Among the inputs and then the outputs.
    pub number: usize,
    /// Whether it is an output that takes a weighted average or sum.
    pub is_weighted: bool,
    pub answer: Answer<'a>,
}

impl Terms<'_> {
    pub fn draw(&self, drawing: &mut Drawing, frame: Bounds, role: &str) {
        // The room above 1 is for the names.
        let axes = Axes::new(frame, self.span(), [0.0, 1.19]);
        axes.draw_grid(drawing);
        axes.draw_scales(drawing, self.variable.name, role);
        let curves = (0..self.variable.terms.len().min(MOST_TERMS))
            .filter_map(|term| Some((term, self.curve(term, &axes)?)));
        let (mut names, mut drawn) = (Vec::new(), 0);
        for ((term, curve), color) in curves.zip(SERIES.into_iter().cycle()) {
            names.extend(name_over(&curve, self.variable.terms[term].name, color, frame, &names));
            // Where a term is 0, its line would only hide those of the others.
            let runs = curve.chunk_by(|a, b| a.y.min(b.y) < frame.max.y).filter(|run| run.len() > 1);
            drawing.draw(Shape::Lines(runs.map(<[_]>::to_vec).collect()), Style::stroke(color, 1.8));
            drawn += 1;
        }
        names.into_iter().for_each(|name| drawing.write(name));
        if let hidden @ 1.. = self.variable.terms.len() - drawn {
            let why =
                if self.variable.terms.len() > MOST_TERMS { "not drawn" } else { "functions of the inputs" };
            let note = label(&format!("terms that are {why}: {hidden}"), frame.center().x, frame.center().y);
            drawing.write(note.aligned(Align::Center).with_halo(Color::WHITE));
        }
    }

    /// Crisp values may lie outside the range. If there are any, the panel is fitted to them.
    fn span(&self) -> [f64; 2] {
        let constants = self.variable.terms.iter().filter_map(|term| match term.shape {
            Meaning::Constant(value) if self.is_weighted => Some(value),
            _ => None,
        });
        match constants.clone().next() {
            Some(_) => [-0.1, 1.1].map(|share| along(span_of(constants.clone()), share)),
            None => self.variable.extent(),
        }
    }

    fn curve(&self, term: usize, axes: &Axes) -> Option<Vec<Point>> {
        let own = &self.variable.terms[term];
        match own.shape {
            Meaning::Constant(value) if self.is_weighted => {
                Some([0.0, 1.0].map(|y| axes.pixel(value, y)).into())
            }
            Meaning::Linear(_) | Meaning::Formula(_) if self.is_weighted => None,
            _ => {
                let even = (0..=SAMPLES).map(|sample| along(axes.x, f64::from(sample) / f64::from(SAMPLES)));
                // Sampling at the knots too shows a term that is narrower than a pixel.
                let mut xs: Vec<_> = even.chain(self.variable.knots(own)).collect();
                xs.sort_by(f64::total_cmp);
                Some(
                    xs.into_iter().map(|x| axes.pixel(x, self.answer.degree(self.number, term, x))).collect(),
                )
            }
        }
    }
}

/// Places a term's name above the middle of its top, on the first of two lines where it overlaps no other name.
fn name_over(curve: &[Point], name: &str, color: Color, frame: Bounds, others: &[Text]) -> Option<Text> {
    let top = curve.iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
    let summit =
        curve.iter().skip_while(|point| point.y > top + 0.5).take_while(|point| point.y <= top + 0.5);
    let middle = Bounds::around(summit.copied()).center();
    let text = |at: Point| {
        Text::new(name, at, LABEL_SIZE, color).aligned(Align::Center).shortened(frame.size().x / 2.0)
    };
    let half = text(middle).bounds().size().x / 2.0 + 3.0;
    let x = middle.x.min(frame.max.x - half).max(frame.min.x + half);
    let places = [9.0, 23.0].map(|rise| text(Point::new(x, top) - Vector::new(0.0, rise)));
    places.into_iter().find(|text| others.iter().all(|other| !other.bounds().overlaps(&text.bounds())))
}
