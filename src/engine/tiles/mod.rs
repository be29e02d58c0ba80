//! The bookkeeping of an engine that keeps the plane as tiles of 224×224 cells.
//!
//! A *step* runs up to 16 generations on each tile's *window*: the tile and a 16-cell halo from its
//! neighbours. A tile sleeps through a step if its window did not change in the last. A ring of
//! empty tiles round the occupied ones gives the pattern room to grow. The cells themselves are in
//! a [`Store`].

mod bitmap;
mod draw;
mod layout;
mod map;
mod store;
mod transfer;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use bitmap::{BLOCKS_ACROSS, Bitmap, Interleaved, block, deinterleave, interleave};
pub use store::{Links, NEIGHBOURS, Placement, Sample, Slot, Step, Store, Summary, Wake, flags};

use super::{Attendant, Engine, EngineError, Extent, Image, Kind, Scene, Viewport};
use crate::pattern::{Cells, Document, Ink, Pattern, Point, Rect};
use crate::rule::Rule;
use layout::{Layout, Overlap};
use map::TileMap;

pub const TILE_SIDE: usize = 224;
/// The depth of the halo, and so the most generations in a step.
pub const HALO: usize = 16;
/// A step of this length also puts periods 3, 6 and 12 to sleep.
const SLEEPY_STRIDE: u32 = 12;
/// The ring lasts 224 generations from the sample it was made from. A sample is used one period
/// after it is asked for, so that its readback overlaps work, and then serves for one more.
const SAMPLE_PERIOD: u32 = TILE_SIDE as u32 / 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Schedule {
    /// Step every tile every time, and on a bounded grid keep them all, so that a benchmark counts
    /// only work that was done.
    pub sleepless: bool,
    /// Generations in a step, instead of the engine's choice.
    pub stride: Option<u32>,
}

pub struct TileEngine<S> {
    store: S,
    rule: Rule,
    map: TileMap,
    schedule: Schedule,
    generation: BigUint,
    /// Generations since the pending sample was asked for.
    sample_age: u32,
    stride: u32,
    /// Tiles can sleep only through a step like the last.
    last_step: Option<Step>,
}

impl<S: Store> TileEngine<S> {
    pub fn new(store: S, document: &Document, schedule: Schedule) -> Result<Self, EngineError> {
        let anchor = match &document.cells {
            Cells::Pattern(pattern) => pattern.corner(),
            Cells::Soup(_, corner) => corner,
        };
        let mut engine = Self {
            store,
            rule: document.rule,
            map: TileMap::new(Layout::new(document.rule.grid, anchor)),
            schedule,
            generation: document.generation.clone(),
            sample_age: 0,
            stride: HALO as u32,
            last_step: None,
        };
        if schedule.sleepless
            && let (Some(columns), Some(rows)) = engine.map.layout.tile_ranges()
        {
            engine.claim_area(columns, rows)?;
        }
        match &document.cells {
            Cells::Pattern(pattern) => engine.paint(pattern, Ink::Alive)?,
            Cells::Soup(soup, corner) => engine.paint_soup(soup, corner)?,
        }
        engine.store.request_sample()?;
        engine.store.finish()?;
        Ok(engine)
    }

    /// Brings the ring and the stride up to date with the pending sample, and asks for the next.
    fn use_sample(&mut self) -> Result<(), EngineError> {
        let sample = self.store.take_sample()?;
        let followed = self.follow(&sample);
        // After a failure the age stands, so the next step tries again with this fresh sample.
        self.store.request_sample()?;
        followed?;
        self.sample_age = 0;
        match sample.awake as f64 / self.map.occupied() as f64 {
            ..0.5 => self.stride = SLEEPY_STRIDE,
            0.75.. => self.stride = HALO as u32,
            _ => {}
        }
        Ok(())
    }

    fn follow(&mut self, sample: &Sample) -> Result<(), EngineError> {
        let (filled, emptied) = self.map.compare(&sample.flags);
        self.claim(&filled)?;
        if !self.schedule.sleepless {
            self.map.vacate(&emptied);
        }
        self.store.link(&self.map.take_new_links());
        if self.map.is_sparse() {
            self.compact()?;
        }
        Ok(())
    }

    /// Marks tiles as occupied, making room for them and their rings.
    fn claim(&mut self, keys: &[layout::Key]) -> Result<(), EngineError> {
        let slots = self.map.slots_after_occupying(keys);
        if slots > self.map.slots() {
            self.store.resize(slots)?;
        }
        self.map.occupy(keys);
        self.store.link(&self.map.take_new_links());
        Ok(())
    }

    fn step_length(&self, remaining: u32) -> u32 {
        let stride = self.schedule.stride.unwrap_or(self.stride);
        stride.min(remaining).min(self.map.layout.longest_step())
    }

