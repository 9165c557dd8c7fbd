//! Drives a wheelchair by fuzzy behaviours that a neural network weighs. It is not a certified medical device.

#![no_std]

pub mod behaviours;
mod coordinator;
pub mod paper;
mod weights;
