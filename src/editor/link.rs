//! The simulation's end of the channels to the window.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::Duration,
};

use super::messages::{Event, Message, Request, Status};
use crate::{
    engine::{EngineError, Scene, Viewport, draw_pattern},
    pattern::Marks,
};

/// Makes the window read its events.
pub type Wake = Box<dyn Fn() + Send>;

pub struct Link {
    inbox: Receiver<Message>,
    outbox: Sender<Vec<Event>>,
    wake: Wake,
    requests: VecDeque<Request>,
    viewport: Option<Viewport>,
    /// The window has yet to use the last frame, so drawing another would be wasted.
    frame_pending: bool,
    view_moved: bool,
    marks: Marks,
    /// The viewport that the window has the marks for.
    marks_drawn: Option<Viewport>,
    pub closed: bool,
}

impl Link {
    pub fn new(inbox: Receiver<Message>, outbox: Sender<Vec<Event>>, wake: Wake) -> Self {
        let (requests, viewport, frame_pending, view_moved, marks, marks_drawn, closed) =
            Default::default();
        Self {
            inbox,
            outbox,
            wake,
            requests,
            viewport,
            frame_pending,
            view_moved,
            marks,
            marks_drawn,
            closed,
        }
    }

    /// Takes in all messages, waiting up to `patience` for the first.
    pub fn listen(&mut self, mut patience: Duration) {
        if !self.requests.is_empty() {
            patience = Duration::ZERO;
        }
        loop {
            match self.inbox.recv_timeout(std::mem::take(&mut patience)) {
                Ok(Message::Look(viewport)) => {
                    (self.viewport, self.view_moved) = (Some(viewport), true)
                }
                Ok(Message::FrameTaken) => self.frame_pending = false,
                Ok(Message::Request(request)) => self.requests.push_back(request),
                Err(error) => return self.closed = error == RecvTimeoutError::Disconnected,
            }
        }
    }

    pub fn next_request(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    pub fn send(&self, event: Event) {
        self.send_together(vec![event]);
    }

    fn send_together(&self, events: Vec<Event>) {
        if self.outbox.send(events).is_ok() {
            (self.wake)();
        }
    }

    pub fn set_marks(&mut self, marks: &Marks) {
        (self.marks, self.marks_drawn) = (marks.clone(), None);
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
        if let Some(viewport) = &self.viewport {
            let image = scene.draw(viewport)?;
            let status = Status { generation: scene.generation().clone(), ..status.clone() };
            self.frame_pending = true;
            let mut events = vec![Event::Status(status), Event::Frame(image)];
            if self.marks_drawn.replace(viewport.clone()).as_ref() != Some(viewport) {
                let draw = || {
                    Box::new(
                        [&self.marks.envelope, &self.marks.marked]
                            .map(|layer| draw_pattern(layer, viewport)),
                    )
                };
                events.push(Event::Marks((!self.marks.is_empty()).then(draw)));
            }
            self.send_together(events);
        }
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
        let halt = failed || self.closed || !self.requests.is_empty();
        if halt { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
