//! Any rule that counts all eight neighbours: Life's adder, then a selection among masks.

use fearless_simd::prelude::*;

use super::{
    Logic,
    gate::select,
    life::{column_by_sums, total_of},
};
use crate::rule::Counts;

#[repr(align(64))]
pub struct LifeLike {
    /// Whether a dead and a live cell live on, by the total of all nine cells, in every bit.
    masks: [[[u8; 64]; 2]; 10],
}

impl LifeLike {
    pub fn new(counts: Counts) -> Self {
        Self {
            masks: std::array::from_fn(|total| {
                let lives = |alive| counts.lives(alive, total as u32) == Some(true);
                [false, true].map(|alive| [u8::MAX * u8::from(lives(alive)); 64])
            }),
        }
    }

    #[inline(always)]
    fn mask<S: Simd, V: SimdInt<S>>(&self, simd: S, total: usize, alive: bool) -> V {
        let bytes = &self.masks[total][usize::from(alive)];
        V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..size_of::<V>()]))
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
        let simd = centre[0].token();
        column_by_sums(
            left,
            centre,
            right,
            next,
            #[inline(always)]
            |centre, pair, beyond| {
                let ([ones, twos], [r, carry]) = total_of(pair, beyond);
                let mut lives = [centre; 10];
                for (total, lives) in lives.iter_mut().enumerate() {
                    *lives =
                        select(centre, self.mask(simd, total, false), self.mask(simd, total, true));
                }
                (lives[0], lives[9]) = (self.mask(simd, 0, false), self.mask(simd, 9, true));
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
