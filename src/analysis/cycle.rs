//! The phases of something that recurs when it is on its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    lab::{Halt, Lab, Landmark},
    motion::Motion,
    shape::{Cell, MAX_CELLS, Shape},
};
use crate::engine::Extent;

pub struct Cycle {
    pub motion: Motion,
    pub phases: Vec<Shape>,
    /// Left, top, right and bottom of all the phases, seen while moving along with them.
    pub envelope: [f64; 4],
}

impl Cycle {
    /// Runs `first` through a period that is known. `None` if the phases would be too many cells.
    pub fn record(
        lab: &Lab,
        first: &Shape,
        time: u64,
        motion: Motion,
    ) -> Result<Option<Self>, Halt> {
        if motion.period.saturating_mul(first.len() as u64) > MAX_CELLS {
            return Ok(None);
        }
        let (mut probe, mut phases) = (lab.probe(&first.pattern(), time)?, vec![first.clone()]);
        let mut cells = 0;
        for age in 1..motion.period {
            let phase = probe.run_to(time + age)?.shape()?;
            cells += phase.len() as u64;
            if cells > 2 * MAX_CELLS {
                return Ok(None);
            }
            phases.push(phase);
        }
        let mut envelope = [f64::MAX, f64::MAX, f64::MIN, f64::MIN];
        for (age, phase) in phases.iter().enumerate() {
            let [low, high] = phase.corners();
            for (axis, (low, high)) in [(low.x, high.x), (low.y, high.y)].into_iter().enumerate() {
                let drift = motion.rate()[axis] * age as f64;
                envelope[axis] = envelope[axis].min(f64::from(low) - drift);
                envelope[axis + 2] = envelope[axis + 2].max(f64::from(high) - drift);
            }
        }
        Ok(Some(Self { motion, phases, envelope }))
    }

    pub fn shift(&self) -> Cell {
        Cell { x: self.motion.dx as i32, y: self.motion.dy as i32 }
    }
}

/// A cycle in its place.
#[derive(Clone)]
pub struct Object {
    pub cycle: Arc<Cycle>,
    pub offset: Cell,
}

impl Object {
    /// The phase so many generations on or back, and what to add to its cells.
    pub fn phase(&self, age: i64) -> (&Shape, [i64; 2]) {
        let Motion { period, dx, dy } = self.cycle.motion;
        let (laps, phase) = (age.div_euclid(period as i64), age.rem_euclid(period as i64));
        let offset = [i64::from(self.offset.x) + laps * dx, i64::from(self.offset.y) + laps * dy];
        (&self.cycle.phases[phase as usize], offset)
    }

    pub fn cells(&self, age: i64) -> Shape {
        let (phase, [x, y]) = self.phase(age);
        phase.shifted(Cell { x: x as i32, y: y as i32 })
    }
}

/// Runs shapes of one generation on their own, each distinct one once.
pub struct Isolator<'a> {
    pub lab: Lab<'a>,
    time: u64,
    /// The longest period to look for.
    pub limit: u64,
    known: FxHashMap<Shape, Option<Arc<Cycle>>>,
}

impl<'a> Isolator<'a> {
    pub fn new(lab: &Lab<'a>, time: u64, limit: u64) -> Self {
        Self { lab: lab.on_plane(), time, limit, known: FxHashMap::default() }
    }

    /// `None` if it does not recur.
    pub fn object(&mut self, shape: &Shape) -> Result<Option<Object>, Halt> {
        let offset = shape.corners()[0];
        let shape = shape.shifted(-offset);
        if !self.known.contains_key(&shape) {
            let record = |motion| Cycle::record(&self.lab, &shape, self.time, motion);
            let motion =
                recurrence(&self.lab, Landmark::new(shape.pattern(), self.time), self.limit)?;
            let cycle = motion.map(record).transpose()?.flatten().map(Arc::new);
            self.known.insert(shape.clone(), cycle);
        }
        Ok(self.known[&shape].clone().map(|cycle| Object { cycle, offset }))
    }
}

/// Gives up early on what dies, spreads or falls into another cycle.
pub fn recurrence(lab: &Lab, start: Landmark, limit: u64) -> Result<Option<Motion>, Halt> {
    let breadth = |extent: &Extent| extent.bounds.as_ref().map(|rect| &rect.width + &rect.height);
    let widest = breadth(&start.extent).map(|cells| 2 * cells + 96);
    let (mut probe, mut later) = (lab.probe(&start.cells, start.time)?, None);
    for age in 1..=limit {
        let extent = probe.run_to(start.time + age)?.extent()?;
        if let Some(shift) = probe.shift_from(&start, &extent)? {
            return Ok(Cell::of(&shift).map(|shift| Motion::new(age, shift)));
        }
        let has_strayed =
            extent.bounds.is_none() || (lab.rule.grid.is_plane() && breadth(&extent) > widest);
        if has_strayed
            || later
                .as_ref()
                .map(|later| probe.shift_from(later, &extent))
                .transpose()?
                .flatten()
                .is_some()
        {
            break;
        } else if age.is_power_of_two() {
            later = Some(Landmark::new(probe.pattern()?, probe.time()));
        }
    }
    Ok(None)
}
