//! Drawing on the processor: blocks for the CPU engine, and whole patterns for HashLife.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{Counts, Image, Viewport};
use crate::pattern::{BLOCK_LEVEL, BLOCK_SIDE, Block, Pattern, Point, Tree};

/// Counts in pixels wider than 2^this are scaled down, to fit 32 bits.
const EXACT_SHIFT: u32 = 15;
/// A tree 2^this pixels wide is drawn once, and then copied wherever it recurs.
const STAMP_LEVEL: u32 = 4;

pub struct Canvas {
    counts: Vec<u32>,
    width: i32,
    height: i32,
    /// A pixel is 2^this cells wide.
    shift: u32,
    /// Where each tree was first drawn whole.
    stamps: FxHashMap<usize, usize>,
}

impl Canvas {
    pub fn new([width, height]: [u32; 2], shift: u32) -> Self {
        let counts = vec![0; width as usize * height as usize];
        Self {
            counts,
            width: width as i32,
            height: height as i32,
            shift,
            stamps: FxHashMap::default(),
        }
    }

    pub fn into_counts(self) -> Counts {
        Counts::Host(self.counts)
    }

    #[inline]
    pub fn add(&mut self, x: i32, y: i32, count: u32) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let pixel = &mut self.counts[(y * self.width + x) as usize];
            *pixel = pixel.saturating_add(count);
        }
    }

    /// A block whose top-left pixel is at (`x`, `y`). Pixels must be narrower than a block.
    pub fn draw_block(&mut self, x: i32, y: i32, block: &Block) {
        match self.shift {
            0 => self.draw_block_at::<1>(x, y, block),
            1 => self.draw_block_at::<2>(x, y, block),
            2 => self.draw_block_at::<4>(x, y, block),
            3 => self.draw_block_at::<8>(x, y, block),
            _ => self.draw_block_at::<16>(x, y, block),
        }
    }

    fn draw_block_at<const CELLS: usize>(&mut self, x: i32, y: i32, block: &Block) {
        let pixels = (BLOCK_SIDE / CELLS) as i32;
        let (first, end) = ((-x).clamp(0, pixels), (self.width - x).clamp(0, pixels));
        let field = u32::MAX >> (32 - CELLS);
        for (y, rows) in (y..).zip(block.chunks_exact(CELLS)) {
            if first >= end || !(0..self.height).contains(&y) || rows.iter().all(|&row| row == 0) {
                continue;
            }
            let line =
                &mut self.counts[(y * self.width + x + first) as usize..][..(end - first) as usize];
            // Neighbouring pixels are summed apart, so that a count has room to outgrow its field.
            let alternate = (u64::from(u32::MAX) / ((1 << CELLS) + 1)) as u32;
            let [even, odd] = rows.iter().map(|&row| field_counts::<CELLS>(row)).fold(
                [0, 0],
                |[even, odd], counts| {
                    [even + (counts & alternate), odd + (counts >> CELLS & alternate)]
                },
            );
            for (i, pixel) in (first as usize..).zip(line) {
                *pixel = if i % 2 == 0 { even } else { odd } >> (i / 2 * 2 * CELLS)
                    & (field << CELLS | field);
            }
        }
    }

    /// Draws a tree whose corner is at pixel `corner`, which may be far outside.
    fn draw_far_tree(&mut self, tree: &Tree, level: u32, corner: Point) {
        let pixel_level = level.saturating_sub(self.shift);
        let outside = |start: &BigInt, pixels: i32| {
            *start >= pixels.into() || -start >= BigInt::from(1) << pixel_level
        };
        if tree.is_empty() || outside(&corner.x, self.width) || outside(&corner.y, self.height) {
            return;
        }
        match (corner.x.to_i32(), corner.y.to_i32()) {
            (Some(x), Some(y)) if pixel_level < 30 => self.draw_tree(tree, level, x, y),
            _ => {
                for (i, quarter) in tree.quarters().iter().enumerate() {
                    let offset = Point::new(i % 2, i / 2).map(|n| n << (pixel_level - 1));
                    self.draw_far_tree(quarter, level - 1, &corner + &offset);
                }
            }
        }
    }

    fn draw_tree(&mut self, tree: &Tree, level: u32, x: i32, y: i32) {
        if level <= self.shift {
            let scaled = tree
                .saturating_population()
                .unbounded_shr(2 * self.shift.saturating_sub(EXACT_SHIFT));
            return self.add(x, y, scaled.max(1) as u32);
        }
        let side = 1 << (level - self.shift);
        if x >= self.width || y >= self.height || x + side <= 0 || y + side <= 0 {
            return;
        }
        let whole = x >= 0 && y >= 0 && x + side <= self.width && y + side <= self.height;
        if whole && level == (self.shift + STAMP_LEVEL).max(BLOCK_LEVEL) {
            let here = (y * self.width + x) as usize;
            let first = *self.stamps.entry(tree.id()).or_insert(here);
            if first != here {
                for row in (0..side).map(|row| (row * self.width) as usize) {
                    self.counts.copy_within(first + row..first + row + side as usize, here + row);
                }
                return;
            }
        }
        if level == BLOCK_LEVEL {
            return self.draw_block(x, y, tree.block());
        }
        for (i, quarter) in (0..).zip(tree.quarters()).filter(|(_, quarter)| !quarter.is_empty()) {
            self.draw_tree(quarter, level - 1, x + i % 2 * (side / 2), y + i / 2 * (side / 2));
        }
    }
}

/// Replaces each field of `BITS` bits by the number of bits set in it.
#[inline(always)]
fn field_counts<const BITS: usize>(mut word: u32) -> u32 {
    for (width, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff)] {
        if width < BITS {
            word = (word & mask) + (word >> width & mask);
        }
    }
    word
}

/// The cost follows the pixels and the distinct trees in view, not the cells.
pub fn draw_pattern(pattern: &Pattern, viewport: &Viewport) -> Image {
    let viewport = viewport.aligned_to(pattern.corner());
    let mut canvas = Canvas::new([viewport.width, viewport.height], viewport.shift);
    let corner = (pattern.corner() - &viewport.corner).map(|n| n >> viewport.shift);
    canvas.draw_far_tree(pattern.tree(), pattern.level(), corner);
    Image {
        counts: canvas.into_counts(),
        full: 4_f32.powi(viewport.shift.min(EXACT_SHIFT) as i32),
        viewport,
    }
}
