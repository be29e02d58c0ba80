//! All the nodes, level by level.

use fearless_simd::dispatch;

use super::{
    list::List,
    node::{Entry, Id, Leaf, Node, Quarters},
    table::{MOST_ENTRIES, Table},
};
use crate::pattern::BLOCK_LEVEL;

/// A stretch of time.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    /// It is 2^this times as long as the base case.
    pub doublings: u32,
    /// Of the base case: 16, unless that is all that there is to it.
    pub generations: u32,
    /// From `Rule::backgrounds`. Every part of a span starts an even number of generations into it,
    /// so this holds for them all.
    pub backgrounds: u32,
}

impl Span {
    /// It is at least 2^this generations long, and less than twice that.
    pub fn exponent(self) -> u32 {
        self.generations.ilog2() + self.doublings
    }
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

    /// Gives up all its nodes, but keeps its levels and their spans.
    pub fn empty(&mut self) -> Self {
        let levels =
            self.levels.iter().map(|level| Level { table: Table::new(), ..*level }).collect();
        std::mem::replace(self, Self { levels, ..Self::new(self.simd) })
    }

    /// The leaves, and the nodes of each level above them.
    pub fn into_tables(self) -> (Table<Leaf>, Vec<Table<Node>>) {
        (self.leaves, self.levels.into_iter().map(|level| level.table).collect())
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

    /// The nodes of a level, and the table of the level below it.
    #[inline(always)]
    pub fn level_and_below(&mut self, level: u32) -> (&mut [Node], &mut Table<Node>) {
        let (lower, upper) = self.levels.split_at_mut((level - BLOCK_LEVEL - 1) as usize);
        let below = lower.len() - 1;
        (&mut upper[0].table.entries, &mut lower[below].table)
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
            BLOCK_LEVEL => self.grow_table(more, |store| &mut store.leaves, overseer),
            _ => self.grow_table(more, |store| &mut store.level(level).table, overseer),
        }
    }

    #[inline(always)]
    fn grow_table<T: Entry>(
        &mut self,
        more: usize,
        table: impl Fn(&mut Self) -> &mut Table<T>,
        overseer: &mut Overseer<'_>,
    ) -> Result<(), Interruption> {
        let Table { entries, index } = table(self);
        if entries.has_room(more) && index.buckets.has_room(0) {
            return Ok(());
        } else if entries.len() + more > MOST_ENTRIES {
            return Err(Interruption::Full);
        }
        self.grow_list(more, |store| &mut table(store).entries, overseer)?;
        self.grow_list(0, |store| &mut table(store).index.buckets, overseer)
    }

    #[cold]
    fn grow_list<T: Copy>(
        &mut self,
        more: usize,
        list: impl Fn(&mut Self) -> &mut List<T>,
        overseer: &mut Overseer<'_>,
    ) -> Result<(), Interruption> {
        let (bytes, mut longer) = (list(self).bytes_to_copy(more) as u64, Vec::new());
        if bytes > 0 {
            overseer(self, bytes)?;
        }
        while !list(self).make_room(more, &mut longer) {
            overseer(self, 0)?;
        }
        Ok(())
    }

    pub fn leaf(&mut self, leaf: &Leaf) -> Id {
        dispatch!(self.simd, simd => self.leaves.intern(simd, leaf))
    }

    pub fn node(&mut self, level: u32, quarters: Quarters) -> Id {
        self.reach(level);
        dispatch!(self.simd, simd => self.level(level).table.intern(simd, &quarters))
    }
}
