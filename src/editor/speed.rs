//! How fast to run, and how fast it is really going.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Speed {
    PerSecond(u32),
    Max,
}

impl Default for Speed {
    fn default() -> Self {
        Self::PerSecond(15)
    }
}

impl Speed {
    /// The stops of the slider: about evenly spaced on a logarithmic scale, then `Max`.
    const RATES: [u32; 19] = [
        1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000,
        300_000, 1_000_000,
    ];
    pub const MAX_NOTCH: usize = Self::RATES.len();

    pub fn at_notch(notch: usize) -> Self {
        Self::RATES.get(notch).map_or(Self::Max, |&rate| Self::PerSecond(rate))
    }

    pub fn notch(self) -> usize {
        match self {
            Self::PerSecond(rate) => Self::RATES.partition_point(|&lower| lower < rate),
            Self::Max => Self::MAX_NOTCH,
        }
    }

    /// The generations in one press of Step: a second's worth, and a thousand at `Max`.
    pub fn step(self) -> u32 {
        match self {
            Self::PerSecond(rate) => rate,
            Self::Max => 1000,
        }
    }
}

/// Hands out generations at a steady rate.
pub struct Metronome {
    rate: f64,
    owed: f64,
    last: Instant,
}

impl Metronome {
    /// An engine that fell behind does not get to catch up more than this, in seconds.
    const BACKLOG: f64 = 0.1;
    /// Faster than this, generations are handed out in batches.
    const SHORTEST_BEAT: f64 = 1.0 / 120.0;

    pub fn new(rate: u32) -> Self {
        Self { rate: rate.into(), owed: 1.0, last: Instant::now() }
    }

    /// The generations that are due, or how long until some are.
    pub fn due(&mut self) -> Result<u64, Duration> {
        let elapsed = std::mem::replace(&mut self.last, Instant::now()).elapsed();
        let most = self.rate * Self::BACKLOG + 1.0;
        self.owed = (self.owed + elapsed.as_secs_f64() * self.rate).min(most);
        // Steps of one length let tiles sleep, and a power of two is one step for HashLife.
        let batch = (self.rate * Self::SHORTEST_BEAT).log2().floor().max(0.0).exp2();
        if self.owed < batch {
            return Err(Duration::from_secs_f64((batch - self.owed) / self.rate));
        }
        Ok(((self.owed / batch).floor() * batch) as u64)
    }

    pub fn paid(&mut self, generations: &BigUint) {
        self.owed -= generations.to_f64().unwrap_or(0.0);
    }
}

/// Measures generations a second over the last second or so.
#[derive(Default)]
pub struct Speedometer {
    readings: VecDeque<(Instant, BigUint)>,
}

impl Speedometer {
    pub fn record(&mut self, generation: &BigUint) {
        self.readings.push_back((Instant::now(), generation.clone()));
        while self.readings.len() > 2 && self.readings[1].0.elapsed() > Duration::from_secs(1) {
            self.readings.pop_front();
        }
    }

    pub fn rate(&self) -> f64 {
        match (self.readings.front(), self.readings.back()) {
            (Some((then, earlier)), Some((now, later))) if earlier < later => {
                (later - earlier).to_f64().unwrap_or(f64::MAX)
                    / (*now - *then).as_secs_f64().max(1e-6)
            }
            _ => 0.0,
        }
    }
}
