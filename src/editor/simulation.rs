//! The thread that owns the engine.

use std::{
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Context;
use num_bigint::BigUint;

use super::{
    Speed,
    link::Link,
    messages::{Event, Request, Status},
    speed::{Metronome, Speedometer},
    work::{Edit, Work},
};
use crate::{
    engine::{EngineError, Machine},
    format,
    library::{Input, LoadError},
    numbers::{MAX_EXPONENT, brief},
    pattern::{Ink, Pattern, Rect},
};

/// The engine runs at least this long between frames, and longer if frames are costly.
const SHORTEST_TURN: Duration = Duration::from_millis(12);
const LONGEST_TURN: Duration = Duration::from_millis(100);
/// A jump that ends within this shows only its end.
const QUIET_JUMP: Duration = Duration::from_millis(150);
/// At Max the generation doubles no more often than this, or HashLife would be at the end of time
/// in a second. Below 2^`UNWATCHABLE_BITS` generations it is not held back.
const DOUBLING_TIME: Duration = Duration::from_millis(50);
const UNWATCHABLE_BITS: u64 = 24;
/// Max stops near the furthest generation that can be typed.
const LAST_GENERATION_BITS: u64 = MAX_EXPONENT as u64 * 3322 / 1000;

enum Motion {
    Stopped,
    Paced(Metronome),
    /// With the time at which it may go on.
    Flat(Instant),
    Jump {
        from: BigUint,
        to: BigUint,
        started: Instant,
    },
}

pub struct Simulation {
    link: Link,
    machine: Machine,
    work: Work,
    motion: Motion,
    speedometer: Speedometer,
    status: Status,
    /// Since the last frame.
    changed: bool,
    frame_cost: Duration,
    /// The cell of the last touch, if it was alive before.
    touched_alive: Option<Pattern>,
}

impl Simulation {
    pub fn new(link: Link, machine: Machine, work: Work) -> Self {
        Self {
            link,
            machine,
            work,
            motion: Motion::Stopped,
            speedometer: Speedometer::default(),
            status: Status::default(),
            changed: true,
            frame_cost: Duration::ZERO,
            touched_alive: None,
        }
    }

    pub fn run(mut self) {
        let mut patience = Duration::ZERO;
        while !self.link.closed {
            self.link.listen(patience);
            while let Some(request) = self.link.next_request() {
                self.status.requests_done += 1;
                self.changed = true;
                if let Err(error) = self.carry_out(request) {
                    let message = format!("{error:#}");
                    self.link.send(match error.downcast_ref() {
                        Some(format::WriteError::WouldDropStates) => {
                            Event::NeedsAnotherName(message)
                        }
                        _ => Event::Refused(message),
                    });
                }
            }
            patience = self.take_turn().unwrap_or_else(|error| {
                let generation = brief(self.work.generation(), 27);
                self.link
                    .send(Event::Halted(format!("stopped at generation {generation}: {error}")));
                self.set_motion(Motion::Stopped);
                // If even this cannot be drawn, the window must still learn that all is at rest.
                if self.show().is_err() {
                    self.link.send(Event::Status(self.status.clone()));
                }
                Duration::MAX
            });
        }
    }

    fn carry_out(&mut self, request: Request) -> anyhow::Result<()> {
        match request {
            Request::Open(input, options) => self.open(input, options)?,
            Request::Save(path) => {
                self.save(&path).with_context(|| format!("cannot save {}", path.display()))?;
                self.link.send(Event::Saved(path, self.status.requests_done));
            }
            Request::Run(Speed::PerSecond(rate)) => {
                self.set_motion(Motion::Paced(Metronome::new(rate)))
            }
            Request::Run(Speed::Max) => self.set_motion(Motion::Flat(Instant::now())),
            Request::Stop => self.set_motion(Motion::Stopped),
            Request::Forward(generations) => self.go_to(self.destination() + generations)?,
            Request::Back => {
                let earliest = &self.work.origin().generation + 1_u32;
                self.go_to(self.destination().max(&earliest) - 1_u32)?;
            }
            Request::GoTo(generation) => self.go_to(generation)?,
            Request::Reset => {
                self.set_motion(Motion::Stopped);
                self.work.reset()?;
            }
            Request::Choose(choice) => self.work.choose(choice)?,
            Request::Edit(edit) => self.work.edit(edit)?,
            Request::Touch(cell) => {
                let brush = Pattern::from_cells([(0, 0)]).translated(&cell);
                let was_alive = !self.work.engine.pattern_in(&Rect::new(cell, 1, 1))?.is_empty();
                self.touched_alive = was_alive.then(|| brush.clone());
                self.work.edit(Edit::Paint(brush, Ink::Alive))?;
            }
            Request::Release => {
                if let Some(brush) = self.touched_alive.take() {
                    self.work.edit(Edit::Paint(brush, Ink::Dead))?;
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, input: Input, options: format::Options) -> anyhow::Result<()> {
        self.set_motion(Motion::Stopped);
        let format::Loaded { document, warnings } = match input.load(&options) {
            Err(LoadError::Format(_, format::ReadError::SeveralMembers(names))) => {
                self.link.send(Event::Several(input, options, names));
                return Ok(());
            }
            loaded => loaded?,
        };
        let (notes, rule) = (document.notes.clone(), document.rule);
        let cannot_open = || format!("cannot open {input}");
        let mut work =
            Work::new(&self.machine, self.work.choice(), document).with_context(cannot_open)?;
        let bounds = work.engine.extent().with_context(cannot_open)?.bounds;
        self.link.set_marks(work.marks());
        self.work = work;
        self.link.send(Event::Opened { input, notes, rule, bounds, warnings });
        Ok(())
    }

    fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        format::check_destination(path, self.work.rule())?;
        Ok(format::save(&self.work.document()?, path)?)
    }

    fn set_motion(&mut self, motion: Motion) {
        (self.motion, self.speedometer, self.changed) = (motion, Speedometer::default(), true);
    }

    fn destination(&self) -> &BigUint {
        if let Motion::Jump { to, .. } = &self.motion { to } else { self.work.generation() }
    }

    fn go_to(&mut self, to: BigUint) -> anyhow::Result<()> {
        self.set_motion(Motion::Stopped);
        let first = &self.work.origin().generation;
        anyhow::ensure!(to >= *first, "this pattern begins at generation {}", brief(first, 27));
        if to < *self.work.generation() {
            self.work.rewind()?;
        }
        let from = self.work.generation().clone();
        self.set_motion(Motion::Jump { from, to, started: Instant::now() });
        Ok(())
    }

    /// Advances and draws what is due, and tells how long there will be nothing more to do.
    fn take_turn(&mut self) -> Result<Duration, EngineError> {
        let from = self.work.generation().clone();
        let due = match &mut self.motion {
            Motion::Stopped => Err(Duration::MAX),
            Motion::Paced(metronome) => metronome.due().map(|generations| &from + generations),
            Motion::Flat(resume) if *resume > Instant::now() => {
                Err(resume.saturating_duration_since(Instant::now()))
            }
            // As a round number away, so that HashLife's steps can be of any length.
            Motion::Flat(_) => Ok(&from + (BigUint::ONE << LAST_GENERATION_BITS)),
            Motion::Jump { to, .. } => Ok(to.clone()),
        };
        if let Ok(target) = &due {
            self.advance(target)?;
            match &mut self.motion {
                Motion::Paced(metronome) => metronome.paid(&(self.work.generation() - from)),
                Motion::Flat(_) if self.work.generation().bits() >= LAST_GENERATION_BITS => {
                    return Err(EngineError::EndOfTime);
                }
                Motion::Flat(resume)
                    if self.work.generation().bits() > from.bits().max(UNWATCHABLE_BITS) =>
                {
                    *resume = Instant::now() + DOUBLING_TIME;
                }
                Motion::Jump { .. } if self.work.generation() == target => {
                    self.set_motion(Motion::Stopped)
                }
                _ => {}
            }
        }
        if !self.is_quiet() {
            self.show()?;
        }
        Ok(due.err().unwrap_or_default())
    }

    fn is_quiet(&self) -> bool {
        matches!(&self.motion, Motion::Jump { started, .. } if started.elapsed() < QUIET_JUMP)
    }

    fn advance(&mut self, target: &BigUint) -> Result<(), EngineError> {
        let budget = (4 * self.frame_cost).clamp(SHORTEST_TURN, LONGEST_TURN);
        // A step that overruns its turn must not freeze the view.
        let mut next_frame = Instant::now() + if self.is_quiet() { QUIET_JUMP } else { 2 * budget };
        self.update_status();
        let most_bits = matches!(self.motion, Motion::Flat(_))
            .then(|| self.work.generation().bits().max(UNWATCHABLE_BITS));
        let (link, status) = (&mut self.link, &mut self.status);
        self.work.advance(target, budget, &mut |scene| {
            if most_bits.is_some_and(|bits| scene.generation().bits() > bits) {
                return ControlFlow::Break(());
            }
            let may_draw = Instant::now() > next_frame;
            let verdict = link.attend(scene, status, may_draw);
            if may_draw {
                status.generation = scene.generation().clone();
                next_frame = Instant::now() + 2 * budget;
            }
            verdict
        })?;
        self.speedometer.record(self.work.generation());
        self.changed = true;
        Ok(())
    }

    fn update_status(&mut self) {
        (self.status.choice, self.status.engine) =
            (self.work.choice(), Some(self.work.engine.kind()));
        // Only a change of rule moves the marks.
        if std::mem::replace(&mut self.status.rule, self.work.rule()) != self.work.rule() {
            self.link.set_marks(self.work.marks());
        }
        self.status.rate = self.speedometer.rate();
        self.status.jump = match &self.motion {
            Motion::Jump { from, to, .. } => Some((from.clone(), to.clone())),
            _ => None,
        };
    }

    fn show(&mut self) -> Result<(), EngineError> {
        self.link.listen(Duration::ZERO);
        self.update_status();
        if !self.link.wants_frame(self.changed) {
            return Ok(());
        }
        let started = Instant::now();
        let engine = &mut *self.work.engine;
        self.status.generation = engine.generation().clone();
        if std::mem::take(&mut self.changed) {
            self.status.extent = engine.extent()?;
        }
        self.link.send_frame(engine, &self.status)?;
        self.frame_cost = started.elapsed();
        Ok(())
    }
}
