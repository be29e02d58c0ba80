//! The open work, as a front end sees it. Nothing here waits for the simulation.

mod link;
mod messages;
mod simulation;
mod speed;
mod stroke;
mod work;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, Sender, channel},
    thread,
};

use num_bigint::BigUint;

pub use messages::Status;
pub use speed::Speed;
pub use stroke::Stroke;

use crate::{
    engine::{Choice, Image, Machine, Viewport},
    format::Options,
    library::Input,
    pattern::{Document, Ink, Notes, Point, Rect},
    rule::Rule,
};
use messages::{Event, Message, Request};
use work::Edit;

/// What the front end must act on.
pub enum Update {
    /// With the bounds of the new pattern.
    Opened(Option<Rect>),
    /// The input is a zip file with these patterns in it.
    Several(Input, Options, Vec<String>),
    Frame(Image),
    /// The envelope and the marked cells, if there are any.
    Marks(Option<Box<[Image; 2]>>),
    /// A save was refused, for this reason.
    NeedsAnotherName(String),
    Saved(PathBuf),
    Warning(String),
    Error(String),
}

pub struct Editor {
    outbox: Sender<Message>,
    inbox: Receiver<Vec<Event>>,
    requests_sent: u64,
    viewport: Option<Viewport>,
    status: Status,
    speed: Speed,
    running: bool,
    source: Input,
    notes: Notes,
    has_marks: bool,
    /// Where it was last saved. An opened file is not overwritten without asking.
    saved_as: Option<PathBuf>,
    /// The request of the last edit, until that is saved.
    unsaved_edit: Option<u64>,
    /// With their requests.
    strokes_in_flight: VecDeque<(u64, Stroke)>,
    /// The last request to open and to save, until they are done.
    opening: Option<u64>,
    saving: Option<u64>,
}

impl Editor {
    /// Starts with an empty plane. `wake` is called from another thread when there are updates.
    pub fn new(
        machine: &Machine,
        choice: Choice,
        wake: impl Fn() + Send + 'static,
    ) -> anyhow::Result<Self> {
        let (outbox, messages) = channel();
        let (events, inbox) = channel();
        let link = link::Link::new(messages, events, Box::new(wake));
        let work = work::Work::new(machine, choice, Document::default())?;
        let simulation = simulation::Simulation::new(link, machine.clone(), work);
        thread::Builder::new()
            .stack_size(crate::pattern::STACK_BYTES)
            .spawn(move || simulation.run())?;
        Ok(Self {
            outbox,
            inbox,
            requests_sent: 0,
            viewport: None,
            status: Status::default(),
            speed: Speed::default(),
            running: false,
            source: Input::Empty,
            notes: Notes::default(),
            has_marks: false,
            saved_as: None,
            unsaved_edit: None,
            strokes_in_flight: VecDeque::new(),
            opening: None,
            saving: None,
        })
    }