    fn prepare_step(&mut self, remaining: u32) -> Result<Step, EngineError> {
        if self.sample_age + self.step_length(remaining) > SAMPLE_PERIOD {
            self.use_sample()?;
        }
        let generations = self.step_length(remaining);
        let backgrounds = self.rule.backgrounds(&self.generation);
        let wake = if self.schedule.sleepless {
            Wake::All
        } else if self
            .last_step
            .is_some_and(|last| (last.generations, last.backgrounds) == (generations, backgrounds))
        {
            Wake::Changed
        } else {
            Wake::Occupied
        };
        Ok(Step { generations, backgrounds, wake, is_counted: false })
    }

    /// Tells whether `attend` asked to stop meanwhile.
    fn take_step(&mut self, step: Step, attend: &mut Attendant<'_>) -> Result<bool, EngineError> {
        let mut stop = false;
        while !self.store.step(step)? {
            stop |= attend(self).is_break();
        }
        self.generation += step.generations;
        self.sample_age += step.generations;
        self.last_step = Some(step);
        Ok(stop)
    }
}

impl<S: Store> Scene for TileEngine<S> {
    fn generation(&self) -> &BigUint {
        &self.generation
    }

    fn draw(&mut self, viewport: &Viewport) -> Result<Image, EngineError> {
        let viewport = viewport.aligned_to(self.map.layout.origin());
        let (placements, shift) = draw::place_tiles(&self.map, &viewport);
        let counts = self.store.draw(&placements, shift, [viewport.width, viewport.height])?;
        Ok(Image { counts, full: 4_f32.powi(viewport.shift.min(60) as i32), viewport })
    }
}

impl<S: Store> Engine for TileEngine<S> {
    fn kind(&self) -> Kind {
        S::KIND
    }

    fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError> {
        let started = Instant::now();
        let mut stop = false;
        while self.generation < *target && !stop {
            if self.map.occupied() == 0 {
                // By doublings, so that the attendant can still hold it back.
                self.generation = target.clone().min(2_u32 * &self.generation + 1024_u32);
                stop = attend(self).is_break();
                continue;
            }
            let step =
                self.prepare_step((target - &self.generation).to_u32().unwrap_or(u32::MAX))?;
            stop = self.take_step(step, attend)?;
            stop |= started.elapsed() >= budget || attend(self).is_break();
        }
        self.store.finish()
    }

    fn advance_counting(
        &mut self,
        most: u32,
        attend: &mut Attendant<'_>,
    ) -> Result<Vec<BigUint>, EngineError> {
        if !S::CAN_COUNT {
            return super::count_at(&self.generation + 1_u32, self, attend);
        }
        let step = Step { wake: Wake::Occupied, is_counted: true, ..self.prepare_step(most)? };
        self.take_step(step, attend)?;
        let populations = self.store.populations().into_iter().take(step.generations as usize);
        Ok(populations.map(BigUint::from).collect())
    }

    fn paint(&mut self, brush: &Pattern, ink: Ink) -> Result<(), EngineError> {
        self.paint_pattern(brush, ink)
    }

    fn pattern(&mut self) -> Result<Pattern, EngineError> {
        self.read_tiles(|_| true)
    }

    fn pattern_in(&mut self, rect: &Rect) -> Result<Pattern, EngineError> {
        let overlap = self.map.layout.overlap_with(rect);
        Ok(self.read_tiles(|key| overlap(key) != Overlap::None)?.cropped(rect))
    }

    fn population_in(&mut self, rect: &Rect) -> Result<BigUint, EngineError> {
        let (overlap, summaries) = (self.map.layout.overlap_with(rect), self.store.summaries()?);
        let inside = self.map.iter().filter(|&(_, key)| overlap(key) == Overlap::Whole);
        let inside: u64 =
            inside.map(|(slot, _)| u64::from(summaries[slot as usize].population)).sum();
        Ok(self.read_tiles(|key| overlap(key) == Overlap::Part)?.cropped(rect).population()
            + inside)
    }

    fn extent(&mut self) -> Result<Extent, EngineError> {
        let summaries = self.store.summaries()?;
        let mut population = 0_u64;
        let (mut low, mut high) = ([i128::MAX; 2], [i128::MIN; 2]);
        for (slot, key) in self.map.iter() {
            let Summary { population: count @ 1.., bounds } = summaries[slot as usize] else {
                continue;
            };
            population += u64::from(count);
            for (axis, start) in key.first_cell().into_iter().enumerate() {
                low[axis] = low[axis].min(start + i128::from(bounds[axis]));
                high[axis] = high[axis].max(start + i128::from(bounds[axis + 2]));
            }
        }
        let cell = |[x, y]: [i128; 2]| self.map.layout.origin() + &Point::new(x, y);
        let bounds = (population > 0).then(|| Rect::between(cell(low), &cell(high)));
        Ok(Extent { population: population.into(), bounds })
    }

    fn tiled_area(&self) -> Option<u64> {
        Some((self.map.len() * TILE_SIDE * TILE_SIDE) as u64)
    }

    fn memory(&self) -> u64 {
        self.store.memory()
    }
}
