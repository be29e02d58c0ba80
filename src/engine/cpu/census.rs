//! Counting and bounding a tile: the twin of shaders/census.wgsl.

use fearless_simd::{Level, dispatch};

use super::{Tile, activity::STRIP_ROWS};
use crate::{
    engine::tiles::{BLOCKS_ACROSS, HALO, Summary},
    pattern::BLOCK_SIDE,
};

#[derive(Clone, Default)]
pub struct Census {
    pub summary: Summary,
    /// The populations of the 32×32 blocks, by row.
    pub blocks: [[u16; BLOCKS_ACROSS]; BLOCKS_ACROSS],
}

impl Census {
    /// `strips` are those that may have live cells.
    pub fn of(level: Level, tile: &Tile, strips: u32) -> Self {
        dispatch!(level, _simd => Self::count(tile, strips))
    }

    #[inline(always)]
    fn count(tile: &Tile, strips: u32) -> Self {
        let mut census = Self::default();
        let mut columns = [0; 8];
        for (index, (band, blocks)) in
            tile.0.chunks_exact(BLOCK_SIDE).zip(&mut census.blocks).enumerate()
        {
            if strips >> (index * BLOCK_SIDE / STRIP_ROWS) & 0xf == 0 {
                continue;
            }
            // A nibble of a word is a block wide. Each byte here counts one nibble down the band.
            let (mut even, mut odd) = ([0; 8], [0; 8]);
            for row in band {
                for k in 0..8 {
                    let word = row[k] >> (HALO / 8);
                    let pairs = word - (word >> 1 & 0x5555_5555);
                    let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
                    even[k] += nibbles & 0x0f0f_0f0f;
                    odd[k] += nibbles >> 4 & 0x0f0f_0f0f;
                    columns[k] |= word;
                }
            }
            for (column, count) in blocks.iter_mut().enumerate() {
                let bytes = [even, odd][column % 2].map(|word| word >> (column / 2 * 8) & 0xff);
                *count = bytes.iter().sum::<u32>() as u16;
            }
        }
        let live_row = |row: &[u32; 8]| *row != [0; 8];
        let live_words = || (0..).zip(columns).filter(|(_, word)| *word != 0);
        let left = live_words().map(|(k, word)| 8 * word.trailing_zeros() as usize + k).min();
        let right = live_words().map(|(k, word)| 8 * word.ilog2() as usize + k + 1).max();
        let [first, end] = [strips.trailing_zeros(), 32 - strips.leading_zeros()]
            .map(|strip| strip as usize * STRIP_ROWS);
        let top = (first..end).find(|&y| live_row(&tile.0[y]));
        let bottom = (first..end).rfind(|&y| live_row(&tile.0[y])).map(|y| y + 1);
        census.summary = Summary {
            population: census.blocks.as_flattened().iter().copied().map(u32::from).sum(),
            bounds: [left, top, right, bottom].map(|edge| edge.unwrap_or(0) as u8),
        };
        census
    }
}
