//! Formulas in infix, by precedence climbing.
//!
//! winnow's expression parser is not used, since it has no limit on nesting: a long run of `-` overflows the stack.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::names::Names;
use super::values::number;
use crate::check::MOST_NESTING;
use crate::files::words::{meaning, quoted};
use crate::{Binary, Step, Unary};

pub(super) fn parse(text: &str, names: &Names<'_>) -> Result<Vec<Step>, String> {
    let mut parser = Parser { rest: text.trim(), names, steps: Vec::new() };
    parser.expression(0, 0)?;
    parser.expect("").map(|()| parser.steps)
}

struct Parser<'p> {
    rest: &'p str,
    names: &'p Names<'p>,
    steps: Vec<Step>,
}

impl<'p> Parser<'p> {
    /// Takes operands as long as the operators between them bind at least as tightly as `least`.
    fn expression(&mut self, least: u8, depth: usize) -> Result<(), String> {
        self.operand(depth)?;
        while let Some(operator) = meaning(Binary::NAMES, self.peek())
            && let Some(binding) = operator.binding().filter(|&binding| binding >= least)
        {
            self.take();
            match operator {
                // Powers group from the right, so each nests the next.
                Binary::Power => self.expression(binding, depth + 1),
                _ => self.expression(binding + 1, depth),
            }?;
            self.steps.push(Step::Binary(operator));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<(), String> {
        if depth > MOST_NESTING {
            return Err(format!("the formula is nested more than {MOST_NESTING} deep"));
        }
        let step = match self.take() {
            "(" => return self.expression(0, depth + 1).and_then(|()| self.expect(")")),
            "+" => return self.operand(depth + 1),
            // -x^2 is -(x^2), as in algebra, but fuzzylite's ~x^2 is (-x)^2.
            "-" => self.expression(Binary::TIGHTEST, depth + 1).map(|()| Step::Unary(Unary::Negate))?,
            "~" => self.operand(depth + 1).map(|()| Step::Unary(Unary::Negate))?,
            "!" => self.operand(depth + 1).map(|()| Step::Unary(Unary::Not))?,
            "" => return Err("the formula ends too soon".into()),
            name if self.peek() == "(" => self.call(name, depth + 1)?,
            name if self.names.has_variable(name) => Step::Variable(self.names.variable(name)?),
            "x" => Step::X,
            digits if starts_number(digits) => Step::Number(number(digits)?),
            name => Step::Variable(self.names.variable(name)?),
        };
        self.steps.push(step);
        Ok(())
    }

    fn call(&mut self, name: &str, depth: usize) -> Result<Step, String> {
        let unary =
            meaning(Unary::NAMES, name).or(meaning(&[(Unary::Abs, &["abs"]), (Unary::Log, &["ln"])], name));
        let binary = meaning(Binary::NAMES, name).filter(|function| function.binding().is_none());
        let binary = binary.or(meaning(&[(Binary::Power, &["pow"]), (Binary::Remainder, &["fmod"])], name));
        let step = unary.map(Step::Unary).or(binary.map(Step::Binary));
        let step = step.ok_or_else(|| format!("{} is not a known function", quoted(name)))?;
        self.expect("(")?;
        self.expression(0, depth)?;
        if binary.is_some() {
            self.expect(",")?;
            self.expression(0, depth)?;
        }
        self.expect(")").map(|()| step)
    }

    fn peek(&self) -> &'p str {
        let (is_number, mut before) = (starts_number(self.rest), ' ');
        let length = self.rest.find(|c: char| {
            let is_exponent_sign = is_number && "+-".contains(c) && "eE".contains(before);
            before = c;
            !(c.is_alphanumeric() || "_.".contains(c) || is_exponent_sign)
        });
        match length.unwrap_or(self.rest.len()) {
            0 => &self.rest[..self.rest.chars().next().map_or(0, char::len_utf8)],
            length => &self.rest[..length],
        }
    }

    fn take(&mut self) -> &'p str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    fn expect(&mut self, wanted: &str) -> Result<(), String> {
        let describe = |token: &str| if token.is_empty() { "its end".into() } else { quoted(token) };
        match self.take() {
            found if found == wanted => Ok(()),
            found => Err(format!("the formula has {} in place of {}", describe(found), describe(wanted))),
        }
    }
}

fn starts_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}
