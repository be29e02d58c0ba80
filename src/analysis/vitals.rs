//! The figures that describe an oscillator or a ship.

use rustc_hash::FxHashMap;

use super::{
    cycle::Cycle,
    motion::divisors,
    shape::{Cell, Shape},
};

#[derive(Clone, Debug)]
pub struct Vitals {
    /// Generations until it recurs turned or flipped.
    pub modulus: u64,
    /// The mean of births and deaths in a generation.
    pub heat: f64,
    /// Each cell that is ever alive, as x, y and its own period. Empty for a ship.
    pub cell_periods: Vec<(i32, i32, u64)>,
}

impl Vitals {
    pub(super) fn of(cycle: &Cycle) -> Self {
        let (period, first) = (cycle.motion.period, &cycle.phases[0]);
        let ways: Vec<_> = first.orientations().collect();
        let recurs =
            |&age: &u64| age == period || ways.contains(&cycle.phases[age as usize].at_origin());
        let modulus = divisors(period).into_iter().find(recurs).unwrap_or(period);

        let last = first.shifted(cycle.shift());
        let next_phases = cycle.phases[1..].iter().chain([&last]);
        let mut flips: FxHashMap<Cell, Vec<u64>> =
            first.iter().map(|cell| (cell, Vec::new())).collect();
        for (age, (now, next)) in (0..).zip(cycle.phases.iter().zip(next_phases)) {
            Shape::difference(now, next)
                .iter()
                .for_each(|cell| flips.entry(cell).or_default().push(age));
        }
        let heat = flips.values().map(Vec::len).sum::<usize>() as f64 / period as f64;

        let candidates = divisors(period);
        let own_period = |ages: &[u64]| {
            // After an odd number of flips the same ages follow, but the cell is the other way round.
            let repeats = |&&part: &&u64| {
                let flips = ages.partition_point(|&age| age < part);
                flips % 2 == 0
                    && flips as u64 * (period / part) == ages.len() as u64
                    && ages.iter().zip(&ages[flips..]).all(|(early, late)| early + part == *late)
            };
            candidates.iter().find(repeats).copied().unwrap_or(period)
        };
        flips.retain(|_, _| !cycle.motion.is_moving());
        let cell_periods =
            flips.iter().map(|(cell, ages)| (cell.x, cell.y, own_period(ages))).collect();
        Self { modulus, heat, cell_periods }
    }

    /// The cells that change.
    pub fn rotor(&self) -> usize {
        self.cell_periods.iter().filter(|(.., period)| *period > 1).count()
    }

    /// The cells that are always alive.
    pub fn stator(&self) -> usize {
        self.cell_periods.len() - self.rotor()
    }

    pub fn volatility(&self) -> f64 {
        self.rotor() as f64 / self.cell_periods.len() as f64
    }
}
