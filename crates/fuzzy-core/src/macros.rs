//! Engines whose rules are written in words, and are checked at compile time.

use crate::const_loop::each;
use crate::{Conclusion, Condition, Design, Hedge, Variable};

/// Makes a constant [`Engine`](crate::Engine). A flaw in it, such as a misspelt term, stops the build.
///
/// It takes a constant [`Design`], or `inputs`, `outputs`, optionally `operators`, and `rules` in words.
/// "and" binds tighter than "or". There are no brackets; a [`Condition`] can nest freely. In a conclusion,
/// "not" takes the term's complement.
///
/// ```
/// use fuzzy_core::Shape::{Constant, Ramp};
/// use fuzzy_core::{Defuzzifier, Engine, Operators, Output, Slot, Term, Variable, engine};
///
/// const LEVELS: &[Term] = &[Term::new("low", Ramp(1.0, 0.0)), Term::new("high", Ramp(0.0, 1.0))];
/// const SPEEDS: &[Term] = &[Term::new("off", Constant(0.0)), Term::new("fast", Constant(900.0))];
///
/// static FAN: Engine = engine! {
///     inputs: &[Variable::new("heat", [0.0, 1.0], LEVELS), Variable::new("damp", [0.0, 1.0], LEVELS)],
///     outputs: &[Output::new(Defuzzifier::WeightedAverage, Variable::new("fan", [0.0, 900.0], SPEEDS))],
///     operators: Operators::PRODUCT,
///     rules: {
///         if heat is very high or damp is high then fan is fast;
///         if heat is low and damp is not high then fan is off with 0.25;
///     }
/// };
/// let mut scratch = [Slot::EMPTY; FAN.scratch_len()];
/// assert_eq!(FAN.evaluate(&[0.5, 0.0], &mut scratch)?.output(0), Ok(600.0));
/// # Ok::<(), fuzzy_core::InputError>(())
/// ```
///
/// ```compile_fail,E0080
/// # use fuzzy_core::{Defuzzifier, Engine, Output, Shape::Ramp, Term, Variable, engine};
/// const LEVELS: &[Term] = &[Term::new("high", Ramp(0.0, 1.0))];
/// static FAN: Engine = engine! {
///     inputs: &[Variable::new("heat", [0.0, 1.0], LEVELS)],
///     outputs: &[Output::new(Defuzzifier::Centroid, Variable::new("fan", [0.0, 1.0], LEVELS))],
///     rules: { if heat is hihg then fan is high; }
/// };
/// ```
#[macro_export]
macro_rules! engine {
    (inputs: $inputs:expr, outputs: $outputs:expr, rules: $rules:tt $(,)?) => {
        $crate::engine!(inputs: $inputs, outputs: $outputs, operators: $crate::Operators::MIN_MAX, rules: $rules)
    };
    (
        inputs: $inputs:expr, outputs: $outputs:expr, operators: $operators:expr,
        rules: { $(if $($word:ident)+ $($weight:literal)?;)+ } $(,)?
    ) => {{
        const __NAMES: $crate::Design = $crate::Design { name: "", inputs: $inputs, outputs: $outputs, blocks: &[] };
        const __RULES: &[$crate::Rule] = &[$($crate::__rule!(__NAMES if [] [] [] $($word)+ $($weight)?)),+];
        $crate::engine!($crate::Design { blocks: &[$crate::Block::new($operators, __RULES)], ..__NAMES })
    }};
    ($design:expr) => {{
        const __DESIGN: $crate::Design = $design;
        #[allow(long_running_const_eval)]
        const __INDEX: &[u64] = &$crate::Engine::__index::<{ __DESIGN.index_len() }>(__DESIGN);
        $crate::Engine::__indexed(__DESIGN, __INDEX)
    }};
}

