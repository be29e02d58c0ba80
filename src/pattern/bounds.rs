//! The bounding box, found by following only the distinct trees along each edge.

use num_bigint::BigInt;

use super::{BLOCK_LEVEL, Block, Pattern, Point, Rect, Tree};

impl Pattern {
    /// The smallest rectangle round the live cells.
    pub fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let columns = |block: &Block| block.iter().fold(0, |all, row| all | row);
        let rows = |block: &Block| (0..32).fold(0, |all, y| all | u32::from(block[y] != 0) << y);
        let left = self.margin([0, 2], [1, 3], |block| columns(block).trailing_zeros());
        let right = self.margin([1, 3], [0, 2], |block| columns(block).leading_zeros());
        let top = self.margin([0, 1], [2, 3], |block| rows(block).trailing_zeros());
        let bottom = self.margin([2, 3], [0, 1], |block| rows(block).leading_zeros());
        let end = &self.square().end() - &Point::new(right, bottom);
        Some(Rect::between(&self.corner + &Point::new(left, top), &end))
    }

    /// The depth of dead cells along the side of the tree that the `near` quarters touch.
    fn margin(
        &self,
        near: [usize; 2],
        far: [usize; 2],
        in_block: impl Fn(&Block) -> u32,
    ) -> BigInt {
        let mut margin = BigInt::ZERO;
        let mut edge = vec![&self.tree];
        for level in (BLOCK_LEVEL..self.level).rev() {
            let mut next = live_quarters(&edge, near);
            if next.is_empty() {
                margin.set_bit(level.into(), true);
                next = live_quarters(&edge, far);
            }
            edge = next;
        }
        margin + edge.iter().map(|leaf| in_block(leaf.block())).min().unwrap_or(0)
    }
}

fn live_quarters<'a>(trees: &[&'a Tree], which: [usize; 2]) -> Vec<&'a Tree> {
    let quarters = trees.iter().flat_map(|tree| which.map(|i| &tree.quarters()[i]));
    let mut live: Vec<_> = quarters.filter(|tree| !tree.is_empty()).collect();
    live.sort_unstable_by_key(|tree| tree.id());
    live.dedup_by_key(|tree| tree.id());
    live
}
