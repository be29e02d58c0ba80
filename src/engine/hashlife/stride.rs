//! How far each step goes. It doubles for as long as HashLife keeps up.

use std::time::Duration;

/// The base case does up to 2^this generations, so a shorter step is no quicker.
pub const BASE_EXPONENT: u32 = 4;
const SPARSE_EXPONENT: u32 = 8;
/// A step may always take the first of these, and in a long run up to the second.
const PATIENCE: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

pub struct Stride {
    exponent: u32,
    /// What the last full step took, and the last one of half that length.
    last: Duration,
    half: Option<Duration>,
    total: Duration,
    /// Steps to take before trying again a length that did not fit in memory.
    hold: u32,
    /// Whether results have had to be thrown away.
    is_forgetful: bool,
}

impl Default for Stride {
    fn default() -> Self {
        Self {
            exponent: BASE_EXPONENT,
            last: Duration::ZERO,
            half: None,
            total: Duration::ZERO,
            hold: 0,
            is_forgetful: false,
        }
    }
}

impl Stride {
    /// For a pattern with so many `nodes` at each level. In a sparse one, short steps would spend
    /// their time in the levels above those that advance it.
    pub fn suiting(nodes: impl Fn(u32) -> usize) -> Self {
        let [low, high] = [BASE_EXPONENT, SPARSE_EXPONENT].map(|exponent| nodes(exponent + 2));
        let exponent = if high * 16 > low { SPARSE_EXPONENT } else { BASE_EXPONENT };
        Self { exponent, ..Self::default() }
    }

    /// The longest step is 2^this generations.
    pub fn exponent(&self) -> u32 {
        self.exponent
    }

    /// After this long a step has met something new, such as chaos, and shorter ones should show it.
    pub fn time_limit(&self, exponent: u32) -> Duration {
        if exponent > BASE_EXPONENT { 2 * PATIENCE[1] + 8 * self.last } else { Duration::MAX }
    }

    pub fn completed(&mut self, exponent: u32, took: Duration) {
        self.total += took;
        if exponent < self.exponent {
            return;
        }
        self.last = took;
        self.hold = self.hold.saturating_sub(1);
        // What is forgotten between short steps has to be found again in each.
        let least = PATIENCE[usize::from(self.is_forgetful)];
        let quick = took < (self.total / 8).clamp(least, PATIENCE[1]);
        let doubling_paid = self.half.is_none_or(|half| took < half.mul_f64(1.6));
        if (quick || doubling_paid) && self.hold == 0 {
            (self.exponent, self.half) = (exponent + 1, Some(took));
        }
    }

    pub fn note_collection(&mut self) {
        self.is_forgetful = true;
    }

    /// After a step was given up.
    pub fn shorten(&mut self, exponent: u32) {
        self.exponent = (exponent - exponent.div_ceil(8)).max(BASE_EXPONENT);
        (self.half, self.hold) = (Some(Duration::ZERO), 4);
    }

    pub fn can_shorten(exponent: u32) -> bool {
        exponent > BASE_EXPONENT
    }
}
