//! All the nodes, level by level.

use fearless_simd::dispatch;

use super::table::{Entry, Id, Table};
use crate::pattern::{BLOCK_LEVEL, Block};

/// Marks in place of a result.
pub const UNKNOWN: Id = Id::MAX;
pub const PENDING: Id = Id::MAX - 1;

/// North-west, north-east, south-west and south-east.
pub type Quarters = [Id; 4];

#[derive(Clone, Copy)]
pub struct Node {
    pub quarters: Quarters,
    /// The node's centre, one level down, after the generations that its level is set to.
    pub result: Id,
}

impl Entry for Node {
    type Key = Quarters;
    const EMPTY: Self = Self { quarters: [0; 4], result: 0 };

    #[inline(always)]
    fn new(quarters: &Quarters) -> Self {
        Self { quarters: *quarters, result: UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quarters {
        &self.quarters
    }

    #[inline(always)]
    fn hash(quarters: &Quarters) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*quarters);
        fold(north, south, 0).wrapping_mul(SALT)
    }
}

/// A block with its rows in the order that the base case wants: 0, 8, 16, 24, 1, 9 and so on.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub fn of(block: &Block) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|strip| block[8 * strip + row])))
    }

    pub fn block(&self) -> Block {
        std::array::from_fn(|y| self.0[y % 8][y / 8])
    }
}

impl Entry for Leaf {
    type Key = Self;
    const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline(always)]
    fn new(leaf: &Self) -> Self {
        *leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let pairs: [[u64; 2]; 8] = bytemuck::cast(leaf.0);
        let sum = (0..).zip(pairs).fold(0_u64, |sum, (i, [a, b])| sum.wrapping_add(fold(a, b, i)));
        sum.wrapping_mul(SALT)
    }
}

/// 2^64 over the golden ratio.
const SALT: u64 = 0x9E37_79B9_7F4A_7C15;

/// Mixes two words, differently for each `place`.
#[inline(always)]
fn fold(a: u64, b: u64, place: u64) -> u64 {
    let salt = |n: u64| SALT.wrapping_mul(n).rotate_left(29).wrapping_mul(SALT);
    let product = u128::from(a ^ salt(2 * place + 1)) * u128::from(b ^ salt(2 * place + 2));
    product as u64 ^ (product >> 64) as u64
}

/// A stretch of time.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    /// It is 2^this generations long.
    pub exponent: u32,
    /// From `Rule::backgrounds`. Every part of a span starts an even number of generations into it,
    /// so this holds for them all.
    pub backgrounds: u32,
}

pub struct Level {
    pub table: Table<Node>,
    /// What the results here are for.
    pub span: Span,
}

/// Why work was given up. What it had found so far is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interruption {
    Cancelled,
    TooSlow,
    Full,
}

/// Is told how many bytes are about to be added, and may interrupt.
pub type Overseer<'a> = dyn FnMut(&Store, u64) -> Result<(), Interruption> + 'a;

pub struct Store {
    /// The instruction set to work on it with.
    pub simd: fearless_simd::Level,
    pub leaves: Table<Leaf>,
    /// From the level above the leaves.
    levels: Vec<Level>,
}

impl Store {
    pub fn new(simd: fearless_simd::Level) -> Self {
        Self { simd, leaves: Table::new(), levels: Vec::new() }
    }

    /// Makes sure that levels up to this one exist.
    pub fn reach(&mut self, level: u32) {
        while self.levels.len() < (level - BLOCK_LEVEL) as usize {
            self.levels.push(Level { table: Table::new(), span: Span::default() });
        }
    }

    #[inline(always)]
    pub fn level(&mut self, level: u32) -> &mut Level {
        &mut self.levels[(level - BLOCK_LEVEL - 1) as usize]
    }

    #[inline(always)]
    pub fn table(&self, level: u32) -> &Table<Node> {
        &self.levels[(level - BLOCK_LEVEL - 1) as usize].table
    }

    #[inline(always)]
    pub fn nodes(&self, level: u32) -> &[Node] {
        &self.table(level).entries
    }

    pub fn top_level(&self) -> u32 {
        BLOCK_LEVEL + self.levels.len() as u32
    }

    pub fn span(&self, level: u32) -> Span {
        self.levels[(level - BLOCK_LEVEL - 1) as usize].span
    }

    pub fn quarters(&self, level: u32, id: Id) -> Quarters {
        self.nodes(level)[id as usize].quarters
    }

    pub fn len(&self, level: u32) -> usize {
        if level == BLOCK_LEVEL { self.leaves.entries.len() } else { self.nodes(level).len() }
    }

    pub fn bytes(&self) -> u64 {
        (self.leaves.bytes() + self.levels.iter().map(|level| level.table.bytes()).sum::<usize>())
            as u64
    }

    /// For so many more nodes, in pieces short enough to be interrupted between.
    #[inline(always)]
    pub fn make_room(
        &mut self,
        level: u32,
        more: usize,
        overseer: &mut Overseer<'_>,
    ) -> Result<(), Interruption> {
        match level {
            BLOCK_LEVEL => self.grow(more, |store| &mut store.leaves, overseer),
            _ => self.grow(more, |store| &mut store.level(level).table, overseer),
        }
    }

    #[inline(always)]
    fn grow<T: Entry>(
        &mut self,
        more: usize,
        table: impl Fn(&mut Self) -> &mut Table<T>,
        overseer: &mut Overseer<'_>,
    ) -> Result<(), Interruption> {
        table(self).ready_memory();
        let Some(slots) = table(self).slots_needed(more) else { return Ok(()) };
        let (bytes, mut longer) =
            (table(self).bytes_to_grow(slots).ok_or(Interruption::Full)?, Vec::new());
        overseer(self, bytes)?;
        while !dispatch!(self.simd, simd => table(self).grow(simd, slots, &mut longer)) {
            overseer(self, 0)?;
        }
        Ok(())
    }

    /// If it must make room, it does so in one go.
    pub fn leaf(&mut self, leaf: &Leaf) -> Id {
        intern_growing(self.simd, &mut self.leaves, leaf)
    }

    pub fn node(&mut self, level: u32, quarters: Quarters) -> Id {
        self.reach(level);
        intern_growing(self.simd, &mut self.level(level).table, &quarters)
    }
}

fn intern_growing<T: Entry>(simd: fearless_simd::Level, table: &mut Table<T>, key: &T::Key) -> Id {
    if let Some(slots) = table.slots_needed(1) {
        let mut longer = Vec::new();
        while !dispatch!(simd, simd => table.grow(simd, slots, &mut longer)) {}
    }
    dispatch!(simd, simd => table.intern(simd, key))
}
