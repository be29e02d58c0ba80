//! Painting one pattern with another, at the cost of their distinct trees.
//!
//! A tree of the canvas overlaps a 2×2 square of the brush's trees of the same level, at an offset
//! that is the same for the whole level. So the result depends only on those five trees.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{BLOCK_LEVEL, BLOCK_SIDE, Forest, Ink, Pattern, Point, Rect, Tree};

impl Pattern {
    /// Trees that the brush does not touch are shared with `self`.
    pub fn painted(&self, brush: &Self, ink: Ink) -> Self {
        if brush.is_empty() || self.is_empty() {
            return if self.is_empty() && ink == Ink::Alive { brush } else { self }.clone();
        }
        let mut canvas = self.clone();
        while canvas.square().intersection(&brush.square()) != Some(brush.square()) {
            canvas = canvas.doubled_towards(&brush.square());
        }
        Self::new(canvas.paint_tree(brush, ink), canvas.level, canvas.corner)
    }

    /// The cells as a tree of this level at `corner`, which must hold them all.
    pub fn tree_at(&self, corner: &Point, level: u32) -> Tree {
        let frame =
            Self { tree: Tree::Empty, level: level.max(self.level), corner: corner.clone() };
        let mut tree = frame.paint_tree(self, Ink::Alive);
        for _ in level..frame.level {
            tree = tree.quarters()[0].clone();
        }
        tree
    }

    /// `brush` must overlap this tree and be no wider.
    fn paint_tree(&self, brush: &Self, ink: Ink) -> Tree {
        let mut brush = brush.clone();
        while brush.level < self.level {
            brush = brush.doubled_towards(&self.square());
        }
        // The two now overlap, so the brush is one of the four trees under this one.
        let offset = &self.square().end() - &brush.corner;
        let [x, y] = [offset.x, offset.y].map(|n| n.into_parts().1);
        let [column, row] = [&x, &y].map(|n| usize::from(!n.bit(self.level.into())));
        let mut square = [&Tree::Empty; 4];
        square[2 * row + column] = &brush.tree;
        let aligned = (&x | &y).trailing_zeros().unwrap_or(u64::MAX);
        let mut painter = Painter {
            ink,
            offset: [x, y],
            aligned,
            forest: Forest::default(),
            done: FxHashMap::default(),
        };
        painter.paint(&self.tree, square, self.level)
    }

    /// The same cells in a tree of twice the width.
    fn doubled_towards(&self, rect: &Rect) -> Self {
        let (column, row) = (
            usize::from(rect.corner.x < self.corner.x),
            usize::from(rect.corner.y < self.corner.y),
        );
        let mut quarters = [&Tree::Empty; 4];
        quarters[2 * row + column] = &self.tree;
        let corner = &self.corner - &Point::new(column, row).map(|n| n << self.level);
        Self { tree: Tree::new_branch(quarters), level: self.level + 1, corner }
    }
}

struct Painter {
    ink: Ink,
    /// Its bits below a level say where a tree of the canvas starts in its square of the brush.
    offset: [BigUint; 2],
    /// Up to this level, the trees of the two coincide.
    aligned: u64,
    forest: Forest,
    done: FxHashMap<(usize, [usize; 4]), Tree>,
}

impl Painter {
    fn paint(&mut self, canvas: &Tree, brush: [&Tree; 4], level: u32) -> Tree {
        let key = (canvas.id(), brush.map(Tree::id));
        if key.1 == [0; 4] || (canvas.is_empty() && self.ink == Ink::Dead) {
            return canvas.clone();
        } else if canvas.is_empty() && self.aligned >= level.into() {
            return brush[0].clone();
        } else if let Some(painted) = self.done.get(&key) {
            return painted.clone();
        }
        let painted = if level == BLOCK_LEVEL {
            let [x, y] = self
                .offset
                .each_ref()
                .map(|n| n.iter_u32_digits().next().unwrap_or(0) as usize % BLOCK_SIDE);
            self.forest.leaf(&std::array::from_fn(|row| {
                let word = |column: usize| {
                    u64::from(
                        brush[(y + row) / BLOCK_SIDE * 2 + column].block()[(y + row) % BLOCK_SIDE],
                    )
                };
                let (old, brush) = (canvas.block()[row], ((word(1) << 32 | word(0)) >> x) as u32);
                if self.ink == Ink::Alive { old | brush } else { old & !brush }
            }))
        } else {
            let [x, y] = self.offset.each_ref().map(|n| usize::from(n.bit((level - 1).into())));
            let at = |x: usize, y: usize| &brush[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2];
            let quarters: [Tree; 4] = std::array::from_fn(|i| {
                let (x, y) = (x + i % 2, y + i / 2);
                self.paint(
                    &canvas.quarters()[i],
                    [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)],
                    level - 1,
                )
            });
            self.forest.branch(quarters.each_ref())
        };
        self.done.insert(key, painted.clone());
        painted
    }
}
