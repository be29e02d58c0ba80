//! Engines advance a pattern. They differ in speed and reach, never in their cells.

mod auto;
mod canvas;
mod choice;
pub mod cpu;
pub mod gpu;
pub mod hashlife;
mod machine;
mod simd;
pub mod tiles;
mod view;
mod workers;

use std::{ops::ControlFlow, time::Duration};

use num_bigint::BigUint;

pub use canvas::draw_pattern;
pub use choice::{Choice, Kind};
pub use machine::{Hardware, Machine};
pub use simd::hints::release_freed_memory;
pub use view::{Counts, Image, Viewport};
pub use workers::workers;

use crate::{
    device::DeviceError,
    pattern::{Ink, Pattern, Rect},
};

/// Something that can be drawn: an engine, also in the middle of long work.
pub trait Scene {
    /// The generation that `draw` would show.
    fn generation(&self) -> &BigUint;

    /// An image that covers at least `viewport`.
    fn draw(&mut self, viewport: &Viewport) -> Result<Image, EngineError>;
}

/// Called every few milliseconds while an engine advances. `Break` asks it to stop.
pub type Attendant<'a> = dyn FnMut(&mut dyn Scene) -> ControlFlow<()> + 'a;

/// After an error an engine stands at a whole generation, with the right cells.
pub trait Engine: Scene + Send {
    fn kind(&self) -> Kind;

    /// Advances towards generation `target`, stopping at the first convenient generation after
    /// `budget` has passed or `attend` has asked it to. The work is complete on return.
    fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError>;

    /// Advances by as many generations as is convenient, up to `most`, and gives the population
    /// after each. It gives none only if `attend` stopped it.
    fn advance_counting(
        &mut self,
        _most: u32,
        attend: &mut Attendant<'_>,
    ) -> Result<Vec<BigUint>, EngineError> {
        count_at(self.generation() + 1_u32, self, attend)
    }

    /// Makes the live cells of `brush` alive or dead. Those beyond a bounded grid are ignored.
    fn paint(&mut self, brush: &Pattern, ink: Ink) -> Result<(), EngineError>;

    fn pattern(&mut self) -> Result<Pattern, EngineError>;

    /// The cells in `rect`, at a cost that follows the rectangle and not the whole.
    fn pattern_in(&mut self, rect: &Rect) -> Result<Pattern, EngineError>;

    fn population_in(&mut self, rect: &Rect) -> Result<BigUint, EngineError> {
        Ok(self.pattern_in(rect)?.population())
    }

    /// Takes another pattern in the same rule, if what the engine has learnt makes that better than
    /// starting afresh. Tells whether it did.
    fn recall(&mut self, _pattern: &Pattern, _generation: &BigUint) -> bool {
        false
    }

    /// An error that it got round by itself since it was last asked.
    fn take_setback(&mut self) -> Option<EngineError> {
        None
    }

    fn extent(&mut self) -> Result<Extent, EngineError>;

    /// The bytes held for cells and their bookkeeping.
    fn memory(&self) -> u64;

    /// The cells in the tiles that are in use, if it has tiles.
    fn tiled_area(&self) -> Option<u64> {
        None
    }

    /// Whether it may have anything to do with the GPU's driver, which an exit must not interrupt.
    fn involves_gpu(&self) -> bool {
        self.kind() == Kind::Gpu
    }

    /// Advances all the way to `target`.
    fn advance_to(&mut self, target: &BigUint) -> Result<(), EngineError> {
        self.advance(target, Duration::MAX, &mut |_| ControlFlow::Continue(()))
    }
}

/// [`Engine::advance_counting`] by one generation, to `next`.
fn count_at(
    next: BigUint,
    engine: &mut (impl Engine + ?Sized),
    attend: &mut Attendant<'_>,
) -> Result<Vec<BigUint>, EngineError> {
    engine.advance(&next, Duration::MAX, attend)?;
    Ok(if *engine.generation() == next { vec![engine.extent()?.population] } else { Vec::new() })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

impl Extent {
    pub fn of(pattern: &Pattern) -> Self {
        Self { population: pattern.population(), bounds: pattern.bounds() }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum EngineError {
    #[error("the pattern does not fit in the GPU's memory")]
    OutOfGpuMemory,
    #[error("the pattern does not fit in the {} that the {} engine may use (--memory sets that)", crate::numbers::bytes(*.1), .0.title())]
    OutOfMemory(Kind, u64),
    #[error("HashLife does not run bounded grids: use the GPU or CPU engine")]
    BoundedGrid,
    #[error("this graphics adapter binds too few buffers or textures for the GPU engine")]
    GpuTooLimited,
    #[error("a copy of the pattern does not fit in the machine's memory")]
    TooLargeToCopy,
    #[error("that is as far as Herschel counts")]
    EndOfTime,
    #[error("the cells lie too far apart for this engine, which reaches 2^62 cells")]
    OutOfReach,
    #[error(transparent)]
    Device(DeviceError),
}

impl From<DeviceError> for EngineError {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::OutOfMemory => Self::OutOfGpuMemory,
            other => Self::Device(other),
        }
    }
}
