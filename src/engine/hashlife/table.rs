//! The distinct nodes of one level, and the hash table that finds them.

use fearless_simd::{prelude::*, u32x16};

use crate::engine::simd::hints::{populate, prefetch, use_huge_pages};

/// An index into one level. Zero is the empty node at every level.
pub type Id = u32;

/// In place of an id that was not found.
pub const ABSENT: Id = Id::MAX;

/// So much of a list is in small pages, or every small table would take a huge one.
const SMALL_PAGES_BYTES: usize = 3 << 20;
/// How far ahead a list's memory is made ready, at least and at most.
const READIED_BYTES: [usize; 2] = [128 << 10, 8 << 20];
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
    /// While the index is being rebuilt, how many entries are in it. Look-ups then miss the others.
    indexed: Option<usize>,
    /// How many entries and buckets have had their memory made ready.
    readied: [usize; 2],
}

/// Room that is never touched takes no memory, so a list that is getting large is given enough for
/// a long time. Moving it would mean fresh pages, and those are slow to come by.
fn roomy<T>(least: usize) -> Vec<T> {
    // Windows counts untouched room against its limit.
    let factor = match least * size_of::<T>() {
        0x2_0000..0x100_0000 if cfg!(target_os = "linux") => 256,
        0x8_0000..0x800_0000 => 8,
        _ => 1,
    };
    let mut list = Vec::new();
    list.try_reserve_exact(factor * least).unwrap_or_else(|_| list.reserve_exact(least));
    use_huge_pages(&list, SMALL_PAGES_BYTES);
    list
}

impl<T: Entry> Table<T> {
    pub fn new() -> Self {
        let index =
            Index { buckets: vec![Bucket::default(); 4], id_mask: 4 * BUCKET_SLOTS as u32 - 1 };
        Self { entries: vec![T::EMPTY], index, indexed: None, readied: [0; 2] }
    }

    fn slots(&self) -> usize {
        self.index.id_mask as usize + 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + self.slots() * size_of::<u32>()
    }

    /// The slots that it must grow to before so many more entries are added, if it must.
    #[inline(always)]
    pub fn slots_needed(&self, more: usize) -> Option<usize> {
        let least = (self.entries.len() + more) * 5 / 4;
        (least > self.slots() || self.indexed.is_some())
            .then(|| least.next_power_of_two().max(self.slots()))
    }

    /// What growing takes beyond what it has. `None` if that would leave a tag too few bits.
    pub fn bytes_to_grow(&self, slots: usize) -> Option<u64> {
        let copied =
            if self.entries.capacity() < slots { size_of_val(&self.entries[..]) } else { 0 };
        (slots <= 1 << 29).then_some(((slots - self.slots()) * size_of::<u32>() + copied) as u64)
    }

    /// Has another core take the page faults that lie just ahead, which can be a third of a run.
    #[inline(always)]
    pub fn ready_memory(&mut self) {
        let (count, buckets) = (self.entries.len(), self.index.buckets.len());
        let ahead =
            (count * size_of::<T>() / 4).clamp(READIED_BYTES[0], READIED_BYTES[1]) / size_of::<T>();
        if count > ahead && count + ahead / 2 > self.readied[0] {
            populate(&self.entries, self.readied[0].max(count)..count + ahead);
            self.readied[0] = count + ahead;
            if (count + ahead) * 5 / 4 > self.slots() && self.readied[1] <= buckets {
                self.readied[1] = 2 * buckets;
                populate(&self.index.buckets, buckets..2 * buckets);
            }
        }
    }

