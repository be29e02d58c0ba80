//! An engine that hands the pattern to whichever of the others is fastest on it now.

mod estimate;
mod referee;

use std::{
    ops::ControlFlow,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{
    Attendant, Choice, Engine, EngineError, Extent, Image, Kind, Machine, Scene, Viewport,
};
use crate::{
    pattern::{Cells, Document, Ink, Pattern, Rect},
    rule::Rule,
};
use estimate::Size;
use referee::{Observation, Referee};

/// In fewer generations than this, HashLife seldom learns enough to catch up with tiles.
const SHORT_JOB: u32 = 4096;
/// Making a soup of this many cells twice takes longer than opening the GPU first.
const LARGE_SOUP: u64 = 1 << 30;
/// Tiles of fewer bytes than this are handed over in a moment.
const SMALL_ENGINE: u64 = 64 << 20;

pub struct Auto {
    machine: Machine,
    rule: Rule,
    engine: Box<dyn Engine>,
    /// HashLife costs nothing until it steps, so it holds a pattern until the first job is known.
    undecided: bool,
    referee: Referee,
    /// The time run since the last review, and the generation then.
    unreviewed: (Duration, BigUint),
    /// Engines that the pattern has outgrown.
    outgrown: Vec<Kind>,
    setback: Option<EngineError>,
    gpu_opener: Option<JoinHandle<()>>,
}

impl Auto {
    pub fn new(machine: &Machine, document: &Document) -> Result<Self, EngineError> {
        let mut kinds = match &document.cells {
            Cells::Pattern(_) if document.rule.grid.is_plane() => vec![Kind::HashLife],
            _ => vec![Kind::Cpu],
        };
        let loads_quickly = || match &document.cells {
            Cells::Pattern(pattern) => Size::of(pattern).suits_tiles(),
            Cells::Soup(..) => true,
        };
        if matches!(&document.cells, Cells::Soup(soup, _) if soup.area() >= LARGE_SOUP) {
            _ = machine.gpu();
        }
        if machine.ready_gpu().is_some() && loads_quickly() {
            kinds.insert(0, Kind::Gpu);
        }
        let start = |kind| machine.start(Choice::Pinned(kind), document);
        let first = kinds[1..]
            .iter()
            .fold(start(kinds[0]), |started, &kind| started.or_else(|_| start(kind)));
        // A card may have more memory than we dare take from the host.
        let has_gpu = || machine.gpu().is_ok_and(|gpu| gpu.has_own_memory());
        let engine = first.or_else(|error| match kinds[0] != Kind::Gpu && has_gpu() {
            true => start(Kind::Gpu),
            false => Err(error),
        })?;
        Ok(Self {
            machine: machine.clone(),
            rule: document.rule,
            undecided: engine.kind() == Kind::HashLife,
            engine,
            referee: Referee::default(),
            unreviewed: (Duration::ZERO, document.generation.clone()),
            outgrown: Vec::new(),
            setback: None,
            gpu_opener: None,
        })
    }

    fn hand_over(&mut self, kind: Kind) -> Result<(), EngineError> {
        let generation = self.generation().clone();
        let document = Document { generation, ..Document::new(self.engine.pattern()?, self.rule) };
        self.engine = self
            .machine
            .start(Choice::Pinned(kind), &document)
            .inspect_err(|_| self.outgrown.push(kind))?;
        Ok(())
    }

    fn size(engine: &mut dyn Engine) -> Size {
        match (engine.kind() == Kind::HashLife).then(|| engine.pattern()) {
            Some(Ok(pattern)) => Size::of(&pattern),
            _ => Size::of_tile_engine(engine.memory()),
        }
    }

    /// The engines that could run the pattern, and that it has not outgrown.
    fn usable(&self) -> Vec<Kind> {
        let can_run = |kind: &Kind| match kind {
            Kind::Gpu => self.machine.ready_gpu().is_some(),
            Kind::Cpu => true,
            Kind::HashLife => self.rule.grid.is_plane(),
        };
        Kind::ALL
            .into_iter()
            .filter(|kind| can_run(kind) && !self.outgrown.contains(kind))
            .collect()
    }

    fn choose_first_engine(&mut self, target: &BigUint) {
        if target - self.generation() < SHORT_JOB.into() {
            let size = Self::size(&mut *self.engine);
            if size.suits_short_job_on_tiles() && size.fits(Kind::Cpu, self.machine.memory()) {
                // If it cannot, HashLife carries on.
                _ = self.hand_over(Kind::Cpu);
            }
        }
    }

    fn end_job(&mut self) {
        self.referee = Referee::default();
        self.unreviewed = (Duration::ZERO, self.generation().clone());
    }

    fn review(&mut self, target: &BigUint) {
        let (kind, now) = (self.kind(), self.generation().clone());
        let (time, then) = std::mem::replace(&mut self.unreviewed, (Duration::ZERO, now.clone()));
        let count = |number: BigUint| number.to_f64().unwrap_or(f64::MAX).min(1e300);
        let (usable, memory) = (self.usable(), self.machine.memory());
        let is_counted = kind != Kind::HashLife
            && usable.contains(&Kind::HashLife)
            && self.referee.wants_population(Self::size(&mut *self.engine));
        let extent = is_counted.then(|| self.engine.extent().ok()).flatten();
        let seen = Observation {
            kind,
            seconds: time.as_secs_f64(),
            generations: count(&now - then),
            generations_left: count(target - now),
            population: extent.map(|extent| count(extent.population)),
        };
        let rivals = |size: Size| {
            usable.into_iter().filter(|&rival| rival != kind && size.fits(rival, memory)).collect()
        };
        if let Some(next) = self.referee.review(&seen, || Self::size(&mut *self.engine), rivals) {
            let started = Instant::now();
            if self.hand_over(next).is_err() {
                self.referee.call_off_trial();
            }
            self.referee.charge_hand_over(started.elapsed().as_secs_f64());
            log::debug!("at generation {}, {kind} hands over to {next}", self.generation());
        } else if kind == Kind::Cpu
            && self.referee.is_worth_opening_gpu()
            && !self.machine.has_looked_for_gpu()
        {
            let (machine, rule) = (self.machine.clone(), self.rule);
            self.gpu_opener
                .get_or_insert_with(|| std::thread::spawn(move || machine.warm_up_gpu(rule)));
        }
    }

    /// Moves the pattern off an engine that has failed. If no other can take it, the failure stands.
    fn rescue(&mut self, error: EngineError) -> Result<(), EngineError> {
        self.outgrown.push(self.kind());
        self.referee.call_off_trial();
        if self.usable().into_iter().any(|kind| self.hand_over(kind).is_ok()) {
            self.setback = Some(error);
            Ok(())
        } else {
            Err(error)
        }
    }
}

impl Drop for Auto {
    fn drop(&mut self) {
        // A process that exits while a driver is starting may crash in it.
        _ = self.gpu_opener.take().map(JoinHandle::join);
    }
}

impl Scene for Auto {
    fn generation(&self) -> &BigUint {
        self.engine.generation()
    }

    fn draw(&mut self, viewport: &Viewport) -> Result<Image, EngineError> {
        self.engine.draw(viewport)
    }
}

impl Engine for Auto {
    fn kind(&self) -> Kind {
        self.engine.kind()
    }

    fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError> {
        let started = Instant::now();
        if self.generation() < target && std::mem::take(&mut self.undecided) {
            self.choose_first_engine(target);
        }
        let mut stop = false;
        while self.generation() < target && !stop {
            let interval = Duration::from_secs_f64(self.referee.interval(self.kind()));
            let turn = interval
                .saturating_sub(self.unreviewed.0)
                .min(budget.saturating_sub(started.elapsed()));
            let turn_started = Instant::now();
            let outcome = self.engine.advance(target, turn, &mut |scene| {
                stop |= attend(scene).is_break();
                if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            self.unreviewed.0 += turn_started.elapsed();
            if let Err(error) = outcome {
                self.rescue(error)?;
            } else if self.generation() < target && self.unreviewed.0 >= interval && !stop {
                self.review(target);
            }
            stop = stop || started.elapsed() >= budget || attend(&mut *self.engine).is_break();
        }
        if self.generation() >= target {
            self.end_job();
        }
        Ok(())
    }

    fn advance_counting(
        &mut self,
        most: u32,
        attend: &mut Attendant<'_>,
    ) -> Result<Vec<BigUint>, EngineError> {
        if std::mem::take(&mut self.undecided) {
            self.choose_first_engine(&(self.generation() + most));
        }
        let next = self.generation() + 1_u32;
        let populations = self.engine.advance_counting(most, attend).or_else(|error| {
            self.rescue(error)?;
            super::count_at(next, self, attend)
        });
        self.end_job();
        populations
    }

    fn paint(&mut self, brush: &Pattern, ink: Ink) -> Result<(), EngineError> {
        self.outgrown.clear();
        let suits_tiles = || Size::of(brush).suits_tiles();
        if self.kind() != Kind::HashLife
            && self.usable().contains(&Kind::HashLife)
            && !suits_tiles()
            && self.engine.memory() < SMALL_ENGINE
        {
            // If it cannot, the tiles may still take the brush.
            _ = self.hand_over(Kind::HashLife);
        }
        while let Err(error) = self.engine.paint(brush, ink) {
            self.rescue(error)?;
        }
        Ok(())
    }

    fn pattern(&mut self) -> Result<Pattern, EngineError> {
        self.engine.pattern()
    }

    fn pattern_in(&mut self, rect: &Rect) -> Result<Pattern, EngineError> {
        self.engine.pattern_in(rect)
    }

    fn population_in(&mut self, rect: &Rect) -> Result<BigUint, EngineError> {
        self.engine.population_in(rect)
    }

    fn recall(&mut self, pattern: &Pattern, generation: &BigUint) -> bool {
        let recalled = self.engine.recall(pattern, generation);
        if recalled {
            self.end_job();
            self.outgrown.clear();
        }
        recalled
    }

    fn take_setback(&mut self) -> Option<EngineError> {
        self.setback.take()
    }

    fn extent(&mut self) -> Result<Extent, EngineError> {
        self.engine.extent()
    }

    fn memory(&self) -> u64 {
        self.engine.memory()
    }

    fn involves_gpu(&self) -> bool {
        self.gpu_opener.is_some() || self.machine.has_looked_for_gpu()
    }
}
