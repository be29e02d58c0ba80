//! One step: finding the awake tiles, and sharing them among the cores.

use std::{mem::take, sync::atomic::Ordering::Relaxed};

use fearless_simd::Simd;
use rayon::prelude::*;

use super::{
    CpuStore, EMPTY, PARALLEL_TILES,
    activity::{self, Activity, Strips},
    kernel::{self, Shared, Task},
};
use crate::engine::{
    simd::{Logic, with_logic},
    tiles::{HALO, Slot, Step, TILE_SIDE, Wake},
};

/// A few milliseconds of work for one core.
const SLICE_PER_CORE: usize = 2048;

pub struct Progress {
    /// In order of slot, with each tile's activity after the step.
    awake: Vec<(Slot, Activity)>,
    done: usize,
}

impl CpuStore {
    /// Runs a slice of the awake tiles, and tells whether that completed the step.
    pub(super) fn continue_step(&mut self, step: Step) -> bool {
        let mut progress = self.progress.take().unwrap_or_else(|| {
            self.populations = Default::default();
            Progress { awake: self.candidates(step.wake), done: 0 }
        });
        let remaining = &mut progress.awake[progress.done..];
        let count = match remaining.len() {
            few @ ..SLICE_PER_CORE => few,
            many => many.min(SLICE_PER_CORE * rayon::current_num_threads()),
        };
        self.run(&mut remaining[..count], step);
        progress.done += count;
        if progress.done < progress.awake.len() {
            self.progress = Some(progress);
            return false;
        }

        std::mem::swap(&mut self.present, &mut self.other);
        self.last_awake = progress.awake.len() as u32;
        self.changed.clear();
        for (slot, activity) in progress.awake {
            self.activity[slot as usize] = activity;
            if activity.changed.whole != 0 {
                self.changed.push(slot);
                self.census[slot as usize] = None;
            }
        }
        true
    }

    /// The tiles that may have work to do, found without looking at those that sleep.
    fn candidates(&self, wake: Wake) -> Vec<(Slot, Activity)> {
        let mut marks = vec![0_u64; self.links.len().div_ceil(64)];
        let mut mark = |slot: Slot, on: bool| {
            marks[slot as usize / 64] |= u64::from(on && slot != 0) << (slot % 64)
        };
        let mut stir = |slot: Slot, strips: Strips| {
            let links = &self.links[slot as usize];
            mark(slot, strips.whole != 0);
            links
                .neighbours
                .into_iter()
                .zip(strips.reach(links))
                .for_each(|(slot, reached)| mark(slot, reached));
        };
        self.changed.iter().for_each(|&slot| stir(slot, self.activity[slot as usize].changed));
        match wake {
            Wake::Changed => {}
            Wake::Occupied => {
                (0..).zip(&self.activity).for_each(|(slot, activity)| stir(slot, activity.occupied))
            }
            Wake::All => (0..self.links.len() as Slot).for_each(|slot| stir(slot, Strips::ALL)),
        }
        let mut awake = Vec::with_capacity(2 * self.changed.len());
        for (first, mut bits) in (0..).step_by(64).zip(marks) {
            while bits != 0 {
                let slot: Slot = first + bits.trailing_zeros();
                awake.push((
                    slot,
                    Activity { changed: Strips::default(), ..self.activity[slot as usize] },
                ));
                bits &= bits - 1;
            }
        }
        awake
    }

    fn run(&mut self, awake: &mut [(Slot, Activity)], step: Step) {
        let (mut destinations, mut next_slot) = (self.other.iter_mut(), 0);
        let mut tasks: Vec<Task<'_>> = Vec::with_capacity(awake.len());
        tasks.extend(awake.iter_mut().filter_map(|(slot, activity)| {
            let (slot, links) = (*slot as usize, &self.links[*slot as usize]);
            let job = activity::plan(&self.activity, slot, links, step.wake)?;
            let new = destinations.nth(slot - std::mem::replace(&mut next_slot, slot + 1))?;
            Some(Task {
                job,
                links,
                old: self.present[slot].as_deref().unwrap_or(&EMPTY),
                new,
                activity,
            })
        }));
        let (source, populations) = (&self.present, &self.populations);
        with_logic!(self.level, &self.program, (simd, logic) => run_tasks(simd, &Shared { logic, step, source, populations }, &mut tasks));
    }
}

fn run_tasks<S: Simd>(simd: S, shared: &Shared<'_, impl Logic>, tasks: &mut [Task<'_>]) {
    let run = |mut tasks: &mut [Task<'_>]| {
        kernel::with_scratch(simd, |scratch| {
            while let Some(task) = tasks.split_off_first_mut() {
                // Tiles mostly come in reading order, so the others that it reads are in the cache.
                let upcoming = tasks.first().map_or([&EMPTY; 2], |next| {
                    [shared.tile(next.links.neighbours[4]), next.new.as_deref().unwrap_or(&EMPTY)]
                });
                simd.vectorize(
                    #[inline(always)]
                    || kernel::step(simd, shared, task, upcoming, scratch),
                );
            }
            if shared.step.is_counted {
                for (total, count) in shared.populations.iter().zip(take(&mut scratch.populations))
                {
                    total.fetch_add(count, Relaxed);
                }
            }
        })
    };
    // Loading and storing a window cost as much as about six generations of it.
    let rows: usize = tasks.iter().map(|task| task.job.window.len()).sum();
    let work = rows * (shared.step.generations as usize + 6) / (TILE_SIDE * (HALO + 6));
    if work < PARALLEL_TILES / 2 || rayon::current_num_threads() == 1 {
        run(tasks);
    } else {
        tasks.par_chunks_mut(PARALLEL_TILES / 4).for_each(run);
    }
}
