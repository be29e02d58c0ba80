//! Which tile is in which slot, and which tiles must exist.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Links, Slot, flags,
    layout::{Key, Layout},
};

/// Fewer slots than this are not worth compacting.
const SMALL: usize = 256;

#[derive(Clone, Copy, Default)]
struct Tile {
    key: Key,
    /// How many occupied tiles have this one in their ring. Zero for a free slot.
    wanted: u32,
    occupied: bool,
    /// Painted since the pending sample, which therefore knows nothing of it.
    painted: bool,
}

pub struct TileMap {
    pub layout: Layout,
    slots: FxHashMap<Key, Slot>,
    /// By slot.
    tiles: Vec<Tile>,
    free: BTreeSet<Slot>,
    occupied: usize,
    /// Slots whose tile came or went since links were last taken, with that tile.
    moved: Vec<(Slot, Key)>,
}

impl TileMap {
    pub fn new(layout: Layout) -> Self {
        let (slots, free, moved) = Default::default();
        Self { layout, slots, tiles: vec![Tile::default()], free, occupied: 0, moved }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Free ones and slot 0 included.
    pub fn slots(&self) -> usize {
        self.tiles.len()
    }

    pub fn occupied(&self) -> usize {
        self.occupied
    }

    pub fn slot(&self, key: Key) -> Option<Slot> {
        self.slots.get(&key).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, Key)> {
        (0..).zip(&self.tiles).filter(|(_, tile)| tile.wanted > 0).map(|(slot, t)| (slot, t.key))
    }

    /// The tiles that a sample shows to have filled, and to have emptied.
    pub fn compare(&mut self, sample: &[u32]) -> (Vec<Key>, Vec<Key>) {
        let (mut filled, mut emptied) = (Vec::new(), Vec::new());
        for (slot, tile) in self.tiles.iter_mut().enumerate() {
            let in_use = sample.get(slot).is_some_and(|word| word & flags::IN_USE != 0);
            match (std::mem::take(&mut tile.painted) || in_use, tile.occupied) {
                (true, false) if tile.wanted > 0 => filled.push(tile.key),
                (false, true) => emptied.push(tile.key),
                _ => {}
            }
        }
        (filled, emptied)
    }

    pub fn note_painted(&mut self, slots: &[Slot]) {
        for &slot in slots {
            self.tiles[slot as usize].painted = true;
        }
    }

    pub fn slots_after_occupying(&self, keys: &[Key]) -> usize {
        let rings = keys.iter().flat_map(|&key| self.layout.ring(key));
        let new: FxHashSet<Key> = rings.filter(|key| !self.slots.contains_key(key)).collect();
        self.slots() + new.len().saturating_sub(self.free.len())
    }

    pub fn occupy(&mut self, keys: &[Key]) {
        // These first, so that a loaded pattern's slots follow reading order.
        let slots: Vec<Slot> = keys.iter().map(|&key| self.find_or_add(key)).collect();
        for (&key, slot) in keys.iter().zip(slots) {
            if !std::mem::replace(&mut self.tiles[slot as usize].occupied, true) {
                self.occupied += 1;
                for near in self.layout.ring(key) {
                    let slot = self.find_or_add(near);
                    self.tiles[slot as usize].wanted += 1;
                }
            }
        }
    }

    fn find_or_add(&mut self, key: Key) -> Slot {
        *self.slots.entry(key).or_insert_with(|| {
            let slot = self.free.pop_first().unwrap_or_else(|| {
                self.tiles.push(Tile::default());
                self.tiles.len() as Slot - 1
            });
            self.tiles[slot as usize] = Tile { key, ..Tile::default() };
            self.moved.push((slot, key));
            slot
        })
    }

    /// A tile that this frees was empty in the sample and out of reach of any cell, so both of its
    /// copies are clear and the slot can be reused as it is.
    pub fn vacate(&mut self, keys: &[Key]) {
        for &key in keys {
            self.tiles[self.slots[&key] as usize].occupied = false;
            self.occupied -= 1;
            for near in self.layout.ring(key) {
                let slot = self.slots[&near];
                self.tiles[slot as usize].wanted -= 1;
                if self.tiles[slot as usize].wanted == 0 {
                    self.slots.remove(&near);
                    self.free.insert(slot);
                    self.moved.push((slot, near));
                }
            }
        }
    }

    /// The links that have changed since the last call, by slot.
    pub fn take_new_links(&mut self) -> Vec<(Slot, Links)> {
        if self.moved.is_empty() {
            return Vec::new();
        }
        let mut changed = vec![false; self.tiles.len()];
        for (slot, key) in std::mem::take(&mut self.moved) {
            changed[slot as usize] = true;
            let neighbours = self.layout.neighbours(key).into_iter().flatten();
            neighbours.filter_map(|key| self.slot(key)).for_each(|s| changed[s as usize] = true);
        }
        let links = |tile: &Tile| match tile.wanted {
            0 => Links::ALONE,
            _ => self.layout.links(tile.key, |key| self.slot(key).unwrap_or(0)),
        };
        let tiles = (0..).zip(&self.tiles).filter(|(slot, _)| changed[*slot as usize]);
        tiles.map(|(slot, tile)| (slot, links(tile))).collect()
    }

    pub fn is_sparse(&self) -> bool {
        self.slots() > SMALL && self.len() < self.slots() / 3
    }

    /// The moves, as (from, to), that would leave no free slot below one in use.
    pub fn compaction(&self) -> Vec<(Slot, Slot)> {
        let high = self.iter().map(|(slot, _)| slot).filter(|&slot| slot as usize > self.len());
        high.zip(self.free.iter().copied()).collect()
    }

    pub fn relocate(&mut self, from: Slot, to: Slot) {
        let tile = std::mem::take(&mut self.tiles[from as usize]);
        self.tiles[to as usize] = tile;
        self.slots.insert(tile.key, to);
        self.free.remove(&to);
        self.free.insert(from);
        self.moved.extend([(from, tile.key), (to, tile.key)]);
    }

    /// Forgets the free slots at the end.
    pub fn truncate(&mut self) {
        while self.free.last() == Some(&(self.tiles.len() as Slot - 1)) {
            self.free.pop_last();
            self.tiles.pop();
        }
    }
}
