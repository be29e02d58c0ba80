//! Steps one tile: the twin of shaders/step.wgsl, with a vector's lanes in place of invocations.

use std::{any::Any, cell::Cell, sync::atomic::AtomicU64};

use fearless_simd::{prelude::*, u32x8, u32x16};

use super::{
    EMPTY, Tile,
    activity::{Activity, Job, STRIP_ROWS},
    lanes::{COLUMNS, Rows, WINDOW_SIDE, deal_out, deal_out_mask, gather_in},
    window,
};
use crate::engine::{
    simd::{Logic, hints::prefetch},
    tiles::{HALO, Links, Slot, Step, TILE_SIDE},
};

pub struct Scratch<V> {
    staged: Box<Staged>,
    /// Two generations, by column and then row, with a row more at each end of the strips.
    copies: [Vec<V>; 2],
    /// Like a copy, and set inside the dead edges.
    within_walls: Vec<V>,
    /// Likewise, and set in the core.
    counted: Vec<V>,
    /// Of the tiles so far, after each generation.
    pub populations: [u64; HALO],
}

/// The window's rows, on their way in or out.
#[repr(align(64))]
struct Staged(Rows);

/// Lends this thread's. Making one takes a quarter as long as a glider's step.
pub fn with_scratch<S: Simd>(simd: S, work: impl FnOnce(&mut Scratch<S::u32s>)) {
    thread_local!(static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) });
    let spare = SPARE.take().and_then(|spare| spare.downcast().ok());
    let mut scratch = spare.unwrap_or_else(|| Box::new(new_scratch(simd)));
    work(&mut scratch);
    SPARE.set(Some(scratch));
}

fn new_scratch<S: Simd>(simd: S) -> Scratch<S::u32s> {
    let copy = || vec![S::u32s::splat(simd, 0); COLUMNS * (WINDOW_SIDE / S::u32s::LEN + 2)];
    Scratch {
        staged: Box::new(Staged([[0; 8]; WINDOW_SIDE])),
        copies: [copy(), copy()],
        within_walls: Vec::new(),
        counted: Vec::new(),
        populations: [0; HALO],
    }
}

/// What is the same for every tile of a step.
pub struct Shared<'a, L> {
    pub logic: &'a L,
    pub step: Step,
    pub source: &'a [Option<Box<Tile>>],
    pub populations: &'a [AtomicU64; HALO],
}

impl<L: Logic> Shared<'_, L> {
    /// Tiles hold the cells that differ from this, after so many generations of the step.
    #[inline(always)]
    fn background<S: Simd>(&self, simd: S, done: usize) -> S::u32s {
        S::u32s::splat(
            simd,
            0_u32.wrapping_sub(self.step.backgrounds >> done & u32::from(L::MAY_HAVE_BACKGROUND)),
        )
    }

    #[inline(always)]
    pub fn tile(&self, slot: Slot) -> &Tile {
        self.source[slot as usize].as_deref().unwrap_or(&EMPTY)
    }
}

pub struct Task<'a> {
    pub job: Job,
    pub links: &'a Links,
    pub old: &'a Tile,
    /// Left unallocated while the tile stays empty.
    pub new: &'a mut Option<Box<Tile>>,
    pub activity: &'a mut Activity,
}

/// `upcoming` are tiles that the next task needs, which are fetched a little each generation.
#[inline(always)]
pub fn step<S: Simd>(
    simd: S,
    shared: &Shared<'_, impl Logic>,
    task: &mut Task<'_>,
    upcoming: [&Tile; 2],
    scratch: &mut Scratch<S::u32s>,
) {
    // A whole window is by far the commonest, and gains from loops of known length.
    let (strip_rows, most) =
        (task.job.window.len().div_ceil(2 * S::u32s::LEN) * 2, WINDOW_SIDE / S::u32s::LEN);
    if strip_rows == most {
        step_in_strips(simd, shared, most, task, upcoming, scratch);
    } else {
        step_in_strips(simd, shared, strip_rows, task, upcoming, scratch);
    }
}