    /// Does a few milliseconds of the work, and tells whether it is complete. `longer` starts empty.
    #[inline(always)]
    pub fn grow<S: Simd>(&mut self, simd: S, slots: usize, longer: &mut Vec<T>) -> bool {
        if self.entries.capacity() < slots {
            if longer.is_empty() {
                *longer = roomy(slots);
            }
            let rest = &self.entries[longer.len()..];
            longer.extend_from_slice(&rest[..rest.len().min((4 << 20) / size_of::<T>())]);
            if longer.len() == self.entries.len() {
                (self.entries, self.readied[0]) = (std::mem::take(longer), 0);
            }
            return false;
        }
        let (buckets, is_new) = (slots / BUCKET_SLOTS, slots > self.slots());
        let index = &mut self.index;
        if is_new {
            index.buckets.clear();
            if index.buckets.capacity() < buckets {
                index.buckets = roomy(buckets);
            }
            (index.id_mask, self.indexed) = ((slots - 1) as u32, Some(1));
        }
        if index.buckets.len() < buckets {
            index.buckets.resize(buckets.min(index.buckets.len() + (1 << 16)), Bucket::default());
            return false;
        }
        let start = self.indexed.unwrap_or(self.entries.len());
        let end = self.entries.len().min(start + (1 << 18));
        for first in (start..end).step_by(WAVE) {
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
        self.indexed = (end < self.entries.len()).then_some(end);
        self.indexed.is_none()
    }

    /// Tells `found` each key's place in `keys`, its likeliest id and that entry, and whether that
    /// is really it. If not, the key is almost certainly new.
    ///
    /// Each pass starts the memory reads that the next needs, so that the misses overlap, and none
    /// has a branch that depends on the data.
    #[inline(always)]
    pub fn find_all<S: Simd>(
        &self,
        simd: S,
        keys: &[T::Key],
        ids: &mut [Id],
        mut found: impl FnMut(usize, &T, bool),
    ) {
        let (index, entries) = (&self.index, &self.entries[..]);
        let mut tags = [0; WAVE];
        for (wave, (keys, ids)) in keys.chunks(WAVE).zip(ids.chunks_mut(WAVE)).enumerate() {
            for ((bucket, tag), key) in ids.iter_mut().zip(&mut tags).zip(keys) {
                let place = index.place(T::hash(key));
                (*bucket, *tag) = (place.0 as u32, place.1);
                prefetch(&index.buckets, place.0);
            }
            for (id, &tag) in ids.iter_mut().zip(&tags) {
                let bucket = &index.buckets[*id as usize].0;
                let matches = (u32x16::load_array_ref(simd, bucket) & !index.id_mask)
                    .simd_eq(tag)
                    .to_bitmask();
                let slot = bucket[matches.trailing_zeros() as usize % BUCKET_SLOTS] & index.id_mask;
                *id = std::hint::select_unpredictable(matches != 0, slot, 0);
                prefetch(entries, *id as usize);
            }
            for (place, (key, id)) in (wave * WAVE..).zip(keys.iter().zip(ids)) {
                let entry = &entries[*id as usize];
                let is_it = entry.key() == key;
                *id = std::hint::select_unpredictable(is_it, *id, ABSENT);
                found(place, entry, is_it);
            }
        }
    }

    /// Replaces those of `ids` at `places` that are [`ABSENT`]. The index must have room.
    #[inline(always)]
    pub fn add_absent<S: Simd>(
        &mut self,
        simd: S,
        keys: &[T::Key],
        ids: &mut [Id],
        places: &[u32],
    ) {
        for wave in places.chunks(WAVE) {
            let wave = wave.iter().map(|&place| place as usize);
            if places.len() > 32 {
                // They may have been looked up by another core, or long ago.
                for place in wave.clone() {
                    match ids[place] {
                        ABSENT => {
                            prefetch(&self.index.buckets, self.index.place(T::hash(&keys[place])).0)
                        }
                        id => prefetch(&self.entries, id as usize),
                    }
                }
            }
            for place in wave {
                if ids[place] == ABSENT {
                    ids[place] = self.intern(simd, &keys[place]);
                }
            }
        }
    }

    /// The index must have room.
    #[inline(always)]
    pub fn intern<S: Simd>(&mut self, simd: S, key: &T::Key) -> Id {
        let place = self.index.place(T::hash(key));
        if key == T::EMPTY.key() {
            return 0;
        }
        let id = self.entries.len() as Id;
        match self.index.search(simd, place, |id| self.entries[id as usize].key() == key) {
            Ok(found) => return found,
            Err(slot) => *slot = place.1 | id,
        }
        self.entries.push(T::new(key));
        // For the entries to come.
        prefetch(&self.entries, id as usize + 12);
        id
    }
}
