//! Questions that are answered by running a pattern.

pub mod benchmark;
