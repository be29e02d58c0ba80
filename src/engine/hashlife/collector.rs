//! Garbage collection, by copying what is wanted into a new store.
//!
//! The old store is only read, so the view stays live and the copy can be given up at any moment.

use super::{
    root::Root,
    store::{Interruption, Overseer, PENDING, Store},
    table::Id,
};
use crate::pattern::BLOCK_LEVEL;

/// Each level is taken in this many pieces, so that all keep the same share of their nodes.
const SHARES: usize = 256;

/// Copies the pattern, and the results `held` by an interrupted step, which can then go on where
/// it left off. While the copy is under `enough` bytes it adds other results, from the newest back.
pub fn collect(
    old: &Store,
    root: &Root,
    held: &[(u32, Id)],
    enough: u64,
    overseer: &mut Overseer<'_>,
) -> Result<(Store, Root), Interruption> {
    let moved = (BLOCK_LEVEL..=old.top_level()).map(|level| vec![0; old.len(level)]).collect();
    let mut collector = Collector { old, new: Store::new(old.simd), moved, copied: 0, overseer };
    let levels = BLOCK_LEVEL + 1..=old.top_level();
    collector.new.reach(old.top_level());
    levels.clone().for_each(|level| collector.new.level(level).span = old.span(level));

    let id = collector.copy(root.level, root.id)?;
    held.iter().try_for_each(|&(level, id)| collector.copy_with_result(level, id))?;
    let shares =
        (0..SHARES).rev().flat_map(|share| levels.clone().map(move |level| (share, level)));
    for (share, level) in shares {
        let ids = old.len(level) * share / SHARES..old.len(level) * (share + 1) / SHARES;
        if !ids.is_empty() && collector.new.bytes() > enough {
            break;
        }
        ids.into_iter().try_for_each(|id| collector.copy_with_result(level, id as Id))?;
    }
    (collector.overseer)(old, collector.new.bytes())?;
    Ok((collector.new, Root { id, ..root.clone() }))
}

struct Collector<'a, 'b> {
    old: &'a Store,
    new: Store,
    /// Each node's id in the new store, or zero, by level from the leaves up.
    moved: Vec<Vec<Id>>,
    copied: usize,
    overseer: &'a mut Overseer<'b>,
}

impl Collector<'_, '_> {
    fn copy_with_result(&mut self, level: u32, id: Id) -> Result<(), Interruption> {
        if let result @ ..PENDING = self.old.nodes(level)[id as usize].result {
            let (result, node) = (self.copy(level - 1, result)?, self.copy(level, id)?);
            self.new.level(level).table.entries[node as usize].result = result;
        }
        Ok(())
    }

    fn make_room(&mut self, level: u32) -> Result<(), Interruption> {
        self.new.make_room(level, 1, &mut |new, _| (self.overseer)(self.old, new.bytes()))
    }

    fn copy(&mut self, level: u32, id: Id) -> Result<Id, Interruption> {
        let moved = self.moved[(level - BLOCK_LEVEL) as usize][id as usize];
        if id == 0 || moved != 0 {
            return Ok(moved);
        }
        let moved = if level == BLOCK_LEVEL {
            self.make_room(level)?;
            self.new.leaf(&self.old.leaves.entries[id as usize])
        } else {
            let mut quarters = self.old.quarters(level, id);
            for id in &mut quarters {
                *id = self.copy(level - 1, *id)?;
            }
            self.make_room(level)?;
            self.new.node(level, quarters)
        };
        self.moved[(level - BLOCK_LEVEL) as usize][id as usize] = moved;
        self.copied += 1;
        if self.copied.is_multiple_of(512) {
            (self.overseer)(self.old, self.new.bytes())?;
        }
        Ok(moved)
    }
}
