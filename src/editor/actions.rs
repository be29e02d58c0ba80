//! What a user can do to the work. Each is one step of undo, unless it says that it continues one.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use num_bigint::BigUint;

use super::{
    Clip, Edit, Editor, PasteMode, Purpose, Speed, Stroke, Update,
    messages::{Event, Request},
};
use crate::{
    engine::{Choice, Machine},
    format::Options,
    library::Input,
    pattern::{Notes, Pattern, Point, Rect, Turn},
};

/// Files.
impl Editor {
    /// If it fails, the present pattern stays.
    pub fn open(&mut self, input: Input, options: Options) {
        self.replace(Request::Open(input, options));
    }

    /// `path` is from [`super::earlier_work`].
    pub fn recover(&mut self, path: PathBuf) {
        self.replace(Request::Recover(path));
    }

    fn replace(&mut self, request: Request) {
        // The empty plane that the editor starts with is nothing to go back to.
        if self.requests_sent > 0 {
            self.begin();
        }
        self.last_open = self.stop_for(request);
    }

    pub fn save(&mut self, path: PathBuf) {
        self.last_save = self.request(Request::Save(path));
    }

    /// Answered by `Update::Kept`.
    pub fn keep(&mut self) {
        self.request(Request::Keep);
        self.keeping = true;
    }

    /// For when the program must end at once. It gives up after `patience`.
    pub fn keep_and_wait(&mut self, patience: Duration) {
        self.keep();
        let deadline = Instant::now() + patience;
        let mut events = std::iter::from_fn(|| {
            self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
        });
        events.any(|events| matches!(events[..], [Event::Update(Update::Kept(_))]));
    }

    /// The user does not want the unsaved work, if something now replaces it.
    pub fn discard(&mut self) {
        self.request(Request::Discard);
    }
}

/// Time.
impl Editor {
    pub fn run(&mut self) {
        self.begin();
        self.running = true;
        self.request(Request::Run(self.speed));
    }

    pub fn stop(&mut self) {
        self.stop_for(Request::Stop);
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.speed, speed) != speed && self.running {
            self.request(Request::Run(speed));
        }
    }

    pub fn forward(&mut self, generations: u32) {
        self.begin();
        self.stop_for(Request::Forward(generations.into()));
    }

    pub fn back(&mut self) {
        self.begin();
        self.stop_for(Request::Back);
    }

    pub fn go_to(&mut self, generation: BigUint) {
        self.begin();
        self.scrub_to(generation);
    }

    /// Continues a `go_to`.
    pub fn scrub_to(&mut self, generation: BigUint) {
        self.stop_for(Request::GoTo(generation));
    }

    /// Goes to the first generation, and drops the edits of later ones.
    pub fn reset(&mut self) {
        self.begin();
        self.stop_for(Request::Reset);
    }

    pub fn undo(&mut self) {
        self.last_undo = self.stop_for(Request::Undo(self.selection.clone()));
    }

    pub fn redo(&mut self) {
        self.last_undo = self.stop_for(Request::Redo(self.selection.clone()));
    }

    /// Pins an engine, or goes back to `Auto`. It is not a step of undo.
    pub fn choose(&mut self, choice: Choice) {
        self.request(Request::Choose(choice));
    }

    /// After the GPU has failed and another has been opened.
    pub fn use_machine(&mut self, machine: Machine) {
        self.last_machine = self.request(Request::UseMachine(machine));
    }

    fn stop_for(&mut self, request: Request) -> u64 {
        self.running = false;
        self.request(request)
    }
}

/// Cells and notes.
impl Editor {
    /// Starts a step of undo.
    pub fn begin(&mut self) {
        self.request(Request::Begin(self.selection.clone()));
    }

    pub fn edit(&mut self, edit: Edit) {
        self.begin();
        self.last_edit = self.request(Request::Edit(edit));
    }

    /// Continues a step.
    pub fn paint(&mut self, stroke: Stroke) {
        self.last_edit =
            self.request(Request::Edit(Edit::Paint(stroke.pattern(), stroke.brush.ink)));
        self.strokes_in_flight.push_back((self.last_edit, stroke));
    }

    /// Continues a step: a fine pencil comes down on a cell and makes it alive.
    pub fn touch(&mut self, dot: Stroke) {
        self.last_edit = self.request(Request::Touch(dot.origin.clone()));
        self.strokes_in_flight.push_back((self.last_edit, dot));
    }

    /// Continues a step: the pencil lifts where it came down, erasing a cell that was alive before.
    pub fn release(&mut self) {
        self.last_edit = self.request(Request::Release);
    }

    /// Continues a step.
    pub fn annotate(&mut self, notes: Notes) {
        self.last_edit = self.request(Request::Annotate(notes));
    }

    /// Pasted into nothing, a pattern brings its name and comments.
    pub fn paste(&mut self, clip: &Clip, mode: PasteMode) {
        let blank = self.status.extent.bounds.is_none() && *self.status.notes == Notes::default();
        self.edit(Edit::Paste(clip.cells.clone(), clip.frame.clone(), mode));
        if blank {
            self.annotate(clip.notes.clone());
        }
    }

    /// Answered by `Update::Stepped`.
    pub fn step_alone(&mut self, cells: Pattern) {
        self.request(Request::StepAlone(cells));
    }

    /// Answered by `Update::Read`.
    pub fn read(&mut self, input: Input) {
        self.request(Request::Read(input));
    }

    /// Answered by `Update::Sampled`.
    pub fn sample(&mut self, purpose: Purpose, rect: Option<Rect>) {
        self.last_sample = self.request(Request::Sample(purpose, rect));
    }
}

/// The selection. With none, these do nothing.
impl Editor {
    pub fn edit_selection(&mut self, edit: impl FnOnce(Rect) -> Edit) {
        if let Some(rect) = self.selection.clone() {
            self.edit(edit(rect));
        }
    }

    /// Answered by `Update::Copied`.
    pub fn copy_selection(&mut self, for_clipboard: bool) {
        if let Some(rect) = self.selection.clone() {
            self.request(Request::Copy { rect, for_clipboard });
        }
    }

    pub fn shrink_selection(&mut self) {
        if let Some(rect) = self.selection.clone() {
            self.request(Request::Shrink(rect));
        }
    }

    pub fn turn_selection(&mut self, turn: Turn) {
        self.edit_selection(|rect| Edit::Turn(rect, turn));
        self.select(self.selection.as_ref().map(|rect| turn.in_place(rect)));
    }

    pub fn move_selection(&mut self, by: &Point) {
        let moved =
            self.selection.as_ref().map(|rect| Rect { corner: &rect.corner + by, ..rect.clone() });
        self.edit_selection(|rect| Edit::Move(rect.clone(), &rect.corner + by));
        self.select(moved);
    }
}
