//! Garbage collection. The marked nodes move to a new store a level at a time, and each old level is
//! freed as it goes, so that little memory is needed beyond what the old store had.

use fearless_simd::dispatch;

use super::{
    marks::Marks,
    node::Node,
    store::{Interruption, Overseer, Store},
};
use crate::{engine::simd::hints::release_freed_memory, pattern::BLOCK_LEVEL};

/// Freeing more than this takes longer than a cancellation may.
const BRIEFLY_FREED_BYTES: u64 = 1 << 29;

/// `new` must be empty. If it is interrupted, it has some of the nodes, and all their results are right.
pub fn collect(
    old: Store,
    marks: &Marks,
    new: &mut Store,
    overseer: &mut Overseer<'_>,
) -> Result<(), Interruption> {
    let is_large = old.bytes() > BRIEFLY_FREED_BYTES;
    let free = |garbage: Box<dyn Send>| {
        let release = move || {
            drop(garbage);
            release_freed_memory();
        };
        if is_large { drop(std::thread::Builder::new().spawn(release)) } else { release() }
    };
    let (leaves, levels) = old.into_tables();
    let (levels, indexes): (Vec<_>, Vec<_>) =
        levels.into_iter().map(|table| (table.entries, table.index)).unzip();
    free(Box::new((indexes, leaves.index)));

    let mut outcome = marks.pieces(BLOCK_LEVEL).try_for_each(|ids| {
        new.make_room(BLOCK_LEVEL, ids.len(), overseer)?;
        ids.into_iter().for_each(|id| _ = new.leaf(&leaves.entries[id as usize]));
        overseer(new, 0)
    });
    free(Box::new(leaves.entries));
    for (level, nodes) in (BLOCK_LEVEL + 1..).zip(levels) {
        outcome = outcome.and_then(|()| move_level(&nodes, marks, level, new, overseer));
        free(Box::new(nodes));
    }
    outcome
}

fn move_level(
    old: &[Node],
    marks: &Marks,
    level: u32,
    new: &mut Store,
    overseer: &mut Overseer<'_>,
) -> Result<(), Interruption> {
    marks.pieces(level).try_for_each(|ids| {
        new.make_room(level, ids.len(), overseer)?;
        let (simd, table) = (new.simd, &mut new.level(level).table);
        dispatch!(simd, simd => {
            for Node { quarters, result } in ids.into_iter().map(|id| old[id as usize]) {
                let id = table.intern(simd, &quarters.map(|id| marks.new_id(level - 1, id)));
                if marks.has(level - 1, result) {
                    table.entries[id as usize].result = marks.new_id(level - 1, result);
                }
            }
        });
        overseer(new, 0)
    })
}
