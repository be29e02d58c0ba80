//! Cells as immutable values: the one currency of files, engines and edits.

mod bounds;
mod builder;
mod combine;
mod crop;
mod document;
mod geometry;
mod rows;
mod soup;
mod transform;
mod tree;

use std::{fmt, ops::ControlFlow};

use num_bigint::{BigInt, BigUint};

pub use builder::BlockBuilder;
pub use document::{Cells, Document, Marks, Notes, landing_corner};
pub use geometry::{Point, Rect};
pub use rows::RowBuilder;
pub use soup::{Soup, SoupError};
pub use transform::Turn;
pub use tree::{BLOCK_LEVEL, BLOCK_SIDE, Block, Forest, Tree};

/// Enough for a thread to recurse through the deepest tree, which is 3400 levels.
pub const STACK_BYTES: usize = 64 << 20;

/// A finite set of live cells, as a quadtree with shared subtrees. Cloning and moving are cheap.
#[derive(Clone)]
pub struct Pattern {
    tree: Tree,
    level: u32,
    corner: Point,
}

/// What painting does to the cells under the brush.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Ink {
    Alive,
    Dead,
}

impl Default for Pattern {
    fn default() -> Self {
        Self { tree: Tree::Empty, level: BLOCK_LEVEL, corner: Point::default() }
    }
}

impl Pattern {
    /// The cells of `tree`, which is 2^`level` wide, with its top-left cell at `corner`.
    pub fn new(tree: Tree, level: u32, corner: Point) -> Self {
        let mut pattern = Self { tree, level, corner };
        while let Some(smaller) = pattern.halved() {
            pattern = smaller;
        }
        pattern
    }

    /// The same cells in a tree of half the width, if a square of four grandchildren holds them all.
    fn halved(&self) -> Option<Self> {
        if self.level < BLOCK_LEVEL + 2 {
            return None;
        }
        let at = |x: usize, y: usize| {
            &self.tree.quarters()[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2]
        };
        let live = || (0..16).map(|i| (i % 4, i / 4)).filter(|&(x, y)| !at(x, y).is_empty());
        let (x, y) = live().fold((2, 2), |(left, top), (x, y)| (left.min(x), top.min(y)));
        if live().any(|place| place.0 > x + 1 || place.1 > y + 1) {
            return None;
        }
        let quarters = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        let offset = Point::new(x, y).map(|n| n << (self.level - 2));
        Some(Self {
            tree: Forest::default().branch(quarters),
            level: self.level - 1,
            corner: &self.corner + &offset,
        })
    }

    /// A repeated cell counts once. The cells must lie within 2^63 of each other.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells.dedup();
        let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
        let top = cells.first().map_or(0, |cell| cell.1);
        let mut rows = RowBuilder::default();
        for (x, y) in cells {
            rows.push(x.abs_diff(left), y.abs_diff(top), 1);
        }
        rows.finish(Point::new(left, top))
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    /// The top-left cell of the tree, which need not be near a live cell.
    pub fn corner(&self) -> &Point {
        &self.corner
    }

    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    pub fn population(&self) -> BigUint {
        self.tree.population()
    }

    /// How many squares of the tree, 2^`level` cells wide, hold live cells, and how many of those differ.
    pub fn squares(&self, level: u32) -> (BigUint, usize) {
        self.tree.count_at(self.level.saturating_sub(level))
    }

    /// A quick test that holds for clones, though not for all patterns with equal cells.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        (self.tree.id(), &self.corner) == (other.tree.id(), &other.corner)
    }

    /// The memory of its distinct trees.
    pub fn bytes(&self) -> u64 {
        self.tree.bytes(&mut Default::default())
    }

    pub fn translated(&self, by: &Point) -> Self {
        Self { corner: &self.corner + by, ..self.clone() }
    }

    /// The square that the tree covers.
    fn square(&self) -> Rect {
        let side = BigInt::from(1) << self.level;
        Rect::new(self.corner.clone(), side.clone(), side)
    }

    /// Visits each row of blocks that has live cells, from the top. Gives the row's y and each
    /// block's x, in cells from the corner. The level must be below 127.
    pub fn for_each_band<'a, B>(
        &'a self,
        visit: &mut impl FnMut(i128, &[(i128, &'a Tree)]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        fn split<'a, B>(
            band: &[(i128, &'a Tree)],
            y: i128,
            level: u32,
            visit: &mut impl FnMut(i128, &[(i128, &'a Tree)]) -> ControlFlow<B>,
        ) -> ControlFlow<B> {
            if band.is_empty() {
                return ControlFlow::Continue(());
            } else if level == BLOCK_LEVEL {
                return visit(y, band);
            }
            let half = 1 << (level - 1);
            for (first, y) in [(0, y), (2, y + half)] {
                let halves = band.iter().flat_map(|&(x, tree)| {
                    [(x, &tree.quarters()[first]), (x + half, &tree.quarters()[first + 1])]
                });
                let live: Vec<_> = halves.filter(|(_, tree)| !tree.is_empty()).collect();
                split(&live, y, level - 1, visit)?;
            }
            ControlFlow::Continue(())
        }
        let root = [(0, &self.tree)];
        split(if self.is_empty() { &[] } else { &root }, 0, self.level, visit)
    }
}

/// The same cells, however the trees are laid over them.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.is_clone_of(other)
            || (self.population() == other.population()
                && self.painted(other, Ink::Dead).is_empty())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({} cells in {:?})", self.population(), self.bounds())
    }
}
