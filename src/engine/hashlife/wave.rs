//! Looking up the results that a few nodes need. Nine in ten are known, and finding them only reads
//! the store, so the waves of a large batch are shared among the cores.

use fearless_simd::{prelude::*, u32x16};

use super::{
    node::{Id, Node, Quarters, UNKNOWN},
    probes::{LANES, MOST_PROBES, Pipeline, Probes, places_in},
    store::Store,
    table::Table,
};
use crate::engine::simd::hints::prefetch;

/// The nodes whose look-ups are in flight together.
pub const WAVE: usize = MOST_PROBES / 5;
/// The place of the first question that needs no key.
const CORNERS: usize = MOST_PROBES;
const PLACES: usize = CORNERS + 4 * WAVE;

/// A node's result joins four results of the level below, and those are made from nine.
pub struct Wave {
    pub nine: Questions,
    pub four: Questions,
    /// The node that each one's four results make, or `ABSENT`.
    pub joined: [Id; WAVE],
}

/// Nodes of one level whose results are wanted. Those with keys may not exist yet.
#[repr(C, align(64))]
pub struct Questions {
    pub keys: [Quarters; MOST_PROBES],
    pub ids: [Id; PLACES],
    pub results: [Id; PLACES],
    pub open: Open,
    pub keyed: usize,
    corners: usize,
}

/// The places that lack a result.
#[repr(C)]
pub struct Open {
    places: [u32; PLACES],
    pub count: usize,
}

impl Default for Wave {
    fn default() -> Self {
        let questions = || Questions {
            keys: [[0; 4]; _],
            ids: [0; _],
            results: [0; _],
            open: Open { places: [0; _], count: 0 },
            keyed: 0,
            corners: 0,
        };
        Self { nine: questions(), four: questions(), joined: [0; _] }
    }
}

impl Open {
    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = usize> {
        // The remainder spares a bounds check.
        self.places[..self.count].iter().map(|&place| place as usize % PLACES)
    }

    /// Adds those that are unknown among `count` of `results`, from the start of a group.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, results: &[Id; PLACES], first: usize, count: usize) {
        let mut listed = self.count;
        for group in first / LANES..(first + count).div_ceil(LANES) {
            let places = places_in(simd, group);
            let results = u32x16::from_slice(simd, &results[LANES * group..][..LANES]);
            let is_open = results.simd_eq(UNKNOWN) & places.simd_lt((first + count) as u32);
            places.compress(is_open).store_slice(&mut self.places[listed..][..LANES]);
            listed += is_open.to_bitmask().count_ones() as usize;
        }
        self.count = listed;
    }
}

impl Questions {
    pub fn asked(&self) -> impl Iterator<Item = Id> {
        self.ids[..self.keyed].iter().chain(&self.ids[CORNERS..][..self.corners]).copied()
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, table: &Table<Node>, probes: &Probes) {
        let Self { keys, ids, results, open, keyed, corners } = self;
        // For the empty keys, which the probes left out.
        ids[..CORNERS].fill(0);
        results[..CORNERS].fill(0);
        probes.finish(table, keys, |place, id, node| {
            // Spreading the top bit of `ABSENT` makes `UNKNOWN`. A choice would be compiled to a branch.
            (ids[place], results[place]) =
                (id, node.result | (id.cast_signed() >> 31).cast_unsigned());
        });
        open.count = 0;
        open.add(simd, results, CORNERS, *corners);
        open.add(simd, results, 0, *keyed);
    }
}

/// Of a wave: its nine questions, its four, and the nodes that join those.
#[derive(Clone, Copy)]
pub enum Stage {
    Nine,
    Four,
    Join,
}

