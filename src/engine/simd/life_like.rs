//! Any rule that counts all eight neighbours: Life's adder, then a selection among masks.

use fearless_simd::{Simd, SimdInt};

use super::{
    Logic,
    gate::{select, uniform},
    life::{column_by_sums, total_of},
};
use crate::rule::Counts;

pub struct LifeLike {
    /// Whether a dead and a live cell live on, by the total of all nine cells.
    lives: [[bool; 2]; 10],
}

impl LifeLike {
    pub fn new(counts: Counts) -> Self {
        Self {
            lives: std::array::from_fn(|total| {
                [false, true].map(|alive| counts.lives(alive, total as u32) == Some(true))
            }),
        }
    }
}

impl Logic for LifeLike {
    #[inline(always)]
    fn column<S: Simd, V: SimdInt<S>>(
        &self,
        left: &[V],
        centre: &[V],
        right: &[V],
        next: &mut [V],
    ) {
        let mut masks = [[centre[0]; 2]; 10];
        for (masks, lives) in masks.iter_mut().zip(self.lives) {
            *masks = [uniform(centre[0], lives[0]), uniform(centre[0], lives[1])];
        }
        column_by_sums(
            left,
            centre,
            right,
            next,
            #[inline(always)]
            |centre, pair, beyond| {
                let ([ones, twos], [r, carry]) = total_of(pair, beyond);
                let mut lives = [centre; 10];
                for total in 1..9 {
                    lives[total] = select(centre, masks[total][0], masks[total][1]);
                }
                (lives[0], lives[9]) = (masks[0][0], masks[9][1]);
                for pair in 0..5 {
                    lives[pair] = select(ones, lives[2 * pair], lives[2 * pair + 1]);
                }
                let (below_four, below_eight) =
                    (select(twos, lives[0], lives[1]), select(twos, lives[2], lives[3]));
                select(
                    r,
                    select(carry, below_four, below_eight),
                    select(carry, below_eight, lives[4]),
                )
            },
        );
    }
}
