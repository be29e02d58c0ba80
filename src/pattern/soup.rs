//! Random soups, kept as a recipe: a large one has nothing for a quadtree to share.

use std::{fmt, str::FromStr};

use super::{BLOCK_SIDE, BlockBuilder, Pattern, Point};

/// A rectangle in which each cell is alive with probability one half.
///
/// The cells are SplitMix64's outputs from `seed`: rows from the top, each starting a new output,
/// 64 cells to an output, bit 0 leftmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    pub width: u32,
    pub height: u32,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a soup: write soup:WxH or soup:WxH:SEED, with sides from 1 to {max}", max = Soup::MAX_SIDE)]
pub struct SoupError(String);

impl Soup {
    pub const PREFIX: &str = "soup:";
    pub const MAX_SIDE: u32 = 1 << 30;

    /// The 64 cells from (`x`, `y`) rightwards, counted from the soup's corner. Outside it they are dead.
    #[inline]
    pub fn cells_at(&self, x: i64, y: i64) -> u64 {
        let pair = u128::from(self.word((x >> 6) + 1, y)) << 64 | u128::from(self.word(x >> 6, y));
        (pair >> (x & 63)) as u64
    }

    #[inline]
    fn word(&self, column: i64, y: i64) -> u64 {
        let cells_left = i64::from(self.width) - column * 64;
        if column < 0 || cells_left <= 0 || !(0..self.height.into()).contains(&y) {
            return 0;
        }
        let index = y as u64 * u64::from(self.width.div_ceil(64)) + column as u64;
        let mut z = self.seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (z ^ z >> 31) & u64::MAX >> (64 - cells_left.min(64))
    }

    pub fn area(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn pattern(&self, corner: Point) -> Pattern {
        self.build(corner, |x, y| self.cells_at(x, y))
    }

    /// Like the soup, but with this percentage of its cells alive.
    pub fn thinned(&self, percent: u8, corner: Point) -> Pattern {
        let density = u32::from(percent.min(100)) * 256 / 100;
        // Each binary digit of the density, from the least, joins or meets one more even soup.
        let layers = (0..8).map(|digit| {
            (Self { seed: self.seed.wrapping_add(digit << 56), ..*self }, density >> digit & 1 == 1)
        });
        let layers: Vec<_> = layers.collect();
        self.build(corner, |x, y| match density {
            256 if y < self.height.into() => u64::MAX >> (64 - (i64::from(self.width) - x).min(64)),
            _ => layers.iter().fold(0, |cells, (soup, joins)| {
                if *joins { cells | soup.cells_at(x, y) } else { cells & soup.cells_at(x, y) }
            }),
        })
    }

    fn build(&self, corner: Point, cells_at: impl Fn(i64, i64) -> u64) -> Pattern {
        let side = BLOCK_SIDE as i64;
        let mut blocks = BlockBuilder::default();
        for row in 0..i64::from(self.height.div_ceil(side as u32)) {
            for column in 0..i64::from(self.width.div_ceil(side as u32)) {
                let cells = |y| cells_at(column * side, row * side + y as i64) as u32;
                blocks.push(column as u64, row as u64, 1, &std::array::from_fn(cells));
            }
        }
        blocks.finish(corner)
    }
}

impl FromStr for Soup {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Self, SoupError> {
        let parse = || {
            let recipe = text.strip_prefix(Self::PREFIX)?;
            let (size, seed) = recipe.split_once(':').unwrap_or((recipe, "1"));
            let (width, height) = size.split_once(['x', 'X', '×'])?;
            let side = |text: &str| text.parse().ok().filter(|n| (1..=Self::MAX_SIDE).contains(n));
            Some(Self { width: side(width)?, height: side(height)?, seed: seed.parse().ok()? })
        };
        parse().ok_or_else(|| SoupError(text.to_owned()))
    }
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}x{}:{}", Self::PREFIX, self.width, self.height, self.seed)
    }
}
