//! Planning a few steps at a time.
//!
//! The planner is written as `async` functions, only so that it can stop anywhere and go on later. Nothing waits.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, Waker};

use wayfold_geom::Route;

use crate::PlanError;

/// The steps that are left of this run.
#[derive(Clone, Debug, Default)]
pub(super) struct Budget(Arc<AtomicUsize>);

impl Budget {
    /// Takes one step, after a pause if none is left.
    pub fn step(&self) -> impl Future<Output = ()> {
        std::future::poll_fn(|_| match self.0.load(Ordering::Relaxed) {
            0 => Poll::Pending,
            left => {
                self.0.store(left - 1, Ordering::Relaxed);
                Poll::Ready(())
            }
        })
    }
}

type Answer = Result<Route, PlanError>;

/// A query that has been [begun](crate::DrivePlanner::begin). Dropping it cancels it.
#[must_use = "it does nothing until it is run"]
pub struct Planning {
    work: Pin<Box<dyn Future<Output = Answer> + Send>>,
    budget: Budget,
    answer: Option<Answer>,
}

impl Planning {
    pub(super) fn new<F: Future<Output = Answer> + Send + 'static>(work: impl FnOnce(Budget) -> F) -> Self {
        let budget = Budget::default();
        Self { work: Box::pin(work(budget.clone())), budget, answer: None }
    }

    /// Goes on for at most this many steps, and returns the answer once there is one. The answer does not depend on how
    /// the work is split. A step is an expansion, a connection, or one round of a later pass over the whole route.
    pub fn run(&mut self, steps: usize) -> Option<&Answer> {
        if self.answer.is_none() {
            self.budget.0.store(steps, Ordering::Relaxed);
            if let Poll::Ready(answer) = self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                self.answer = Some(answer);
            }
        }
        self.answer.as_ref()
    }

    /// The answer, or [`PlanError::Stopped`] if it has none yet.
    pub fn into_answer(self) -> Answer {
        self.answer.unwrap_or(Err(PlanError::Stopped))
    }
}

impl std::fmt::Debug for Planning {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Planning").field("answer", &self.answer).finish_non_exhaustive()
    }
}
