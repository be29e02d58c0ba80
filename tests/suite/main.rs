//! Tests of behaviour, in one binary so that wgpu is linked once.

#![allow(clippy::unwrap_used, reason = "a test's helper may panic")]

mod command_line;
mod drawing;
mod engines;
mod faults;
mod formats;
mod golly;
mod hashlife;
mod history;
mod identify;
mod interface;
mod library;
mod macrocell;
mod patterns;
mod pictures;
mod rle;
mod rules;
mod support;
mod window;
