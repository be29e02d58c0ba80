//! The open work: where it began, what was changed when, and an engine at some point of that story.

use std::time::Duration;

use num_bigint::BigUint;

use crate::{
    engine::{Attendant, Choice, Engine, EngineError, Machine},
    pattern::{Cells, Document, Ink, Marks, Pattern, Point},
    rule::Rule,
};

pub struct Work {
    machine: Machine,
    choice: Choice,
    origin: Document,
    /// With their generations, in order. After going back, later ones are made again when reached.
    edits: Vec<(BigUint, Edit)>,
    /// How many of them the engine has.
    applied: usize,
    pub engine: Box<dyn Engine>,
    rule: Rule,
    marks: Marks,
}

#[derive(Clone)]
pub enum Edit {
    Paint(Pattern, Ink),
    Rule(Rule),
}

impl Work {
    pub fn new(machine: &Machine, choice: Choice, origin: Document) -> Result<Self, EngineError> {
        let engine = machine.start(choice, &origin)?;
        let (machine, rule, marks) = (machine.clone(), origin.rule, origin.marks.clone());
        Ok(Self { machine, choice, origin, edits: Vec::new(), applied: 0, engine, rule, marks })
    }

    pub fn origin(&self) -> &Document {
        &self.origin
    }

    pub fn choice(&self) -> Choice {
        self.choice
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    pub fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    /// The present, with the origin's notes.
    pub fn document(&mut self) -> Result<Document, EngineError> {
        Ok(Document {
            cells: Cells::Pattern(self.engine.pattern()?),
            rule: self.rule,
            generation: self.generation().clone(),
            notes: self.origin.notes.clone(),
            marks: self.marks.clone(),
        })
    }

    /// Moves the present to another engine. If that cannot take it, nothing changes.
    pub fn choose(&mut self, choice: Choice) -> Result<(), EngineError> {
        let present = self.document()?;
        (self.engine, self.choice) = (self.machine.start(choice, &present)?, choice);
        Ok(())
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), EngineError> {
        self.apply(&edit)?;
        self.edits.truncate(self.applied);
        self.edits.push((self.generation().clone(), edit));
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
        let next_edit = self.edits.get(self.applied).map(|(generation, _)| generation);
        self.engine.advance(next_edit.map_or(target, |edit| edit.min(target)), budget, attend)?;
        self.apply_due_edits()
    }

    /// Goes back to the first generation, as it was last edited.
    pub fn rewind(&mut self) -> Result<(), EngineError> {
        self.restart(&self.origin.clone())?;
        self.applied = 0;
        self.apply_due_edits()
    }

    /// Rewinds, and forgets the edits of later generations.
    pub fn reset(&mut self) -> Result<(), EngineError> {
        self.rewind()?;
        self.edits.truncate(self.applied);
        Ok(())
    }

    fn restart(&mut self, document: &Document) -> Result<(), EngineError> {
        self.engine = self.machine.start(self.choice, document)?;
        (self.rule, self.marks) = (document.rule, document.marks.clone());
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), EngineError> {
        match edit {
            Edit::Paint(brush, ink) => self.engine.paint(brush, *ink),
            Edit::Rule(rule) => {
                let present = self.document()?;
                self.restart(&in_rule(present, *rule))
            }
        }
    }

    fn apply_due_edits(&mut self) -> Result<(), EngineError> {
        while let Some((_, edit)) =
            self.edits.get(self.applied).filter(|(due, _)| due == self.generation())
        {
            self.apply(&edit.clone())?;
            self.applied += 1;
        }
        Ok(())
    }
}

/// Cells that would lie beyond the new grid are first centred on it. What still does not fit is cut.
fn in_rule(document: Document, rule: Rule) -> Document {
    let cells = document.pattern();
    let fits = cells.within(rule.grid).population() == cells.population();
    let shift = cells.bounds().filter(|_| !fits).map_or_else(Point::default, |bounds| {
        &Point::new(bounds.width, bounds.height).map(|side| -(side / 2_u32)) - &bounds.corner
    });
    let place = |layer: &Pattern| layer.translated(&shift).within(rule.grid);
    Document {
        cells: Cells::Pattern(place(&cells)),
        marks: document.marks.map(place),
        rule,
        ..document
    }
}
