//! What the window's thread and the simulation's say to each other.

use std::{path::PathBuf, sync::Arc};

use num_bigint::BigUint;

use super::{Clip, Edit, Speed, Timeline, history::Story};
use crate::{
    analysis::{Motion, Question},
    engine::{Choice, Extent, Image, Kind, Machine, Viewport},
    format::Options,
    library::Input,
    pattern::{Document, Notes, Pattern, Point, Rect},
    rule::Rule,
};

/// What to draw.
#[derive(Clone, PartialEq)]
pub struct Sight {
    pub viewport: Viewport,
    /// The viewport is for this generation, and moves on like this.
    pub drift: Option<(BigUint, Motion)>,
    /// A second, small image, which may lag behind.
    pub overview: Option<Viewport>,
}

impl From<Viewport> for Sight {
    fn from(viewport: Viewport) -> Self {
        Self { viewport, drift: None, overview: None }
    }
}

impl Sight {
    pub(super) fn viewport_at(&self, generation: &BigUint) -> Viewport {
        let Some((then, motion)) = &self.drift else { return self.viewport.clone() };
        let shift = &motion.distance(generation, 0) - &motion.distance(then, 0);
        Viewport { corner: &self.viewport.corner + &shift, ..self.viewport.clone() }
    }
}

/// Why cells were asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Ask(Question),
    Preview,
    Picture,
}

pub struct Sample {
    pub document: Document,
    pub revision: Revision,
    /// `None` for the whole pattern.
    pub rect: Option<Rect>,
}

/// Equal for as long as only time passes: an edit, an undo or another pattern changes it.
#[derive(Clone, Default, PartialEq)]
pub struct Revision(pub(super) Story);

pub enum Message {
    /// Draw this from now on.
    Look(Sight),
    /// Count the cells in this from now on.
    Select(Option<Rect>),
    /// Give the cells in these with each frame from now on.
    Watch(Vec<Rect>),
    /// The last frame was used, so another is welcome.
    FrameTaken,
    Request(Request),
}

/// Carried out in order. Those that bear on undo carry the selection, which it restores too.
#[derive(Clone)]
pub enum Request {
    /// What follows, up to the next of these, is one step of undo.
    Begin(Option<Rect>),
    Undo(Option<Rect>),
    Redo(Option<Rect>),

    Open(Input, Options),
    Recover(PathBuf),
    Save(PathBuf),
    /// Put the work on disk now, and say whether that was done.
    Keep,
    /// The user does not want the unsaved work, if something now replaces it.
    Discard,

    Run(Speed),
    Stop,
    /// From where a jump under way would end.
    Forward(BigUint),
    Back,
    GoTo(BigUint),
    Reset,
    Choose(Choice),
    /// In place of one whose GPU has failed.
    UseMachine(Machine),

    Edit(Edit),
    Annotate(Notes),
    /// Makes this cell alive, remembering whether it already was.
    Touch(Point),
    /// The touch was a click: if its cell was alive before, kill it.
    Release,
    /// Give these cells as a clip, and as text too if they are for the clipboard.
    Copy {
        rect: Rect,
        for_clipboard: bool,
    },
    Shrink(Rect),
    /// Give this as a clip.
    Read(Input),
    /// Give these cells, or all of them, to be studied.
    Sample(Purpose, Option<Rect>),
    StepAlone(Pattern),
}

impl Request {
    /// Whether it makes sense only once a replay or a few steps under way have arrived.
    pub fn needs_arrival(&self) -> bool {
        use Request::{Copy, Edit, Release, Run, Sample, Save, Shrink, Touch};
        matches!(
            self,
            Edit(_) | Touch(_) | Release | Copy { .. } | Shrink(_) | Save(_) | Run(_) | Sample(..)
        )
    }
}

/// What the front end must act on.
pub enum Update {
    /// Another pattern has taken the place of the last. With its bounds.
    Opened(Option<Rect>),
    /// The input is a zip file with these patterns in it.
    Several(Input, Options, Vec<String>),
    /// Of the generation in the status.
    Frame(Image),
    Overview(Image),
    /// The envelope and the marked cells, if there are any.
    Marks(Option<Box<[Image; 2]>>),
    Saved(PathBuf),
    /// The file's extra states would have been lost.
    NeedsAnotherName(String),
    /// Whether the work is safely on disk.
    Kept(bool),
    Copied(Box<Clip>, Option<String>),
    /// What was to be pasted, and what it holds.
    Read(Input, Box<Clip>),
    Sampled(Purpose, Box<Sample>),
    /// Cells, and their next generation.
    Stepped(Box<[Pattern; 2]>),
    Warning(String),
    Error(String),
}

pub enum Event {
    Update(Update),
    Status(Box<Status>),
    Selection(Option<Rect>),
    /// The simulation has stopped, for this reason.
    Halted(String),
}

impl From<Update> for Event {
    fn from(update: Update) -> Self {
        Self::Update(update)
    }
}

#[derive(Clone, Default)]
pub struct Status {
    pub generation: BigUint,
    /// In the middle of a long step it lags behind the generation.
    pub extent: Extent,
    /// The population of the selection.
    pub selected: Option<BigUint>,
    /// Holds the cells in the rectangles being watched.
    pub watched: Option<Arc<(Vec<Rect>, Document)>>,
    pub revision: Revision,
    pub timeline: Timeline,
    pub rule: Rule,
    pub notes: Arc<Notes>,
    pub has_marks: bool,
    /// The file that it was opened from, and the one that it was last saved to.
    pub source: Option<PathBuf>,
    pub saved_as: Option<PathBuf>,
    pub unsaved: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub choice: Choice,
    pub engine: Option<Kind>,
    /// Generations a second, as measured. Zero while stopped.
    pub rate: f64,
    /// Where a jump under way began and will end.
    pub jump: Option<(BigUint, BigUint)>,
    /// How many requests have been carried out.
    pub requests_done: u64,
}
