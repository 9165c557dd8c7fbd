//! What each number of a shape means to tuning.

use alloc::vec::Vec;

use crate::Shape::{self, *};
use crate::Variable;
use crate::files::shapes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A place where a term may reach 0.
    Corner,
    /// The place of a curve with tails.
    Center,
    /// A width or a slope.
    Scale,
    Constant,
    /// Of a linear conclusion.
    Coefficient,
}

/// One number of one of a variable's terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub term: usize,
    /// Among the shape's parameters.
    pub slot: usize,
    pub kind: Kind,
    pub value: f64,
}

/// The finite numbers of a variable that tuning can change.
pub(super) fn numbers(variable: &Variable<'_>) -> Vec<Number> {
    let own = variable.terms.iter().enumerate().flat_map(|(term, it)| {
        let values = shapes::parameters(&it.shape).into_iter().enumerate();
        values
            .filter_map(move |(slot, value)| Some(Number { term, slot, kind: kind(&it.shape, slot)?, value }))
    });
    own.filter(|number| number.value.is_finite()).collect()
}

fn kind(shape: &Shape<'_>, slot: usize) -> Option<Kind> {
    Some(match (shape, slot) {
        (Discrete(_), _) if slot % 2 == 1 => return None,
        (Constant(_), _) => Kind::Constant,
        (Linear(_), _) => Kind::Coefficient,
        (Gaussian(..) | Sigmoid(..) | Spike(..) | Cosine(..) | Bell(..), 1..)
        | (GaussianProduct(..), 1 | 3)
        | (SigmoidDifference(..) | SigmoidProduct(..), 1 | 2) => Kind::Scale,
        (Gaussian(..) | Sigmoid(..) | Spike(..) | Bell(..), _)
        | (GaussianProduct(..) | SigmoidDifference(..) | SigmoidProduct(..), _) => Kind::Center,
        _ => Kind::Corner,
    })
}
