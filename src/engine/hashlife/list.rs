//! A vector that grows to gigabytes without long pauses.

use std::ops::{Deref, DerefMut};

use crate::engine::simd::hints::{populate, use_huge_pages};

/// So much of a list is in small pages, or every small list would take a huge one.
const SMALL_PAGES_BYTES: usize = 3 << 20;
/// How far ahead its memory is made ready, at least and at most.
const READIED_BYTES: [usize; 2] = [64 << 10, 2 << 20];
/// What is copied between chances to interrupt.
const PIECE_BYTES: usize = 4 << 20;

pub struct List<T> {
    items: Vec<T>,
    /// Up to this length it needs no attention.
    easy: usize,
    /// How many items' memory has been made ready.
    readied: usize,
}

impl<T> Deref for List<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T: Copy> List<T> {
    pub fn of(first: T) -> Self {
        Self { items: vec![first], easy: 0, readied: 0 }
    }

    #[inline(always)]
    pub fn has_room(&self, more: usize) -> bool {
        self.len() + more <= self.easy
    }

    /// What making room takes for a moment, beyond what it has.
    pub fn bytes_to_copy(&self, more: usize) -> usize {
        if self.must_move(more) { size_of_val(&self[..]) } else { 0 }
    }

    fn must_move(&self, more: usize) -> bool {
        self.capacity() < (self.len() + more) * 9 / 8
    }

    /// Does a few milliseconds of the work, and tells whether it is complete. `longer` starts empty.
    pub fn make_room(&mut self, more: usize, longer: &mut Vec<T>) -> bool {
        let needed = self.len() + more;
        if self.must_move(more) {
            if longer.is_empty() {
                *longer = roomy(needed);
            }
            let rest = &self[longer.len()..];
            longer.extend_from_slice(&rest[..rest.len().min(PIECE_BYTES / size_of::<T>())]);
            if longer.len() < self.len() {
                return false;
            }
            (self.items, self.readied) = (std::mem::take(longer), 0);
        }
        let ahead = (needed * size_of::<T>() / 4).clamp(READIED_BYTES[0], READIED_BYTES[1])
            / size_of::<T>();
        if needed > ahead && needed + ahead / 2 > self.readied {
            // Page faults can be a third of a run.
            populate(&self.items, self.readied.max(self.len())..needed + ahead);
            self.readied = needed + ahead;
        }
        self.easy = (needed + ahead / 4).min(self.capacity() * 8 / 9).max(needed);
        true
    }
}

/// Room that is never touched takes no memory, so a list that is getting large is given enough for
/// a long time. Moving it would mean fresh pages, and those are slow to come by.
fn roomy<T>(items: usize) -> Vec<T> {
    let bytes = match items * size_of::<T>() {
        // Windows counts untouched room against its limit, and some ARM kernels have few addresses.
        0x4000..0x800_0000 if cfg!(all(target_os = "linux", target_arch = "x86_64")) => 1 << 30,
        bytes @ ..0x800_0000 => 8 * bytes,
        bytes => 2 * bytes,
    };
    let mut list = Vec::new();
    list.try_reserve_exact(bytes / size_of::<T>())
        .unwrap_or_else(|_| list.reserve_exact(2 * items));
    use_huge_pages(&list, SMALL_PAGES_BYTES);
    list
}
