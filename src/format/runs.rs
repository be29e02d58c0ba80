//! A pattern as runs of live cells in reading order, for the formats that list cells.

use std::{io, ops::ControlFlow};

use num_traits::ToPrimitive;

use crate::pattern::{BLOCK_LEVEL, BLOCK_SIDE, Pattern};

/// No such format reaches further than this from its corner.
pub const MAX_EXTENT: u64 = 1 << 62;
/// More live squares of 128×128 cells than this would be gigabytes of text.
const MAX_SQUARES: u64 = 1 << 23;

/// From the top-left of the pattern's bounds.
#[derive(Clone, Copy)]
pub struct Run {
    pub x: u64,
    pub y: u64,
    pub length: u64,
}

pub fn can_be_listed(pattern: &Pattern) -> bool {
    pattern.bounds().is_none_or(|bounds| bounds.width.max(bounds.height) <= MAX_EXTENT.into())
        && pattern.squares(BLOCK_LEVEL + 2).0 <= MAX_SQUARES.into()
}

/// The pattern must be one that [`can_be_listed`].
#[inline]
pub fn for_each_run(
    pattern: &Pattern,
    mut visit: impl FnMut(Run) -> io::Result<()>,
) -> io::Result<()> {
    let Some(bounds) = pattern.bounds() else { return Ok(()) };
    let margin = &bounds.corner - pattern.corner();
    let [left, top] = [margin.x, margin.y].map(|n| n.to_i128().unwrap_or(0));
    let mut words = Vec::new();
    let outcome = pattern.for_each_band(&mut |band_top, band| {
        words.resize(band.len(), (0, 0));
        let visited = (0..BLOCK_SIDE).try_for_each(|row| {
            // Gathered without branching, because in a sparse pattern which are empty is anyone's guess.
            let mut count = 0;
            for (x, leaf) in band {
                words[count] = ((x - left) as u64, u64::from(leaf.block()[row]));
                count += usize::from(words[count].1 != 0);
            }
            // The run that the next word may still lengthen.
            let mut open = Run { x: 0, y: (band_top + row as i128 - top) as u64, length: 0 };
            for &(x, mut word) in &words[..count] {
                while word != 0 {
                    let carried = word + (word & word.wrapping_neg());
                    let (first, end) =
                        (u64::from(word.trailing_zeros()), u64::from(carried.trailing_zeros()));
                    word &= carried;
                    if x.wrapping_add(first) != open.x + open.length {
                        if open.length > 0 {
                            visit(open)?;
                        }
                        (open.x, open.length) = (x.wrapping_add(first), 0);
                    }
                    open.length += end - first;
                }
            }
            if open.length > 0 { visit(open) } else { Ok(()) }
        });
        visited.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    outcome.break_value().map_or(Ok(()), Err)
}
