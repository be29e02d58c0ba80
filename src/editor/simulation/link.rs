//! The simulation's end of the channels to the window.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use crate::{
    editor::messages::{Event, Message, Request, Status, Update},
    engine::{EngineError, Scene, Viewport, draw_pattern},
    pattern::{Marks, Rect},
};

/// Sends events, and makes the window read them.
#[derive(Clone)]
pub struct Outbox {
    pub events: Sender<Vec<Event>>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Outbox {
    pub fn send(&self, event: impl Into<Event>) {
        self.send_together(vec![event.into()]);
    }

    fn send_together(&self, events: Vec<Event>) {
        if self.events.send(events).is_ok() {
            (self.wake)();
        }
    }
}

pub struct Link {
    inbox: Receiver<Message>,
    pub outbox: Outbox,
    requests: VecDeque<Request>,
    /// A replay or a few steps are under way, and some requests wait for them.
    pub awaiting_arrival: bool,
    viewport: Option<Viewport>,
    pub selection: Option<Rect>,
    /// The window has yet to use the last frame, so drawing another would be wasted.
    frame_pending: bool,
    view_moved: bool,
    pub selection_moved: bool,
    marks: Marks,
    /// The viewport that the window has the marks for.
    marks_drawn: Option<Viewport>,
    pub closed: bool,
}

impl Link {
    pub fn new(inbox: Receiver<Message>, outbox: Outbox) -> Self {
        Self {
            inbox,
            outbox,
            requests: VecDeque::new(),
            awaiting_arrival: false,
            viewport: None,
            selection: None,
            frame_pending: false,
            view_moved: false,
            selection_moved: false,
            marks: Marks::default(),
            marks_drawn: None,
            closed: false,
        }
    }

    /// Takes in all messages, waiting up to `patience` for the first.
    pub fn listen(&mut self, mut patience: Duration) {
        if self.has_request() {
            patience = Duration::ZERO;
        }
        loop {
            match self.inbox.recv_timeout(std::mem::take(&mut patience)) {
                Ok(Message::Look(viewport)) => {
                    (self.viewport, self.view_moved) = (Some(viewport), true)
                }
                Ok(Message::Select(rect)) => (self.selection, self.selection_moved) = (rect, true),
                Ok(Message::FrameTaken) => self.frame_pending = false,
                Ok(Message::Request(request)) => self.requests.push_back(request),
                Err(error) => return self.closed = error == RecvTimeoutError::Disconnected,
            }
        }
    }

    fn has_request(&self) -> bool {
        let waits = |request: &Request| self.awaiting_arrival && request.needs_arrival();
        self.requests.front().is_some_and(|next| {
            !waits(next)
                || self.requests.iter().any(|later| matches!(later, Request::Stop | Request::Keep))
        })
    }

    pub fn next_request(&mut self) -> Option<Request> {
        self.has_request().then(|| self.requests.pop_front())?
    }

    pub fn peek_request(&self) -> Option<&Request> {
        self.requests.front()
    }

    pub fn set_marks(&mut self, marks: &Marks) {
        let Marks { envelope, marked } = &self.marks;
        if !envelope.is_clone_of(&marks.envelope) || !marked.is_clone_of(&marks.marked) {
            (self.marks, self.marks_drawn) = (marks.clone(), None);
        }
    }

    /// The window has dropped what it was showing.
    pub fn forget_drawn(&mut self) {
        self.marks_drawn = None;
    }

    /// Whether to draw now, given whether the cells have changed since the last frame.
    pub fn wants_frame(&self, changed: bool) -> bool {
        (changed || self.view_moved) && !self.frame_pending && self.viewport.is_some()
    }

    pub fn send_frame(
        &mut self,
        scene: &mut dyn Scene,
        status: &Status,
    ) -> Result<(), EngineError> {
        self.view_moved = false;
        let Some(viewport) = &self.viewport else { return Ok(()) };
        let image = scene.draw(viewport)?;
        let status = Status { generation: scene.generation().clone(), ..status.clone() };
        let mut events = vec![Event::Status(status.into()), Update::Frame(image).into()];
        if self.marks_drawn.replace(viewport.clone()).as_ref() != Some(viewport) {
            let draw = || {
                Box::new(
                    [&self.marks.envelope, &self.marks.marked]
                        .map(|layer| draw_pattern(layer, viewport)),
                )
            };
            events.push(Update::Marks((!self.marks.is_empty()).then(draw)).into());
        }
        self.frame_pending = true;
        self.outbox.send_together(events);
        Ok(())
    }

    /// In the middle of an engine's work: follows the camera, and calls a halt for any request.
    pub fn attend(
        &mut self,
        scene: &mut dyn Scene,
        status: &Status,
        may_draw: bool,
    ) -> ControlFlow<()> {
        self.listen(Duration::ZERO);
        let changed = *scene.generation() != status.generation;
        let failed =
            may_draw && self.wants_frame(changed) && self.send_frame(scene, status).is_err();
        if failed || self.closed || self.has_request() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