    /// What has happened since the last call.
    pub fn updates(&mut self) -> Vec<Update> {
        let mut updates = Vec::new();
        for event in self.inbox.try_iter().flatten().collect::<Vec<_>>() {
            match event {
                Event::Opened { input, notes, rule, bounds, warnings } => {
                    (self.source, self.notes, self.status.rule) = (input, notes, rule);
                    let opened_by = self.opening.unwrap_or(u64::MAX);
                    self.unsaved_edit.take_if(|edit| *edit < opened_by);
                    self.saved_as = None;
                    updates.push(Update::Opened(bounds));
                    updates.extend(warnings.into_iter().map(Update::Warning));
                }
                Event::Saved(path, request) => {
                    self.unsaved_edit.take_if(|edit| *edit < request);
                    self.saved_as = Some(path.clone());
                    updates.push(Update::Saved(path));
                }
                Event::Several(input, options, names) => {
                    updates.push(Update::Several(input, options, names))
                }
                Event::Marks(layers) => {
                    self.has_marks = layers.is_some();
                    updates.push(Update::Marks(layers));
                }
                Event::NeedsAnotherName(why) => updates.push(Update::NeedsAnotherName(why)),
                Event::Refused(message) => updates.push(Update::Error(message)),
                Event::Halted(message) => {
                    self.running = false;
                    updates.push(Update::Error(message));
                }
                Event::Status(status) => {
                    self.strokes_in_flight.retain(|(request, _)| *request > status.requests_done);
                    self.opening.take_if(|request| *request <= status.requests_done);
                    self.saving.take_if(|request| *request <= status.requests_done);
                    self.status = status;
                }
                Event::Frame(image) => {
                    self.send(Message::FrameTaken);
                    updates.push(Update::Frame(image));
                }
            }
        }
        updates
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn has_marks(&self) -> bool {
        self.has_marks
    }

    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    pub fn rule(&self) -> Rule {
        self.status.rule
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Stopped, with every request carried out and shown.
    pub fn is_at_rest(&self) -> bool {
        !self.running
            && self.status.jump.is_none()
            && self.status.requests_done == self.requests_sent
    }

    /// "Opening" or "Saving", while that goes on.
    pub fn file_work(&self) -> Option<&'static str> {
        self.opening.map(|_| "Opening").or(self.saving.map(|_| "Saving"))
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.unsaved_edit.is_some()
    }

    pub fn saved_as(&self) -> Option<&Path> {
        self.saved_as.as_deref()
    }

    /// The file that it was last saved to or else opened from.
    pub fn file(&self) -> Option<&Path> {
        self.saved_as().or(if let Input::File(path) = &self.source { Some(path) } else { None })
    }

    pub fn title(&self) -> String {
        let file_name = || Some(self.file()?.file_name()?.to_string_lossy().into_owned());
        let name = self.notes.name.clone().filter(|name| !name.is_empty());
        name.or_else(file_name).unwrap_or_else(|| "Untitled".to_owned())
    }

    /// Strokes that the newest frame does not show yet.
    pub fn strokes_in_flight(&self) -> impl Iterator<Item = &Stroke> {
        self.strokes_in_flight.iter().map(|(_, stroke)| stroke)
    }

    pub fn look_at(&mut self, viewport: Viewport) {
        if self.viewport.as_ref() != Some(&viewport) {
            self.viewport = Some(viewport.clone());
            self.send(Message::Look(viewport));
        }
    }

    /// If it fails, the present pattern stays.
    pub fn open(&mut self, input: Input, options: Options) {
        self.opening = Some(self.stop_for(Request::Open(input, options)));
    }

    pub fn save(&mut self, path: PathBuf) {
        self.saving = Some(self.request(Request::Save(path)));
    }

    pub fn run(&mut self) {
        self.running = true;
        self.request(Request::Run(self.speed));
    }

    pub fn stop(&mut self) {
        self.stop_for(Request::Stop);
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.speed, speed) != speed && self.running {
            self.run();
        }
    }

    pub fn forward(&mut self, generations: u32) {
        self.stop_for(Request::Forward(generations.into()));
    }

    pub fn back(&mut self) {
        self.stop_for(Request::Back);
    }

    pub fn go_to(&mut self, generation: BigUint) {
        self.stop_for(Request::GoTo(generation));
    }

    pub fn reset(&mut self) {
        self.stop_for(Request::Reset);
    }

    /// Pins an engine, or goes back to `Auto`.
    pub fn choose(&mut self, choice: Choice) {
        self.request(Request::Choose(choice));
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.unsaved_edit = Some(self.request(Request::Edit(Edit::Rule(rule))));
    }

    pub fn paint(&mut self, stroke: Stroke) {
        self.edit(Request::Edit(Edit::Paint(stroke.pattern(), stroke.ink)), stroke);
    }

    /// The pencil comes down on a cell and makes it alive.
    pub fn touch(&mut self, cell: Point) {
        self.edit(Request::Touch(cell.clone()), Stroke::dot(cell, Ink::Alive));
    }

    /// The pencil lifts where it came down, which erases a cell that was alive before.
    pub fn release(&mut self) {
        self.unsaved_edit = Some(self.request(Request::Release));
    }

    fn edit(&mut self, request: Request, stroke: Stroke) {
        let request = self.request(request);
        self.unsaved_edit = Some(request);
        self.strokes_in_flight.push_back((request, stroke));
    }

    fn stop_for(&mut self, request: Request) -> u64 {
        self.running = false;
        self.request(request)
    }

    fn request(&mut self, request: Request) -> u64 {
        self.send(Message::Request(request));
        self.requests_sent += 1;
        self.requests_sent
    }

    fn send(&self, message: Message) {
        // The thread ends only when this channel closes.
        _ = self.outbox.send(message);
    }
}
