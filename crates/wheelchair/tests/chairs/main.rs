//! The behaviours by themselves, and the chairs in the simulator.

mod behaviours;
mod chair;
mod joystick;
mod paper;
