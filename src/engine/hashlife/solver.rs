//! Finds results a level at a time.
//!
//! The textbook recursion waits for one cache miss after another. Here a batch of nodes asks for
//! all its nine-way results together, then all its four-way ones, and each look-up is prefetched.

use fearless_simd::dispatch;

use super::{
    base,
    store::{Interruption, Leaf, Overseer, PENDING, Quarters, Span, Store, UNKNOWN},
    table::{Id, Waves},
};
use crate::{
    engine::simd::{Program, hints::prefetch, with_logic},
    pattern::BLOCK_LEVEL,
};

const BASE_LEVEL: u32 = BLOCK_LEVEL + 1;
/// The most nodes solved together. Only some of a batch's questions are new, so it takes many here
/// for the levels below to have enough to overlap their misses.
const BATCH: usize = 1024;

/// Working lists, kept between steps to save allocating them.
#[derive(Default)]
pub struct Scratch {
    spare_lists: Vec<Lists>,
    centres: Vec<Leaf>,
    waves: Waves,
    /// By level and id, the results that the last step was holding when it was interrupted.
    pub held: Vec<(u32, Id)>,
}

/// Those of one level.
#[derive(Default)]
struct Lists {
    keys: Vec<Quarters>,
    ids: Vec<Id>,
    nine: Vec<Id>,
    results: Vec<Id>,
}

pub struct Solver<'a, 'b> {
    store: &'a mut Store,
    program: &'a Program,
    /// Results are for this, or for as much of it as their level allows.
    span: Span,
    scratch: &'a mut Scratch,
    overseer: &'a mut Overseer<'b>,
    batch: usize,
    /// Nodes solved since the overseer was last called.
    work: usize,
}

impl<'a, 'b> Solver<'a, 'b> {
    pub fn new(
        store: &'a mut Store,
        program: &'a Program,
        span: Span,
        memory: u64,
        scratch: &'a mut Scratch,
        overseer: &'a mut Overseer<'b>,
    ) -> Self {
        // All that a batch has in hand must survive a collection.
        let batch = (memory >> 19).clamp(4, BATCH as u64) as usize;
        Self { store, program, span, scratch, overseer, batch, work: 0 }
    }

    pub fn result(&mut self, level: u32, id: Id) -> Result<Id, Interruption> {
        for level in BASE_LEVEL..=level {
            // A level's results outlast a change of step unless they depend on it.
            let span = Span { exponent: self.span.exponent.min(level - 2), ..self.span };
            if self.store.span(level) != span {
                self.forget_results(level)?;
                self.store.level(level).span = span;
            }
        }
        let mut results = Vec::new();
        self.advance(level, &[id], &mut results)?;
        Ok(results[0])
    }

    /// Half done, it leaves the level with fewer results, all still right.
    fn forget_results(&mut self, level: u32) -> Result<(), Interruption> {
        const PIECE: usize = 1 << 20;
        for first in (1..self.store.len(level)).step_by(PIECE) {
            if first > 1 {
                (self.overseer)(self.store, 0)?;
            }
            let nodes = &mut self.store.level(level).table.entries[first..];
            nodes.iter_mut().take(PIECE).for_each(|node| node.result = UNKNOWN);
        }
        Ok(())
    }

    /// Finds the result of each of `ids`.
    fn advance(
        &mut self,
        level: u32,
        ids: &[Id],
        results: &mut Vec<Id>,
    ) -> Result<(), Interruption> {
        let nodes = &mut self.store.level(level).table.entries[..];
        results.resize(ids.len(), 0);
        let (missing, mut count) = (&mut results[..], 0);
        for &id in ids {
            // Without a branch, which would often be mispredicted.
            let result = &mut nodes[id as usize].result;
            missing[count] = id;
            count += usize::from(*result == UNKNOWN);
            *result = (*result).min(PENDING);
        }
        if count > 0 {
            let mut lists = self.scratch.spare_lists.pop().unwrap_or_default();
            let solved = missing[..count]
                .chunks(self.batch)
                .try_for_each(|batch| self.solve(level, batch, &mut lists));
            self.scratch.spare_lists.push(lists);
            solved.inspect_err(|_| self.hold(level, ids))?;
        }
        let nodes = self.store.nodes(level);
        results.iter_mut().zip(ids).for_each(|(result, &id)| *result = nodes[id as usize].result);
        Ok(())
    }

    /// While unwinding: notes the results found so far, and unmarks the nodes still without one.
    #[cold]
    fn hold(&mut self, level: u32, ids: &[Id]) {
        let nodes = &mut self.store.level(level).table.entries;
        for &id in ids {
            match &mut nodes[id as usize].result {
                unknown @ PENDING.. => *unknown = UNKNOWN,
                _ => self.scratch.held.push((level, id)),
            }
        }
    }

