//! The distinct nodes of one level.

use fearless_simd::prelude::*;

use super::{
    index::Index,
    list::List,
    node::{Entry, Id},
};
use crate::engine::simd::hints::prefetch;

/// In place of an id that was not found.
pub const ABSENT: Id = Id::MAX;
/// More would leave a tag too few bits.
pub const MOST_ENTRIES: usize = 1 << 29;

pub struct Table<T> {
    pub entries: List<T>,
    pub index: Index,
}

impl<T: Entry> Table<T> {
    pub fn new() -> Self {
        Self { entries: List::of(T::EMPTY), index: Index::new() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + self.index.bytes()
    }

    #[inline(always)]
    pub fn intern<S: Simd>(&mut self, simd: S, key: &T::Key) -> Id {
        if key == T::EMPTY.key() {
            return 0;
        }
        let (entries, new) = (&self.entries[..], self.entries.len() as Id);
        let id = self.index.find_or_add(
            simd,
            T::address(key),
            |id| entries[id as usize].key() == key,
            new,
            |id| T::address(entries[id as usize].key()).hash,
            |id| prefetch(entries, id as usize),
        );
        if id == new {
            self.entries.push(T::new(key));
            // For the entries to come.
            prefetch(&self.entries, id as usize + 12);
        }
        id
    }
}
