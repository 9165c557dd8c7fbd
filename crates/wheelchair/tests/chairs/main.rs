//! The behaviours by themselves, and the chairs in the simulator.

mod behaviours;
mod chair;
mod explaining;
mod joystick;
mod paper;
