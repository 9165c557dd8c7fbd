//! Drives a mobile robot to its goal through unknown clutter, on lidar or sonar.

#![no_std]

pub mod paper;
