//! Many look-ups at once.
//!
//! Each pass starts the memory reads that the next needs, so that the misses overlap, and none has
//! a branch that depends on the data.

use fearless_simd::{prelude::*, u32x16};

use super::{
    index::{Address, Index},
    node::{Entry, Id, Node, Quarters},
    table::{ABSENT, Table},
};
use crate::engine::simd::hints::prefetch;

pub const LANES: usize = 16;
/// The most in flight. Their cache lines must all fit in the first-level cache.
pub const MOST_PROBES: usize = 9 * LANES;

#[repr(C, align(64))]
pub struct Probes {
    /// Each is a family, then a bucket, and at last an id.
    leads: [u32; MOST_PROBES],
    hashes: [u32; MOST_PROBES],
    /// Where the keys are in their list.
    places: [u32; MOST_PROBES],
    count: usize,
}

/// One thread's, with a set for each pass.
pub type Pipeline = [Probes; 3];

impl Default for Probes {
    fn default() -> Self {
        Self { leads: [0; _], hashes: [0; _], places: [0; _], count: 0 }
    }
}

/// The numbers of a group's places in a list.
#[inline(always)]
pub fn places_in<S: Simd>(simd: S, group: usize) -> u32x16<S> {
    u32x16::from_fn(simd, |lane| lane as u32) + (LANES * group) as u32
}

impl Probes {
    /// The first pass, for the first `count` of `keys`, which must run on to a multiple of
    /// [`LANES`]. A quarter of them are the empty node, and are left out.
    #[inline(always)]
    pub fn start_nodes<S: Simd>(
        &mut self,
        simd: S,
        table: &Table<Node>,
        keys: &[Quarters],
        count: usize,
    ) {
        let mut listed = 0;
        for (group, keys) in keys.as_chunks().0[..count.div_ceil(LANES)].iter().enumerate() {
            let (families, hashes, is_occupied) = Node::addresses(simd, keys);
            let places = places_in(simd, group);
            let wanted = is_occupied & places.simd_lt(count as u32);
            let families = families.min(u32x16::splat(simd, table.index.last_family()));
            families.compress(wanted).store_slice(&mut self.leads[listed..][..LANES]);
            hashes.compress(wanted).store_slice(&mut self.hashes[listed..][..LANES]);
            places.compress(wanted).store_slice(&mut self.places[listed..][..LANES]);
            listed += wanted.to_bitmask().count_ones() as usize;
        }
        self.count = listed;
        self.choose_buckets(&table.index);
    }

    /// Lists a key for [`Self::choose_buckets`], after those at the places before it.
    #[inline(always)]
    pub fn list(&mut self, index: &Index, place: usize, Address { family, hash }: Address) {
        self.leads[place] = family.min(index.last_family());
        (self.hashes[place], self.places[place], self.count) = (hash, place as u32, place + 1);
    }

    /// The first pass.
    #[inline(always)]
    pub fn choose_buckets(&mut self, index: &Index) {
        let index = index.reader();
        for (lead, &hash) in self.leads[..self.count].iter_mut().zip(&self.hashes) {
            *lead = index.bucket(Address { family: *lead, hash });
        }
    }

    /// The second pass.
    #[inline(always)]
    pub fn choose_ids<S: Simd, T>(&mut self, simd: S, table: &Table<T>) {
        let (index, entries) = (table.index.reader(), &table.entries[..]);
        for (lead, &hash) in self.leads[..self.count].iter_mut().zip(&self.hashes) {
            *lead = index.likeliest(simd, *lead, hash);
            prefetch(entries, *lead as usize);
        }
    }

    /// The last pass tells `found` each key's place, id and entry. If the id is [`ABSENT`], the
    /// entry is some other, and the key is almost certainly new.
    #[inline(always)]
    pub fn finish<T: Entry>(
        &self,
        table: &Table<T>,
        keys: &[T::Key],
        mut found: impl FnMut(usize, Id, &T),
    ) {
        let entries = &table.entries[..];
        for (&id, &place) in self.leads[..self.count].iter().zip(&self.places) {
            // As a byte, it needs no check against a list of 256.
            let (entry, place) = (&entries[id as usize], usize::from(place as u8));
            // Hidden from the compiler, which would otherwise branch on it.
            let differs = std::hint::black_box(u32::from(*entry.key() != keys[place]));
            found(place, id | (differs * ABSENT), entry);
        }
    }
}
