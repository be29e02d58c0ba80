//! The base case: the centre of 64×64 cells after up to 16 generations, in registers.
//!
//! Lane `l` of vector `r` is row `8l + r`, so that only two rows a generation change lanes.

use fearless_simd::{prelude::*, u32x16, u64x8};

use super::store::Leaf;
use crate::engine::simd::{Logic, uniform};

/// `backgrounds` is from `Rule::backgrounds`.
#[inline(always)]
pub fn centre_after<S: Simd, L: Logic>(
    simd: S,
    logic: &L,
    quarters: [&Leaf; 4],
    generations: u32,
    backgrounds: u32,
) -> Leaf {
    let none = u64x8::splat(simd, 0);
    let mut rows = [none; 8];
    for half in 0..2 {
        // Four rows of each of a leaf's four strips.
        let mut words = [u32x16::splat(simd, 0); 4];
        for (words, leaf) in words.iter_mut().zip(quarters) {
            *words = u32x16::from_slice(simd, leaf.0[4 * half..][..4].as_flattened());
        }
        let (north, south) = (words[0].interleave(words[1]), words[2].interleave(words[3]));
        for (i, (north, south)) in [(north.0, south.0), (north.1, south.1)].into_iter().enumerate()
        {
            let (north, south) =
                (north.bitcast::<u64x8<S>>().split(), south.bitcast::<u64x8<S>>().split());
            rows[4 * half + 2 * i] = north.0.combine(south.0);
            rows[4 * half + 2 * i + 1] = north.1.combine(south.1);
        }
    }
    let background =
        |done: u32| uniform(none, L::MAY_HAVE_BACKGROUND && backgrounds >> done & 1 == 1);
    rows.iter_mut().for_each(|row| *row ^= background(0));
    for _ in 0..generations {
        let mut centre = [rows[7].slide::<7>(rows[7]); 10];
        centre[1..9].copy_from_slice(&rows);
        centre[9] = rows[0].slide::<1>(rows[0]);
        let (mut left, mut right) = (centre, centre);
        for row in 0..10 {
            (left[row], right[row]) = (centre[row] << 1, centre[row] >> 1);
        }
        logic.column(&left, &centre, &right, &mut rows);
    }
    let mut leaf = Leaf([[0; 4]; 8]);
    for (out, row) in leaf.0.iter_mut().zip(rows) {
        let row = ((row ^ background(generations)) >> 16).to_array();
        *out = [row[2] as u32, row[3] as u32, row[4] as u32, row[5] as u32];
    }
    leaf
}
