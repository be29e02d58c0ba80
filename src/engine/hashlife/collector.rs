//! Garbage collection. The marked nodes move to a new store a level at a time, and each old level is
//! freed as it goes, so that little memory is needed beyond what the old store had.

use fearless_simd::dispatch;

use super::{
    marks::Marks,
    node::Node,
    store::{Interruption, Overseer, Store},
    table::Table,
};
use crate::{engine::simd::hints::release_freed_memory, pattern::BLOCK_LEVEL};

/// Freeing more than this takes longer than a cancellation may.
const BRIEFLY_FREED_BYTES: usize = 64 << 20;

/// `new` must be empty. If it is interrupted, it has some of the nodes, and all their results are right.
pub fn collect(
    old: Store,
    marks: &Marks,
    new: &mut Store,
    overseer: &mut Overseer<'_>,
) -> Result<(), Interruption> {
    let (leaves, levels) = old.into_tables();
    let entries = |table: Table<Node>| {
        free(table.index.bytes(), table.index);
        table.entries
    };
    let levels: Vec<_> = levels.into_iter().map(entries).collect();
    free(leaves.index.bytes(), leaves.index);

    let mut outcome = marks.pieces(BLOCK_LEVEL).try_for_each(|ids| {
        new.make_room(BLOCK_LEVEL, ids.len(), overseer)?;
        ids.into_iter().for_each(|id| _ = new.leaf(&leaves.entries[id as usize]));
        overseer(new, 0)
    });
    free(size_of_val(&leaves.entries[..]), leaves.entries);
    for (level, nodes) in (BLOCK_LEVEL + 1..).zip(levels) {
        outcome = outcome.and_then(|()| move_level(&nodes, marks, level, new, overseer));
        free(size_of_val(&nodes[..]), nodes);
    }
    release_freed_memory();
    outcome
}

fn free(bytes: usize, garbage: impl Send + 'static) {
    if bytes > BRIEFLY_FREED_BYTES {
        // Without a thread, it is dropped here.
        _ = std::thread::Builder::new().spawn(move || drop(garbage));
    }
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
