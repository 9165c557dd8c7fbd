//! `wayfold plan`.

mod bad_input;
mod batches;
mod drivable;
mod failures;
mod matrix;
mod orders;
mod routes;
mod zones;
