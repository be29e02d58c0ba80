//! Running a pattern from one frame to the next.

use std::{ops::ControlFlow, time::Duration};

use num_bigint::BigUint;

use super::{ExportError, Plan, Watcher, raster::Raster};
use crate::{
    engine::{Choice, Engine, EngineError, Machine},
    pattern::Document,
};

pub struct Frames<'a> {
    run: Run<'a>,
    pub plan: &'a Plan,
    raster: Raster,
    /// Frames that are not written come first, to lay down the trails.
    unwritten: u64,
    taken: u64,
}

impl<'a> Frames<'a> {
    pub fn new(run: Run<'a>, plan: &'a Plan, raster: Raster) -> Result<Self, ExportError> {
        let unwritten =
            u64::try_from(&plan.start / plan.step).unwrap_or(u64::MAX).min(raster.memory());
        let mut frames = Self { run, plan, raster, unwritten, taken: 0 };
        (0..unwritten).try_for_each(|_| frames.take())?;
        Ok(frames)
    }

    fn take(&mut self) -> Result<(), ExportError> {
        let Plan { start, step, count, .. } = self.plan;
        let time = start + BigUint::from(self.taken) * step - BigUint::from(self.unwritten) * step;
        self.run.go_to(&time, self.taken as f64 / (self.unwritten + count) as f64)?;
        self.taken += 1;
        Ok(self.raster.take(&mut *self.run.engine, self.plan, &time)?)
    }

    pub fn next_pixels(&mut self) -> Result<Vec<u8>, ExportError> {
        self.take().map(|()| self.raster.pixels())
    }
}

/// An engine that stops when the watcher says so.
pub struct Run<'a> {
    pub engine: Box<dyn Engine>,
    first: &'a BigUint,
    watch: &'a Watcher<'a>,
}

impl<'a> Run<'a> {
    pub fn new(
        machine: &Machine,
        document: &'a Document,
        watch: &'a Watcher<'a>,
    ) -> Result<Self, EngineError> {
        Ok(Self {
            engine: machine.start(Choice::Auto, document)?,
            first: &document.generation,
            watch,
        })
    }

    pub fn go_to(&mut self, time: &BigUint, done: f64) -> Result<(), ExportError> {
        let (target, watch) = (self.first + time, self.watch);
        self.engine.advance(&target, Duration::MAX, &mut |_| {
            if watch(done) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if *self.engine.generation() == target && watch(done) {
            Ok(())
        } else {
            Err(ExportError::Cancelled)
        }
    }
}
