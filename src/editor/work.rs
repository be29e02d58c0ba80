//! The open work: where it began, what was painted when, and an engine at some point of that story.

use std::time::Duration;

use num_bigint::BigUint;

use crate::{
    engine::{Attendant, Choice, Engine, EngineError, Machine},
    pattern::{Cells, Document, Ink, Pattern},
};

pub struct Work {
    machine: Machine,
    choice: Choice,
    origin: Document,
    /// In order of generation. After going back, the later ones are painted again when they are reached.
    edits: Vec<Edit>,
    /// How many of them the engine has.
    applied: usize,
    pub engine: Box<dyn Engine>,
}

struct Edit {
    generation: BigUint,
    brush: Pattern,
    ink: Ink,
}

impl Work {
    pub fn new(machine: &Machine, choice: Choice, origin: Document) -> Result<Self, EngineError> {
        let engine = machine.start(choice, &origin)?;
        Ok(Self { machine: machine.clone(), choice, origin, edits: Vec::new(), applied: 0, engine })
    }

    pub fn origin(&self) -> &Document {
        &self.origin
    }

    pub fn choice(&self) -> Choice {
        self.choice
    }

    /// Moves the present to another engine. If that cannot take it, nothing changes.
    pub fn choose(&mut self, choice: Choice) -> Result<(), EngineError> {
        let present = self.document()?;
        (self.engine, self.choice) = (self.machine.start(choice, &present)?, choice);
        Ok(())
    }

    pub fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    /// The present, with the origin's rule and notes.
    pub fn document(&mut self) -> Result<Document, EngineError> {
        let (cells, generation) =
            (Cells::Pattern(self.engine.pattern()?), self.generation().clone());
        Ok(Document { cells, generation, ..self.origin.clone() })
    }

    pub fn paint(&mut self, brush: Pattern, ink: Ink) -> Result<(), EngineError> {
        self.engine.paint(&brush, ink)?;
        self.edits.truncate(self.applied);
        self.edits.push(Edit { generation: self.generation().clone(), brush, ink });
        self.applied += 1;
        Ok(())
    }

    /// As [`Engine::advance`], but no further than the next edit.
    pub fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError> {
        let next_edit = self.edits.get(self.applied).map(|edit| &edit.generation);
        self.engine.advance(next_edit.map_or(target, |edit| edit.min(target)), budget, attend)?;
        self.apply_due_edits()
    }

    /// Goes back to the first generation, as it was last painted.
    pub fn rewind(&mut self) -> Result<(), EngineError> {
        self.engine = self.machine.start(self.choice, &self.origin)?;
        self.applied = 0;
        self.apply_due_edits()
    }

    /// Rewinds, and forgets what was painted in later generations.
    pub fn reset(&mut self) -> Result<(), EngineError> {
        self.rewind()?;
        self.edits.truncate(self.applied);
        Ok(())
    }

    fn apply_due_edits(&mut self) -> Result<(), EngineError> {
        while let Some(edit) = self.edits.get(self.applied)
            && edit.generation == *self.engine.generation()
        {
            self.engine.paint(&edit.brush, edit.ink)?;
            self.applied += 1;
        }
        Ok(())
    }
}
