//! HashLife, for regular patterns and distant generations.
//!
//! Equal squares of cells are one node, and a node 2^k cells wide remembers its *result*: its
//! centre after up to 2^(k-2) generations, which nothing outside it can affect. A result is made
//! from thirteen results of the level below, so whatever recurs in space or time is computed once.
//! A distant generation is reached by its binary digits, from the lowest up. The base case does
//! the lowest four at once.

mod base;
mod collector;
mod helper;
mod index;
mod list;
mod marks;
mod mirror;
mod node;
mod probes;
mod root;
mod sharing;
mod solver;
mod store;
mod stride;
mod table;
mod wave;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{
    Attendant, Engine, EngineError, Extent, Image, Kind, Scene, Viewport, canvas, simd::Program,
};
use crate::pattern::{BLOCK_LEVEL, Cells, Document, Ink, Pattern, Rect};
use crate::rule::Rule;
use marks::Marks;
use mirror::Mirror;
use root::Root;
pub(super) use sharing::most_threads;
use solver::Solver;
use store::{Interruption, Overseer, Span, Store};
use stride::{BASE_EXPONENT, Stride};

/// Collecting a store of this size is over before anybody could miss a frame.
const BRIEF_COLLECTION_BYTES: u64 = 128 << 20;

pub struct HashLife {
    rule: Rule,
    program: Program,
    /// The most bytes to use.
    memory: u64,
    store: Store,
    present: Present,
    stride: Stride,
    scratch: solver::Scratch,
}

/// The last whole generation. At least one of its two forms is there; the other is made on demand.
struct Present {
    generation: BigUint,
    pattern: Option<Pattern>,
    root: Option<Root>,
    mirror: Mirror,
}

impl Present {
    fn pattern(&mut self, store: &Store) -> &Pattern {
        let export = || {
            self.root.as_ref().map_or_else(Pattern::default, |root| self.mirror.export(store, root))
        };
        self.pattern.get_or_insert_with(export)
    }
}

/// What can be drawn in the middle of a step.
struct Paused<'a>(&'a mut Present, &'a Store);

impl Scene for Paused<'_> {
    fn generation(&self) -> &BigUint {
        &self.0.generation
    }

    fn draw(&mut self, viewport: &Viewport) -> Result<Image, EngineError> {
        Ok(canvas::draw_pattern(self.0.pattern(self.1), viewport))
    }
}

/// Watches the clock, the memory and the attendant.
fn overseer<'a>(
    present: &'a mut Present,
    attend: &'a mut Attendant<'_>,
    most_bytes: u64,
    deadline: Option<Instant>,
) -> impl FnMut(&Store, u64) -> Result<(), Interruption> + 'a {
    move |store, more_bytes| {
        if store.bytes() + more_bytes > most_bytes {
            Err(Interruption::Full)
        } else if attend(&mut Paused(present, store)).is_break() {
            Err(Interruption::Cancelled)
        } else if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            Err(Interruption::TooSlow)
        } else {
            Ok(())
        }
    }
}

impl HashLife {
    /// `simd` is the instruction set, and `memory` the most bytes to use.
    pub fn new(
        document: &Document,
        simd: fearless_simd::Level,
        memory: u64,
    ) -> Result<Self, EngineError> {
        if !document.rule.grid.is_plane() {
            return Err(EngineError::BoundedGrid);
        } else if matches!(&document.cells, Cells::Soup(soup, _) if soup.area() > memory) {
            // A soup's first step takes about a byte a cell.
            return Err(EngineError::OutOfMemory(Kind::HashLife, memory));
        }
        let (generation, pattern) = (document.generation.clone(), Some(document.pattern()));
        let present = Present { generation, pattern, root: None, mirror: Mirror::default() };
        let (store, stride, scratch) = (Store::new(simd), Stride::default(), Default::default());
        Ok(Self {
            rule: document.rule,
            program: Program::new(&document.rule.table),
            memory,
            store,
            present,
            stride,
            scratch,
        })
    }

    /// The rest is for working lists, and for what is added between two looks at the total.
    fn working_memory(&self) -> u64 {
        self.memory / 8 * 7
    }

    fn import(&mut self, attend: &mut Attendant<'_>) -> Result<Root, Interruption> {
        let (pattern, most_bytes) =
            (self.present.pattern(&self.store).clone(), self.working_memory());
        let mut mirror = std::mem::take(&mut self.present.mirror);
        let root = mirror.import(
            &mut self.store,
            &pattern,
            &mut overseer(&mut self.present, attend, most_bytes, None),
        )?;
        (self.present.mirror, self.present.root) = (mirror, Some(root.clone()));
        Ok(root)
    }

    fn root(&mut self, attend: &mut Attendant<'_>) -> Result<Root, Interruption> {
        if let Some(root) = &self.present.root {
            return Ok(root.clone());
        }
        let is_first = self.store.top_level() == BLOCK_LEVEL;
        let root = self.import(attend).or_else(|interruption| {
            // It may be earlier generations that fill the store.
            (interruption == Interruption::Full).then_some(()).ok_or(interruption)?;
            self.store = Store::new(self.store.simd);
            self.import(attend)
        })?;
        if is_first {
            let top = self.store.top_level();
            self.stride =
                Stride::suiting(|level| if level <= top { self.store.len(level) } else { 0 });
        }
        Ok(root)
    }

    /// The next step towards `target`.
    fn span_towards(&self, target: &BigUint) -> Span {
        let left = target - self.generation();
        let lowest_digit = left.trailing_zeros().unwrap_or(0);
        let exponent = lowest_digit.min(self.stride.exponent().into()) as u32;
        let rest = left.iter_u32_digits().next().unwrap_or(0) % (1 << BASE_EXPONENT);
        Span {
            doublings: exponent.saturating_sub(BASE_EXPONENT),
            generations: if rest > 0 { rest } else { 1 << BASE_EXPONENT },
            backgrounds: self.rule.backgrounds(self.generation()),
        }
    }

