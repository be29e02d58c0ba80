//! Running cells on the side, within the caller's patience.

use std::{cell::Cell as Shared, ops::ControlFlow, time::Duration};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::shape::Shape;
use crate::{
    engine::{Choice, Engine, EngineError, Extent, Machine},
    pattern::{Document, Pattern, Point},
    rule::Rule,
};

/// Is told often how many generations have been seen, and says whether to go on.
pub type Patience<'a> = dyn Fn(u64) -> bool + 'a;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("time ran out")]
    OutOfTime,
    #[error("the pattern is too large to take apart")]
    TooLarge,
    #[error("the pattern does not recur after {} generations", crate::numbers::grouped(.0))]
    WrongPeriod(u64),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Times count generations from the document's.
pub struct Lab<'a> {
    machine: Machine,
    pub rule: Rule,
    /// All that the document's generation matters for.
    starts_odd: bool,
    patience: &'a Patience<'a>,
    seen: Shared<u64>,
}

impl<'a> Lab<'a> {
    pub fn new(machine: &Machine, document: &Document, patience: &'a Patience<'a>) -> Self {
        let (rule, starts_odd) = (document.rule, document.generation.bit(0));
        Self { machine: machine.without_gpu(), rule, starts_odd, patience, seen: Shared::new(0) }
    }

    /// For objects on their own, away from any edge.
    pub fn on_plane(&self) -> Self {
        let (machine, rule) = (self.machine.clone(), self.rule.on(Default::default()));
        Self { machine, rule, seen: self.seen.clone(), ..*self }
    }

    pub fn seen(&self) -> u64 {
        self.seen.get()
    }

    pub fn note_seen(&self, time: u64) {
        self.seen.set(self.seen().max(time));
    }

    pub fn check(&self) -> Result<(), Halt> {
        if (self.patience)(self.seen()) { Ok(()) } else { Err(Halt::OutOfTime) }
    }

    fn attend(&self) -> ControlFlow<()> {
        if self.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Where empty space flashes, only an even time can be a period.
    pub fn may_be_period(&self, time: u64) -> bool {
        time.is_multiple_of(2) || matches!(self.rule.backgrounds(&BigUint::ZERO), 0 | u32::MAX)
    }

    pub fn probe(&self, cells: &Pattern, time: u64) -> Result<Probe<'_>, Halt> {
        let generation = BigUint::from(time) + u32::from(self.starts_odd);
        let document = Document { generation, ..Document::new(cells.clone(), self.rule) };
        Ok(Probe { lab: self, engine: self.machine.start(Choice::Auto, &document)?, time })
    }
}

/// Cells being run. Its first job decides its engine, so one that has leapt is slow at single steps.
pub struct Probe<'a> {
    lab: &'a Lab<'a>,
    engine: Box<dyn Engine>,
    time: u64,
}

impl Probe<'_> {
    pub fn time(&self) -> u64 {
        self.time
    }

    pub fn run_to(&mut self, time: u64) -> Result<&mut Self, Halt> {
        self.run_watched(time, |_| {})
    }

    /// For the pattern in question itself, whose generations count as seen.
    pub fn explore_to(&mut self, time: u64) -> Result<&mut Self, Halt> {
        let lab = self.lab;
        self.run_watched(time, |reached| lab.note_seen(reached))
    }

    /// Explores by a few generations, up to `most`, and gives the population after each.
    pub fn explore_counting(&mut self, most: u64) -> Result<Vec<i64>, Halt> {
        // So short a job makes `auto` choose the engine that counts as it goes.
        let (lab, most) = (self.lab, most.min(64) as u32);
        let populations = self.engine.advance_counting(most, &mut |_| lab.attend())?;
        self.time += populations.len() as u64;
        lab.note_seen(self.time);
        lab.check()?;
        populations.iter().map(|cells| cells.to_i64().ok_or(Halt::TooLarge)).collect()
    }

    fn run_watched(&mut self, time: u64, watch: impl Fn(u64)) -> Result<&mut Self, Halt> {
        let (lab, offset) = (self.lab, u64::from(self.lab.starts_odd));
        let target = BigUint::from(time) + offset;
        self.engine.advance(&target, Duration::MAX, &mut |scene| {
            watch(scene.generation().to_u64().unwrap_or(u64::MAX) - offset);
            lab.attend()
        })?;
        if *self.engine.generation() < target {
            return Err(Halt::OutOfTime);
        }
        self.time = time;
        lab.check().map(|()| self)
    }

    pub fn extent(&mut self) -> Result<Extent, Halt> {
        Ok(self.engine.extent()?)
    }

    pub fn population(&mut self) -> Result<i64, Halt> {
        self.extent()?.population.to_i64().ok_or(Halt::TooLarge)
    }

    pub fn pattern(&mut self) -> Result<Pattern, Halt> {
        Ok(self.engine.pattern()?)
    }

    pub fn shape(&mut self) -> Result<Shape, Halt> {
        Shape::of(&self.pattern()?).ok_or(Halt::TooLarge)
    }

    /// How far the landmark's cells have moved, if they are here again. `extent` is of now.
    pub fn shift_from(
        &mut self,
        landmark: &Landmark,
        extent: &Extent,
    ) -> Result<Option<Point>, Halt> {
        let (Some(then), Some(now)) = (&landmark.extent.bounds, &extent.bounds) else {
            return Ok(None);
        };
        if extent.population != landmark.extent.population
            || (&then.width, &then.height) != (&now.width, &now.height)
            || !self.lab.may_be_period(self.time - landmark.time)
        {
            return Ok(None);
        }
        let (shift, grid) = (&now.corner - &then.corner, self.lab.rule.grid);
        // What moves on a board will meet its edge.
        let may_last = grid.is_plane() || grid.wraps() || shift == Point::default();
        let recurs = may_last && self.pattern()? == landmark.cells.translated(&shift);
        Ok(recurs.then_some(shift))
    }
}

/// Cells to watch out for.
pub struct Landmark {
    pub cells: Pattern,
    pub extent: Extent,
    pub time: u64,
}

impl Landmark {
    pub fn new(cells: Pattern, time: u64) -> Self {
        Self { extent: Extent::of(&cells), cells, time }
    }
}
