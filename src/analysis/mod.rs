//! Questions that are answered by running a pattern.

pub mod atlas;
pub mod benchmark;
pub mod calibration;
mod cycle;
pub mod explain;
mod growth;
mod identify;
mod lab;
mod meetings;
mod motion;
mod naming;
mod objects;
mod reflector;
mod search;
mod settlement;
mod shape;
mod trend;
mod vitals;

pub use growth::Streams;
pub use identify::{Identity, Kind, Question, identify};
pub use lab::{Halt, Patience};
pub use motion::{Motion, Velocity};
pub use naming::{Label, object_at};
pub use settlement::{CensusRow, Settlement};
pub use vitals::Vitals;