    fn solve(&mut self, level: u32, batch: &[Id], lists: &mut Lists) -> Result<(), Interruption> {
        self.work += batch.len();
        if self.work >= 4 * self.batch {
            self.work = 0;
            (self.overseer)(self.store, 0)?;
        }
        if level == BASE_LEVEL {
            let nodes = self.store.nodes(level);
            lists.keys.clear();
            lists.keys.extend(batch.iter().map(|&id| nodes[id as usize].quarters));
            self.intern_centres(
                &lists.keys,
                1 << self.span.exponent.min(level - 2),
                &mut lists.ids,
            )?;
        } else {
            self.solve_branches(level, batch, lists)?;
        }
        let nodes = &mut self.store.level(level).table.entries;
        batch.iter().zip(&lists.ids).for_each(|(&id, &result)| nodes[id as usize].result = result);
        Ok(())
    }

    /// Leaves the results in `lists.ids`.
    fn solve_branches(
        &mut self,
        level: u32,
        batch: &[Id],
        lists: &mut Lists,
    ) -> Result<(), Interruption> {
        let Lists { keys, ids, nine, results } = lists;
        let below = level - 1;

        // Nine overlapping nodes: the four quarters, and five that straddle them.
        let (nodes, quarters) = (self.store.nodes(level), self.store.nodes(below));
        for &id in batch {
            nodes[id as usize].quarters.into_iter().for_each(|id| prefetch(quarters, id as usize));
        }
        keys.clear();
        for &id in batch {
            let [nw, ne, sw, se] =
                nodes[id as usize].quarters.map(|id| quarters[id as usize].quarters);
            keys.extend([
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.intern(below, keys, ids)?;
        let nodes = self.store.nodes(level);
        nine.clear();
        for (&id, &[n, w, c, e, s]) in batch.iter().zip(ids.as_chunks().0) {
            let [nw, ne, sw, se] = nodes[id as usize].quarters;
            nine.extend([nw, n, ne, w, c, e, sw, s, se]);
        }
        self.advance(below, nine, results)?;
        self.finish_branches(level, lists).inspect_err(|_| self.hold(below, &lists.nine))
    }

    /// From the nine results of each node to its own.
    fn finish_branches(&mut self, level: u32, lists: &mut Lists) -> Result<(), Interruption> {
        let (Lists { keys, ids, results, .. }, below) = (lists, level - 1);
        keys.clear();
        for &[nw, n, ne, w, c, e, sw, s, se] in results.as_chunks().0 {
            keys.extend([[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]);
        }
        // A short step is over already, and needs only the centres of these four.
        if self.span.exponent >= level - 2 {
            self.intern(below, keys, ids)?;
            self.advance(below, ids, results)?;
        } else if below == BASE_LEVEL {
            self.intern_centres(keys, 0, results)?;
        } else {
            let nodes = self.store.nodes(below - 1);
            for key in &mut *keys {
                *key = std::array::from_fn(|i| nodes[key[i] as usize].quarters[3 - i]);
            }
            self.intern(below - 1, keys, results)?;
        }
        self.intern(below, results.as_chunks().0, ids)
    }

    /// The centre of each square of leaves, after so many generations.
    fn intern_centres(
        &mut self,
        squares: &[Quarters],
        generations: u32,
        ids: &mut Vec<Id>,
    ) -> Result<(), Interruption> {
        self.store.make_room(BLOCK_LEVEL, squares.len(), self.overseer)?;
        let (table, Scratch { centres, waves, .. }) = (&mut self.store.leaves, &mut *self.scratch);
        centres.clear();
        let (leaves, backgrounds) = (&table.entries[..], self.span.backgrounds);
        let fetch = |square: &Quarters| square.iter().for_each(|&id| prefetch(leaves, id as usize));
        squares.iter().take(4).for_each(fetch);
        with_logic!(self.store.simd, self.program, (simd, logic) => {
            for (index, square) in squares.iter().enumerate() {
                squares.get(index + 4).into_iter().for_each(fetch);
                let square = square.map(|id| &leaves[id as usize]);
                centres.push(base::centre_after(simd, logic, square, generations, backgrounds));
            }
        });
        dispatch!(self.store.simd, simd => table.intern_all(simd, centres, ids, waves));
        Ok(())
    }

    #[inline(always)]
    fn intern(
        &mut self,
        level: u32,
        keys: &[Quarters],
        ids: &mut Vec<Id>,
    ) -> Result<(), Interruption> {
        self.store.make_room(level, keys.len(), self.overseer)?;
        let (simd, table) = (self.store.simd, &mut self.store.level(level).table);
        dispatch!(simd, simd => table.intern_all(simd, keys, ids, &mut self.scratch.waves));
        Ok(())
    }
}
