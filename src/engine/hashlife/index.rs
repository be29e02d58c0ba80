//! Finds a level's nodes by their contents.
//!
//! It is many small hash tables, one for each *family*: the nodes whose newest quarters were made
//! at about the same time. Those tend to be wanted together, so most look-ups stay in the cache,
//! where in one large table each would go to main memory.

use fearless_simd::{prelude::*, u32x16};

use super::{list::List, node::Id};
use crate::engine::simd::hints::prefetch;

const BUCKET_SLOTS: usize = 16;
/// The buckets that a family starts with, at least and at most.
const FIRST_BUCKETS: [u32; 2] = [8, 64];

/// Where a key belongs.
#[derive(Clone, Copy)]
pub struct Address {
    pub family: u32,
    /// Its low bits choose among the family's buckets, and its high ones are the tag.
    pub hash: u32,
}

/// One cache line of slots, filled from the front. A slot is zero, or an id under as many bits of
/// hash as are left. A full bucket spills into the family's next.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Bucket([u32; BUCKET_SLOTS]);

/// A run of buckets. One without members has bucket zero, which stays empty.
#[derive(Clone, Copy, Default)]
struct Family {
    first: u32,
    /// One less than its buckets, which number a power of two.
    mask: u32,
    members: u32,
}

pub struct Index {
    families: Vec<Family>,
    pub buckets: List<Bucket>,
    /// Runs that families have outgrown, by the logarithm of their length.
    vacant: Vec<Vec<u32>>,
    /// The bits of a slot that hold the id.
    id_mask: u32,
}

/// An index's parts in registers, for a run of look-ups.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    families: &'a [Family],
    buckets: &'a [Bucket],
    id_mask: u32,
}

impl Reader<'_> {
    /// The first bucket to look in, which it starts to fetch. The family must exist.
    #[inline(always)]
    pub fn bucket(self, address: Address) -> u32 {
        let family = self.families[address.family as usize];
        let bucket = family.first + (address.hash & family.mask);
        prefetch(self.buckets, bucket as usize);
        bucket
    }

    /// The newest id in the bucket that has this hash's tag, or zero.
    #[inline(always)]
    pub fn likeliest<S: Simd>(self, simd: S, bucket: u32, hash: u32) -> Id {
        let slots = u32x16::load_array_ref(simd, &self.buckets[bucket as usize].0);
        let matches = (slots ^ hash).simd_le(self.id_mask);
        matches.select(slots & self.id_mask, u32x16::splat(simd, 0)).reduce_max()
    }
}

impl Index {
    pub fn new() -> Self {
        Self {
            families: vec![Family::default()],
            buckets: List::of(Bucket::default()),
            vacant: Vec::new(),
            id_mask: 0xffff,
        }
    }

