//! The distinct nodes of one level, and the hash table that finds them.

use fearless_simd::{prelude::*, u32x16};

use crate::engine::simd::hints::{prefetch, use_huge_pages};

/// An index into one level. Zero is the empty node at every level.
pub type Id = u32;

const BUCKET_SLOTS: usize = 16;
/// Look-ups in flight together. Their cache lines must all fit in the first-level cache.
const WAVE: usize = 128;

pub trait Entry: Copy {
    type Key: PartialEq;
    const EMPTY: Self;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// One cache line of slots, filled from the front. A slot is zero, or an id under as many bits of
/// hash as are left. A full bucket spills into the next.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([u32; BUCKET_SLOTS]);

struct Index {
    buckets: Vec<Bucket>,
    /// The bits of a slot that hold the id.
    id_mask: u32,
}

impl Index {
    /// A hash's bucket, and the tag that its slot has, which is never zero.
    #[inline(always)]
    fn place(&self, hash: u64) -> (usize, u32) {
        (
            (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize,
            (hash as u32 & !self.id_mask).max(self.id_mask + 1),
        )
    }

    /// The first id with this tag that is `accepted`, or else the free slot where it would go.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        (mut at, tag): (usize, u32),
        accepted: impl Fn(Id) -> bool,
    ) -> Result<Id, &mut u32> {
        loop {
            let slots = u32x16::load_array_ref(simd, &self.buckets[at].0);
            let mut matches = (slots & !self.id_mask).simd_eq(tag).to_bitmask();
            while matches != 0 {
                let id = self.buckets[at].0[matches.trailing_zeros() as usize] & self.id_mask;
                if accepted(id) {
                    return Ok(id);
                }
                matches &= matches - 1;
            }
            let free = slots.simd_eq(0).to_bitmask();
            if free != 0 {
                return Err(&mut self.buckets[at].0[free.trailing_zeros() as usize]);
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }
}

pub struct Table<T> {
    pub entries: Vec<T>,
    index: Index,
}

/// The larger index, and perhaps list of entries, being filled for a table that has outgrown its own.
pub struct Growth<T> {
    index: Index,
    buckets: usize,
    indexed: usize,
    longer: Option<Vec<T>>,
}

impl<T> Growth<T> {
    /// What it takes until it is complete, beyond what the table has. `None` if that is too much
    /// for a tag to keep a few bits.
    pub fn bytes(&self, table: &Table<T>) -> Option<u64> {
        let copied = self.longer.as_ref().map_or(0, |_| size_of_val(&table.entries[..]));
        (self.index.id_mask < 1 << 29)
            .then_some((self.buckets * size_of::<Bucket>() + copied) as u64)
    }
}

impl<T: Entry> Table<T> {
    pub fn new() -> Self {
        let index =
            Index { buckets: vec![Bucket::default(); 4], id_mask: 4 * BUCKET_SLOTS as u32 - 1 };
        Self { entries: vec![T::EMPTY], index }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.index.buckets[..])
    }

    /// What must be done before so many more entries are added, if anything.
    #[inline(always)]
    pub fn growth_needed(&self, more: usize) -> Option<Growth<T>> {
        let least = (self.entries.len() + more) * 5 / 4;
        (least > self.index.buckets.len() * BUCKET_SLOTS)
            .then(|| self.begin_growth(least.next_power_of_two()))
    }

    #[cold]
    fn begin_growth(&self, slots: usize) -> Growth<T> {
        let buckets = Vec::with_capacity(slots / BUCKET_SLOTS);
        use_huge_pages(&buckets);
        // Reallocating would break up huge pages, so large lists are copied, but seldom: room that
        // is never touched takes no memory.
        let longer = (self.entries.capacity() < slots).then(|| {
            let factor =
                if (1 << 19..1 << 27).contains(&(slots * size_of::<T>())) { 16 } else { 1 };
            let mut longer = Vec::new();
            longer
                .try_reserve_exact(factor * slots)
                .unwrap_or_else(|_| longer.reserve_exact(slots));
            use_huge_pages(&longer);
            longer
        });
        Growth {
            index: Index { buckets, id_mask: (slots - 1) as u32 },
            buckets: slots / BUCKET_SLOTS,
            indexed: 1,
            longer,
        }
    }

    /// Does a few milliseconds of the work, and tells whether it is complete.
    #[inline(always)]
    pub fn grow<S: Simd>(&mut self, simd: S, growth: &mut Growth<T>) -> bool {
        if let Some(longer) = &mut growth.longer {
            let rest = &self.entries[longer.len()..];
            longer.extend_from_slice(&rest[..rest.len().min((4 << 20) / size_of::<T>())]);
            if longer.len() == self.entries.len() {
                self.entries = growth.longer.take().unwrap_or_default();
            }
            return false;
        }
        let index = &mut growth.index;
        if index.buckets.len() < growth.buckets {
            index
                .buckets
                .resize(growth.buckets.min(index.buckets.len() + (1 << 16)), Bucket::default());
            return false;
        }
        let end = self.entries.len().min(growth.indexed + (1 << 18));
        for first in (growth.indexed..end).step_by(WAVE) {
            let entries = &self.entries[first..end.min(first + WAVE)];
            let mut places = [(0, 0); WAVE];
            for (place, entry) in places.iter_mut().zip(entries) {
                *place = index.place(T::hash(entry.key()));
                prefetch(&index.buckets, place.0);
            }
            for (id, &place) in (first as Id..).zip(&places[..entries.len()]) {
                if let Err(slot) = index.search(simd, place, |_| false) {
                    *slot = place.1 | id;
                }
            }
        }
        growth.indexed = end;
        let complete = end == self.entries.len();
        if complete {
            std::mem::swap(&mut self.index, index);
        }
        complete
    }

    /// Replaces `ids` with those of `keys`, adding the new ones. The index must have room.
    ///
    /// Each pass starts the memory reads that the next needs, so that the misses overlap. Nine
    /// keys in ten are found, and for those no pass has a branch that depends on the data.
    #[inline(always)]
    pub fn intern_all<S: Simd>(
        &mut self,
        simd: S,
        keys: &[T::Key],
        ids: &mut Vec<Id>,
        waves: &mut Waves,
    ) {
        ids.resize(keys.len(), 0);
        for (keys, ids) in keys.chunks(WAVE).zip(ids.chunks_mut(WAVE)) {
            let (index, entries) = (&self.index, &self.entries[..]);
            for (place, key) in waves.places.iter_mut().zip(keys) {
                *place = index.place(T::hash(key));
                prefetch(&index.buckets, place.0);
            }
            for (id, &(at, tag)) in ids.iter_mut().zip(&waves.places) {
                let bucket = &index.buckets[at].0;
                let matches = (u32x16::load_array_ref(simd, bucket) & !index.id_mask)
                    .simd_eq(tag)
                    .to_bitmask();
                let slot = bucket[matches.trailing_zeros() as usize % BUCKET_SLOTS] & index.id_mask;
                *id = std::hint::select_unpredictable(matches != 0, slot, 0);
                prefetch(entries, *id as usize);
            }
            let mut misses = 0;
            for (i, (key, &id)) in keys.iter().zip(&*ids).enumerate() {
                waves.misses[misses % WAVE] = i;
                misses += usize::from(entries[id as usize].key() != key);
            }
            for &i in &waves.misses[..misses] {
                ids[i] = self.find_or_add(simd, &keys[i], waves.places[i]);
            }
        }
    }

    /// The index must have room.
    #[inline(always)]
    pub fn intern<S: Simd>(&mut self, simd: S, key: &T::Key) -> Id {
        self.find_or_add(simd, key, self.index.place(T::hash(key)))
    }

    #[inline(always)]
    fn find_or_add<S: Simd>(&mut self, simd: S, key: &T::Key, place: (usize, u32)) -> Id {
        if key == T::EMPTY.key() {
            return 0;
        }
        let id = self.entries.len() as Id;
        match self.index.search(simd, place, |id| self.entries[id as usize].key() == key) {
            Ok(found) => return found,
            Err(slot) => *slot = place.1 | id,
        }
        self.entries.push(T::new(key));
        id
    }
}

/// Room for the look-ups in flight.
pub struct Waves {
    places: [(usize, u32); WAVE],
    misses: [usize; WAVE],
}

impl Default for Waves {
    fn default() -> Self {
        Self { places: [(0, 0); WAVE], misses: [0; WAVE] }
    }
}
