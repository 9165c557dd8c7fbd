//! An engine that owns its memory.

use core::fmt;

use bumpalo::Bump;
use self_cell::MutBorrow;

use super::shapes;
use crate::{Block, Conclusion, Condition, Design, Engine, Flaw, Output, Rule, Shape, Term, Variable};

self_cell::self_cell!(
    struct Arena {
        owner: MutBorrow<Bump>,
        #[covariant]
        dependent: Engine,
    }
);

/// An engine that was read, learnt or copied, with the memory that it borrows. Threads may share it.
pub struct EngineFile(Arena);

impl EngineFile {
    /// Checks a design, and keeps a copy of it.
    pub fn new(design: &Design<'_>) -> Result<Self, Flaw> {
        // Checked before it is copied, which limits how deep the copy of a condition goes.
        design.flaw().map_or(Ok(()), Err)?;
        Self::build(|arena| {
            Engine::new(Copier(arena).design(design), arena.alloc_slice_fill_default(design.index_len()))
        })
    }

    pub(super) fn build<E>(build: impl FnOnce(&Bump) -> Result<Engine<'_>, E>) -> Result<Self, E> {
        Arena::try_new(MutBorrow::new(Bump::new()), |arena| build(arena.borrow_mut())).map(Self)
    }

    /// The engine, which threads may share.
    pub fn engine(&self) -> &Engine<'_> {
        self.0.borrow_dependent()
    }
}

impl fmt::Debug for EngineFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine().design().fmt(f)
    }
}

/// Copies the parts of a design into an arena.
#[derive(Clone, Copy)]
struct Copier<'a>(&'a Bump);

impl<'a> Copier<'a> {
    fn each<T, U>(self, parts: &[T], copy: impl Fn(Self, &T) -> U) -> &'a [U] {
        self.0.alloc_slice_fill_iter(parts.iter().map(|part| copy(self, part)))
    }

    fn design(self, design: &Design<'_>) -> Design<'a> {
        Design {
            name: self.0.alloc_str(design.name),
            inputs: self.each(design.inputs, Self::variable),
            outputs: self.each(design.outputs, Self::output),
            blocks: self.each(design.blocks, Self::block),
        }
    }

    fn output(self, output: &Output<'_>) -> Output<'a> {
        let Output { variable, defuzzifier, aggregation, default, holds_previous, resolution } = *output;
        Output {
            variable: self.variable(&variable),
            defuzzifier,
            aggregation,
            default,
            holds_previous,
            resolution,
        }
    }

    fn variable(
        self,
        &Variable { name, range, terms, is_clamped, is_enabled }: &Variable<'_>,
    ) -> Variable<'a> {
        Variable {
            name: self.0.alloc_str(name),
            range,
            terms: self.each(terms, Self::term),
            is_clamped,
            is_enabled,
        }
    }

    fn term(self, &Term { name, shape, height }: &Term<'_>) -> Term<'a> {
        let shape = match shape {
            Shape::Discrete(points) => Shape::Discrete(self.0.alloc_slice_copy(points)),
            Shape::Linear(coefficients) => Shape::Linear(self.0.alloc_slice_copy(coefficients)),
            Shape::Formula(steps) => Shape::Formula(self.0.alloc_slice_copy(steps)),
            _ => {
                shapes::rebuilt(&shape, &shapes::parameters(&shape)).expect("fuzzylite has every other shape")
            }
        };
        Term { name: self.0.alloc_str(name), shape, height }
    }

    fn block(self, &Block { name, operators, rules, is_enabled }: &Block<'_>) -> Block<'a> {
        Block { name: self.0.alloc_str(name), operators, rules: self.each(rules, Self::rule), is_enabled }
    }

    fn rule(self, &Rule { condition, conclusions, weight }: &Rule<'_>) -> Rule<'a> {
        Rule {
            condition: self.condition(&condition),
            conclusions: self.each(conclusions, Self::conclusion),
            weight,
        }
    }

    fn condition(self, condition: &Condition<'_>) -> Condition<'a> {
        match *condition {
            Condition::Is { variable, hedges, term } => {
                Condition::Is { variable, hedges: self.0.alloc_slice_copy(hedges), term }
            }
            Condition::All(parts) => Condition::All(self.each(parts, Self::condition)),
            Condition::Any(parts) => Condition::Any(self.each(parts, Self::condition)),
            Condition::Not(part) => Condition::Not(self.0.alloc(self.condition(part))),
        }
    }

    fn conclusion(
        self,
        &Conclusion { output, hedges, term, is_complement }: &Conclusion<'_>,
    ) -> Conclusion<'a> {
        Conclusion { output, hedges: self.0.alloc_slice_copy(hedges), term, is_complement }
    }
}
