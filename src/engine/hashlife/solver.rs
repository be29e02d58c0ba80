//! Finds results a level at a time.
//!
//! The textbook recursion waits for one cache miss after another. Here a batch of nodes asks for
//! all its nine-way results together, then all its four-way ones, and each look-up is prefetched.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::{
    base,
    questions::Questions,
    sharing::{piece_size, piece_size_of_squares, share},
    store::{Interruption, Leaf, Overseer, PENDING, Quarters, Span, Store, UNKNOWN},
    table::{ABSENT, Entry, Id},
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
    #[allow(clippy::vec_box, reason = "they are taken out and put back for every batch")]
    spare_lists: Vec<Box<Lists>>,
    centres: Vec<Leaf>,
    absent: Vec<u32>,
    /// By level and id, the results that the last step was holding when it was interrupted.
    pub held: Vec<(u32, Id)>,
}

/// Those of one level.
#[derive(Default)]
struct Lists {
    nine: Questions,
    four: Questions,
    ids: Vec<Id>,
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
        let mut root = Questions::default();
        root.resize(0, 1);
        (root.ids[0], root.results[0]) = (id, self.store.nodes(level)[id as usize].result);
        self.answer(level, &mut root)?;
        Ok(root.results[0])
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

    /// Finds the results that `questions` still lack.
    fn answer(&mut self, level: u32, questions: &mut Questions) -> Result<(), Interruption> {
        let Questions { keys, ids, results, open, missing } = questions;
        let open = places_of(self.store.simd, UNKNOWN, results, open);
        if open.is_empty() {
            return Ok(());
        }
        let solved = self.store.make_room(level, open.len(), self.overseer).and_then(|()| {
            if level > BASE_LEVEL && open.len() < 64 {
                // A small batch has nothing else to do while it waits for its quarters.
                let below = self.store.nodes(level - 1);
                open.iter()
                    .filter_map(|&place| keys.get(place as usize))
                    .flatten()
                    .for_each(|&id| prefetch(below, id as usize));
            }
            let (simd, table) = (self.store.simd, &mut self.store.level(level).table);
            dispatch!(simd, simd => table.add_absent(simd, keys, ids, open));
            missing.resize(missing.len().max(open.len()), 0);
            let mut count = 0;
            for id in open.iter().map(|&place| ids[place as usize]) {
                // Without a branch, which would often be mispredicted.
                let result = &mut table.entries[id as usize].result;
                missing[count] = id;
                count += usize::from(*result == UNKNOWN);
                *result = (*result).min(PENDING);
            }
            let mut lists = self.scratch.spare_lists.pop().unwrap_or_default();
            let solved = missing[..count]
                .chunks(self.batch)
                .try_for_each(|batch| self.solve(level, batch, &mut lists));
            self.scratch.spare_lists.push(lists);
            solved
        });
        solved.inspect_err(|_| self.hold(level, ids))?;
        let nodes = self.store.nodes(level);
        for place in open.iter().map(|&place| place as usize) {
            results[place] = nodes[ids[place] as usize].result;
        }
        Ok(())
    }

    /// While unwinding: notes the results found so far, and unmarks the nodes still without one.
    #[cold]
    fn hold(&mut self, level: u32, ids: &[Id]) {
        let nodes = &mut self.store.level(level).table.entries;
        for &id in ids.iter().filter(|&&id| id != ABSENT) {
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
            let (nodes, squares) = (self.store.nodes(level), &mut lists.four.keys);
            squares.clear();
            squares.extend(batch.iter().map(|&id| nodes[id as usize].quarters));
            self.intern_centres(squares, 1 << self.span.exponent.min(level - 2), &mut lists.ids)?;
        } else {
            lists.nine.ask_nine(self.store, level, batch);
            self.answer(level - 1, &mut lists.nine)?;
            self.finish_branches(level, lists)
                .inspect_err(|_| self.hold(level - 1, &lists.nine.ids))?;
        }
        let nodes = &mut self.store.level(level).table.entries;
        batch.iter().zip(&lists.ids).for_each(|(&id, &result)| nodes[id as usize].result = result);
        Ok(())
    }

