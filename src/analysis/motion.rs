//! Periods, shifts and velocities.

use std::{cmp::Ordering, fmt};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use serde::{Deserialize, Serialize};

use super::shape::Cell;
use crate::pattern::Point;

/// A shift in so many generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Motion {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

impl Motion {
    pub(super) fn new(period: u64, shift: Cell) -> Self {
        Self { period, dx: shift.x.into(), dy: shift.y.into() }
    }

    pub fn is_moving(self) -> bool {
        (self.dx, self.dy) != (0, 0)
    }

    /// Equal for things that keep their distance.
    pub fn reduced(self) -> Self {
        let common = self.dx.gcd(&self.dy).unsigned_abs().gcd(&self.period);
        Self {
            period: self.period / common,
            dx: self.dx / common as i64,
            dy: self.dy / common as i64,
        }
    }

    pub fn velocity(self) -> Option<Velocity> {
        let Self { period, dx, dy } = self.reduced();
        let (dx, dy) = (dx.unsigned_abs(), dy.unsigned_abs());
        self.is_moving().then_some(Velocity { major: dx.max(dy), minor: dx.min(dy), period })
    }

    /// How far it goes in so many generations, with `fraction_bits` after the point.
    pub fn distance(self, generations: &BigUint, fraction_bits: u32) -> Point {
        let time = BigInt::from(generations << fraction_bits);
        Point::new(self.dx, self.dy).map(|cells| (cells * &time).div_floor(&self.period.into()))
    }

    /// Cells a generation.
    pub fn rate(self) -> [f64; 2] {
        [self.dx, self.dy].map(|cells| cells as f64 / self.period as f64)
    }
}

/// A speed and a slope, whichever way they point. In order, the orthogonal come first, then the
/// diagonal, each from the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Velocity {
    major: u64,
    minor: u64,
    period: u64,
}

impl Ord for Velocity {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |a: &Self, b: &Self| {
            let slope = u8::from(a.minor > 0) + u8::from(a.minor > 0 && a.minor < a.major);
            (slope, u128::from(a.period) * u128::from(b.major), a.minor, a.period)
        };
        key(self, other).cmp(&key(other, self))
    }
}

impl PartialOrd for Velocity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Velocity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.major, self.minor) {
            (1, 0) => write!(f, "c")?,
            (major, 0) => write!(f, "{major}c")?,
            (major, minor) => write!(f, "({major},{minor})c")?,
        }
        if self.period > 1 { write!(f, "/{}", self.period) } else { Ok(()) }
    }
}

/// In rising order.
pub fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all: Vec<_> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}
