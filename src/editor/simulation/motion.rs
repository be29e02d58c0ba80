//! Running, and jumping to a generation.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use num_bigint::BigUint;

use super::Simulation;
use crate::{
    editor::speed::{Metronome, Speedometer},
    engine::EngineError,
    numbers::MAX_EXPONENT,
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
/// A jump this short, of a pattern this small, is made in legs so that the plot has something to show.
const PLOTTED_JUMP: u32 = 8192;
const PLOTTED_POPULATION: u32 = 5000;
const PLOTTED_LEGS: u32 = 128;
/// A replay takes a snapshot this far before its end, which makes the next steps back instant.
const WAYPOINT: u32 = 64;

pub enum Motion {
    Stopped,
    Paced(Metronome),
    /// With the time at which it may go on.
    Flat(Instant),
    Jump(Jump),
}

pub struct Jump {
    pub from: BigUint,
    pub to: BigUint,
    pauses: Pauses,
    started: Instant,
}

enum Pauses {
    None,
    ToPlotEvery(u32),
    ToSnapshotAt(BigUint),
}

impl Simulation {
    pub(super) fn set_motion(&mut self, motion: Motion) {
        if matches!(motion, Motion::Stopped) && !matches!(self.motion, Motion::Stopped) {
            self.work.snapshot_if_worthwhile();
        }
        (self.motion, self.speedometer, self.changed) = (motion, Speedometer::default(), true);
        (self.link.awaiting_arrival, self.interrupted) = (false, None);
    }

    /// Through generations that are new.
    pub(super) fn jump(&mut self, to: BigUint, awaited: bool) {
        let distance = u32::try_from(&to - self.work.generation()).unwrap_or(u32::MAX);
        let plotted =
            distance <= PLOTTED_JUMP && self.status.extent.population <= PLOTTED_POPULATION.into();
        let leg = distance.div_ceil(PLOTTED_LEGS).checked_next_power_of_two().filter(|_| plotted);
        self.start_jump(to, leg.map_or(Pauses::None, Pauses::ToPlotEvery), awaited);
    }

    /// Through generations that the work has been through before.
    pub(super) fn replay(&mut self, to: BigUint) {
        let far = to > self.work.generation() + 2 * WAYPOINT;
        let pauses = if far { Pauses::ToSnapshotAt(&to - WAYPOINT) } else { Pauses::None };
        self.start_jump(to, pauses, true);
    }

    fn start_jump(&mut self, to: BigUint, pauses: Pauses, awaited: bool) {
        let from = self.work.generation().clone();
        let arrived = from == to;
        self.set_motion(if arrived {
            Motion::Stopped
        } else {
            Motion::Jump(Jump { from, to, pauses, started: Instant::now() })
        });
        self.link.awaiting_arrival = awaited && !arrived;
    }

    /// Advances and draws what is due, and tells how long there will be nothing more to do.
    pub(super) fn take_turn(&mut self) -> Result<Duration, EngineError> {
        let from = self.work.generation().clone();
        let due = match &mut self.motion {
            Motion::Stopped => Err(Duration::MAX),
            Motion::Paced(metronome) => metronome.due().map(|generations| &from + generations),
            Motion::Flat(resume) if *resume > Instant::now() => {
                Err(resume.saturating_duration_since(Instant::now()))
            }
            // A round number away, so that HashLife's steps can be of any length.
            Motion::Flat(_) => Ok(&from + (BigUint::ONE << LAST_GENERATION_BITS)),
            Motion::Jump(Jump { to, pauses, .. }) => Ok(match pauses {
                Pauses::ToPlotEvery(leg) => to.clone().min(&from + *leg),
                Pauses::ToSnapshotAt(waypoint) if from < *waypoint => waypoint.clone(),
                _ => to.clone(),
            }),
        };
        if let Ok(target) = &due {
            self.advance(target)?;
            self.after_advancing(&from)?;
        }
        if !self.is_quiet() {
            self.show()?;
        }
        Ok(due.err().unwrap_or_default())
    }

    fn after_advancing(&mut self, from: &BigUint) -> Result<(), EngineError> {
        let now = self.work.generation();
        match &mut self.motion {
            Motion::Paced(metronome) => metronome.paid(&(now - from)),
            Motion::Flat(_) if now.bits() >= LAST_GENERATION_BITS => {
                return Err(EngineError::EndOfTime);
            }
            Motion::Flat(resume) if now.bits() > from.bits().max(UNWATCHABLE_BITS) => {
                *resume = Instant::now() + DOUBLING_TIME
            }
            Motion::Jump(jump) if *now == jump.to => {
                let next = self.interrupted.take();
                self.set_motion(next.unwrap_or(Motion::Stopped))
            }
            Motion::Jump(Jump { pauses: Pauses::ToSnapshotAt(waypoint), .. })
                if now == waypoint =>
            {
                self.work.snapshot_if_worthwhile()
            }
            Motion::Jump(Jump { pauses: Pauses::ToPlotEvery(_), .. }) => {
                let population = self.work.present.engine.extent()?.population;
                self.work.record_population(&population);
            }
            _ => {}
        }
        Ok(())
    }

    fn is_quiet(&self) -> bool {
        matches!(&self.motion, Motion::Jump(jump) if jump.started.elapsed() < QUIET_JUMP)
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
}
