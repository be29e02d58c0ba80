//! Choosing the nodes that outlive a collection.

use super::{
    node::{Id, Leaf, Node, PENDING},
    root::Root,
    store::{Interruption, Overseer, Store},
};
use crate::pattern::BLOCK_LEVEL;

/// Each level is taken in this many pieces, so that all keep the same share of their nodes.
const SHARES: usize = 256;
/// What the index takes for each node, about.
const INDEX_BYTES: usize = 10;
/// Nodes marked between calls to the overseer.
const PIECE: usize = 1 << 16;

pub struct Marks {
    /// From the leaves up.
    levels: Vec<Level>,
    bytes: u64,
    work: usize,
}

struct Level {
    /// A bit for each id.
    words: Vec<u64>,
    /// How many are marked before each word, once they have been counted.
    ranks: Vec<Id>,
    /// Marked nodes whose quarters have yet to be.
    fresh: Vec<Id>,
}

impl Marks {
    /// The pattern, and the nodes `held`, by level and id, with their results.
    pub fn of(
        store: &Store,
        root: &Root,
        held: &[(u32, Id)],
        overseer: &mut Overseer<'_>,
    ) -> Result<Self, Interruption> {
        let level = |level| {
            let mut words = vec![0; store.len(level).div_ceil(64)];
            words[0] = 1;
            Level { words, ranks: Vec::new(), fresh: Vec::new() }
        };
        let levels = (BLOCK_LEVEL..=store.top_level()).map(level).collect();
        let mut marks = Self { levels, bytes: 0, work: 0 };
        marks.mark(root.level, root.id);
        held.iter().for_each(|&(level, id)| marks.mark_with_result(store, level, id));
        marks.spread(store, overseer)?;
        Ok(marks)
    }

    /// What a store of the marked nodes would take, about.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Adds results, from the newest back, until it has `enough` bytes.
    pub fn add_newest(
        &mut self,
        store: &Store,
        enough: u64,
        overseer: &mut Overseer<'_>,
    ) -> Result<(), Interruption> {
        for share in (0..SHARES).rev() {
            if self.bytes > enough {
                break;
            }
            for level in BLOCK_LEVEL + 1..=store.top_level() {
                let ids =
                    store.len(level) * share / SHARES..store.len(level) * (share + 1) / SHARES;
                ids.for_each(|id| self.mark_with_result(store, level, id as Id));
            }
            self.spread(store, overseer)?;
        }
        Ok(())
    }

    fn level(&self, level: u32) -> &Level {
        &self.levels[(level - BLOCK_LEVEL) as usize]
    }

    #[inline]
    fn mark(&mut self, level: u32, id: Id) {
        let Level { words, fresh, .. } = &mut self.levels[(level - BLOCK_LEVEL) as usize];
        let (word, bit) = (&mut words[id as usize / 64], 1 << (id % 64));
        if *word & bit == 0 {
            *word |= bit;
            fresh.push(id);
        }
    }

    #[inline]
    fn mark_with_result(&mut self, store: &Store, level: u32, id: Id) {
        if let result @ ..PENDING = store.nodes(level)[id as usize].result {
            self.mark(level, id);
            self.mark(level - 1, result);
        }
    }

    /// Marks all that the marked nodes are made of.
    fn spread(&mut self, store: &Store, overseer: &mut Overseer<'_>) -> Result<(), Interruption> {
        for level in (BLOCK_LEVEL..=store.top_level()).rev() {
            let fresh = std::mem::take(&mut self.levels[(level - BLOCK_LEVEL) as usize].fresh);
            let size = if level == BLOCK_LEVEL { size_of::<Leaf>() } else { size_of::<Node>() };
            self.bytes += (fresh.len() * (size + INDEX_BYTES)) as u64;
            for &id in fresh.iter().filter(|_| level > BLOCK_LEVEL) {
                store.quarters(level, id).into_iter().for_each(|id| self.mark(level - 1, id));
                self.work += 1;
                if self.work.is_multiple_of(PIECE) {
                    overseer(store, 0)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the marked nodes their new ids, which keep their order.
    pub fn count(&mut self) {
        for Level { words, ranks, .. } in &mut self.levels {
            let rank = |count: &mut Id, word: &u64| {
                Some(std::mem::replace(count, *count + word.count_ones()))
            };
            *ranks = words.iter().scan(0, rank).collect();
        }
    }

    #[inline(always)]
    pub fn has(&self, level: u32, id: Id) -> bool {
        self.level(level).words.get(id as usize / 64).is_some_and(|word| word >> (id % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn new_id(&self, level: u32, id: Id) -> Id {
        let (Level { words, ranks, .. }, word) = (self.level(level), id as usize / 64);
        ranks[word] + (words[word] & ((1 << (id % 64)) - 1)).count_ones()
    }

    /// The marked ids of a level, a few thousand at a time.
    pub fn pieces(&self, level: u32) -> impl Iterator<Item = Vec<Id>> {
        (0..).step_by(64 * 64).zip(self.level(level).words.chunks(64)).map(|(first, words)| {
            let mut ids = Vec::new();
            for (first, &(mut word)) in (first..).step_by(64).zip(words) {
                while word != 0 {
                    ids.push(first + word.trailing_zeros());
                    word &= word - 1;
                }
            }
            ids
        })
    }
}
