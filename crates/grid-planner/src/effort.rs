//! The budget, the threads and the observer of long work.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// How far some long work has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Work {
    /// A query's search has made this many expansions.
    Searching(usize),
    /// This share of the preparation, from 0 to 1, is done.
    Preparing(f64),
    /// This share of a table's rows is done.
    Tabulating(f64),
}

type Observer = dyn Fn(Work) -> ControlFlow<()> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Effort {
    /// For each query, in expansions.
    pub budget: usize,
    pub threads: NonZeroUsize,
    pub observer: Option<Arc<Observer>>,
}

/// The budget ran out, or the observer broke off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

impl Default for Effort {
    fn default() -> Self {
        Self { budget: usize::MAX, threads: NonZeroUsize::MIN, observer: None }
    }
}

impl Effort {
    pub fn report(&self, work: Work) -> Result<(), Stopped> {
        let goes_on = self.observer.as_ref().is_none_or(|observer| observer(work).is_continue());
        goes_on.then_some(()).ok_or(Stopped)
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { effort: self, spent: 0, is_enough: &|_| false }
    }

    /// Shares jobs `0..count` among the threads, and reports the share done as `work` names it.
    pub fn share<T: Send>(
        &self,
        count: usize,
        work: impl Fn(f64) -> Work + Sync,
        job: impl Fn(usize) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        let (next, is_stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take_jobs = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let numbers = numbers.take_while(|&number| number < count && !is_stopped.load(Ordering::Relaxed));
            let done = numbers.map(|number| {
                self.report(work(number as f64 / count as f64))?;
                Ok((number, job(number)?))
            });
            done.collect::<Result<Vec<_>, _>>().inspect_err(|_| is_stopped.store(true, Ordering::Relaxed))
        };
        let mut results = std::thread::scope(|scope| {
            let others: Vec<_> = (1..self.threads.get().min(count)).map(|_| scope.spawn(take_jobs)).collect();
            let mut results = take_jobs()?;
            for thread in others {
                results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(results)
        })?;
        results.sort_unstable_by_key(|&(number, _)| number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Counts the expansions of one query.
pub(crate) struct Meter<'a> {
    effort: &'a Effort,
    spent: usize,
    is_enough: &'a dyn Fn(usize) -> bool,
}

impl<'a> Meter<'a> {
    /// Also stops the search once `is_enough` accepts the expansions so far.
    pub fn until(self, is_enough: &'a dyn Fn(usize) -> bool) -> Self {
        Self { is_enough, ..self }
    }

    pub fn spent(&self) -> usize {
        self.spent
    }

    /// How many of the `wanted` expansions a search may make before it asks again.
    pub fn allow(&mut self, wanted: usize) -> Result<usize, Stopped> {
        self.effort.report(Work::Searching(self.spent))?;
        let allowed =
            if (self.is_enough)(self.spent) { 0 } else { wanted.min(self.effort.budget - self.spent) };
        self.spent += allowed;
        if allowed == 0 { Err(Stopped) } else { Ok(allowed) }
    }
}