    fn step(
        &mut self,
        root: Root,
        span: Span,
        started: Instant,
        attend: &mut Attendant<'_>,
    ) -> Result<(), Interruption> {
        let root = root.padded_for(BASE_EXPONENT + span.doublings, &mut self.store);
        let (most_bytes, deadline) =
            (self.working_memory(), started.checked_add(self.stride.time_limit(span.exponent())));
        let id = {
            let overseer: &mut Overseer<'_> =
                &mut overseer(&mut self.present, attend, most_bytes, deadline);
            self.scratch.held.clear();
            overseer(&self.store, 0)?;
            Solver::new(
                &mut self.store,
                &self.program,
                span,
                self.memory,
                &mut self.scratch,
                overseer,
            )
            .result(root.level, root.id)?
        };
        self.present.root =
            Some(Root { id, level: root.level - 1, ..root }.trimmed(&mut self.store));
        self.present.pattern = None;
        self.present.mirror.forget_if_unwatched();
        self.present.generation += BigUint::from(span.generations) << span.doublings;
        Ok(())
    }

    /// Makes room after a step of 2^`exponent` generations ran out of it. What the step had found
    /// is kept, so that it can go on where it left off.
    fn recover(&mut self, exponent: u32, attend: &mut Attendant<'_>) -> Result<(), Interruption> {
        let (root, most_bytes) =
            (self.present.root.clone().ok_or(Interruption::Full)?, self.working_memory());
        let held = std::mem::take(&mut self.scratch.held);
        let mut marks = {
            let overseer = &mut overseer(&mut self.present, attend, u64::MAX, None);
            let mut marks = Marks::of(&self.store, &root, &held, overseer)?;
            if marks.bytes() > most_bytes / 3 && Stride::can_shorten(exponent) {
                self.stride.shorten(exponent);
                marks = Marks::of(&self.store, &root, &[], overseer)?;
            }
            marks.add_newest(&self.store, most_bytes / 8, overseer)?;
            marks
        };
        marks.count();
        self.stride.note_collection();
        let old = self.store.empty();
        // Until the new store is whole, only the pattern can be drawn, or kept after a cancellation.
        let id = if self.present.pattern.is_some() || old.bytes() > BRIEF_COLLECTION_BYTES {
            self.present.pattern(&old);
            (self.present.root, self.present.mirror) = Default::default();
            let overseer = &mut overseer(&mut self.present, attend, u64::MAX, None);
            collector::collect(old, &marks, &mut self.store, overseer)
        } else {
            self.present.mirror = Mirror::default();
            collector::collect(old, &marks, &mut self.store, &mut |_, _| Ok(()))
        }
        .map(|()| marks.new_id(root.level, root.id))?;
        self.present.root = Some(Root { id, ..root });
        // With less free, a list might have no room to move to, and it would collect for ever.
        (self.store.bytes() < most_bytes / 2).then_some(()).ok_or(Interruption::Full)
    }
}

impl Scene for HashLife {
    fn generation(&self) -> &BigUint {
        &self.present.generation
    }

    fn draw(&mut self, viewport: &Viewport) -> Result<Image, EngineError> {
        Paused(&mut self.present, &self.store).draw(viewport)
    }
}

impl Engine for HashLife {
    fn kind(&self) -> Kind {
        Kind::HashLife
    }

    fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError> {
        let (started, mut step_started) = (Instant::now(), Instant::now());
        while self.generation() < target {
            // Importing the pattern may set the stride.
            let root = self.root(attend);
            let span = self.span_towards(target);
            let exponent = span.exponent();
            let outcome = match root.and_then(|root| self.step(root, span, step_started, attend)) {
                Ok(()) => {
                    self.stride.completed(
                        exponent,
                        std::mem::replace(&mut step_started, Instant::now()).elapsed(),
                    );
                    if started.elapsed() >= budget {
                        break;
                    }
                    Ok(())
                }
                Err(Interruption::Full) => self.recover(exponent, attend),
                interrupted => interrupted,
            };
            match outcome {
                Ok(()) => {}
                Err(Interruption::TooSlow) => {
                    self.stride.shorten(exponent);
                    step_started = Instant::now();
                }
                Err(Interruption::Cancelled) => break,
                Err(Interruption::Full) => {
                    return Err(EngineError::OutOfMemory(Kind::HashLife, self.memory));
                }
            }
        }
        Ok(())
    }

    fn paint(&mut self, brush: &Pattern, ink: Ink) -> Result<(), EngineError> {
        let painted = self.present.pattern(&self.store).painted(brush, ink);
        self.recall(&painted, &self.generation().clone());
        Ok(())
    }

    fn recall(&mut self, pattern: &Pattern, generation: &BigUint) -> bool {
        (self.present.pattern, self.present.root) = (Some(pattern.clone()), None);
        self.present.generation = generation.clone();
        // It may be far less regular than what was there.
        self.stride = Stride::default();
        true
    }

    fn pattern(&mut self) -> Result<Pattern, EngineError> {
        Ok(self.present.pattern(&self.store).clone())
    }

    fn pattern_in(&mut self, rect: &Rect) -> Result<Pattern, EngineError> {
        Ok(self.present.pattern(&self.store).cropped(rect))
    }

    fn extent(&mut self) -> Result<Extent, EngineError> {
        Ok(Extent::of(self.present.pattern(&self.store)))
    }

    fn memory(&self) -> u64 {
        self.store.bytes()
    }
}
