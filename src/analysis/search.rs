//! Running a pattern until it shows what it is.
//!
//! Rounds, each twice as long as the last, count every generation. They watch for the first
//! population to come back, when the cells are compared, and for a trend. Between rounds it leaps,
//! unless the population keeps near its first value.

use num_traits::ToPrimitive;

use super::{
    growth::{self, Growth},
    lab::{Halt, Lab, Landmark, Probe},
    motion::{Motion, divisors},
    settlement::{Outlook, Settlement},
    shape::{MAX_CELLS, Shape},
    trend::Trend,
};
use crate::pattern::{Pattern, Point};

const FIRST_ROUND: u64 = 64;
/// For each so many cells, a leap is one more round long: large soups take long to settle.
const CELLS_PER_LEAP: i64 = 2000;
/// From here on, dividing cells into objects takes longer than running them as far again.
const MANY_CELLS: u32 = 20_000;

pub enum Finding {
    Periodic(Motion),
    Growing(Growth),
    Settled(Settlement),
}

/// Given the `longest` period of interest, it gives up after a round that would have shown it.
pub fn search(lab: &Lab, cells: &Pattern, longest: Option<u64>) -> Result<Finding, Halt> {
    let start = Landmark::new(cells.clone(), 0);
    let mut probe = lab.probe(cells, 0)?;
    let first_population = probe.population()?;
    let mut follower = Follower { lab, from: (cells.clone(), 0), probe: None };
    let (mut round, mut has_leapt) = (FIRST_ROUND, false);
    loop {
        let (mut populations, mut leap) = (Vec::new(), 0);
        // Most trends show at once, so the first look comes early.
        for burst in [FIRST_ROUND, round - FIRST_ROUND].into_iter().filter(|&burst| burst > 0) {
            let end = probe.time() + burst;
            while probe.time() < end {
                let counted = probe.explore_counting(end - probe.time())?;
                if let Some(motion) = follower.recurrence(&start, &counted, probe.time())? {
                    let least = has_leapt.then(|| least_period(lab, &start, motion.period));
                    return Ok(Finding::Periodic(least.transpose()?.flatten().unwrap_or(motion)));
                }
                populations.extend(counted);
            }
            let can_list = populations.last().is_some_and(|&cells| cells as u64 <= MAX_CELLS);
            let Some(trend) = Trend::of(&populations).filter(|_| can_list) else { continue };
            let now = Landmark::new(probe.pattern()?, probe.time());
            if trend.gain > 0 {
                if let Some(growth) = grows(lab, cells, &now, trend)? {
                    return Ok(Finding::Growing(growth));
                }
            } else if trend.gain == 0 && stays_level(lab, &now, trend)? {
                let earlier = [(cells.clone(), 0), follower.from.clone()];
                match Settlement::find(lab, &earlier, now, 4 * trend.stride + round)? {
                    Outlook::Settled(settlement) => return Ok(Finding::Settled(settlement)),
                    Outlook::QuietFor(age) => {
                        leap = age;
                        break;
                    }
                    Outlook::Active => {}
                }
            }
        }
        let is_far = |cells: &i64| (cells - first_population).abs() > first_population / 8;
        if longest.is_some_and(|longest| round / 2 > longest) {
            return Err(Halt::OutOfTime);
        } else if longest.is_none() && populations.iter().all(is_far) {
            leap = leap.max(round * (first_population / CELLS_PER_LEAP).clamp(1, 16) as u64);
        }
        if leap > 0 {
            let time = probe.time() + leap;
            let later = lab.probe(&probe.pattern()?, probe.time())?.explore_to(time)?.pattern()?;
            (probe, has_leapt) = (lab.probe(&later, time)?, true);
            follower = Follower { lab, from: (later, time), probe: None };
        }
        round *= 2;
    }
}

/// A second copy, which goes only to the generations whose population is promising.
struct Follower<'a> {
    lab: &'a Lab<'a>,
    /// The cells that it starts from when it is first needed, and their time.
    from: (Pattern, u64),
    probe: Option<Probe<'a>>,
}

impl Follower<'_> {
    /// Whether `start` recurs in the generations with these `populations`, which end `now`.
    fn recurrence(
        &mut self,
        start: &Landmark,
        populations: &[i64],
        now: u64,
    ) -> Result<Option<Motion>, Halt> {
        let (first, wanted) =
            (now + 1 - populations.len() as u64, start.extent.population.to_i64());
        for (time, _) in (first..).zip(populations).filter(|&(_, &cells)| Some(cells) == wanted) {
            let probe = match &mut self.probe {
                Some(probe) => probe,
                none => none.insert(self.lab.probe(&self.from.0, self.from.1)?),
            };
            let extent = probe.run_to(time)?.extent()?;
            if let Some(shift) = probe.shift_from(start, &extent)? {
                return motion(time, &shift).map(Some);
            }
        }
        Ok(None)
    }
}

/// For a period that is given, of an oscillator, a ship or something that grows.
pub fn confirm(lab: &Lab, cells: &Pattern, period: u64) -> Result<Finding, Halt> {
    let start = Landmark::new(cells.clone(), 0);
    if let Some(motion) = least_period(lab, &start, period)? {
        return Ok(Finding::Periodic(motion));
    }
    if cells.tree().saturating_population() < MAX_CELLS / 16 {
        let mut probe = lab.probe(cells, 0)?;
        let before = probe.explore_to(2 * period)?.population()?;
        let trend =
            Trend { stride: period, gain: probe.explore_to(3 * period)?.population()? - before };
        let now = Landmark::new(probe.pattern()?, probe.time());
        if trend.gain > 0
            && let Some(growth) = grows(lab, cells, &now, trend)?
        {
            return Ok(Finding::Growing(growth));
        }
    }
    Err(Halt::WrongPeriod(period))
}

/// A glider that is still on its way to something would make dividing the cells futile.
fn stays_level(lab: &Lab, now: &Landmark, trend: Trend) -> Result<bool, Halt> {
    if now.extent.population < MANY_CELLS.into() {
        return Ok(true);
    }
    let later = now.time + now.time.next_multiple_of(trend.stride);
    Ok(lab.probe(&now.cells, now.time)?.run_to(later)?.extent()?.population
        == now.extent.population)
}

fn grows(lab: &Lab, cells: &Pattern, now: &Landmark, trend: Trend) -> Result<Option<Growth>, Halt> {
    match Shape::of(cells).filter(|_| lab.rule.grid.is_plane()) {
        Some(first) => growth::classify(lab, &first, now, trend),
        None => Ok(None),
    }
}

/// The least divisor of `time` after which `start` recurs.
fn least_period(lab: &Lab, start: &Landmark, time: u64) -> Result<Option<Motion>, Halt> {
    // The first job chooses the engine, and must be as long as the work will be.
    let mut probe = lab.probe(&start.cells, 0)?;
    for period in divisors(time) {
        if period > 16 * probe.time().max(256) {
            probe = lab.probe(&probe.pattern()?, probe.time())?;
        }
        let extent = probe.explore_to(period)?.extent()?;
        if let Some(shift) = probe.shift_from(start, &extent)? {
            return motion(period, &shift).map(Some);
        }
    }
    Ok(None)
}

fn motion(period: u64, shift: &Point) -> Result<Motion, Halt> {
    let (dx, dy) = shift.x.to_i64().zip(shift.y.to_i64()).ok_or(Halt::TooLarge)?;
    Ok(Motion { period, dx, dy })
}
