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

    /// Replaces those of `ids` that are [`ABSENT`] with the ids of their `keys`.
    #[inline(always)]
    pub fn intern_absent<S: Simd>(&mut self, simd: S, keys: &[T::Key], ids: &mut [Id]) {
        for (id, key) in ids.iter_mut().zip(keys).filter(|(id, _)| **id == ABSENT) {
            *id = self.intern(simd, key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use fearless_simd::{Level, dispatch};

    use super::{
        super::{
            node::{Node, Quarters},
            probes::{MOST_PROBES, Probes},
        },
        *,
    };

    /// With repeats, one family far larger than the rest, and more nodes than the first tags allow.
    fn keys() -> Vec<Quarters> {
        let mut state = 1_u64;
        let mut below = |limit: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            ((state >> 33) % limit) as Id
        };
        (0..300_000).map(|i| [(); 4].map(|()| below([2, 200, 1 + i][i as usize % 3]))).collect()
    }

    #[test]
    fn it_gives_the_ids_that_a_map_does_and_probes_find_nearly_all() {
        let (keys, mut table) = (keys(), Table::<Node>::new());
        let mut map = HashMap::from([([0; 4], 0)]);
        dispatch!(Level::new(), simd => {
            for key in &keys {
                let next = map.len() as Id;
                assert_eq!(table.intern(simd, key), *map.entry(*key).or_insert(next));
            }
            let (mut probes, mut missed) = (Probes::default(), 0);
            for keys in keys.as_chunks::<MOST_PROBES>().0 {
                let mut ids = [0; MOST_PROBES];
                probes.start_nodes(simd, &table, keys, keys.len());
                probes.choose_ids(simd, &table);
                probes.finish(&table, keys, |place, id, _| ids[place] = id);
                assert!(keys.iter().zip(ids).all(|(key, id)| id == ABSENT || id == map[key]));
                missed += ids.iter().filter(|&&id| id == ABSENT).count();
            }
            assert!(missed < keys.len() / 100, "{missed}");
        });
        assert!(map.len() > 1 << 17);
    }
}
