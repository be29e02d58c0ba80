//! Carrying out what the window asks.

use std::{path::Path, sync::Arc, time::Instant};

use anyhow::{Context, ensure};
use num_bigint::BigUint;

use super::{Simulation, motion::Motion};
use crate::{
    editor::{
        Clip, Speed,
        clip::stepped_alone,
        history::{Edit, Origin, Position, Step, can_fill},
        keeper::{Keeper, Keepsake},
        messages::{Event, Request, Revision, Sample, Update},
        speed::Metronome,
    },
    engine::EngineError,
    format::{self, Loaded, Options, ReadError},
    library::{Input, LoadError},
    numbers::brief,
    pattern::{Ink, Notes, Pattern, Rect},
};

impl Simulation {
    pub(super) fn carry_out(&mut self, request: Request) -> anyhow::Result<()> {
        // They would act on whichever generation the jump had reached.
        let called_off = request.needs_arrival() && (self.link.awaiting_arrival || self.fell_short);
        ensure!(
            !called_off,
            "stopped on the way, so what was waiting for that generation was not done"
        );
        let mid_stroke = std::mem::take(&mut self.mid_stroke);
        match request {
            Request::Begin(selection) => {
                self.undo.begin(Step { position: self.position(), selection })
            }
            Request::Undo(selection) => self.undo_or_redo(selection, true)?,
            Request::Redo(selection) => self.undo_or_redo(selection, false)?,

            Request::Open(input, options) => self.open(input, options)?,
            Request::Recover(path) => {
                self.recover(&path).context("cannot bring back earlier work")?
            }
            Request::Save(path) => {
                self.save(&path).with_context(|| format!("cannot save {}", path.display()))?
            }
            Request::Discard => self.keeper.iter().for_each(Keeper::discard),
            Request::Keep => {
                self.keep(true);
                self.link
                    .outbox
                    .send(Update::Kept(self.keeper.as_ref().is_some_and(|keeper| keeper.flush())));
            }

            Request::Run(Speed::PerSecond(rate)) => {
                self.set_motion(Motion::Paced(Metronome::new(rate)))
            }
            Request::Run(Speed::Max) => self.set_motion(Motion::Flat(Instant::now())),
            Request::Stop => self.set_motion(Motion::Stopped),
            Request::Forward(generations) => {
                self.go_to(self.position().generation + generations, true)?
            }
            Request::Back => {
                let earliest = &self.work.story().origin.document.generation + 1_u32;
                self.go_to(self.position().generation.max(earliest) - 1_u32, true)?;
            }
            // A drag of the timeline asks for many, and only the last matters.
            Request::GoTo(_) if matches!(self.link.peek_request(), Some(Request::GoTo(_))) => {}
            Request::GoTo(generation) => self.go_to(generation, false)?,
            Request::Reset => {
                let story = self.work.opening().clone();
                self.travel(&Position {
                    generation: story.origin.document.generation.clone(),
                    story,
                    ..self.work.position()
                })?;
            }
            Request::UseMachine(machine) => self.use_machine(machine)?,
            Request::Choose(choice) => self.work.choose(choice)?,

            Request::Edit(edit) => self.edit(edit, mid_stroke)?,
            Request::Annotate(notes) => self.work.notes = Arc::new(notes),
            Request::Touch(cell) => {
                let brush = Pattern::from_cells([(0, 0)]).translated(&cell);
                let was_alive =
                    !self.work.present.engine.pattern_in(&Rect::new(cell, 1, 1))?.is_empty();
                self.touched_alive = was_alive.then(|| brush.clone());
                self.edit(Edit::Paint(brush, Ink::Alive), false)?;
            }
            Request::Release => self
                .touched_alive
                .take()
                .into_iter()
                .try_for_each(|brush| self.edit(Edit::Paint(brush, Ink::Dead), false))?,
            Request::Copy { rect, for_clipboard } => {
                let (cells, rule) =
                    (self.work.present.engine.pattern_in(&rect)?, Some(self.work.present.rule));
                let clip = Clip { cells, frame: rect, rule, notes: Notes::default() };
                let text = for_clipboard.then(|| clip.text()).transpose()?;
                self.link.outbox.send(Update::Copied(clip.into(), text));
            }
            Request::Shrink(rect) => {
                let bounds = self.work.present.engine.pattern_in(&rect)?.bounds();
                self.link.outbox.send(Event::Selection(bounds.or(Some(rect))));
            }
            Request::StepAlone(cells) => {
                let present = &self.work.present;
                let next = stepped_alone(&present.machine, &cells, present.rule, &BigUint::ZERO)?;
                self.link.outbox.send(Update::Stepped(Box::new([cells, next])));
            }
            Request::Read(input) => self.read(input)?,
            Request::Sample(purpose, rect) => {
                let document =
                    self.work.present.excerpt(rect.as_ref().map(std::slice::from_ref))?;
                let revision = Revision(self.work.story_so_far().clone());
                self.link
                    .outbox
                    .send(Update::Sampled(purpose, Sample { document, revision, rect }.into()));
            }
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit, mid_stroke: bool) -> anyhow::Result<()> {
        let stepped = if let Edit::Step(rect) = &edit { Some(rect.clone()) } else { None };
        if let Edit::Fill(rect, ..) = &edit {
            ensure!(can_fill(rect), "a random fill can cover at most 2^30 cells");
        }
        let bounds = self.work.edit(edit, mid_stroke)?;
        if let Some((rect, bounds)) = stepped.zip(bounds) {
            self.link.outbox.send(Event::Selection(Some(rect.union(&bounds))));
        }
        self.mid_stroke = true;
        Ok(())
    }

    fn go_to(&mut self, generation: BigUint, awaited: bool) -> anyhow::Result<()> {
        let first = &self.work.story().origin.document.generation;
        ensure!(generation >= *first, "this pattern begins at generation {}", brief(first, 27));
        let (is_past, position) =
            (generation < *self.work.generation(), Position { generation, ..self.work.position() });
        self.work.seek(&position)?;
        if is_past {
            self.replay(position.generation)
        } else {
            self.jump(position.generation, awaited)
        }
        Ok(())
    }

    /// If the engine cannot start there, the work stays as it was.
    fn travel(&mut self, position: &Position) -> Result<(), EngineError> {
        let same_origin = position.story.shares_origin(self.work.story());
        self.set_motion(Motion::Stopped);
        self.work.seek(position)?;
        self.replay(position.generation.clone());
        if !same_origin {
            self.link.forget_drawn();
            self.status.extent = self.work.present.engine.extent()?;
            self.work.record_population(&self.status.extent.population);
            self.update_status();
            // The window needs the new rule to frame the pattern, but the request is not done yet.
            let status = crate::editor::Status {
                requests_done: self.status.requests_done - 1,
                ..self.status.clone()
            };
            self.link.outbox.send(Event::Status(status.into()));
            self.link.outbox.send(Update::Opened(self.status.extent.bounds.clone()));
        }
        Ok(())
    }

    fn undo_or_redo(&mut self, selection: Option<Rect>, back: bool) -> Result<(), EngineError> {
        let now = Step { position: self.position(), selection };
        let mut undo = std::mem::take(&mut self.undo);
        if !self.link.awaiting_arrival {
            self.set_motion(Motion::Stopped);
        }
        let go = |step: &Step| {
            self.travel(&step.position)?;
            self.link.outbox.send(Event::Selection(step.selection.clone()));
            Ok(())
        };
        let outcome = if back { undo.undo(now, go) } else { undo.redo(now, go) };
        self.undo = undo;
        outcome
    }

    fn open(&mut self, input: Input, options: Options) -> anyhow::Result<()> {
        self.set_motion(Motion::Stopped);
        let Loaded { document, warnings, .. } = match input.load(&options) {
            Err(LoadError::Format(_, ReadError::SeveralMembers(names))) => {
                self.link.outbox.send(Update::Several(input, options, names));
                return Ok(());
            }
            loaded => loaded?,
        };
        let file =
            if let Input::File(path) = &input { std::path::absolute(path).ok() } else { None };
        self.travel(&Position::start_of(Origin { document, file }))
            .with_context(|| format!("cannot open {input}"))?;
        warnings.into_iter().for_each(|warning| self.link.outbox.send(Update::Warning(warning)));
        Ok(())
    }

    fn recover(&mut self, path: &Path) -> anyhow::Result<()> {
        let keeper = self.keeper.take().context("there is no folder for it")?;
        let outcome = keeper.recover(path, |Keepsake { position, snapshot, saved_as, unsaved }| {
            snapshot.into_iter().for_each(|snapshot| self.work.adopt(snapshot));
            self.travel(&position)?;
            let saved = if unsaved {
                Position {
                    story: position.story.beginnings().swap_remove(0),
                    ..Position::default()
                }
            } else {
                position
            };
            self.saved = Some((saved, saved_as));
            Ok(())
        });
        self.keeper = Some(keeper);
        outcome
    }

    fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        format::check_destination(path, self.work.present.rule)?;
        format::save(&self.work.document()?, path)?;
        let saved = Position { story: self.work.story_so_far().clone(), ..self.work.position() };
        self.saved = Some((saved, std::path::absolute(path).ok()));
        self.link.outbox.send(Update::Saved(path.to_owned()));
        Ok(())
    }

    fn read(&mut self, input: Input) -> anyhow::Result<()> {
        let Loaded { document, warnings, names_rule } = input.load(&Options::default())?;
        let cells = document.pattern();
        let frame =
            cells.bounds().with_context(|| format!("there are no live cells in {input}"))?;
        let clip =
            Clip { cells, frame, rule: names_rule.then_some(document.rule), notes: document.notes };
        self.link.outbox.send(Update::Read(input, clip.into()));
        warnings.into_iter().for_each(|warning| self.link.outbox.send(Update::Warning(warning)));
        Ok(())
    }
}
