//! Between the rows of a window and the vectors that the kernel steps.
//!
//! The window's rows are dealt out to the lanes in equal strips. A vector holds the same word of
//! the same row of every strip, so a generation moves nothing between lanes but each strip's ends.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::window;
use crate::engine::tiles::{HALO, Interleaved, TILE_SIDE};

pub const WINDOW_SIDE: usize = TILE_SIDE + 2 * HALO;
/// A row's eight words, between copies of the last and first that are shifted to lie beside them.
pub const COLUMNS: usize = 10;
const MAX_LANES: usize = 16;

pub type Rows = [Interleaved; WINDOW_SIDE];

/// Deals out a window that is set in these columns and rows of its tile, and starts at `first_row`.
#[inline(always)]
pub fn deal_out_mask<S: Simd>(
    simd: S,
    [columns, rows]: [Range<isize>; 2],
    first_row: isize,
    strip_rows: usize,
    staged: &mut Rows,
    mask: &mut Vec<S::u32s>,
) {
    let (columns, none) = (window::columns(columns), S::u32s::splat(simd, 0));
    for (y, row) in (first_row..).zip(&mut staged[..S::u32s::LEN * strip_rows]) {
        *row = if rows.contains(&y) { columns } else { [0; 8] };
    }
    mask.resize(COLUMNS * (strip_rows + 2), none);
    deal_out(none, strip_rows, staged, mask);
}

/// Turns each row of all the strips, which is eight vectors, into a vector for each word.
#[inline(always)]
pub fn deal_out<S: Simd, V: SimdInt<S, Element = u32>>(
    background: V,
    strip_rows: usize,
    staged: &Rows,
    columns: &mut [V],
) {
    for row in 0..strip_rows {
        let mut rows = [[0; 8]; MAX_LANES];
        for lane in 0..V::LEN {
            rows[lane] = staged[lane * strip_rows + row];
        }
        let mut vectors = [background; 8];
        for (i, vector) in vectors.iter_mut().enumerate() {
            *vector =
                V::from_slice(background.token(), &rows.as_flattened()[i * V::LEN..][..V::LEN])
                    ^ background;
        }
        for _ in 0..3 {
            let before = vectors;
            for i in 0..4 {
                (vectors[i], vectors[i + 4]) = before[2 * i].deinterleave(before[2 * i + 1]);
            }
        }
        for (k, vector) in vectors.iter().enumerate() {
            columns[(k + 1) * (strip_rows + 2) + row + 1] = *vector;
        }
    }
}

#[inline(always)]
pub fn gather_in<S: Simd, V: SimdInt<S, Element = u32>>(
    background: V,
    strip_rows: usize,
    columns: &[V],
    staged: &mut Rows,
) {
    for row in 0..strip_rows {
        let mut vectors = [columns[0]; 8];
        for (k, vector) in vectors.iter_mut().enumerate() {
            *vector = columns[(k + 1) * (strip_rows + 2) + row + 1] ^ background;
        }
        for _ in 0..3 {
            let before = vectors;
            for i in 0..4 {
                (vectors[2 * i], vectors[2 * i + 1]) = before[i].interleave(before[i + 4]);
            }
        }
        let mut rows = [[0; 8]; MAX_LANES];
        for (i, vector) in vectors.iter().enumerate() {
            vector.store_slice(&mut rows.as_flattened_mut()[i * V::LEN..][..V::LEN]);
        }
        for lane in 0..V::LEN {
            staged[lane * strip_rows + row] = rows[lane];
        }
    }
}
