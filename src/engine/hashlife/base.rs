//! The base case: the centre of 64×64 cells after up to 16 generations, in registers.

use fearless_simd::{dispatch, prelude::*, u32x16, u64x8};

use super::{
    node::{Entry, Id, Leaf, Quarters},
    probes::{MOST_PROBES, Pipeline, Probes},
    sharing::{piece_size_of_squares, share},
    store::Store,
};
use crate::engine::simd::{Logic, Program, hints::prefetch, uniform, with_logic};

/// How many squares ahead their leaves are fetched.
const LEAD: usize = 4;

pub struct Step<'a> {
    pub program: &'a Program,
    pub generations: u32,
    /// From `Rule::backgrounds`.
    pub backgrounds: u32,
}

impl Step<'_> {
    /// Puts in `ids` the centre of each square of leaves. `centres` and `probes` are room to work in.
    pub fn intern_centres(
        &self,
        store: &mut Store,
        squares: &[Quarters],
        ids: &mut [Id],
        centres: &mut Vec<Leaf>,
        probes: &mut [Pipeline],
    ) {
        centres.resize(centres.len().max(squares.len()), Leaf::EMPTY);
        let size = piece_size_of_squares(squares.len());
        let outputs = centres[..squares.len()].chunks_mut(size).zip(ids.chunks_mut(size));
        share(
            squares.chunks(size).zip(outputs).zip(probes),
            |((squares, (centres, ids)), probes)| {
                self.find_centres(store, squares, ids, centres, &mut probes[0])
            },
        );
        dispatch!(store.simd, simd => store.leaves.intern_absent(simd, centres, ids));
    }

    fn find_centres(
        &self,
        store: &Store,
        squares: &[Quarters],
        ids: &mut [Id],
        centres: &mut [Leaf],
        probes: &mut Probes,
    ) {
        let (table, leaves) = (&store.leaves, &store.leaves.entries[..]);
        let fetch = |square: &Quarters| square.iter().for_each(|&id| prefetch(leaves, id as usize));
        squares.iter().take(LEAD).for_each(fetch);
        let outputs = centres.chunks_mut(MOST_PROBES).zip(ids.chunks_mut(MOST_PROBES));
        with_logic!(store.simd, self.program, (simd, logic) => {
            for (squares, (centres, ids)) in squares.chunks(MOST_PROBES).zip(outputs) {
                for (place, (square, centre)) in squares.iter().zip(&mut *centres).enumerate() {
                    squares.get(place + LEAD).into_iter().for_each(fetch);
                    let square = square.map(|id| &leaves[id as usize]);
                    *centre = centre_after(simd, logic, square, self.generations, self.backgrounds);
                    probes.list(&table.index, place, Leaf::address(centre));
                }
                probes.choose_buckets(&table.index);
                probes.choose_ids(simd, table);
                probes.finish(table, centres, |place, id, _| ids[place] = id);
            }
        });
    }
}

/// Lane `l` of vector `r` is row `8l + r`, so that only two rows a generation change lanes.
#[inline(always)]
fn centre_after<S: Simd, L: Logic>(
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
    let mut earlier = rows;
    for done in 1..=generations {
        let mut centre = [rows[7].slide::<7>(rows[7]); 10];
        centre[1..9].copy_from_slice(&rows);
        centre[9] = rows[0].slide::<1>(rows[0]);
        let (mut left, mut right) = (centre, centre);
        for row in 0..10 {
            (left[row], right[row]) = (centre[row] << 1, centre[row] >> 1);
        }
        logic.column(&left, &centre, &right, &mut rows);
        match done % 4 {
            2 => earlier = rows,
            // All that can still reach the centre has period 1 or 2, and an even number are left.
            0 if done < generations
                && generations.is_multiple_of(2)
                && agree_within(done, &rows, &earlier) =>
            {
                break;
            }
            _ => {}
        }
    }
    let mut leaf = Leaf([[0; 4]; 8]);
    for (out, row) in leaf.0.iter_mut().zip(rows) {
        let row = ((row ^ background(generations)) >> 16).to_array();
        *out = [row[2] as u32, row[3] as u32, row[4] as u32, row[5] as u32];
    }
    leaf
}

/// Whether two squares are the same but for a margin, whose width is a multiple of four.
#[inline(always)]
fn agree_within<S: Simd>(margin: u32, a: &[u64x8<S>; 8], b: &[u64x8<S>; 8]) -> bool {
    let (simd, margin) = (a[0].token(), u64::from(margin));
    let none = u64x8::splat(simd, 0);
    let mut differences = none;
    for first in [0, 4] {
        let mut four_rows = none;
        for row in first..first + 4 {
            four_rows |= a[row] ^ b[row];
        }
        let y = u64x8::from_fn(simd, |lane| (8 * lane + first) as u64);
        differences |= (y - margin).simd_lt(64 - 2 * margin).select(four_rows, none);
    }
    (differences & (u64::MAX >> (2 * margin) << margin)).simd_eq(0).all_true()
}
