//! The population so far, for the timeline.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::numbers::fraction;

const MAX_SAMPLES: usize = 600;
/// A timeline longer than 2^this generations is logarithmic, or HashLife would leave only its end.
const LINEAR_BITS: u64 = 32;

/// The generations that the work has been through.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    pub first: BigUint,
    pub last: BigUint,
    /// How far along, from 0 to 1, and the population there.
    pub populations: Vec<(f32, f64)>,
    /// How far along the edits are.
    pub edits: Vec<f32>,
}

impl Timeline {
    /// From 0 to 1.
    pub fn place_of(&self, generation: &BigUint) -> f64 {
        let span = &self.last - &self.first;
        match span.bits() {
            0 => 0.0,
            1..=LINEAR_BITS => fraction(&self.first, generation, &self.last),
            _ => {
                log2(&(generation.clamp(&self.first, &self.last) - &self.first + 1_u32))
                    / log2(&(span + 1_u32))
            }
        }
    }

    pub fn generation_at(&self, place: f64) -> BigUint {
        let span = &self.last - &self.first;
        let offset = match span.bits() {
            _ if place >= 1.0 => span.clone(),
            ..=LINEAR_BITS => BigUint::from((place * span.to_f64().unwrap_or(0.0)).round() as u64),
            _ => {
                let bits = place.max(0.0) * log2(&span);
                let spare = (bits - 8.0).max(0.0).floor();
                BigUint::from((bits - spare).exp2() as u64 - u64::from(spare == 0.0))
                    << spare as u64
            }
        };
        &self.first + offset.min(span)
    }
}

fn log2(number: &BigUint) -> f64 {
    let spare = number.bits().saturating_sub(53);
    (number >> spare).to_f64().unwrap_or(1.0).log2() + spare as f64
}

#[derive(Default)]
pub struct Plot {
    samples: BTreeMap<BigUint, f64>,
}

impl Plot {
    pub fn record(&mut self, generation: &BigUint, population: &BigUint) {
        self.samples
            .insert(generation.clone(), population.to_f64().unwrap_or(f64::MAX).min(f64::MAX));
    }

    /// What came after an edit is no longer true.
    pub fn forget_from(&mut self, generation: &BigUint) {
        self.samples.split_off(generation);
    }

    pub fn timeline<'a>(
        &mut self,
        first: &BigUint,
        edits: impl Iterator<Item = &'a BigUint> + Clone,
    ) -> Timeline {
        let last = self
            .samples
            .keys()
            .next_back()
            .into_iter()
            .chain([first])
            .max()
            .cloned()
            .unwrap_or_default();
        let last = edits.clone().last().filter(|edit| **edit > last).cloned().unwrap_or(last);
        let mut timeline = Timeline { first: first.clone(), last, ..Timeline::default() };
        if self.samples.len() > MAX_SAMPLES {
            let mut taken = None;
            self.samples.retain(|generation, _| {
                let column = (timeline.place_of(generation) * (MAX_SAMPLES / 2) as f64) as usize;
                taken.replace(column) != Some(column)
            });
        }
        timeline.populations =
            self.samples.iter().map(|(at, &count)| (timeline.place_of(at) as f32, count)).collect();
        let mut previous = None;
        timeline.edits = edits
            .filter(|&at| previous.replace(at) != Some(at))
            .map(|at| timeline.place_of(at) as f32)
            .collect();
        timeline
    }
}
