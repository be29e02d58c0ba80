//! Any rule at all, by looking its table up with byte shuffles.
//!
//! Rows are taken in pairs, and the six cells of a pair that are round a cell are gathered into a
//! byte. That chooses a byte of the table, with a bit for each state of the three cells beyond.

use fearless_simd::prelude::*;

use super::{
    Logic,
    gate::{bytes_of, is_avx512, select},
};
use crate::rule::Table;

/// A byte for each state of six cells, of which the lower row's are the low three bits.
type ByState = [u8; 64];

/// By a cell's place in its byte, the states round it.
type States<V> = [V; 8];

/// The rows of a pair.
const UPPER: usize = 0;
const LOWER: usize = 1;

#[repr(align(64))]
pub struct Lookup {
    /// For each row of a pair.
    answers: [ByState; 2],
    /// Which bit of that row's answer the pair beside it chooses.
    bits: [ByState; 2],
}

impl Lookup {
    pub fn new(table: &Table) -> Self {
        let answers = |cells: fn(usize, usize) -> usize| {
            std::array::from_fn(|pair| {
                (0..8).map(|beyond| u8::from(table.lives(cells(pair, beyond))) << beyond).sum()
            })
        };
        Self {
            answers: [
                answers(|pair, above| above << 6 | pair),
                answers(|pair, below| pair << 3 | below),
            ],
            bits: [0, 3].map(|shift| std::array::from_fn(|pair| 1 << (pair >> shift & 7))),
        }
    }

    /// The next cells of a `row` of `own`, given the pair on that side of it.
    #[inline(always)]
    fn next<S: Simd, V: SimdInt<S>>(&self, row: usize, own: &States<V>, beside: &States<V>) -> V {
        let mut cells = bytes_of(own[0], 0);
        for place in 0..8 {
            let bit = if is_avx512(cells) {
                look_up(&self.bits[row], beside[place])
            } else {
                look_up_sixteen(&self.bits[UPPER], beside[place] >> (3 * row as u32))
            };
            let answer = look_up(&self.answers[row], own[place]) & bit;
            let with_cell = V::from_bytes(cells.to_bytes() + (1 << place));
            cells = choose(answer, cells, with_cell);
        }
        cells
    }
}

impl Logic for Lookup {
    #[inline(always)]
    fn column<S: Simd, V: SimdInt<S>>(
        &self,
        left: &[V],
        centre: &[V],
        right: &[V],
        next: &mut [V],
    ) {
        let last = next.len() + 1;
        let columns = [&right[..=last], &centre[..=last], &left[..=last]];
        // The rows beyond the two ends make one pair.
        let ends = states(columns, last, 0);
        let mut own = states(columns, 1, 2);
        next[0] = self.next(UPPER, &own, &ends);
        for upper in (3..last).step_by(2) {
            let below = states(columns, upper, upper + 1);
            next[upper - 2] = self.next(LOWER, &own, &below);
            next[upper - 1] = self.next(UPPER, &below, &own);
            own = below;
        }
        next[last - 2] = self.next(LOWER, &own, &ends);
    }
}

/// Transposes six vectors of bits into eight of bytes, whose top two bits mean nothing.
#[inline(always)]
fn states<S: Simd, V: SimdInt<S>>(columns: [&[V]; 3], upper: usize, lower: usize) -> States<V> {
    let low = zip(1, columns[0][lower], columns[1][lower]);
    let middle = zip(1, columns[2][lower], columns[0][upper]);
    let high = zip(1, columns[1][upper], columns[2][upper]);
    let mut states = [low[0]; 8];
    for odd in 0..2 {
        let [first, second] = zip(2, low[odd], middle[odd]);
        [states[odd], states[odd + 4]] = zip(4, first, high[odd]);
        [states[odd + 2], states[odd + 6]] = zip(4, second, high[odd] >> 2);
    }
    states
}

/// Puts each group of so many `bits` of `high` above that of `low`: the even groups, then the odd.
#[inline(always)]
fn zip<S: Simd, V: SimdInt<S>>(bits: u32, low: V, high: V) -> [V; 2] {
    let even = bytes_of(low, u8::MAX / ((1 << bits) + 1));
    [select(even, high << bits, low), select(even, high, low >> bits)]
}

/// By the low six bits of each byte.
#[inline(always)]
fn look_up<S: Simd, V: SimdInt<S>>(table: &ByState, states: V) -> V {
    if is_avx512(states) {
        let table = V::ByteVector::from_slice(states.token(), table);
        return V::from_bytes(table.swizzle_dyn((states & bytes_of(states, 63)).to_bytes()));
    }
    let mut found = [states; 4];
    for (part, found) in found.iter_mut().enumerate() {
        *found = look_up_sixteen(&table[16 * part..], states);
    }
    let (fifth, sixth) = (states & bytes_of(states, 16), states & bytes_of(states, 32));
    choose(sixth, choose(fifth, found[0], found[1]), choose(fifth, found[2], found[3]))
}

/// By the low four bits of each byte.
#[inline(always)]
fn look_up_sixteen<S: Simd, V: SimdInt<S>>(table: &[u8], states: V) -> V {
    let table = V::ByteVector::block_splat(SimdBase::from_slice(states.token(), &table[..16]));
    V::from_bytes(table.swizzle_dyn_within_blocks((states & bytes_of(states, 15)).to_bytes()))
}

/// Byte by byte.
#[inline(always)]
fn choose<S: Simd, V: SimdInt<S>>(by: V, if_zero: V, otherwise: V) -> V {
    V::from_bytes(by.to_bytes().simd_eq(0).select(if_zero.to_bytes(), otherwise.to_bytes()))
}
