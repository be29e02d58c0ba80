//! Between nodes and `Pattern`s.
//!
//! Drawing, counting and painting are all done on the pattern. Both directions remember what they
//! have converted, so each costs only the trees that are new since the last time.

use rustc_hash::FxHashMap;

use super::{
    node::{Id, Leaf},
    root::Root,
    store::{Interruption, Overseer, Store},
};
use crate::pattern::{BLOCK_LEVEL, Pattern, Point, Tree};

/// The conversions remembered may number this many more than twice what one pattern needs.
const SLACK: usize = 1 << 16;

#[derive(Default)]
pub struct Mirror {
    /// By level and id.
    trees: FxHashMap<(u32, Id), Tree>,
    /// By the tree's id, with the tree, so that no other takes its address.
    ids: FxHashMap<usize, (Id, Tree)>,
    /// How many there were after the first conversion.
    needed: usize,
}

impl Mirror {
    pub fn export(&mut self, store: &Store, root: &Root) -> Pattern {
        self.forget_if_bloated();
        let tree = self.tree(store, root.level, root.id);
        self.note_size();
        Pattern::new(tree, root.level, root.corner())
    }

    pub fn import(
        &mut self,
        store: &mut Store,
        pattern: &Pattern,
        overseer: &mut Overseer<'_>,
    ) -> Result<Root, Interruption> {
        self.forget_if_bloated();
        store.reach(pattern.level());
        let (mut id, mut level) =
            (self.id(store, pattern.level(), pattern.tree(), overseer)?, pattern.level());
        self.note_size();
        if level == BLOCK_LEVEL {
            level += 1;
            id = store.node(level, [id, 0, 0, 0]);
        }
        Ok(Root {
            id,
            level,
            centre: pattern.corner() + &Point::new(1, 1).map(|n| n << (level - 1)),
        })
    }

    /// With nobody looking, as on the command line, what was imported need not be kept.
    pub fn forget_if_unwatched(&mut self) {
        if self.trees.is_empty() && !self.ids.is_empty() {
            *self = Self::default();
        }
    }

    fn forget_if_bloated(&mut self) {
        if self.ids.len() > 2 * self.needed + SLACK {
            *self = Self::default();
        }
    }

    fn note_size(&mut self) {
        if self.needed == 0 {
            self.needed = self.ids.len();
        }
    }

    fn tree(&mut self, store: &Store, level: u32, id: Id) -> Tree {
        if id == 0 {
            return Tree::Empty;
        } else if let Some(tree) = self.trees.get(&(level, id)) {
            return tree.clone();
        }
        let tree = match level {
            BLOCK_LEVEL => Tree::new_leaf(&store.leaves.entries[id as usize].block()),
            _ => Tree::new_branch(
                store.quarters(level, id).map(|id| self.tree(store, level - 1, id)).each_ref(),
            ),
        };
        self.trees.insert((level, id), tree.clone());
        self.ids.insert(tree.id(), (id, tree.clone()));
        tree
    }

    fn id(
        &mut self,
        store: &mut Store,
        level: u32,
        tree: &Tree,
        overseer: &mut Overseer<'_>,
    ) -> Result<Id, Interruption> {
        if tree.is_empty() {
            return Ok(0);
        } else if let Some((id, _)) = self.ids.get(&tree.id()) {
            return Ok(*id);
        }
        let id = if level == BLOCK_LEVEL {
            store.make_room(level, 1, overseer)?;
            store.leaf(&Leaf::of(tree.block()))
        } else {
            let mut quarters = [0; 4];
            for (id, quarter) in quarters.iter_mut().zip(tree.quarters()) {
                *id = self.id(store, level - 1, quarter, overseer)?;
            }
            store.make_room(level, 1, overseer)?;
            store.node(level, quarters)
        };
        self.ids.insert(tree.id(), (id, tree.clone()));
        if self.ids.len().is_multiple_of(4096) {
            overseer(store, 0)?;
        }
        Ok(id)
    }
}
