//! One tile's cells, in plain order and in the order that the kernels use.

use super::{HALO, TILE_SIDE};
use crate::pattern::{BLOCK_SIDE, Block};

pub const BLOCKS_ACROSS: usize = TILE_SIDE / BLOCK_SIDE;

/// Rows of words, bit 0 leftmost.
pub type Bitmap = [[u32; BLOCKS_ACROSS]; TILE_SIDE];
pub const EMPTY: Bitmap = [[0; BLOCKS_ACROSS]; TILE_SIDE];

/// A row of a window: bit `j` of word `k` is cell `8j + k`. A cell's left and right neighbours are
/// then the same bit of the words beside it. The halo is the two bits at each end.
pub type Interleaved = [u32; 8];

pub fn interleave(row: &[u32; BLOCKS_ACROSS]) -> Interleaved {
    let mut words = [0; 8];
    words[..BLOCKS_ACROSS].copy_from_slice(row);
    let mut planes = [[0; 8]; 4];
    for (plane, pair) in planes.iter_mut().zip(words.as_chunks().0) {
        let [low, high] = *pair;
        *plane = transpose(u64::from(low) | u64::from(high) << 32).to_le_bytes();
    }
    for (k, word) in words.iter_mut().enumerate() {
        *word = u32::from_le_bytes([planes[0][k], planes[1][k], planes[2][k], planes[3][k]])
            << (HALO / 8);
    }
    words
}

pub fn deinterleave(row: &Interleaved) -> [u32; BLOCKS_ACROSS] {
    let mut planes = [[0; 8]; 4];
    for (k, word) in row.iter().enumerate() {
        [planes[0][k], planes[1][k], planes[2][k], planes[3][k]] =
            (word >> (HALO / 8)).to_le_bytes();
    }
    let mut words = [[0; 2]; 4];
    for (pair, plane) in words.iter_mut().zip(planes) {
        let cells = transpose(u64::from_le_bytes(plane));
        *pair = [cells as u32, (cells >> 32) as u32];
    }
    std::array::from_fn(|i| words[i / 2][i % 2])
}

/// Swaps the rows and columns of an 8×8 matrix of bits.
fn transpose(mut matrix: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let swapped = (matrix ^ matrix >> shift) & mask;
        matrix ^= swapped ^ swapped << shift;
    }
    matrix
}

/// Adds the part of `block` that falls on the tile when its corner is at (`x`, `y`).
pub fn stamp(bitmap: &mut Bitmap, block: &Block, x: i32, y: i32) {
    let column = (x >> 5) as usize;
    let rows = bitmap.iter_mut().skip(y.max(0) as usize);
    for (row, &cells) in rows.zip(&block[(-y).max(0) as usize..]) {
        let cells = u64::from(cells) << (x & 31);
        if let Some(word) = row.get_mut(column) {
            *word |= cells as u32;
        }
        if let Some(word) = row.get_mut(column.wrapping_add(1)) {
            *word |= (cells >> 32) as u32;
        }
    }
}

/// Clears all but a rectangle.
pub fn keep(bitmap: &mut Bitmap, edges: [u8; 4]) {
    let [left, top, right, bottom] = edges.map(usize::from);
    let below = |edge: usize, i: usize| ((1_u64 << edge.saturating_sub(32 * i).min(32)) - 1) as u32;
    let columns: [u32; BLOCKS_ACROSS] = std::array::from_fn(|i| below(right, i) & !below(left, i));
    for (y, row) in bitmap.iter_mut().enumerate() {
        let inside = (top..bottom).contains(&y);
        *row = std::array::from_fn(|i| if inside { row[i] & columns[i] } else { 0 });
    }
}

pub fn block(bitmap: &Bitmap, column: usize, row: usize) -> Block {
    std::array::from_fn(|y| bitmap[row * BLOCK_SIDE + y][column])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_has_its_documented_place() {
        for x in 0..TILE_SIDE {
            let mut row = [0; BLOCKS_ACROSS];
            row[x / 32] = 1 << (x % 32);
            let mut expected = [0; 8];
            expected[x % 8] = 1 << ((x + HALO) / 8);
            assert_eq!(interleave(&row), expected);
            assert_eq!(deinterleave(&expected), row);
        }
    }
}