impl Stage {
    /// For the nodes `batch` of `level`, given the answers to the stage before.
    #[inline(always)]
    pub fn look_up<S: Simd>(
        self,
        simd: S,
        store: &Store,
        level: u32,
        batch: &[Id],
        waves: &mut [Wave],
        probes: &mut Pipeline,
    ) {
        let (nodes, table) = (store.nodes(level), store.table(level - 1));
        if let [only] = waves {
            only.prepare(self, nodes, table, batch);
            only.start(simd, self, table, &mut probes[0]);
            probes[0].choose_ids(simd, table);
            return only.finish(simd, self, table, &probes[0]);
        }
        // Each wave is a pass behind the next, so that there is work to do while memory is read.
        let count = waves.len();
        for turn in 0..count + 3 {
            let behind = |passes| turn.checked_sub(passes).filter(|&wave| wave < count);
            if let Some(batch) = batch.chunks(WAVE).nth(turn) {
                waves[turn].prepare(self, nodes, table, batch);
            }
            if let Some(wave) = behind(1) {
                waves[wave].start(simd, self, table, &mut probes[wave % 3]);
            }
            if let Some(wave) = behind(2) {
                probes[wave % 3].choose_ids(simd, table);
            }
            if let Some(wave) = behind(3) {
                waves[wave].finish(simd, self, table, &probes[wave % 3]);
            }
        }
    }
}

impl Wave {
    #[inline(always)]
    fn prepare(&mut self, stage: Stage, nodes: &[Node], table: &Table<Node>, batch: &[Id]) {
        match stage {
            Stage::Nine => self.list_corners(nodes, &table.entries, batch),
            Stage::Four => self.list_four(),
            Stage::Join => self.joined.fill(0),
        }
    }

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, stage: Stage, table: &Table<Node>, probes: &mut Probes) {
        let (keys, count) = match stage {
            Stage::Nine => {
                self.list_straddlers(&table.entries);
                (&self.nine.keys[..], self.nine.keyed)
            }
            Stage::Four => (&self.four.keys[..], self.four.keyed),
            Stage::Join => (self.four.results.as_chunks().0, self.four.keyed / 4),
        };
        probes.start_nodes(simd, table, keys, count);
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S, stage: Stage, table: &Table<Node>, probes: &Probes) {
        match stage {
            Stage::Nine => self.nine.finish(simd, table, probes),
            Stage::Four => self.four.finish(simd, table, probes),
            Stage::Join => probes.finish(table, self.four.results.as_chunks().0, |place, id, _| {
                self.joined[place] = id
            }),
        }
    }

    /// Four of a node's nine are its quarters.
    #[inline(always)]
    fn list_corners(&mut self, nodes: &[Node], below: &[Node], batch: &[Id]) {
        let nine = &mut self.nine;
        (nine.keyed, nine.corners) = (5 * batch.len(), 4 * batch.len());
        for (corners, &id) in nine.ids[CORNERS..].as_chunks_mut().0.iter_mut().zip(batch) {
            *corners = nodes[id as usize].quarters;
            corners.iter().for_each(|&id| prefetch(below, id as usize));
        }
    }

    /// The other five straddle them.
    #[inline(always)]
    fn list_straddlers(&mut self, below: &[Node]) {
        let nine = &mut self.nine;
        let corners = nine.ids[CORNERS..][..nine.corners].as_chunks::<4>().0;
        let results = nine.results[CORNERS..].as_chunks_mut().0;
        for ((corners, results), keys) in
            corners.iter().zip(results).zip(nine.keys.as_chunks_mut().0)
        {
            let corners = corners.map(|id| &below[id as usize]);
            *results = corners.map(|corner| corner.result);
            let [nw, ne, sw, se] = corners.map(|corner| corner.quarters);
            *keys = [
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ];
        }
    }

    /// Makes keys of the four squares in each node's nine results.
    #[inline(always)]
    pub fn list_four(&mut self) {
        let Self { nine, four, .. } = self;
        let straddlers = nine.results[..nine.keyed].as_chunks().0;
        let nines = straddlers.iter().zip(nine.results[CORNERS..].as_chunks().0);
        for (keys, (&[n, w, c, e, s], &[nw, ne, sw, se])) in
            four.keys.as_chunks_mut().0.iter_mut().zip(nines)
        {
            *keys = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
        }
        four.keyed = nine.corners;
    }
}