    /// From the nine results of each node to its own, which it leaves in `lists.ids`.
    fn finish_branches(&mut self, level: u32, lists: &mut Lists) -> Result<(), Interruption> {
        let (Lists { nine, four, ids }, below) = (lists, level - 1);
        if self.span.exponent >= level - 2 {
            four.ask_four(self.store, below, nine);
            self.answer(below, four)?;
        } else {
            // A short step is over already, and needs only the centres of the four.
            four.keys.clear();
            four.keys.extend(nine.fours().flatten());
            if below == BASE_LEVEL {
                self.intern_centres(&four.keys, 0, &mut four.results)?;
            } else {
                let nodes = self.store.nodes(below - 1);
                for key in &mut four.keys {
                    *key = std::array::from_fn(|i| nodes[key[i] as usize].quarters[3 - i]);
                }
                self.intern(below - 1, &four.keys, &mut four.results)?;
            }
        }
        self.intern(below, four.results.as_chunks().0, ids)
    }

    /// The centre of each square of leaves, after so many generations.
    fn intern_centres(
        &mut self,
        squares: &[Quarters],
        generations: u32,
        ids: &mut Vec<Id>,
    ) -> Result<(), Interruption> {
        self.store.make_room(BLOCK_LEVEL, squares.len(), self.overseer)?;
        let (table, Scratch { centres, absent, .. }) = (&mut self.store.leaves, &mut *self.scratch);
        centres.resize(centres.len().max(squares.len()), Leaf::EMPTY);
        ids.resize(squares.len(), 0);
        let (simd, program, backgrounds) = (self.store.simd, self.program, self.span.backgrounds);
        let leaves = &table.entries[..];
        let size = piece_size_of_squares(squares.len());
        share(
            squares.chunks(size).zip(centres.chunks_mut(size)).zip(ids.chunks_mut(size)),
            |((squares, centres), ids)| {
                let fetch =
                    |square: &Quarters| square.iter().for_each(|&id| prefetch(leaves, id as usize));
                squares.iter().take(4).for_each(fetch);
                with_logic!(simd, program, (simd, logic) => {
                    for (index, square) in squares.iter().enumerate() {
                        squares.get(index + 4).into_iter().for_each(fetch);
                        let square = square.map(|id| &leaves[id as usize]);
                        centres[index] = base::centre_after(simd, logic, square, generations, backgrounds);
                    }
                    table.find_all(simd, &centres[..squares.len()], ids, |_, _, _| {});
                });
            },
        );
        let absent = places_of(simd, ABSENT, ids, absent);
        dispatch!(simd, simd => table.add_absent(simd, centres, ids, absent));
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
        ids.resize(keys.len(), 0);
        let size = 4 * piece_size(keys.len().div_ceil(4));
        share(keys.chunks(size).zip(ids.chunks_mut(size)), |(keys, ids)| {
            dispatch!(simd, simd => table.find_all(simd, keys, ids, |_, _, _| {}));
        });
        let absent = places_of(simd, ABSENT, ids, &mut self.scratch.absent);
        dispatch!(simd, simd => table.add_absent(simd, keys, ids, absent));
        Ok(())
    }
}

/// Where `wanted` is in `ids`, listed in `room`.
#[inline(always)]
fn places_of<'a>(level: Level, wanted: Id, ids: &[Id], room: &'a mut Vec<u32>) -> &'a [u32] {
    room.resize(room.len().max(ids.len() + 16), 0);
    let ((groups, rest), mut count) = (ids.as_chunks::<16>(), 0);
    dispatch!(level, simd => {
        for (first, group) in (0..).step_by(16).zip(groups) {
            let mut hits = u32x16::load_array_ref(simd, group).simd_eq(wanted).to_bitmask();
            let (places, found) = (&mut room[count..][..16], hits.count_ones() as usize);
            // Four at a time, whether or not there are so many, spares most mispredictions.
            for four in places.as_chunks_mut::<4>().0 {
                for place in four {
                    *place = first + hits.trailing_zeros();
                    hits &= hits.wrapping_sub(1);
                }
                if hits == 0 {
                    break;
                }
            }
            count += found;
        }
    });
    for (place, &id) in (16 * groups.len() as u32..).zip(rest) {
        room[count] = place;
        count += usize::from(id == wanted);
    }
    &room[..count]
}
