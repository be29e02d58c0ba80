//! Builds a pattern from runs of live cells in reading order.
//!
//! Short runs near the corner, which is nearly all of any real file, are set straight in an array
//! of blocks. The others are kept as changes along a row, so that their cost ignores their numbers.

use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, BlockBuilder, Ink, Pattern, Point};

const SIDE: u64 = BLOCK_SIDE as u64;
/// In cells.
const NEAR: u64 = 1 << 21;
const SHORT: u64 = 1 << 9;

/// Positions count cells from the pattern's corner.
#[derive(Default)]
pub struct RowBuilder {
    /// The row of blocks being filled.
    band: u64,
    near: Near,
    far: Far,
}

impl RowBuilder {
    /// `length` is at least 1, and `x + length` at most 2^63.
    pub fn push(&mut self, x: u64, y: u64, length: u64) {
        self.push_all(y, &[(x, length)]);
    }

    /// Runs of one row, as start and length.
    #[inline]
    pub fn push_all(&mut self, y: u64, runs: &[(u64, u64)]) {
        let Some(&(last, _)) = runs.last() else { return };
        if y >> BLOCK_LEVEL != self.band {
            self.close_band();
            self.band = y >> BLOCK_LEVEL;
        }
        self.near.reach(last.min(NEAR) + SHORT);
        let row = y as usize % BLOCK_SIDE;
        for &(x, length) in runs {
            if x < NEAR && length <= SIDE {
                self.near.set(x, row, length);
            } else if x < NEAR && length <= SHORT {
                (0..length)
                    .step_by(BLOCK_SIDE)
                    .for_each(|done| self.near.set(x + done, row, SIDE.min(length - done)));
            } else {
                self.far.set(x, row, length);
            }
        }
    }

    pub fn finish(mut self, corner: Point) -> Pattern {
        self.close_band();
        self.near
            .builder
            .finish(corner.clone())
            .painted(&self.far.builder.finish(corner), Ink::Alive)
    }

    fn close_band(&mut self) {
        self.near.close_band(self.band);
        self.far.close_band(self.band);
    }
}

#[derive(Default)]
struct Near {
    builder: BlockBuilder,
    blocks: Vec<Block>,
    /// Whether a run starts in each block, a byte each to be set without reading.
    touched: Vec<[bool; 64]>,
    /// How many of those groups this band has reached.
    groups: usize,
}

impl Near {
    fn reach(&mut self, x: u64) {
        self.groups = self.groups.max((x / SIDE + 1) as usize / 64 + 1);
        if self.touched.len() < self.groups {
            self.touched.resize(self.groups, [false; 64]);
            self.blocks.resize(64 * self.groups, [0; BLOCK_SIDE]);
        }
    }

    #[inline(always)]
    fn set(&mut self, x: u64, row: usize, length: u64) {
        let (column, bits) = ((x / SIDE) as usize, ((1_u64 << length) - 1) << (x % SIDE));
        self.blocks[column][row] |= bits as u32;
        self.blocks[column + 1][row] |= (bits >> SIDE) as u32;
        self.touched.as_flattened_mut()[column] = true;
    }

    fn close_band(&mut self, band: u64) {
        let mut spilled = false;
        for (group, touched) in
            self.touched[..std::mem::take(&mut self.groups)].iter_mut().enumerate()
        {
            if !spilled && *touched == [false; 64] {
                continue;
            }
            for (column, touched) in (64 * group..).zip(std::mem::replace(touched, [false; 64])) {
                if std::mem::replace(&mut spilled, touched) || touched {
                    self.builder.push(
                        column as u64,
                        band,
                        1,
                        &std::mem::take(&mut self.blocks[column]),
                    );
                }
            }
        }
    }
}

#[derive(Default)]
struct Far {
    builder: BlockBuilder,
    /// From this block column on, these bits of this row are flipped.
    flips: Vec<(u64, usize, u32)>,
}

impl Far {
    /// Runs must not overlap.
    fn set(&mut self, x: u64, row: usize, length: u64) {
        for edge in [x, x + length] {
            let from_edge = u32::MAX << (edge % SIDE);
            self.flips.extend([(edge / SIDE, row, from_edge), (edge / SIDE + 1, row, !from_edge)]);
        }
    }

    fn close_band(&mut self, band: u64) {
        self.flips.sort_by_key(|flip| flip.0);
        let mut block = [0; BLOCK_SIDE];
        for (&(column, row, bits), &(next, ..)) in self.flips.iter().zip(self.flips.iter().skip(1))
        {
            block[row] ^= bits;
            if next > column {
                self.builder.push(column, band, next - column, &block);
            }
        }
        self.flips.clear();
    }
}
