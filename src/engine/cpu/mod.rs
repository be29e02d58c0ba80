//! Tiles in main memory, stepped by a SIMD kernel on all cores.

mod activity;
mod census;
mod kernel;
mod lanes;
mod stepping;
mod window;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Level;
use rayon::prelude::*;

use super::{
    Counts, EngineError, Kind,
    canvas::Canvas,
    simd::Program,
    tiles::{
        BLOCKS_ACROSS, Bitmap, HALO, Interleaved, Links, Placement, Sample, Slot, Step, Store,
        Summary, TILE_SIDE, block, deinterleave, interleave,
    },
};
use crate::pattern::{BLOCK_LEVEL, BLOCK_SIDE, Ink};
use crate::rule::Rule;
use activity::{Activity, Strips};
use census::Census;

/// With fewer tiles than this, waking other threads costs more than it saves.
const PARALLEL_TILES: usize = 48;
const BYTES_PER_SLOT: usize = 2 * size_of::<Tile>() + 256;

#[repr(align(64))]
struct Tile([Interleaved; TILE_SIDE]);

static EMPTY: Tile = Tile([[0; 8]; TILE_SIDE]);

impl Tile {
    fn new() -> Box<Self> {
        Box::new(Self(EMPTY.0))
    }

    fn bitmap(&self) -> Bitmap {
        let mut bitmap = [[0; _]; _];
        for (plain, row) in bitmap.iter_mut().zip(&self.0).filter(|(_, row)| **row != [0; 8]) {
            *plain = deinterleave(row);
        }
        bitmap
    }
}

pub struct CpuStore {
    program: Program,
    level: Level,
    memory: u64,
    /// The present generation, and the one a step before. A tile has no memory until it has cells.
    present: Vec<Option<Box<Tile>>>,
    other: Vec<Option<Box<Tile>>>,
    links: Vec<Links>,
    activity: Vec<Activity>,
    /// `None` where it is out of date.
    census: Vec<Option<Census>>,
    /// The slots that changed in the last step or were painted since.
    changed: Vec<Slot>,
    /// The step under way.
    progress: Option<stepping::Progress>,
    last_awake: u32,
    populations: [AtomicU64; HALO],
    sample: Sample,
}

impl CpuStore {
    /// `level` is the instruction set, and `memory` the most bytes to use.
    pub fn new(rule: Rule, level: Level, memory: u64) -> Self {
        Self {
            program: Program::new(&rule.table),
            level,
            memory,
            present: vec![None],
            other: vec![None],
            links: vec![Links::ALONE],
            activity: vec![Activity::default()],
            census: vec![None],
            changed: Vec::new(),
            progress: None,
            last_awake: 0,
            populations: Default::default(),
            sample: Sample::default(),
        }
    }

    fn take_census(&mut self) {
        let level = self.level;
        let count =
            |((census, tile), activity): ((&mut Option<Census>, &Option<Box<Tile>>), &Activity)| {
                census.get_or_insert_with(|| {
                    tile.as_ref().map_or_else(Census::default, |tile| {
                        Census::of(level, tile, activity.occupied.whole)
                    })
                });
            };
        if self.census.iter().filter(|census| census.is_none()).count() < 16 * PARALLEL_TILES {
            self.census.iter_mut().zip(&self.present).zip(&self.activity).for_each(count);
        } else {
            self.census.par_iter_mut().zip(&self.present).zip(&self.activity).for_each(count);
        }
    }
}

/// Maps on all cores if there is enough to do.
fn map_tiles<T: Send, U: Send>(items: Vec<T>, each: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    match items.len() {
        ..PARALLEL_TILES => items.into_iter().map(each).collect(),
        _ => items.into_par_iter().map(each).collect(),
    }
}

impl Store for CpuStore {
    const KIND: Kind = Kind::Cpu;
    const CAN_COUNT: bool = true;

    fn check_room(&self, slots: u128) -> Result<(), EngineError> {
        let fits = slots <= u128::from(self.memory / BYTES_PER_SLOT as u64).min(Slot::MAX.into());
        if fits { Ok(()) } else { Err(EngineError::OutOfMemory(Kind::Cpu, self.memory)) }
    }

    fn resize(&mut self, slots: usize) -> Result<(), EngineError> {
        self.check_room(slots as u128)?;
        self.present.resize_with(slots, || None);
        self.other.resize_with(slots, || None);
        self.links.resize(slots, Links::ALONE);
        self.activity.resize(slots, Activity::default());
        self.census.resize(slots, None);
        self.changed.retain(|&slot| (slot as usize) < slots);
        Ok(())
    }

