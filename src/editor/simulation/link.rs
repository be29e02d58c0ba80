//! The simulation's end of the channels to the window.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use crate::{
    editor::messages::{Event, Message, Request, Sight, Status, Update},
    engine::{EngineError, Scene, Viewport, draw_pattern},
    pattern::{Marks, Rect},
};

/// While the cells move, the overview is drawn no more often than this.
const OVERVIEW_INTERVAL: Duration = Duration::from_millis(250);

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
    sight: Option<Sight>,
    pub selection: Option<Rect>,
    pub watched: Vec<Rect>,
    /// The window has yet to use the last frame, so drawing another would be wasted.
    frame_pending: bool,
    view_moved: bool,
    /// The selection, or what is watched.
    pub selection_moved: bool,
    marks: Marks,
    /// The viewport that the window has the marks for.
    marks_drawn: Option<Viewport>,
    /// Where and when the last overview was drawn.
    overview_drawn: Option<(Viewport, Instant)>,
    pub closed: bool,
}

impl Link {
    pub fn new(inbox: Receiver<Message>, outbox: Outbox) -> Self {
        Self {
            inbox,
            outbox,
            requests: VecDeque::new(),
            awaiting_arrival: false,
            sight: None,
            watched: Vec::new(),
            overview_drawn: None,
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
                Ok(Message::Look(sight)) => {
                    // Keeping up with a ship asks for what has been drawn already.
                    let is_same = |old: &Sight| {
                        sight
                            .drift
                            .as_ref()
                            .is_some_and(|(now, _)| old.viewport_at(now) == sight.viewport)
                            && old.overview == sight.overview
                    };
                    self.view_moved |= !self.sight.as_ref().is_some_and(is_same);
                    self.sight = Some(sight);
                }
                Ok(Message::Watch(rects)) => (self.watched, self.selection_moved) = (rects, true),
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

    pub fn put_back(&mut self, request: Request) {
        self.requests.push_front(request);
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
        (self.marks_drawn, self.overview_drawn) = (None, None);
    }

    /// Whether to draw now, given whether the cells have changed since the last frame.
    pub fn wants_frame(&self, changed: bool) -> bool {
        (changed || self.view_moved) && !self.frame_pending && self.sight.is_some()
    }

    pub fn send_frame(
        &mut self,
        scene: &mut dyn Scene,
        status: &Status,
    ) -> Result<(), EngineError> {
        self.view_moved = false;
        let Some(sight) = &self.sight else { return Ok(()) };
        let viewport = &sight.viewport_at(scene.generation());
        let (image, is_moving) = (scene.draw(viewport)?, status.rate > 0.0);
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
        let is_fresh = |overview: &Viewport| {
            let drawn = self.overview_drawn.as_ref();
            is_moving
                && drawn.is_some_and(|(old, when)| {
                    old == overview && when.elapsed() < OVERVIEW_INTERVAL
                })
        };
        if let Some(overview) = sight.overview.as_ref().filter(|overview| !is_fresh(overview)) {
            events.push(Update::Overview(scene.draw(overview)?).into());
            self.overview_drawn = Some((overview.clone(), Instant::now()));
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
