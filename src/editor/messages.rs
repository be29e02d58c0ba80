//! What the window's thread and the simulation's say to each other.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::{Speed, work::Edit};
use crate::{
    engine::{Choice, Extent, Image, Kind, Viewport},
    format::Options,
    library::Input,
    pattern::{Notes, Point, Rect},
    rule::Rule,
};

pub enum Message {
    /// Draw this from now on.
    Look(Viewport),
    /// The last frame was used, so another is welcome.
    FrameTaken,
    Request(Request),
}

/// Carried out in order.
pub enum Request {
    Open(Input, Options),
    Save(PathBuf),
    Run(Speed),
    Stop,
    /// From where a jump under way would end.
    Forward(BigUint),
    Back,
    GoTo(BigUint),
    Reset,
    Choose(Choice),
    Edit(Edit),
    /// Makes this cell alive, remembering whether it already was.
    Touch(Point),
    /// The touch was a click: if its cell was alive before, kill it.
    Release,
}

pub enum Event {
    Opened {
        input: Input,
        notes: Notes,
        rule: Rule,
        bounds: Option<Rect>,
        warnings: Vec<String>,
    },
    /// The input is a zip file with these patterns in it.
    Several(Input, Options, Vec<String>),
    /// With the number of the request.
    Saved(PathBuf, u64),
    /// Work goes on as if the request had not been made.
    Refused(String),
    /// The file's extra states would have been lost.
    NeedsAnotherName(String),
    /// The simulation has stopped.
    Halted(String),
    Status(Status),
    /// Of the generation in the status sent with it.
    Frame(Image),
    /// The envelope and the marked cells, if there are any.
    Marks(Option<Box<[Image; 2]>>),
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub generation: BigUint,
    /// In the middle of a long step it lags behind the generation.
    pub extent: Extent,
    pub rule: Rule,
    pub choice: Choice,
    pub engine: Option<Kind>,
    /// Generations a second, as measured. Zero while stopped.
    pub rate: f64,
    /// Where a jump under way began and will end.
    pub jump: Option<(BigUint, BigUint)>,
    /// How many requests have been carried out.
    pub requests_done: u64,
}
