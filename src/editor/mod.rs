//! The open work, as a front end sees it. Nothing here waits for the simulation.

mod actions;
mod clip;
pub mod collection;
mod history;
mod keeper;
pub mod kernels;
mod messages;
mod simulation;
mod speed;
pub mod stored;
mod stroke;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

pub use clip::Clip;
pub use history::{Edit, PasteMode, Timeline};
pub use keeper::{Earlier, earlier_work};
pub use messages::{Purpose, Revision, Sample, Sight, Status, Update};
pub use speed::Speed;
pub use stroke::{Brush, Stroke};

use crate::{
    engine::{Choice, Machine, workers},
    pattern::{Notes, Rect},
    rule::Rule,
};
use messages::{Event, Message, Request};
use simulation::{Link, Outbox, Simulation};

pub struct Editor {
    thread: std::thread::JoinHandle<()>,
    outbox: Sender<Message>,
    inbox: Receiver<Vec<Event>>,
    requests_sent: u64,
    sight: Option<Sight>,
    watched: Vec<Rect>,
    selection: Option<Rect>,
    status: Status,
    speed: Speed,
    running: bool,
    /// The last requests to edit, to open, to save, to undo or redo, for a sample and to change the machine.
    last_edit: u64,
    last_open: u64,
    last_save: u64,
    last_undo: u64,
    last_sample: u64,
    last_machine: u64,
    /// An answer to `keep` is due.
    keeping: bool,
    /// With their requests.
    strokes_in_flight: VecDeque<(u64, Stroke)>,
}

impl Editor {
    /// Starts with an empty plane. The work is kept in `folder` as it changes. `wake` is called
    /// from another thread when there are updates.
    pub fn new(
        machine: &Machine,
        choice: Choice,
        folder: Option<PathBuf>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> anyhow::Result<Self> {
        let ((outbox, messages), (events, inbox)) = (channel(), channel());
        let events = Outbox { events, wake: Arc::new(wake) };
        let warnings = events.clone();
        let failed = move |message| warnings.send(Update::Warning(message));
        let keeper = folder.map(|folder| keeper::Keeper::start(folder, failed)).transpose()?;
        let simulation = Simulation::new(
            Link::new(messages, events),
            history::Work::new(machine, choice)?,
            keeper,
        );
        let workers = workers()?;
        let thread =
            std::thread::Builder::new().spawn(move || workers.install(|| simulation.run()))?;
        Ok(Self {
            thread,
            outbox,
            inbox,
            requests_sent: 0,
            sight: None,
            watched: Vec::new(),
            selection: None,
            status: Status::default(),
            speed: Speed::default(),
            running: false,
            last_edit: 0,
            last_open: 0,
            last_save: 0,
            last_undo: 0,
            last_sample: 0,
            last_machine: 0,
            keeping: false,
            strokes_in_flight: VecDeque::new(),
        })
    }

    /// What has happened since the last call.
    pub fn updates(&mut self) -> Vec<Update> {
        let mut updates = Vec::new();
        for event in self.inbox.try_iter().flatten().collect::<Vec<_>>() {
            match event {
                Event::Update(update) => {
                    match update {
                        Update::Frame(_) => self.send(Message::FrameTaken),
                        Update::Opened(_) => self.select(None),
                        Update::Kept(_) => self.keeping = false,
                        _ => {}
                    }
                    // An image on the device that failed would make the new one fail too.
                    let is_image = matches!(update, Update::Frame(_) | Update::Overview(_));
                    if !(is_image && self.is_pending(self.last_machine)) {
                        updates.push(update);
                    }
                }
                Event::Status(status) => {
                    self.strokes_in_flight.retain(|(request, _)| *request > status.requests_done);
                    self.status = *status;
                }
                Event::Selection(rect) => self.select(rect),
                Event::Halted(message) => {
                    self.running = false;
                    updates.push(Update::Error(message));
                }
            }
        }
        // If the simulation has crashed, the window must still be able to close.
        if self.keeping && self.thread.is_finished() {
            updates.push(Update::Kept(true));
        }
        updates
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    pub fn rule(&self) -> Rule {
        self.status.rule
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Stopped, with every request carried out and shown.
    pub fn is_at_rest(&self) -> bool {
        !self.running && self.status.jump.is_none() && !self.is_pending(self.requests_sent)
    }

    /// "Opening" or "Saving", while that goes on.
    pub fn file_work(&self) -> Option<&'static str> {
        self.is_pending(self.last_open)
            .then_some("Opening")
            .or(self.is_saving().then_some("Saving"))
    }

    /// Whether the status may be of other work than the next request would meet.
    pub fn is_changing_work(&self) -> bool {
        self.is_pending(self.last_open.max(self.last_undo))
    }

    /// Whether the status may be older than the last sample.
    pub fn is_awaiting_sample(&self) -> bool {
        self.is_pending(self.last_sample)
    }

    pub fn is_saving(&self) -> bool {
        self.is_pending(self.last_save)
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.status.unsaved || self.is_editing()
    }

    /// Whether the status has yet to show an edit.
    pub fn is_editing(&self) -> bool {
        self.is_pending(self.last_edit)
    }

    /// The file that it was last saved to or else opened from.
    pub fn file(&self) -> Option<&Path> {
        self.status.saved_as.as_deref().or(self.status.source.as_deref())
    }

    pub fn title(&self) -> String {
        title(&self.status.notes, self.file())
    }

    /// Strokes that the newest frame does not show yet.
    pub fn strokes_in_flight(&self) -> impl Iterator<Item = &Stroke> {
        self.strokes_in_flight.iter().map(|(_, stroke)| stroke)
    }

    pub fn look_at(&mut self, sight: impl Into<Sight>) {
        let sight = sight.into();
        if self.sight.as_ref() != Some(&sight) {
            self.sight = Some(sight.clone());
            self.send(Message::Look(sight));
        }
    }

    /// The status will have the cells in these.
    pub fn watch(&mut self, rects: Vec<Rect>) {
        if self.watched != rects {
            self.watched = rects.clone();
            self.send(Message::Watch(rects));
        }
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.selection.as_ref()
    }

    pub fn select(&mut self, rect: Option<Rect>) {
        if self.selection != rect {
            self.selection = rect.clone();
            self.send(Message::Select(rect));
        }
    }

    fn is_pending(&self, request: u64) -> bool {
        request > self.status.requests_done
    }

    /// Gives the request's number.
    fn request(&mut self, request: Request) -> u64 {
        self.send(Message::Request(request));
        self.requests_sent += 1;
        self.requests_sent
    }

    /// Ends the simulation, and waits up to `patience` for it to let go of its engine.
    pub fn close(&mut self, patience: Duration) {
        self.outbox = channel().0;
        let started = Instant::now();
        while !self.thread.is_finished() && started.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn send(&self, message: Message) {
        // The thread ends only when this channel closes.
        _ = self.outbox.send(message);
    }
}

fn title(notes: &Notes, file: Option<&Path>) -> String {
    let file_name = || Some(file?.file_name()?.to_string_lossy().into_owned());
    let name = notes.name.clone().filter(|name| !name.trim().is_empty());
    name.or_else(file_name).unwrap_or_else(|| "Untitled".to_owned())
}
