//! Gathers the rows of a tile's window: the twin of shaders/shared/window.wgsl.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32, u32x8};

use super::Tile;
use crate::engine::tiles::{HALO, Interleaved, Links, TILE_SIDE};

/// Fills `staged` with `rows`, which count from the tile's top.
#[inline(always)]
pub fn gather<'a, S: Simd>(
    simd: S,
    rows: Range<isize>,
    links: &Links,
    own: &'a Tile,
    tile_in: impl Fn(u32) -> &'a Tile,
    staged: &mut [Interleaved],
) {
    let near = links.neighbours.map(tile_in);
    let [_, top, _, bottom] = links.inside.map(isize::from);
    let [to_west, to_north, to_east, to_south] = links.distance.map(isize::from);
    let side = TILE_SIDE as isize;
    let seam = ([to_west, to_east] != [side; 2]).then(|| [-to_west, to_east].map(Move::by));
    if links.walls != 0 {
        // No tile has the rows just beyond a dead edge.
        staged[..rows.len()].fill([0; 8]);
    }
    for (span, shift, [west, centre, east]) in [
        (-to_north..top.min(side - to_north), to_north, [near[0], near[1], near[2]]),
        (top..bottom, 0, [near[3], own, near[4]]),
        (bottom.max(to_south)..to_south + side, -to_south, [near[5], near[6], near[7]]),
    ] {
        let (start, end) = (span.start.max(rows.start), span.end.min(rows.end));
        if start >= end {
            continue;
        }
        let out = &mut staged[(start - rows.start) as usize..(end - rows.start) as usize];
        let from = (start + shift) as usize..(end + shift) as usize;
        let (west, centre, east) = (&west.0[from.clone()], &centre.0[from.clone()], &east.0[from]);
        for y in 0..out.len() {
            let (west, east) = match &seam {
                Some([left, right]) => (left.apply(simd, &west[y]), right.apply(simd, &east[y])),
                None => (
                    u32x8::load_array_ref(simd, &west[y]) >> 28,
                    u32x8::load_array_ref(simd, &east[y]) << 28,
                ),
            };
            (west | u32x8::load_array_ref(simd, &centre[y]) | east).store_array(&mut out[y]);
        }
    }
}

/// Moves a row sideways: each word comes from another, shifted.
struct Move {
    /// By byte.
    from: [u8; 32],
    left: [u32; 8],
    right: [u32; 8],
}

impl Move {
    /// Rightwards, by up to 224 cells either way.
    fn by(cells: isize) -> Self {
        let from: [isize; 8] = std::array::from_fn(|k| k as isize - cells);
        Self {
            from: std::array::from_fn(|i| (from[i / 4] as usize % 8 * 4 + i % 4) as u8),
            left: from.map(|k| (-(k >> 3)).max(0) as u32),
            right: from.map(|k| (k >> 3).max(0) as u32),
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, row: &Interleaved) -> u32x8<S> {
        let words =
            u32x8::load_array_ref(simd, row).swizzle_dyn(u8x32::load_array_ref(simd, &self.from));
        words << u32x8::load_array(simd, self.left) >> u32x8::load_array(simd, self.right)
    }
}

/// The bits of a row that are in these columns of the tile, which may reach into the halo.
pub fn columns(span: Range<isize>) -> Interleaved {
    let left_of =
        |x: isize, k: usize| ((1_u64 << ((x + HALO as isize + 7 - k as isize) / 8)) - 1) as u32;
    std::array::from_fn(|k| left_of(span.end, k) & !left_of(span.start, k))
}
