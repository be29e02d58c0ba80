//! Flipping, rotating and magnifying, at the cost of the distinct trees.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, Forest, Pattern, Point, Rect, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turn {
    FlipLeftRight,
    FlipTopBottom,
    Clockwise,
    Anticlockwise,
}

impl Turn {
    /// Where a rectangle goes when the plane turns about the top-left corner of cell (0, 0).
    fn about_origin(self, rect: &Rect) -> Rect {
        let (start, end, width, height) =
            (&rect.corner, rect.end(), rect.width.clone(), rect.height.clone());
        match self {
            Self::FlipLeftRight => Rect::new(Point::new(-end.x, start.y.clone()), width, height),
            Self::FlipTopBottom => Rect::new(Point::new(start.x.clone(), -end.y), width, height),
            Self::Clockwise => Rect::new(Point::new(-end.y, start.x.clone()), height, width),
            Self::Anticlockwise => Rect::new(Point::new(start.y.clone(), -end.x), height, width),
        }
    }

    /// Where a rectangle goes when it turns about its own middle. Four rotations bring it back.
    pub fn in_place(self, rect: &Rect) -> Rect {
        let turned = self.about_origin(rect);
        let shift =
            Point::new(&rect.width - &turned.width, &rect.height - &turned.height).map(|n| n / 2);
        Rect { corner: &rect.corner + &shift, ..turned }
    }

    /// The old quarter that each new one comes from.
    fn quarters(self) -> [usize; 4] {
        match self {
            Self::FlipLeftRight => [1, 0, 3, 2],
            Self::FlipTopBottom => [2, 3, 0, 1],
            Self::Clockwise => [2, 0, 3, 1],
            Self::Anticlockwise => [1, 3, 0, 2],
        }
    }

    fn block(self, block: &Block) -> Block {
        match self {
            Self::FlipLeftRight => block.map(u32::reverse_bits),
            Self::FlipTopBottom => std::array::from_fn(|y| block[BLOCK_SIDE - 1 - y]),
            Self::Clockwise => transposed(Self::FlipTopBottom.block(block)),
            Self::Anticlockwise => Self::FlipTopBottom.block(&transposed(*block)),
        }
    }
}

fn transposed(mut block: Block) -> Block {
    for (half, mask) in
        [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        for y in (0..BLOCK_SIDE).filter(|y| y & half == 0) {
            let swapped = (block[y] >> half ^ block[y + half]) & mask;
            block[y] ^= swapped << half;
            block[y + half] ^= swapped;
        }
    }
    block
}

impl Pattern {
    /// The cells after `frame` has turned in place, taking them with it.
    pub fn turned(&self, turn: Turn, frame: &Rect) -> Self {
        let leaf = &mut |block: &Block| Tree::new_leaf(&turn.block(block));
        let tree = rebuilt(&self.tree, turn.quarters(), leaf, &mut FxHashMap::default());
        let shift = &turn.in_place(frame).corner - &turn.about_origin(frame).corner;
        Self { tree, level: self.level, corner: &turn.about_origin(&self.square()).corner + &shift }
    }

    /// Each cell becomes a square 2^`shift` wide: full if `solid`, else with only its corner alive.
    pub fn magnified(&self, shift: u32, solid: bool) -> Self {
        let mut magnifier =
            Magnifier { shift, solid, forest: Forest::default(), unit: Tree::Empty };
        magnifier.unit = magnifier
            .forest
            .leaf(&std::array::from_fn(|y| if solid { u32::MAX } else { u32::from(y == 0) }));
        for _ in BLOCK_LEVEL..shift {
            let rest = if solid { magnifier.unit.clone() } else { Tree::Empty };
            magnifier.unit = Tree::new_branch([&magnifier.unit, &rest, &rest, &rest]);
        }
        let leaf = &mut |block: &Block| magnifier.square(block, 0, 0, BLOCK_LEVEL);
        let tree = rebuilt(&self.tree, [0, 1, 2, 3], leaf, &mut FxHashMap::default());
        Self::new(tree, self.level + shift, self.corner.map(|n| n << shift))
    }
}

/// A tree with its quarters in `order` throughout, and each leaf replaced.
fn rebuilt(
    tree: &Tree,
    order: [usize; 4],
    leaf: &mut impl FnMut(&Block) -> Tree,
    done: &mut FxHashMap<usize, Tree>,
) -> Tree {
    if let Some(rebuilt) = done.get(&tree.id()) {
        return rebuilt.clone();
    }
    let new = match tree {
        Tree::Empty => return Tree::Empty,
        Tree::Leaf(_) => leaf(tree.block()),
        Tree::Branch(_) => Tree::new_branch(
            order.map(|i| rebuilt(&tree.quarters()[i], order, leaf, done)).each_ref(),
        ),
    };
    done.insert(tree.id(), new.clone());
    new
}

struct Magnifier {
    shift: u32,
    solid: bool,
    forest: Forest,
    /// What one cell becomes, if that is at least a block.
    unit: Tree,
}

impl Magnifier {
    /// What the square of this level at (`x`, `y`) in `block` becomes.
    fn square(&mut self, block: &Block, x: usize, y: usize, level: u32) -> Tree {
        let (side, shift) = (1 << level, self.shift);
        if block[y..y + side].iter().all(|row| row >> x << (32 - side) == 0) {
            Tree::Empty
        } else if level == 0 {
            self.unit.clone()
        } else if level + shift == BLOCK_LEVEL {
            let shows = |at: usize| self.solid || at.trailing_zeros() >= shift;
            let cell = |i: usize, j: usize| {
                u32::from(shows(i) && shows(j)) & block[y + (j >> shift)] >> (x + (i >> shift))
            };
            let magnified = std::array::from_fn(|j| (0..BLOCK_SIDE).map(|i| cell(i, j) << i).sum());
            self.forest.leaf(&magnified)
        } else {
            let quarters: [Tree; 4] = std::array::from_fn(|i| {
                self.square(block, x + i % 2 * side / 2, y + i / 2 * side / 2, level - 1)
            });
            self.forest.branch(quarters.each_ref())
        }
    }
}
