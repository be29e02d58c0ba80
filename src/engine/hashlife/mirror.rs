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
/// Ids on a page of [`Places`].
const PAGE: usize = 256;

#[derive(Default)]
pub struct Mirror {
    /// In the order that they were made, after the empty tree.
    exported: Vec<(Id, Tree)>,
    /// By level.
    places: Vec<Places>,
    /// By the tree's id, with the tree, so that no other takes its address.
    ids: FxHashMap<usize, (Id, Tree)>,
    /// How many of `exported` are in `ids`. The rest wait for an import, which seldom comes.
    indexed: usize,
    /// How many there were after the first conversion.
    needed: usize,
}

/// By id, where in `exported` a node is, or 0. Nodes of an age are wanted together, so pages of
/// them stay in the cache where a hash table would not.
#[derive(Default)]
struct Places(Vec<Option<Box<[u32; PAGE]>>>);

impl Places {
    fn of(&mut self, id: Id) -> &mut u32 {
        let (page, offset) = (id as usize / PAGE, id as usize % PAGE);
        if page >= self.0.len() {
            self.0.resize(page + 1, None);
        }
        &mut self.0[page].get_or_insert_with(|| Box::new([0; PAGE]))[offset]
    }
}

impl Mirror {
    pub fn export(&mut self, store: &Store, root: &Root) -> Pattern {
        self.forget_if_bloated();
        if self.exported.is_empty() {
            self.exported.push((0, Tree::Empty));
        }
        self.places.resize_with(self.places.len().max(root.level as usize + 1), Places::default);
        let place = self.place(store, root.level, root.id);
        self.note_size();
        Pattern::new(self.exported[place].1.clone(), root.level, root.corner())
    }

    pub fn import(
        &mut self,
        store: &mut Store,
        pattern: &Pattern,
        overseer: &mut Overseer<'_>,
    ) -> Result<Root, Interruption> {
        self.forget_if_bloated();
        let newest = &self.exported[self.indexed..];
        self.ids.extend(newest.iter().map(|(id, tree)| (tree.id(), (*id, tree.clone()))));
        self.indexed = self.exported.len();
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
        if self.exported.is_empty() && !self.ids.is_empty() {
            *self = Self::default();
        }
    }

    fn len(&self) -> usize {
        self.ids.len() + self.exported.len() - self.indexed
    }

    fn forget_if_bloated(&mut self) {
        if self.len() > 2 * self.needed + SLACK {
            *self = Self::default();
        }
    }

    fn note_size(&mut self) {
        if self.needed == 0 {
            self.needed = self.len();
        }
    }

    /// Where in `exported` a node's tree is, which is made if need be.
    #[inline(always)]
    fn place(&mut self, store: &Store, level: u32, id: Id) -> usize {
        match *self.places[level as usize].of(id) {
            0 if id != 0 => self.make(store, level, id),
            place => place as usize,
        }
    }

    fn make(&mut self, store: &Store, level: u32, id: Id) -> usize {
        let tree = if level == BLOCK_LEVEL {
            Tree::new_leaf(&store.leaves.entries[id as usize].block())
        } else {
            let quarters = store.quarters(level, id).map(|id| self.place(store, level - 1, id));
            Tree::new_branch(quarters.map(|place| &self.exported[place].1))
        };
        let place = self.exported.len();
        self.exported.push((id, tree));
        *self.places[level as usize].of(id) = place as u32;
        place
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
