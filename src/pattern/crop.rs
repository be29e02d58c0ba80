//! Cutting a pattern to a rectangle.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, Forest, Pattern, Point, Rect, Tree};
use crate::rule::{Axis, Grid};

impl Pattern {
    /// The cells inside `rect`.
    pub fn cropped(&self, rect: &Rect) -> Self {
        let (start, end) = (&rect.corner - &self.corner, &rect.end() - &self.corner);
        let tree =
            Cropper::default().crop(&self.tree, self.level, [start.x, start.y, end.x, end.y]);
        Self::new(tree, self.level, self.corner.clone())
    }

    /// The cells that exist on `grid`.
    pub fn within(&self, grid: Grid) -> Self {
        let square = self.square();
        let span = |axis: Axis, start: BigInt, length: BigInt| match axis.cells() {
            Some(cells) => (cells.start.into(), (cells.end - cells.start).into()),
            None => (start, length),
        };
        let (x, width) = span(grid.x, square.corner.x, square.width);
        let (y, height) = span(grid.y, square.corner.y, square.height);
        self.cropped(&Rect::new(Point::new(x, y), width, height))
    }
}

/// Left, top, right and bottom, from a tree's corner.
type Edges = [BigInt; 4];

#[derive(Default)]
struct Cropper {
    forest: Forest,
    /// A long cut through a regular pattern meets the same tree at the same offset many times.
    done: FxHashMap<(usize, Edges), Tree>,
}

impl Cropper {
    fn crop(&mut self, tree: &Tree, level: u32, edges: Edges) -> Tree {
        let side = BigInt::from(1) << level;
        let edges = edges.map(|edge| edge.clamp(BigInt::ZERO, side.clone()));
        let [left, top, right, bottom] = &edges;
        if tree.is_empty() || left >= right || top >= bottom {
            return Tree::Empty;
        } else if right - left == side && bottom - top == side {
            return tree.clone();
        } else if level == BLOCK_LEVEL {
            let [left, top, right, bottom] = edges.map(|edge| edge.to_usize().unwrap_or(0));
            let columns = ((1_u64 << right) - (1 << left)) as u32;
            let row = |y| if (top..bottom).contains(&y) { tree.block()[y] & columns } else { 0 };
            return self.forest.leaf(&std::array::from_fn(row));
        }
        let key = (tree.id(), edges.clone());
        if let Some(cropped) = self.done.get(&key) {
            return cropped.clone();
        }
        let quarters: [Tree; 4] = std::array::from_fn(|i| {
            let Point { x, y } = Point::new(i % 2, i / 2).map(|n| n << (level - 1));
            self.crop(&tree.quarters()[i], level - 1, [left - &x, top - &y, right - x, bottom - y])
        });
        let cropped = self.forest.branch(quarters.each_ref());
        self.done.insert(key, cropped.clone());
        cropped
    }
}
