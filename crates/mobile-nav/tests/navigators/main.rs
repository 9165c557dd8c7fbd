//! The navigators in the simulator.

mod paper;