    #[inline(always)]
    pub fn last_family(&self) -> u32 {
        self.families.len() as u32 - 1
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.families[..]) + size_of_val(&self.buckets[..])
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader { families: &self.families, buckets: &self.buckets, id_mask: self.id_mask }
    }

    /// The id at this address that `is_it`. If there is none, it files `new` there. `hash_of`
    /// gives the hash of an older id, and `fetch` starts the memory reads for that.
    #[inline(always)]
    pub fn find_or_add<S: Simd>(
        &mut self,
        simd: S,
        address: Address,
        is_it: impl Fn(Id) -> bool,
        new: Id,
        hash_of: impl Fn(Id) -> u32,
        fetch: impl Fn(Id),
    ) -> Id {
        let at = address.family as usize;
        if self.families.get(at).is_none_or(|family| family.first == 0) || new > self.id_mask {
            self.prepare(at, new);
        }
        let family = self.families[at];
        let (bucket, slot) = match self.search(simd, family, address.hash, is_it) {
            Ok(id) => return id,
            Err(free) => free,
        };
        self.families[at].members += 1;
        // Moving as soon as a bucket fills leaves very few spills, and always a free slot.
        if slot == BUCKET_SLOTS - 1 && family.members > family.mask * BUCKET_SLOTS as u32 * 5 / 8 {
            let family = self.move_family(at, hash_of, fetch);
            self.file(simd, family, address.hash, new);
        } else {
            self.buckets[bucket].0[slot] = address.hash & !self.id_mask | new;
        }
        new
    }

    /// The first id with this hash's tag that `is_it`, or else the bucket and slot where it would go.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        family: Family,
        hash: u32,
        is_it: impl Fn(Id) -> bool,
    ) -> Result<Id, (usize, usize)> {
        let mut turn = hash;
        loop {
            let at = (family.first + (turn & family.mask)) as usize;
            let bucket = &self.buckets[at].0;
            let slots = u32x16::load_array_ref(simd, bucket);
            let free = slots.simd_eq(0).to_bitmask();
            let mut matches = (slots ^ hash).simd_le(self.id_mask).to_bitmask() & !free;
            while matches != 0 {
                let id = bucket[matches.trailing_zeros() as usize % BUCKET_SLOTS] & self.id_mask;
                if is_it(id) {
                    return Ok(id);
                }
                matches &= matches - 1;
            }
            if free != 0 {
                return Err((at, free.trailing_zeros() as usize % BUCKET_SLOTS));
            }
            turn = turn.wrapping_add(1);
        }
    }

    #[inline(always)]
    fn file<S: Simd>(&mut self, simd: S, family: Family, hash: u32, id: Id) {
        if let Err((bucket, slot)) = self.search(simd, family, hash, |_| false) {
            self.buckets[bucket].0[slot] = hash & !self.id_mask | id;
        }
    }

    /// Gives a family its first buckets, and ids another bit if `id` needs it.
    #[cold]
    fn prepare(&mut self, at: usize, id: Id) {
        if id > self.id_mask {
            let bit = self.id_mask + 1;
            self.buckets.iter_mut().flat_map(|bucket| &mut bucket.0).for_each(|slot| *slot &= !bit);
            self.id_mask |= bit;
        }
        self.families.resize(self.families.len().max(at + 1), Family::default());
        if self.families[at].first == 0 {
            // It will probably grow as large as the others have.
            let buckets = id / (at as u32 + 1) / (BUCKET_SLOTS as u32 * 3 / 4);
            self.families[at] = self.empty_family(
                buckets.next_power_of_two().clamp(FIRST_BUCKETS[0], FIRST_BUCKETS[1]),
            );
        }
    }

    fn empty_family(&mut self, buckets: u32) -> Family {
        let size = buckets.ilog2() as usize;
        self.vacant.resize(self.vacant.len().max(size + 1), Vec::new());
        let first = self.vacant[size].pop().unwrap_or_else(|| {
            let first = self.buckets.len();
            self.buckets.resize(first + buckets as usize, Bucket::default());
            first as u32
        });
        Family { first, mask: buckets - 1, members: 0 }
    }

    /// To twice as many buckets.
    #[cold]
    fn move_family(
        &mut self,
        at: usize,
        hash_of: impl Fn(Id) -> u32,
        fetch: impl Fn(Id),
    ) -> Family {
        let old = self.families[at];
        let mut moving = Vec::with_capacity(old.members as usize);
        let new = Family { members: old.members, ..self.empty_family(2 * (old.mask + 1)) };
        for bucket in old.first..=old.first + old.mask {
            let slots = std::mem::take(&mut self.buckets[bucket as usize]).0;
            let ids =
                slots.into_iter().take_while(|&slot| slot != 0).map(|slot| slot & self.id_mask);
            moving.extend(ids.inspect(|&id| fetch(id)));
        }
        // Counting is quicker than searching a bucket that has only just been written.
        let mut filled = vec![0_u8; new.mask as usize + 1];
        let buckets = &mut self.buckets[new.first as usize..];
        for id in moving {
            let hash = hash_of(id);
            let mut at = (hash & new.mask) as usize;
            while usize::from(filled[at]) == BUCKET_SLOTS {
                at = (at + 1) & new.mask as usize;
            }
            buckets[at].0[usize::from(filled[at])] = hash & !self.id_mask | id;
            filled[at] += 1;
        }
        self.vacant[(old.mask + 1).ilog2() as usize].push(old.first);
        self.families[at] = new;
        new
    }
}