/// Consumes a rule word by word. The three brackets hold the finished "or" branches, the finished statements of the
/// current branch, and the words of the current statement.
#[doc(hidden)]
#[macro_export]
macro_rules! __rule {
    ($names:ident if $any:tt [$($all:tt)*] $words:tt and $($rest:tt)+) => {
        $crate::__rule!($names if $any [$($all)* $words] [] $($rest)+)
    };
    ($names:ident if [$($any:tt)*] [$($all:tt)*] $words:tt or $($rest:tt)+) => {
        $crate::__rule!($names if [$($any)* [$($all)* $words]] [] [] $($rest)+)
    };
    ($names:ident if [$($any:tt)*] [$($all:tt)*] $words:tt then $($rest:tt)+) => {
        $crate::__rule!($names then [$($any)* [$($all)* $words]] [] [] $($rest)+)
    };
    ($names:ident then $any:tt [$($all:tt)*] $words:tt and $($rest:tt)+) => {
        $crate::__rule!($names then $any [$($all)* $words] [] $($rest)+)
    };
    ($names:ident then $any:tt $all:tt $words:tt) => { $crate::__rule!($names then $any $all $words with 1.0) };
    ($names:ident then [$([$($statement:tt)+])+] [$($all:tt)*] $words:tt with $weight:literal) => {
        $crate::Rule {
            condition: $crate::Condition::Any(&[
                $($crate::Condition::All(&[$($crate::__rule!($names __condition $statement)),+])),+
            ]).__simplified(),
            conclusions: &[$($crate::__rule!($names __conclusion $all),)* $crate::__rule!($names __conclusion $words)],
            weight: $weight,
        }
    };
    ($names:ident $part:tt $any:tt $all:tt [$($words:ident)*] $word:ident $($rest:tt)*) => {
        $crate::__rule!($names $part $any $all [$($words)* $word] $($rest)*)
    };
    ($names:ident $method:ident [$variable:ident is $($words:ident)+]) => {
        $crate::__rule!(@hedges $names $method $variable [] $($words)+)
    };
    (@hedges $names:ident $method:ident $variable:ident [$($hedge:ident)*] $term:ident) => {
        const { $names.$method(stringify!($variable), const { &[$($crate::Hedge::__named(stringify!($hedge))),*] }, stringify!($term)) }
    };
    (@hedges $names:ident $method:ident $variable:ident [$($hedge:ident)*] $word:ident $($rest:ident)+) => {
        $crate::__rule!(@hedges $names $method $variable [$($hedge)* $word] $($rest)+)
    };
}

#[doc(hidden)]
impl<'a> Design<'a> {
    pub const fn __condition(&self, variable: &str, hedges: &'a [Hedge], term: &str) -> Condition<'a> {
        let variable = self.variable_named(variable, 0);
        Condition::Is { variable, hedges, term: term_named(self.variable(variable), term) }
    }

    pub const fn __conclusion(&self, variable: &str, hedges: &'a [Hedge], term: &str) -> Conclusion<'a> {
        let variable = self.variable_named(variable, self.inputs.len());
        let (is_complement, hedges) = match hedges {
            [Hedge::Not, rest @ ..] => (true, rest),
            _ => (false, hedges),
        };
        let term = term_named(self.variable(variable), term);
        Conclusion { output: variable - self.inputs.len(), hedges, term, is_complement }
    }

    const fn variable_named(&self, name: &str, mut number: usize) -> usize {
        while number < self.variable_count() {
            if is_same(self.variable(number).name, name) {
                return number;
            }
            number += 1;
        }
        panic!("a rule names a variable that does not exist, or concludes about an input")
    }
}

#[doc(hidden)]
impl Condition<'_> {
    pub const fn __simplified(self) -> Self {
        match self {
            Self::All([only]) | Self::Any([only]) => only.__simplified(),
            _ => self,
        }
    }
}

#[doc(hidden)]
impl Hedge {
    pub const fn __named(name: &str) -> Self {
        match name.as_bytes() {
            b"not" => Self::Not,
            b"very" => Self::Very,
            b"somewhat" => Self::Somewhat,
            b"extremely" => Self::Extremely,
            b"seldom" => Self::Seldom,
            _ => panic!("a hedge must be not, very, somewhat, extremely or seldom"),
        }
    }
}

const fn term_named(variable: &Variable<'_>, name: &str) -> usize {
    each!(number, term in variable.terms => {
        if is_same(term.name, name) {
            return number;
        }
    });
    panic!("a rule names a term that its variable does not have")
}

const fn is_same(a: &str, b: &str) -> bool {
    let mut is_same = a.len() == b.len();
    each!(number, byte in a.as_bytes() => { is_same = is_same && *byte == b.as_bytes()[number] });
    is_same
}
