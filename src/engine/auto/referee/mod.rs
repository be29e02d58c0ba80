//! Decides from measured rates when to try another engine, and whether to stay on it.
//!
//! A trial is a real hand-over, so its generations count and the view stays live. Trials that fail
//! may take only a small share of the time, so they come ever more rarely.

use super::estimate::Size;
use crate::engine::Kind;

/// Of the time that the whole job looks set to take.
const SHARE: f64 = 0.2;
/// An endless job counts as this long, in seconds.
const HORIZON: f64 = 10.0;
const SHORTEST_INTERVAL: f64 = 200e-6;
/// The GPU's rate means little until it has warmed up, and it need not be left while it keeps up.
const FIRST_GPU_INTERVAL: f64 = 0.05;
/// A rate this much above the last is still rising.
const RISING: f64 = 1.3;
/// A population this much below the last is still falling.
const FALLING: f64 = 0.96;
/// A trial that takes fewer seconds than this is not worth putting off.
const CHEAP_TRIAL: f64 = 0.02;
/// Tiles this much above the last are filling space.
const SWELLING: f64 = 1.15;
/// Until it has learnt every phase of a machine, HashLife looks as it does on chaos. For this many
/// seconds of a job it has the benefit of the doubt.
const GRACE: f64 = 0.1;
/// A rival must be this much faster to stay.
const WINNING: f64 = 1.05;
/// With empty rows skipped and tiles asleep, a tile engine can beat its busy rate this many times.
const TILE_OPTIMISM: f64 = 4.0;

/// What was seen since the last review. Times are in seconds.
pub struct Observation {
    pub kind: Kind,
    pub seconds: f64,
    pub generations: f64,
    pub generations_left: f64,
    pub population: Option<f64>,
}

struct Probation {
    incumbent: Kind,
    incumbent_rate: f64,
    deadline: f64,
    best_rate: f64,
    last_generations: f64,
    /// Signs since the rate last rose that it will rise no more.
    stalls: u32,
}

/// For one job: from when the engine falls behind until it reaches its target.
#[derive(Default)]
pub struct Referee {
    elapsed: f64,
    /// On trials that failed, or have yet to succeed.
    wasted: f64,
    last_rate: f64,
    last_tiles: Option<f64>,
    last_population: Option<f64>,
    /// By engine, when it may next be tried.
    next_trial: [f64; Kind::ALL.len()],
    next_look: f64,
    probation: Option<Probation>,
    /// How long the rest would take at the last rate.
    projected: f64,
}

impl Referee {
    /// How long to run before the next review.
    pub fn interval(&self, kind: Kind) -> f64 {
        match &self.probation {
            // The CPU engine shows its rate at once.
            Some(probation) if kind != Kind::Cpu => {
                ((probation.deadline - self.elapsed) / 8.0).clamp(SHORTEST_INTERVAL, 0.02)
            }
            None if kind == Kind::Gpu => (self.elapsed / 4.0).max(FIRST_GPU_INTERVAL),
            _ => (self.elapsed / 4.0).max(SHORTEST_INTERVAL),
        }
    }

    /// Opening a GPU takes about a third of a second.
    pub fn is_worth_opening_gpu(&self) -> bool {
        self.elapsed > 0.3 && self.projected > 1.0 && self.probation.is_none()
    }

    pub fn charge_hand_over(&mut self, seconds: f64) {
        self.elapsed += seconds;
        self.wasted += seconds;
        if let Some(probation) = &mut self.probation {
            probation.deadline += seconds;
        }
    }

    /// Whether the next review needs a tile engine's population, because HashLife may soon be tried.
    pub fn wants_population(&self, size: Size) -> bool {
        let is_near = (CHEAP_TRIAL..2.0 * self.elapsed).contains(&size.trial_cost(Kind::HashLife));
        is_near && self.probation.is_none()
    }

    /// The engine on trial could not start.
    pub fn call_off_trial(&mut self) {
        self.probation = None;
    }