    fn link(&mut self, links: &[(Slot, Links)]) {
        for &(slot, links) in links {
            self.links[slot as usize] = links;
        }
    }

    fn paint(
        &mut self,
        slots: &[Slot],
        brush: &(dyn Fn(usize) -> Bitmap + Sync),
        ink: Ink,
    ) -> Result<(), EngineError> {
        let tiles =
            slots.iter().map(|&slot| self.present[slot as usize].take()).enumerate().collect();
        let ink = if ink == Ink::Alive { u32::MAX } else { 0 };
        let painted = map_tiles(tiles, |(index, tile): (usize, Option<Box<Tile>>)| {
            let mut tile = tile.unwrap_or_else(Tile::new);
            for (row, brush) in
                tile.0.iter_mut().zip(&brush(index)).filter(|(_, brush)| **brush != [0; _])
            {
                let brush = interleave(brush);
                *row = std::array::from_fn(|k| row[k] & !brush[k] | brush[k] & ink);
            }
            tile
        });
        for (&slot, tile) in slots.iter().zip(painted) {
            // Marking all of it as changed makes the next step rewrite the whole of the other copy.
            self.activity[slot as usize] = Activity { changed: Strips::ALL, occupied: Strips::ALL };
            (self.present[slot as usize], self.other[slot as usize]) = (Some(tile), None);
            self.census[slot as usize] = None;
        }
        self.changed.extend(slots);
        self.changed.sort_unstable();
        self.changed.dedup();
        Ok(())
    }

    fn step(&mut self, step: Step) -> Result<bool, EngineError> {
        Ok(self.continue_step(step))
    }

    fn populations(&self) -> [u64; HALO] {
        self.populations.each_ref().map(|population| population.load(Relaxed))
    }

    fn finish(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    fn request_sample(&mut self) -> Result<(), EngineError> {
        self.sample = Sample {
            flags: self.activity.iter().map(Activity::flags).collect(),
            awake: self.last_awake,
        };
        Ok(())
    }

    fn take_sample(&mut self) -> Result<Sample, EngineError> {
        Ok(std::mem::take(&mut self.sample))
    }

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Bitmap>, EngineError> {
        Ok(map_tiles(slots.to_vec(), |slot| {
            self.present[slot as usize].as_deref().unwrap_or(&EMPTY).bitmap()
        }))
    }

    fn summaries(&mut self) -> Result<Vec<Summary>, EngineError> {
        self.take_census();
        Ok(self.census.iter().flatten().map(|census| census.summary).collect())
    }

    fn draw(
        &mut self,
        tiles: &[Placement],
        shift: u32,
        size: [u32; 2],
    ) -> Result<Counts, EngineError> {
        let mut canvas = Canvas::new(size, shift);
        let blocks =
            || (0..BLOCKS_ACROSS * BLOCKS_ACROSS).map(|i| (i % BLOCKS_ACROSS, i / BLOCKS_ACROSS));
        if shift >= BLOCK_LEVEL {
            self.take_census();
        }
        for &Placement { slot, x, y } in tiles {
            let (Some(tile), census) = (&self.present[slot as usize], &self.census[slot as usize])
            else {
                continue;
            };
            if let Some(census) = census.as_ref().filter(|_| shift >= BLOCK_LEVEL) {
                for (column, row) in blocks() {
                    let [x, y] =
                        [x + column as i32, y + row as i32].map(|n| n >> (shift - BLOCK_LEVEL));
                    canvas.add(x, y, census.blocks[row][column].into());
                }
            } else {
                let bitmap = tile.bitmap();
                for (column, row) in blocks() {
                    let [dx, dy] = [column, row].map(|n| (n * BLOCK_SIDE) as i32);
                    canvas.draw_block(
                        (x + dx) >> shift,
                        (y + dy) >> shift,
                        &block(&bitmap, column, row),
                    );
                }
            }
        }
        Ok(canvas.into_counts())
    }

    fn memory(&self) -> u64 {
        let tiles = self.present.iter().chain(&self.other).flatten().count();
        (tiles * size_of::<Tile>() + self.links.len() * (BYTES_PER_SLOT - 2 * size_of::<Tile>()))
            as u64
    }
}
