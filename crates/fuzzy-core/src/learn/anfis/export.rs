//! A model as an ordinary engine, in the table's own units.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::membership::{Curve, Membership};
use super::model::Model;
use super::premises::{DEFAULT_WEIGHT, Premises};
use crate::files::EngineFile;
use crate::learn::table::Spread;
use crate::{
    Block, Conclusion, Condition, Defuzzifier, Design, Flaw, Operators, Output, Rule, Shape, Term, Variable,
};

/// The default rule's term. Each input without terms has it too, since some programs want a term for every input.
const ANYTHING: Term<'static> = Term::new(
    "anything",
    Shape::Trapezoid(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::INFINITY),
);

/// `names` and `spreads` are those of the inputs, and then of the target.
pub(super) fn engine(model: &Model, names: &[&str], spreads: &[Spread]) -> Result<EngineFile, Flaw> {
    let (premises, target) = (&model.premises, names.len() - 1);
    let orders = Vec::from_iter((0..target).map(|input| left_to_right(premises, input)));
    let labels = Vec::from_iter(orders.iter().map(|order| labels(order.len())));
    let terms = |input: usize| {
        let shapes = orders[input].iter().map(|&term| shape(&premises.terms[term], &spreads[input]));
        let own = labels[input].iter().zip(shapes).map(|(name, shape)| Term::new(name, shape));
        let needs_anything = orders[input].is_empty() || default_input(premises) == Some(input);
        Vec::from_iter(own.chain(needs_anything.then_some(ANYTHING)))
    };
    let (conditions, planes) = (conditions(premises, &orders), planes(model, spreads));
    let is_default = |rule: usize| rule == premises.rules.len();
    let plane_name = |rule| if is_default(rule) { "otherwise".into() } else { format!("rule_{}", rule + 1) };
    let plane_names: Vec<String> = (0..planes.len()).map(plane_name).collect();
    let concluded =
        plane_names.iter().zip(&planes).map(|(name, plane)| Term::new(name, Shape::Linear(plane)));
    let terms = Vec::from_iter((0..target).map(terms).chain([concluded.collect()]));
    let variable = |column: usize| Variable::new(names[column], range(&spreads[column]), &terms[column]);
    let conclusions = Vec::from_iter((0..planes.len()).map(|rule| [Conclusion::is(0, rule)]));
    let rule = |rule: usize| Rule {
        weight: if is_default(rule) { DEFAULT_WEIGHT } else { 1.0 },
        ..Rule::new(Condition::All(&conditions[rule]), &conclusions[rule])
    };
    EngineFile::new(&Design {
        name: "",
        inputs: &Vec::from_iter((0..target).map(variable)),
        outputs: &[Output::new(Defuzzifier::WeightedAverage, variable(target))],
        blocks: &[Block::new(Operators::PRODUCT, &Vec::from_iter((0..planes.len()).map(rule)))],
    })
}

/// The input that the default rule speaks of, if there is such a rule. FIS has no rule without a condition.
fn default_input(premises: &Premises) -> Option<usize> {
    premises.grid.is_none().then(|| premises.inputs.first().copied().unwrap_or(0))
}

fn left_to_right(premises: &Premises, input: usize) -> Vec<usize> {
    let mut terms =
        Vec::from_iter((0..premises.terms.len()).filter(|&term| premises.terms[term].input == input));
    terms.sort_by(|&a, &b| premises.terms[a].center().total_cmp(&premises.terms[b].center()));
    terms
}

fn labels(count: usize) -> Vec<String> {
    let words: &[&str] = match count {
        2 => &["low", "high"],
        3 => &["low", "medium", "high"],
        4 => &["lowest", "low", "high", "highest"],
        5 => &["lowest", "low", "medium", "high", "highest"],
        _ => return (1..=count).map(|level| format!("level_{level}")).collect(),
    };
    words.iter().map(|&word| word.into()).collect()
}

fn shape(term: &Membership, spread: &Spread) -> Shape<'static> {
    let (center, width) = (spread.restored(term.center()), term.width() * spread.deviation);
    match term.curve {
        Curve::Gaussian => Shape::Gaussian(center, width),
        Curve::Bell => Shape::Bell(center, width, term.slope()),
    }
}

/// MATLAB refuses a range of no width.
fn range(&Spread { range: [min, max], .. }: &Spread) -> [f64; 2] {
    let margin = if min < max { 0.0 } else { min.abs().max(1.0) };
    [min - margin, max + margin]
}

fn conditions(premises: &Premises, orders: &[Vec<usize>]) -> Vec<Vec<Condition<'static>>> {
    let is = |&term: &usize| {
        let input = premises.terms[term].input;
        Condition::is(input, orders[input].iter().take_while(|&&other| other != term).count())
    };
    let default = default_input(premises).map(|input| vec![Condition::is(input, orders[input].len())]);
    premises.rules.iter().map(|terms| terms.iter().map(is).collect()).chain(default).collect()
}

/// Each rule's slope along every input, and then its constant.
fn planes(model: &Model, spreads: &[Spread]) -> Vec<Vec<f64>> {
    let (constant, mut shared) = (spreads.len() - 1, vec![0.0; spreads.len()]);
    for (&column, &coefficient) in [constant].iter().chain(&model.shared).zip(&model.coefficients) {
        shared[column] = coefficient;
    }
    let corrected = |(terms, correction): (&Vec<usize>, &[f64])| {
        let mut plane = shared.clone();
        plane[constant] += correction[0];
        for (term, slope) in terms.iter().map(|&term| &model.premises.terms[term]).zip(&correction[1..]) {
            plane[term.input] += slope;
            plane[constant] -= slope * term.first_center();
        }
        plane
    };
    let default = default_input(&model.premises).map(|_| shared.clone());
    let planes = model.premises.rules.iter().zip(model.corrections()).map(corrected).chain(default);
    planes.map(|plane| in_own_units(plane, spreads)).collect()
}

fn in_own_units(mut plane: Vec<f64>, spreads: &[Spread]) -> Vec<f64> {
    let last = plane.len() - 1;
    let mut constant = spreads[last].restored(plane[last]);
    for (slope, spread) in plane[..last].iter_mut().zip(spreads).filter(|(slope, _)| **slope != 0.0) {
        *slope *= spreads[last].deviation / spread.deviation;
        constant -= *slope * spread.mean;
    }
    plane[last] = constant;
    plane
}
