//! The thread that owns the engine: it carries out requests, advances, and sends frames.

mod link;
mod motion;
mod recovery;
mod requests;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

pub use link::{Link, Outbox};

use super::{
    history::{Position, Undo, Work},
    keeper::{Keeper, Keepsake},
    messages::{Event, Revision, Status, Update},
    speed::Speedometer,
};
use crate::{engine::EngineError, format::WriteError, numbers::brief, pattern::Pattern};
use motion::Motion;

/// While it runs, the generation reached is put on disk this often at most.
const KEEP_INTERVAL: Duration = Duration::from_secs(2);

pub struct Simulation {
    link: Link,
    work: Work,
    undo: Undo,
    keeper: Option<Keeper>,
    motion: Motion,
    /// To be taken up when the replay after a fault has arrived.
    interrupted: Option<Motion>,
    speedometer: Speedometer,
    status: Status,
    /// Since the last frame.
    changed: bool,
    frame_cost: Duration,
    /// What was last saved, and where.
    saved: Option<(Position, Option<PathBuf>)>,
    /// What was last given to the keeper, and when.
    kept: (Position, bool, Instant),
    /// The last request painted, so the next may belong to the same stroke.
    mid_stroke: bool,
    /// An error ended the jump that the requests in the queue were waiting for.
    fell_short: bool,
    /// The cell of the last touch, if it was alive before.
    touched_alive: Option<Pattern>,
}

impl Simulation {
    pub fn new(link: Link, work: Work, keeper: Option<Keeper>) -> Self {
        Self {
            link,
            kept: (work.position(), false, Instant::now()),
            work,
            undo: Undo::default(),
            keeper,
            motion: Motion::Stopped,
            interrupted: None,
            speedometer: Speedometer::default(),
            status: Status::default(),
            changed: true,
            frame_cost: Duration::ZERO,
            saved: None,
            mid_stroke: false,
            fell_short: false,
            touched_alive: None,
        }
    }

    pub fn run(mut self) {
        let mut patience = Duration::ZERO;
        loop {
            self.link.listen(patience);
            while let Some(request) = self.link.next_request() {
                self.status.requests_done += 1;
                self.changed = true;
                if let Err(error) = self.carry_out(request.clone()) {
                    if let Some(fault @ EngineError::Device(_)) = error.downcast_ref()
                        && self.carry_on_after(fault.clone()).is_ok()
                    {
                        self.status.requests_done -= 1;
                        self.link.put_back(request);
                        continue;
                    }
                    let message = format!("{error:#}");
                    self.link.outbox.send(match error.downcast_ref() {
                        Some(WriteError::WouldDropStates) => Update::NeedsAnotherName(message),
                        _ => Update::Error(message),
                    });
                }
                // The next request may replace the work.
                self.keep(false);
            }
            if self.link.closed {
                break;
            }
            self.fell_short = false;
            if let Some(setback @ EngineError::OutOfGpuMemory) =
                self.work.present.engine.take_setback()
            {
                self.report_setback(&setback);
            }
            let turn = self
                .take_turn()
                .or_else(|error| self.carry_on_after(error).map(|()| Duration::ZERO));
            patience = turn.unwrap_or_else(|error| {
                self.fell_short = self.link.awaiting_arrival && self.link.peek_request().is_some();
                let generation = brief(self.work.generation(), 27);
                self.link
                    .outbox
                    .send(Event::Halted(format!("stopped at generation {generation}: {error}")));
                self.set_motion(Motion::Stopped);
                // If even this cannot be drawn, the window must still learn that all is at rest.
                if self.show().is_err() {
                    self.link.outbox.send(Event::Status(self.status.clone().into()));
                }
                Duration::MAX
            });
            self.keep(false);
        }
    }

    /// Where the work is, or will be when a replay or a few steps under way have arrived.
    fn position(&self) -> Position {
        let mut position = self.work.position();
        if let Motion::Jump(jump) = &self.motion
            && self.link.awaiting_arrival
        {
            position.generation = jump.to.clone();
        }
        position
    }

    fn is_unsaved(&self) -> bool {
        let (story, notes) = (self.work.story(), &self.work.notes);
        let untouched = story.is_empty() && **notes == story.origin.document.notes;
        !untouched
            && self
                .saved
                .as_ref()
                .is_none_or(|(saved, _)| (&saved.story, &saved.notes) != (story, notes))
    }

    fn saved_as(&self) -> Option<PathBuf> {
        let (saved, path) = self.saved.as_ref()?;
        path.clone().filter(|_| saved.story.shares_origin(self.work.story()))
    }

    /// Hands the work to the keeper, if it has changed enough or `now` is asked for.
    fn keep(&mut self, now: bool) {
        let Some(keeper) = &self.keeper else { return };
        let (position, unsaved, (kept, kept_unsaved, when)) =
            (self.position(), self.is_unsaved(), &self.kept);
        let edited = (&position.story, &position.notes, &unsaved)
            != (&kept.story, &kept.notes, kept_unsaved);
        let due = now || matches!(self.motion, Motion::Stopped) || when.elapsed() > KEEP_INTERVAL;
        if edited || (due && position != *kept) {
            self.kept = (position.clone(), unsaved, Instant::now());
            keeper.keep(Keepsake {
                position,
                snapshot: self.work.latest_snapshot().cloned(),
                saved_as: self.saved_as(),
                unsaved,
            });
        }
    }

    /// All that costs no time to find out.
    fn update_status(&mut self) {
        let (position, present) = (self.position(), &self.work.present);
        self.link.set_marks(&present.marks);
        self.status = Status {
            revision: Revision(self.work.story_so_far().clone()),
            rule: present.rule,
            has_marks: !present.marks.is_empty(),
            choice: present.choice,
            engine: Some(present.engine.kind()),
            source: position.story.origin.file.clone(),
            saved_as: self.saved_as(),
            unsaved: self.is_unsaved(),
            can_undo: self.undo.can_undo(&position),
            can_redo: self.undo.can_redo(&position),
            notes: position.notes,
            rate: self.speedometer.rate(),
            jump: if let Motion::Jump(jump) = &self.motion {
                Some((jump.from.clone(), jump.to.clone()))
            } else {
                None
            },
            ..std::mem::take(&mut self.status)
        };
    }

    fn show(&mut self) -> Result<(), EngineError> {
        self.link.listen(Duration::ZERO);
        self.update_status();
        if !self.link.wants_frame(self.changed || self.link.selection_moved) {
            return Ok(());
        }
        let started = Instant::now();
        self.status.generation = self.work.generation().clone();
        if std::mem::take(&mut self.link.selection_moved) || self.changed {
            let count = |rect| self.work.present.engine.population_in(rect);
            self.status.selected = self.link.selection.as_ref().map(count).transpose()?;
            let rects = Some(self.link.watched.clone()).filter(|rects| !rects.is_empty());
            let read = |rects: Vec<_>| {
                self.work.present.excerpt(Some(&rects)).map(|cells| Arc::new((rects, cells)))
            };
            self.status.watched = rects.map(read).transpose()?;
        }
        if std::mem::take(&mut self.changed) {
            self.status.extent = self.work.present.engine.extent()?;
            self.work.record_population(&self.status.extent.population);
            self.status.timeline = self.work.timeline();
        }
        self.link.send_frame(&mut *self.work.present.engine, &self.status)?;
        self.frame_cost = started.elapsed();
        Ok(())
    }
}