    /// The engine to move to, if any. `rivals` are those that could hold a pattern of a size.
    pub fn review(
        &mut self,
        seen: &Observation,
        size: impl FnOnce() -> Size,
        rivals: impl FnOnce(Size) -> Vec<Kind>,
    ) -> Option<Kind> {
        let rate = seen.generations / seen.seconds;
        let rising = rate > RISING * std::mem::replace(&mut self.last_rate, rate);
        let populations =
            seen.population.zip(std::mem::replace(&mut self.last_population, seen.population));
        // HashLife gains only once a soup has nearly burnt out.
        let is_burning = populations.is_some_and(|(now, then)| now < FALLING * then);
        self.elapsed += seen.seconds;
        self.projected = seen.generations_left / rate;
        if self.probation.is_some() {
            return self.judge(seen, rate);
        } else if self.elapsed < self.next_look || rising {
            return None;
        } else if seen.kind == Kind::HashLife {
            // Finding HashLife's size is itself work.
            self.next_look = 2.0 * self.elapsed;
        }

        let size = size();
        let on_tiles = seen.generations_left / size.busy_rate(Kind::Cpu);
        let grace = (SHARE * on_tiles).clamp(GRACE / 4.0, GRACE);
        if seen.kind == Kind::HashLife && size.is_sparse() && self.elapsed < grace {
            return None;
        }
        // Then a trial's cost may rise as fast as the time that is to pay for it.
        let is_swelling =
            self.last_tiles.replace(size.tiles).is_some_and(|tiles| size.tiles > SWELLING * tiles);
        let promise =
            |kind| if kind == Kind::HashLife { f64::INFINITY } else { size.busy_rate(kind) / rate };
        let allowance = SHARE * (self.elapsed + self.projected.min(HORIZON)) - self.wasted;
        let worthwhile = |&kind: &Kind| {
            let cost = size.trial_cost(kind);
            let optimism =
                if seen.kind == Kind::HashLife || kind == Kind::Gpu { TILE_OPTIMISM } else { 1.0 };
            // A mere chance must be paid for by time already spent.
            let means = if promise(kind) > 2.0 { self.elapsed } else { SHARE * self.elapsed };
            self.next_trial[kind as usize] <= self.elapsed
                && !(kind == Kind::HashLife && is_burning)
                && promise(kind) * optimism > RISING
                && cost < allowance
                && (cost < means || is_swelling && kind == Kind::HashLife)
                && cost < SHARE * self.projected.max(SHARE * self.elapsed)
        };
        let rival = rivals(size).into_iter().find(worthwhile)?;
        let deadline = self.elapsed + allowance;
        self.probation = Some(Probation {
            incumbent: seen.kind,
            incumbent_rate: rate,
            deadline,
            best_rate: 0.0,
            last_generations: 0.0,
            stalls: 0,
        });

        Some(rival)
    }

    fn judge(&mut self, seen: &Observation, rate: f64) -> Option<Kind> {
        let probation = self.probation.as_mut()?;
        // A longer step that is no faster says more than one of the same length.
        let longer =
            seen.generations > std::mem::replace(&mut probation.last_generations, seen.generations);
        let rose = rate > RISING * probation.best_rate;
        (probation.best_rate, probation.stalls) = if rose {
            (rate, 0)
        } else {
            (probation.best_rate, probation.stalls + 1 + u32::from(longer))
        };
        let ratio = rate / probation.incumbent_rate;
        self.wasted += seen.seconds * (1.0 - ratio).max(0.0);
        // HashLife may still be learning a pattern; a tile engine shows its rate at once.
        let may_learn = seen.kind == Kind::HashLife
            && (ratio > 0.2 || self.elapsed < GRACE)
            && self.elapsed < probation.deadline;
        if ratio < WINNING && (probation.stalls < 2 || may_learn) {
            return None;
        }
        let incumbent = self.probation.take()?.incumbent;
        self.last_tiles = None;
        let loser = if ratio < WINNING { seen.kind } else { incumbent };
        self.next_trial[loser as usize] = 2.0 * self.elapsed;
        (ratio < WINNING).then_some(incumbent)
    }
}

#[cfg(test)]
mod tests;
