//! What an observer is told during long work.

use core::ops::ControlFlow;

use super::error::LearnError;

/// Which part of the work is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the inputs that the rules' conditions need.
    ChoosingInputs,
    /// Trying more and more rules.
    ChoosingSize,
    /// Fitting the engine that was chosen or given.
    Fitting,
}

/// The state after one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The part of the work.
    pub stage: Stage,
    /// How many rules are being fitted.
    pub rules: usize,
    /// Of this fit, from 0.
    pub step: usize,
    /// The RMS error on the training rows as a share of the target's deviation, or else the caller's cost.
    pub error: f64,
}

/// An observer, and the stage that it is told of.
pub(super) struct Watch<'a> {
    pub observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    pub stage: Stage,
}

impl<'a> Watch<'a> {
    pub fn new(observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>) -> Self {
        Self { observer, stage: Stage::Fitting }
    }

    pub fn tell(&mut self, rules: usize, step: usize, error: f64) -> Result<(), LearnError> {
        let flow = (self.observer)(Progress { stage: self.stage, rules, step, error });
        flow.continue_value().ok_or(LearnError::Stopped)
    }
}
