//! Conway's Game of Life on the GPU. docs/architecture.md has the map: each module here uses only
//! those above it.

pub mod numbers;

pub mod device;

pub mod rule;

pub mod pattern;

pub mod format;

pub mod library;

pub mod engine;

pub mod analysis;

pub mod render;

pub mod editor;

pub mod app;
pub mod cli;
