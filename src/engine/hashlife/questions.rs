//! Looking up the results that a batch of nodes needs. Nine in ten are known, and finding them only
//! reads the store, so a large batch is shared among the cores.

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::{
    sharing::{piece_size, share},
    store::{Quarters, Store, UNKNOWN},
    table::Id,
};
use crate::engine::simd::hints::prefetch;

/// Nodes of one level whose results are wanted: first those with `keys`, which may not exist yet,
/// and then those whose ids were known.
#[derive(Default)]
pub struct Questions {
    pub keys: Vec<Quarters>,
    pub ids: Vec<Id>,
    pub results: Vec<Id>,
    /// Room for the places without a result, and for the distinct nodes at them.
    pub open: Vec<u32>,
    pub missing: Vec<Id>,
}

impl Questions {
    pub fn resize(&mut self, with_keys: usize, without: usize) {
        self.keys.resize(with_keys, [0; 4]);
        self.ids.resize(with_keys + without, 0);
        self.results.resize(with_keys + without, 0);
    }

    /// Nine overlapping nodes for each of `batch`: five that straddle its quarters, and those four.
    pub fn ask_nine(&mut self, store: &Store, level: u32, batch: &[Id]) {
        self.resize(5 * batch.len(), 4 * batch.len());
        let (nodes, below, size) =
            (store.nodes(level), store.nodes(level - 1), piece_size(batch.len()));
        let (ids, corner_ids) = self.ids.split_at_mut(self.keys.len());
        let (results, corner_results) = self.results.split_at_mut(self.keys.len());
        let corners = corner_ids
            .as_chunks_mut::<4>()
            .0
            .chunks_mut(size)
            .zip(corner_results.as_chunks_mut::<4>().0.chunks_mut(size));
        let straddlers = self
            .keys
            .chunks_mut(5 * size)
            .zip(ids.chunks_mut(5 * size))
            .zip(results.chunks_mut(5 * size));
        share(
            batch.chunks(size).zip(corners).zip(straddlers),
            |((batch, (corners, corner_results)), ((keys, ids), results))| {
                for (corners, &id) in corners.iter_mut().zip(batch) {
                    *corners = nodes[id as usize].quarters;
                    corners.iter().for_each(|&id| prefetch(below, id as usize));
                }
                for ((corners, results), keys) in
                    corners.iter().zip(corner_results).zip(keys.as_chunks_mut().0)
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
                look_up(store, level - 1, keys, ids, results);
            },
        );
    }

    /// For each node asked about nine ways, the four squares that those results make.
    pub fn fours(&self) -> impl ExactSizeIterator<Item = [Quarters; 4]> + Clone + Send {
        let (straddlers, corners) = self.results.split_at(self.keys.len());
        let nines = straddlers.as_chunks().0.iter().zip(corners.as_chunks().0);
        nines.map(|(&[n, w, c, e, s], &[nw, ne, sw, se])| {
            [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
        })
    }

    pub fn ask_four(&mut self, store: &Store, level: u32, nine: &Self) {
        let (count, size) = (nine.fours().len(), piece_size(nine.fours().len()));
        self.resize(4 * count, 0);
        let lists = self
            .keys
            .chunks_mut(4 * size)
            .zip(self.ids.chunks_mut(4 * size))
            .zip(self.results.chunks_mut(4 * size));
        share(lists.enumerate(), |(piece, ((keys, ids), results))| {
            let fours = nine.fours().skip(piece * size);
            keys.as_chunks_mut().0.iter_mut().zip(fours).for_each(|(keys, four)| *keys = four);
            look_up(store, level, keys, ids, results);
        });
    }
}

fn look_up(store: &Store, level: u32, keys: &[Quarters], ids: &mut [Id], results: &mut [Id]) {
    dispatch!(store.simd, simd => store.table(level).find_all(simd, keys, ids, |place, node, is_it| {
        results[place] = select_unpredictable(is_it, node.result, UNKNOWN);
    }));
}
