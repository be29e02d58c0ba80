//! Finding the tiles that show in a viewport.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Placement, TILE_SIDE, map::TileMap};
use crate::{engine::Viewport, pattern::BLOCK_LEVEL};

/// From this shift on a pixel is wider than a tile, which then touches at most two each way.
const WIDEST: u32 = 8;
/// From this shift on all tiles lie in the pixels that meet at the origin.
const FURTHEST: u32 = 100;

/// Where the visible tiles fall in an aligned viewport, and the shift to draw them with.
///
/// Further out than [`WIDEST`], each tile is put where at that shift it would straddle the same
/// pixels in the same way, which keeps the numbers within 32 bits.
pub fn place_tiles(map: &TileMap, viewport: &Viewport) -> (Vec<Placement>, u32) {
    let (shift, drawn_shift) = (viewport.shift.min(FURTHEST), viewport.shift.min(WIDEST));
    let unit = if shift < BLOCK_LEVEL { 0 } else { BLOCK_LEVEL };
    let corner = &viewport.corner - map.layout.origin();
    let first_pixel =
        |cell: &BigInt| (cell >> viewport.shift).to_i128().filter(|n| *n > i128::MIN / 2);
    let place = |cell: i128, first_pixel: i128, pixels: u32| {
        let pixel = (cell >> shift).checked_sub(first_pixel)?;
        let to_next_pixel = (1 << shift) - (cell & ((1 << shift) - 1));
        let end = i128::from(i32::try_from(pixel + 1).ok()?) << drawn_shift;
        let start = end - to_next_pixel.min(1 << drawn_shift);
        let visible = -(TILE_SIDE as i128) < start && start < i128::from(pixels) << drawn_shift;
        visible.then_some((start >> unit) as i32)
    };
    let (Some(left), Some(top)) = (first_pixel(&corner.x), first_pixel(&corner.y)) else {
        return (Vec::new(), drawn_shift);
    };
    let placements = map.iter().filter_map(|(slot, key)| {
        let [x, y] = key.first_cell();
        Some(Placement {
            slot,
            x: place(x, left, viewport.width)?,
            y: place(y, top, viewport.height)?,
        })
    });
    (placements.collect(), drawn_shift)
}
