//! The quadtree under a pattern.

use std::{hash::BuildHasher, sync::Arc};

use hashbrown::HashTable;
use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// 32×32 cells: a word to a row, bit 0 leftmost.
pub type Block = [u32; BLOCK_SIDE];
pub const BLOCK_SIDE: usize = 32;
/// A tree of level k is 2^k cells wide.
pub const BLOCK_LEVEL: u32 = 5;

/// A square of cells. Its level is known from its place; a leaf or branch is never empty.
#[derive(Clone, Default)]
pub enum Tree {
    #[default]
    Empty,
    Leaf(Arc<Node<Block>>),
    /// North-west, north-east, south-west, south-east.
    Branch(Arc<Node<[Tree; 4]>>),
}

pub struct Node<T> {
    pub contents: T,
    /// Saturates at `u64::MAX`.
    population: u64,
}

static NO_QUARTERS: [Tree; 4] = [const { Tree::Empty }; 4];

impl Tree {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// Equal for clones of one tree, for as long as any of them lives.
    pub fn id(&self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Leaf(node) => Arc::as_ptr(node).addr(),
            Self::Branch(node) => Arc::as_ptr(node).addr(),
        }
    }

    /// The quarters of a tree above block level.
    pub fn quarters(&self) -> &[Self; 4] {
        match self {
            Self::Branch(node) => &node.contents,
            _ => &NO_QUARTERS,
        }
    }

    /// The cells of a tree at block level.
    pub fn block(&self) -> &Block {
        match self {
            Self::Leaf(node) => &node.contents,
            _ => &[0; BLOCK_SIDE],
        }
    }

    pub fn saturating_population(&self) -> u64 {
        match self {
            Self::Empty => 0,
            Self::Leaf(node) => node.population,
            Self::Branch(node) => node.population,
        }
    }

    pub fn population(&self) -> BigUint {
        let exact = |tree: &Self, _| Some(tree.saturating_population()).filter(|&n| n < u64::MAX);
        self.sum(0, &exact, &mut FxHashMap::default())
    }

    /// How many live trees lie `depth` levels down, counting each at all its places, and once.
    pub fn count_at(&self, depth: u32) -> (BigUint, usize) {
        let distinct = std::cell::RefCell::new(FxHashSet::default());
        let count = |tree: &Self, reached| match tree {
            Self::Empty => Some(0),
            _ => (reached == depth).then(|| {
                distinct.borrow_mut().insert(tree.id());
                1
            }),
        };
        let count = self.sum(0, &count, &mut FxHashMap::default());
        (count, distinct.into_inner().len())
    }

    /// The memory of the trees that are not yet `counted`.
    pub fn bytes(&self, counted: &mut FxHashSet<usize>) -> u64 {
        const OVERHEAD: usize = 24;
        match self {
            Self::Empty => 0,
            _ if !counted.insert(self.id()) => 0,
            Self::Leaf(_) => (size_of::<Node<Block>>() + OVERHEAD) as u64,
            Self::Branch(node) => {
                (size_of_val(&**node) + OVERHEAD) as u64
                    + node.contents.iter().map(|tree| tree.bytes(counted)).sum::<u64>()
            }
        }
    }

    /// Adds up `value` over the largest subtrees that have one, visiting a shared subtree once.
    fn sum(
        &self,
        depth: u32,
        value: &impl Fn(&Self, u32) -> Option<u64>,
        known: &mut FxHashMap<usize, BigUint>,
    ) -> BigUint {
        if let Some(sum) =
            value(self, depth).map(Into::into).or_else(|| known.get(&self.id()).cloned())
        {
            return sum;
        }
        let sum: BigUint =
            self.quarters().iter().map(|quarter| quarter.sum(depth + 1, value, known)).sum();
        known.insert(self.id(), sum.clone());
        sum
    }
}

/// Makes trees, giving equal ones the same memory.
#[derive(Default)]
pub struct Forest {
    /// With their hashes, so that growing the table does not visit every node.
    trees: HashTable<(u64, Tree)>,
}

impl Forest {
    pub fn leaf(&mut self, block: &Block) -> Tree {
        if *block == [0; BLOCK_SIDE] {
            return Tree::Empty;
        }
        let same = |tree: &Tree| tree.block() == block;
        self.intern(FxBuildHasher.hash_one(block), same, || Tree::new_leaf(block))
    }

    pub fn branch(&mut self, quarters: [&Tree; 4]) -> Tree {
        let ids = quarters.map(Tree::id);
        if ids == [0; 4] {
            return Tree::Empty;
        }
        let same = |tree: &Tree| tree.quarters().each_ref().map(Tree::id) == ids;
        self.intern(FxBuildHasher.hash_one(ids), same, || Tree::new_branch(quarters))
    }

    fn intern(
        &mut self,
        hash: u64,
        same: impl Fn(&Tree) -> bool,
        make: impl FnOnce() -> Tree,
    ) -> Tree {
        let entry = self.trees.entry(hash, |(h, tree)| *h == hash && same(tree), |(h, _)| *h);
        entry.or_insert_with(|| (hash, make())).get().1.clone()
    }
}

/// Constructors that share nothing, for callers whose nodes are distinct already.
impl Tree {
    /// `block` must hold a live cell.
    pub fn new_leaf(block: &Block) -> Self {
        let population = block.iter().map(|row| u64::from(row.count_ones())).sum();
        Self::Leaf(Arc::new(Node { contents: *block, population }))
    }

    /// One of `quarters` must hold a live cell.
    pub fn new_branch(quarters: [&Self; 4]) -> Self {
        let populations = quarters.into_iter().map(Self::saturating_population);
        let population = populations.fold(0, u64::saturating_add);
        Self::Branch(Arc::new(Node { contents: quarters.map(Self::clone), population }))
    }
}
