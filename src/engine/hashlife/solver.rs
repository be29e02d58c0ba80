//! Finds results a level at a time.
//!
//! The textbook recursion waits for one cache miss after another. Here a batch of nodes asks for
//! all its nine-way results together, then all its four-way ones, and each look-up is prefetched.

use fearless_simd::{dispatch, prelude::*};

use super::{
    base::Step,
    node::{Id, Leaf, PENDING, Quarters, UNKNOWN},
    probes::Pipeline,
    sharing::{MOST_PIECES, piece_size, share},
    store::{Interruption, Overseer, Span, Store},
    table::ABSENT,
    wave::{Questions, Stage, WAVE, Wave},
};
use crate::{
    engine::simd::{Program, hints::prefetch},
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
    squares: Vec<Quarters>,
    centres: Vec<Leaf>,
    ids: Vec<Id>,
    /// For each piece of shared work.
    probes: Box<[Pipeline; MOST_PIECES]>,
    /// By level and id, the results that the last step was holding when it was interrupted.
    pub held: Vec<(u32, Id)>,
}

/// Those of one level.
#[derive(Default)]
struct Lists {
    waves: Vec<Wave>,
    /// The distinct nodes of the level below that lack a result.
    missing: Vec<Id>,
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
            let span = Span { doublings: self.span.doublings.min(level - BASE_LEVEL), ..self.span };
            if self.store.span(level) != span {
                self.forget_results(level)?;
                self.store.level(level).span = span;
            }
        }
        if self.store.nodes(level)[id as usize].result == UNKNOWN {
            dispatch!(self.store.simd, simd => self.solve(simd, level, &[id]))?;
        }
        Ok(self.store.nodes(level)[id as usize].result)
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

    fn solve<S: Simd>(&mut self, simd: S, level: u32, batch: &[Id]) -> Result<(), Interruption> {
        simd.vectorize(
            #[inline(always)]
            || {
                self.work += batch.len();
                if self.work >= 4 * self.batch {
                    self.work = 0;
                    (self.overseer)(self.store, 0)?;
                }
                if level == BASE_LEVEL {
                    return self.solve_base(batch);
                }
                let mut lists = self.scratch.spare_lists.pop().unwrap_or_default();
                let solved = self.solve_branches(simd, level, batch, &mut lists);
                self.scratch.spare_lists.push(lists);
                solved
            },
        )
    }

    #[inline(always)]
    fn solve_branches<S: Simd>(
        &mut self,
        simd: S,
        level: u32,
        batch: &[Id],
        Lists { waves, missing }: &mut Lists,
    ) -> Result<(), Interruption> {
        let (count, below) = (batch.len().div_ceil(WAVE), level - 1);
        if waves.len() < count {
            waves.resize_with(count, Wave::default);
            missing.resize(9 * WAVE * count, 0);
        }
        let waves = &mut waves[..count];
        self.look_up(simd, Stage::Nine, level, batch, waves);
        self.answer(simd, below, waves, |wave| &mut wave.nine, missing)?;
        let four = if self.span.doublings >= level - BASE_LEVEL {
            self.look_up(simd, Stage::Four, level, batch, waves);
            self.answer(simd, below, waves, |wave| &mut wave.four, missing)
        } else {
            waves.iter_mut().try_for_each(|wave| self.take_centres(below, wave))
        };
        if let Err(interruption) =
            four.and_then(|()| self.store.make_room(below, batch.len(), self.overseer))
        {
            waves.iter().for_each(|wave| self.hold(below, &wave.nine));
            return Err(interruption);
        }

        self.look_up(simd, Stage::Join, level, batch, waves);
        let (nodes, table) = self.store.level_and_below(level);
        for (Wave { joined, four, .. }, batch) in waves.iter().zip(batch.chunks(WAVE)) {
            for ((&id, &found), key) in batch.iter().zip(joined).zip(four.results.as_chunks().0) {
                nodes[id as usize].result =
                    if found == ABSENT { table.intern(simd, key) } else { found };
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn look_up<S: Simd>(
        &mut self,
        simd: S,
        stage: Stage,
        level: u32,
        batch: &[Id],
        waves: &mut [Wave],
    ) {
        let (store, probes) = (&*self.store, &mut self.scratch.probes);
        if waves.len() == 1 {
            return stage.look_up(simd, store, level, batch, waves, &mut probes[0]);
        }
        let size = piece_size(batch.len()).div_ceil(WAVE);
        let pieces = waves.chunks_mut(size).zip(batch.chunks(size * WAVE)).zip(probes.iter_mut());
        share(
            pieces,
            |((waves, batch), probes)| dispatch!(store.simd, simd => stage.look_up(simd, store, level, batch, waves, probes)),
        );
    }

    /// Finds the results that some of the waves' questions still lack.
    #[inline(always)]
    fn answer<S: Simd>(
        &mut self,
        simd: S,
        level: u32,
        waves: &mut [Wave],
        questions: impl Fn(&mut Wave) -> &mut Questions,
        missing: &mut [Id],
    ) -> Result<(), Interruption> {
        let open = waves.iter_mut().map(|wave| questions(wave).open.count).sum();
        if open == 0 {
            return Ok(());
        }
        let mut solved = self.store.make_room(level, open, self.overseer);
        let mut count = 0;
        if solved.is_ok() {
            let table = &mut self.store.level(level).table;
            for wave in waves.iter_mut() {
                let Questions { keys, ids, open, .. } = questions(wave);
                for place in open.places() {
                    if ids[place] == ABSENT {
                        ids[place] = table.intern(simd, &keys[place]);
                    }
                    // Without a branch, which would often be mispredicted.
                    let result = &mut table.entries[ids[place] as usize].result;
                    missing[count] = ids[place];
                    count += usize::from(*result == UNKNOWN);
                    *result = (*result).min(PENDING);
                }
            }
            solved = missing[..count]
                .chunks(self.batch)
                .try_for_each(|batch| self.solve(simd, level, batch));
        }
        if solved.is_err() {
            waves.iter_mut().for_each(|wave| self.hold(level, questions(wave)));
            return solved;
        }
        let nodes = self.store.nodes(level);
        for wave in waves.iter_mut() {
            let Questions { ids, results, open, .. } = questions(wave);
            for place in open.places() {
                results[place] = nodes[ids[place] as usize].result;
            }
        }
        Ok(())
    }

    /// While unwinding: notes the results found so far, and unmarks the nodes still without one.
    #[cold]
    fn hold(&mut self, level: u32, questions: &Questions) {
        let nodes = &mut self.store.level(level).table.entries;
        for id in questions.asked().filter(|&id| id != ABSENT) {
            match &mut nodes[id as usize].result {
                unknown @ PENDING.. => *unknown = UNKNOWN,
                _ => self.scratch.held.push((level, id)),
            }
        }
    }

    /// A short step is over after the nine, and needs only the centres of the four.
    fn take_centres(&mut self, level: u32, wave: &mut Wave) -> Result<(), Interruption> {
        wave.list_four();
        let Questions { keyed: count, keys, results, .. } = &mut wave.four;
        if level == BASE_LEVEL {
            return self.intern_centres(&keys[..*count], 0, &mut results[..*count]);
        }
        self.store.make_room(level - 1, *count, self.overseer)?;
        let (simd, table) = (self.store.simd, &mut self.store.level(level - 1).table);
        keys[..*count].as_flattened().iter().for_each(|&id| prefetch(&table.entries, id as usize));
        for key in &mut keys[..*count] {
            *key = std::array::from_fn(|i| table.entries[key[i] as usize].quarters[3 - i]);
        }
        results[..*count].fill(0);
        let probes = &mut self.scratch.probes[0][0];
        dispatch!(simd, simd => {
            probes.start_nodes(simd, table, keys, *count);
            probes.choose_ids(simd, table);
            probes.finish(table, keys, |place, id, _| results[place] = id);
            table.intern_absent(simd, keys, &mut results[..*count]);
        });
        Ok(())
    }

    fn solve_base(&mut self, batch: &[Id]) -> Result<(), Interruption> {
        let (mut squares, mut ids) =
            (std::mem::take(&mut self.scratch.squares), std::mem::take(&mut self.scratch.ids));
        let nodes = self.store.nodes(BASE_LEVEL);
        squares.clear();
        squares.extend(batch.iter().map(|&id| nodes[id as usize].quarters));
        ids.resize(ids.len().max(batch.len()), 0);
        self.intern_centres(&squares, self.span.generations, &mut ids[..batch.len()])?;
        let nodes = &mut self.store.level(BASE_LEVEL).table.entries;
        batch.iter().zip(&ids).for_each(|(&id, &result)| nodes[id as usize].result = result);
        (self.scratch.squares, self.scratch.ids) = (squares, ids);
        Ok(())
    }

    fn intern_centres(
        &mut self,
        squares: &[Quarters],
        generations: u32,
        ids: &mut [Id],
    ) -> Result<(), Interruption> {
        self.store.make_room(BLOCK_LEVEL, squares.len(), self.overseer)?;
        let Scratch { centres, probes, .. } = self.scratch;
        let step = Step { program: self.program, generations, backgrounds: self.span.backgrounds };
        step.intern_centres(self.store, squares, ids, centres, &mut probes[..]);
        Ok(())
    }
}