#[inline(always)]
fn step_in_strips<S: Simd>(
    simd: S,
    shared: &Shared<'_, impl Logic>,
    strip_rows: usize,
    task: &mut Task<'_>,
    upcoming: [&Tile; 2],
    scratch: &mut Scratch<S::u32s>,
) {
    let (links, rows) = (task.links, task.job.window.clone());
    let Scratch { staged, copies: [now, next], within_walls, counted, populations } = scratch;
    let (staged, mut now, mut next) = (&mut staged.0, &mut now[..], &mut next[..]);

    if links.walls != 0 {
        let limit = |side: usize, open: isize| {
            if links.walls >> side & 1 == 1 { links.inside[side].into() } else { open }
        };
        let (first, last) = (-(HALO as isize), (TILE_SIDE + HALO) as isize);
        let open = [limit(0, first)..limit(2, last), limit(1, first)..limit(3, last)];
        deal_out_mask(simd, open, rows.start, strip_rows, staged, within_walls);
    }
    if shared.step.is_counted {
        let [left, top, right, bottom] = links.inside.map(isize::from);
        let [first, end] = [task.job.core.start, task.job.core.end].map(|row| row as isize);
        let core = [left..right, first.max(top)..end.min(bottom)];
        deal_out_mask(simd, core, rows.start, strip_rows, staged, counted);
    }
    window::gather(simd, rows.clone(), links, task.old, |slot| shared.tile(slot), staged);
    staged[rows.len()..S::u32s::LEN * strip_rows].fill([0; 8]);
    deal_out(shared.background(simd, 0), strip_rows, staged, now);

    for (done, population) in populations[..shared.step.generations as usize].iter_mut().enumerate()
    {
        for tile in upcoming {
            prefetch(tile.0.as_chunks::<{ TILE_SIDE / HALO }>().0, done);
        }
        generation(shared.background(simd, done), shared.logic, strip_rows, now, next);
        if links.walls != 0 {
            let outside = shared.background(simd, done + 1);
            for (cells, &mask) in next.iter_mut().zip(&*within_walls) {
                *cells = *cells & mask | outside & !mask;
            }
        }
        if shared.step.is_counted {
            let background = shared.background(simd, done + 1);
            let mut count = S::u32s::splat(simd, 0);
            for k in 1..9 {
                let column = k * (strip_rows + 2) + 1..(k + 1) * (strip_rows + 2) - 1;
                for (&cells, &mask) in next[column.clone()].iter().zip(&counted[column]) {
                    count += ((cells ^ background) & mask).count_ones();
                }
            }
            *population += u64::from(count.reduce_sum());
        }
        std::mem::swap(&mut now, &mut next);
    }
    gather_in(shared.background(simd, shared.step.generations as usize), strip_rows, now, staged);
    store(simd, staged, task);
}

#[inline(always)]
fn generation<S: Simd, V: SimdInt<S>>(
    background: V,
    logic: &impl Logic,
    rows: usize,
    now: &mut [V],
    next: &mut [V],
) {
    let height = rows + 2;
    let (now, next) = (&mut now[..COLUMNS * height], &mut next[..COLUMNS * height]);
    for k in 1..9 {
        let column = &mut now[k * height..][..height];
        column[0] = match V::LEN {
            4 => background.slide::<3>(column[rows]),
            8 => background.slide::<7>(column[rows]),
            _ => background.slide::<15>(column[rows]),
        };
        column[rows + 1] = column[1].slide::<1>(background);
    }
    for row in 0..height {
        now[row] = now[8 * height + row] << 1;
        now[9 * height + row] = now[height + row] >> 1;
    }
    for k in 1..9 {
        let (left, centre, right) =
            (&now[(k - 1) * height..], &now[k * height..], &now[(k + 1) * height..]);
        logic.column(left, centre, right, &mut next[k * height + 1..][..rows]);
    }
}

/// Writes the core, noting where it changed and where it is alive.
#[inline(always)]
fn store<S: Simd>(simd: S, staged: &mut Rows, task: &mut Task<'_>) {
    let [left, top, right, bottom] = task.links.inside.map(usize::from);
    let core = task.job.core.clone();
    let rows = &mut staged[(core.start as isize - task.job.window.start) as usize..][..core.len()];
    if task.links.at_edge() {
        let outside = core.clone().zip(&mut *rows).filter(|(y, _)| !(top..bottom).contains(y));
        outside.for_each(|(_, row)| *row = [0; 8]);
    }
    let columns = u32x8::load_array(simd, window::columns(left as isize..right as isize));
    let (columns, none) = (columns.combine(columns), u32x16::splat(simd, 0));
    let mut activity = *task.activity;
    for (strip, rows) in (core.start / STRIP_ROWS..).zip(rows.as_chunks::<STRIP_ROWS>().0) {
        let old = task.old.0[strip * STRIP_ROWS..][..STRIP_ROWS].as_flattened();
        let (mut changed, mut alive, mut pairs) = (none, none, [none; STRIP_ROWS / 2]);
        for (i, pair) in pairs.iter_mut().enumerate() {
            *pair = u32x16::from_slice(simd, &rows.as_flattened()[16 * i..][..16]) & columns;
            changed |= *pair ^ u32x16::from_slice(simd, &old[16 * i..][..16]);
            alive |= *pair;
        }
        activity.changed.set(strip, changed);
        activity.occupied.set(strip, alive);
        if activity.occupied.whole >> strip & 1 == 1 || task.new.is_some() {
            let new = task.new.get_or_insert_with(Tile::new).0[strip * STRIP_ROWS..][..STRIP_ROWS]
                .as_flattened_mut();
            for (i, pair) in pairs.iter().enumerate() {
                pair.store_slice(&mut new[16 * i..][..16]);
            }
        }
    }
    *task.activity = activity;
}
