//! Many queries on one map, answered in order and in bounded memory.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use grid_planner::{Docking, PlanError, Stop};
use rayon::prelude::*;
use wayfold_formats::{Encoder, OrderHeader, Query, Visit, WriteError, write_station_order};

use super::outcome::Outcome;
use super::router::{BadStops, Diagnosis, Router};
use super::totals::Totals;

/// Few enough that slow queries are shared evenly among threads, and that a chunk stays in the cache.
const QUERIES_IN_A_CHUNK: usize = 4;

/// How many chunks each thread fills, on average, before all are handed over.
const CHUNKS_IN_A_ROUND: usize = 64;

/// A robot's queries are slower, and one answer may run to many megabytes.
const CHUNKS_IN_A_ROBOTS_ROUND: usize = 16;

/// Why a batch cannot run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// A query has an end that cannot be planned for.
    #[error("line {0}: {1}")]
    Stops(usize, BadStops),
    /// The system would not start that many threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

/// The answers to a few queries in succession.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct AnswerChunk {
    /// The answers as each of the encoders wrote them.
    pub texts: Vec<Vec<u8>>,
    /// If the batch [writes orders](Batch::with_orders): a line for each that has a route.
    pub orders: String,
    /// Their totals.
    pub totals: Totals,
    /// Those of them that the batch was asked to [keep](Batch::keeping).
    pub kept: Vec<Outcome>,
    /// The line of the first that could not be encoded, and why. The texts are then not whole.
    pub unwritten: Option<(usize, WriteError)>,
    /// The line of the first that is past a limit of the method, and which. It may have a route, whatever the texts say.
    pub refused: Option<(usize, PlanError)>,
}

/// Queries whose ends are all on the map.
pub struct Batch {
    router: Router,
    /// Each query's line, and its ends on the field's plane.
    queries: Vec<(usize, [Stop; 2], Docking)>,
    pool: Option<rayon::ThreadPool>,
    keep: usize,
    orders: Option<(OrderHeader, Vec<[Visit; 2]>)>,
    chunk_size: usize,
}

impl Batch {
    /// Checks every query, so that a bad one is refused before any is answered.
    pub fn new(router: Router, queries: &[Query], threads: NonZeroUsize) -> Result<Self, BatchError> {
        let locate = |query: &Query| {
            let (ends, docking) =
                router.locate_query(query).map_err(|error| BatchError::Stops(query.line, error))?;
            Ok((query.line, ends, docking))
        };
        let queries: Vec<_> = queries.iter().map(locate).collect::<Result<_, _>>()?;
        let chunk_size = if router.robot().is_some() { 1 } else { QUERIES_IN_A_CHUNK };
        let threads = threads.get().min(queries.len().div_ceil(chunk_size));
        let pool = (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool.transpose().map_err(|error| BatchError::Threads(error.to_string()))?;
        Ok(Self { router, queries, pool, keep: 0, orders: None, chunk_size })
    }

    /// Keeps the outcomes of the first `count` queries, as for a picture. The rest are dropped once encoded.
    #[must_use]
    pub fn keeping(self, count: usize) -> Self {
        Self { keep: count, ..self }
    }

    /// Writes an order for each of a robot's routes. That of query N, from 1, has the `header`'s id with `-N`, and its
    /// header id plus N - 1. `visits` is empty, or has the stations of each query.
    #[must_use]
    pub fn with_orders(self, header: OrderHeader, visits: Vec<[Visit; 2]>) -> Self {
        Self { orders: Some((header, visits)), ..self }
    }

    /// Lets every route end this many metres and radians from its goal, as [`Docking`] does.
    #[must_use]
    pub fn with_goal_tolerance(mut self, tolerance: f64, heading_tolerance: f64) -> Self {
        self.queries
            .iter_mut()
            .for_each(|(.., docking)| *docking = Docking { tolerance, heading_tolerance, ..*docking });
        self
    }

    /// The router that answers the queries.
    pub fn router(&self) -> &Router {
        &self.router
    }

    /// How many threads share the queries.
    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Prepares the map if there are enough queries for that to pay, and tells how long it took.
    pub fn prepare(&mut self) -> Option<Duration> {
        let trips = self.queries.iter().map(|(_, ends, _)| ends.map(|end| end.position));
        self.router.planner.pays_to_prepare(trips).then(|| self.router.prepare())
    }

    /// Answers the queries and hands the chunks over in order, until `take` breaks off.
    pub fn run<B>(
        &self,
        encoders: &[Encoder<'_>],
        mut take: impl FnMut(&mut AnswerChunk) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let round = if self.router.robot().is_some() { CHUNKS_IN_A_ROBOTS_ROUND } else { CHUNKS_IN_A_ROUND };
        let mut chunks = Vec::new();
        chunks.resize_with(self.pool.as_ref().map_or(1, |_| self.threads() * round), AnswerChunk::default);
        for first in (0..self.queries.len()).step_by(chunks.len() * self.chunk_size) {
            chunks.truncate((self.queries.len() - first).div_ceil(self.chunk_size));
            let fill = |(i, chunk)| self.fill(chunk, first + i * self.chunk_size, encoders);
            match &self.pool {
                Some(pool) => {
                    pool.install(|| chunks.par_iter_mut().enumerate().with_max_len(1).for_each(fill))
                }
                None => chunks.iter_mut().enumerate().for_each(fill),
            }
            chunks.iter_mut().try_for_each(&mut take)?;
        }
        ControlFlow::Continue(())
    }

    fn order(&self, index: usize, outcome: &Outcome) -> Option<Result<String, WriteError>> {
        let ((first, visits), robot) =
            (self.orders.as_ref().filter(|_| outcome.route().is_some())?, self.router.robot()?);
        let header = first.of_query(index);
        Some(write_station_order(&self.router.map, robot, &outcome.answer(), &header, visits.get(index)))
    }

    fn fill(&self, chunk: &mut AnswerChunk, first: usize, encoders: &[Encoder<'_>]) {
        chunk.texts.resize_with(encoders.len(), Vec::new);
        chunk.texts.iter_mut().for_each(Vec::clear);
        chunk.totals = Totals::default();
        chunk.kept.clear();
        chunk.orders.clear();
        chunk.unwritten = None;
        chunk.refused = None;
        let diagnosis = if self.queries.len() == 1 { Diagnosis::Full } else { Diagnosis::Brief };
        for (index, &(line, ends, docking)) in (first..).zip(&self.queries[first..]).take(self.chunk_size) {
            let outcome = self.router.answer(&ends, docking, diagnosis);
            if let Err(error @ PlanError::TooManyCells(_)) = outcome.result {
                chunk.refused.get_or_insert((line, error));
            }
            for (encoder, text) in encoders.iter().zip(&mut chunk.texts) {
                if let Err(error) = encoder.answer(index, &outcome.answer(), text) {
                    chunk.unwritten.get_or_insert((line, error));
                }
            }
            match self.order(index, &outcome) {
                Some(Ok(order)) => chunk.orders += &order,
                Some(Err(error)) => {
                    chunk.unwritten.get_or_insert((line, error));
                }
                None => {}
            }
            chunk.totals.add(line, &outcome);
            if index < self.keep {
                chunk.kept.push(outcome);
            }
        }
    }
}
