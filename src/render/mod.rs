//! Turning an engine's image into pixels.

mod camera;
pub mod export;
mod field;
mod theme;

pub use camera::Camera;
pub use field::{FieldPainter, FieldRenderer, Look};
pub use theme::{Colour, Colours, Theme};
