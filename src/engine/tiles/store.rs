//! What the bookkeeping asks of whatever holds the cells.

use bytemuck::{Pod, Zeroable};

use super::{Bitmap, HALO, TILE_SIDE};
use crate::{
    engine::{Counts, EngineError, Kind},
    pattern::Ink,
};

/// A tile's place in a store. Slot 0 is always empty, and stands for every absent neighbour.
pub type Slot = u32;

/// Offsets in the order of [`Links::neighbours`]. Entry `7 - i` is opposite entry `i`.
pub const NEIGHBOURS: [[i64; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// A word for each slot, set by the last step that ran it.
///
/// Each half is a set of regions: bit `i` for the cells that neighbour `i` has in its halo, and
/// bit 8 for the whole tile.
pub mod flags {
    pub const WHOLE: u32 = 1 << 8;
    pub const ALL_REGIONS: u32 = 0x1ff;
    /// Shifts a set of regions in which cells changed.
    pub const CHANGED: u32 = 0;
    /// Shifts a set of regions in which cells are alive.
    pub const OCCUPIED: u32 = 16;
    /// The tile changed since its summary was made.
    pub const STALE: u32 = 1 << 31;
    /// With both of these clear, the tile is empty now and was empty a step ago.
    pub const IN_USE: u32 = WHOLE << CHANGED | WHOLE << OCCUPIED;
    pub const PAINTED: u32 = ALL_REGIONS << CHANGED | ALL_REGIONS << OCCUPIED | STALE;
}

/// How a tile joins its neighbours. Byte arrays run left, top, right, bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Links {
    pub neighbours: [Slot; 8],
    /// The part of the tile that is on the grid. The rest is kept dead.
    pub inside: [u8; 4],
    /// How far each neighbour's corner is from this tile's: less than a tile across a torus's seam.
    pub distance: [u8; 4],
    /// Bit `i` is set if side `i` of `inside` is a dead edge.
    pub walls: u32,
}

impl Links {
    const SIDE: u8 = TILE_SIDE as u8;
    pub const ALONE: Self = Self {
        neighbours: [0; 8],
        inside: [0, 0, Self::SIDE, Self::SIDE],
        distance: [Self::SIDE; 4],
        walls: 0,
    };

    /// Whether the tile meets a dead edge, or is cut by a torus's seam.
    #[inline]
    pub fn at_edge(&self) -> bool {
        self.walls != 0 || self.distance != Self::ALONE.distance
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub generations: u32,
    /// From `Rule::backgrounds`.
    pub backgrounds: u32,
    pub wake: Wake,
    /// Whether to find [`Store::populations`]. No tile with cells may then sleep.
    pub is_counted: bool,
}

/// Which tiles a step runs, besides those that changed in the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// Those whose halo changed.
    Changed,
    /// Those with a live cell in their window, because this step is unlike the last.
    Occupied,
    All,
}

#[derive(Default)]
pub struct Sample {
    /// By slot.
    pub flags: Vec<u32>,
    /// How many tiles a recent step ran.
    pub awake: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub population: u32,
    /// Left, top, right and bottom; the last two are exclusive.
    pub bounds: [u8; 4],
}

/// Where a tile's corner falls in an image: in cells if a pixel is narrower than a 32×32 block,
/// else in blocks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    pub slot: Slot,
    pub x: i32,
    pub y: i32,
}

/// Two copies of each tile: a step reads one and writes the other.
pub trait Store: Send {
    const KIND: Kind;
    /// Whether a step can count each of its generations.
    const CAN_COUNT: bool = false;

    /// Fails if so many slots can never be had.
    fn check_room(&self, slots: u128) -> Result<(), EngineError>;

    /// New slots are empty and unlinked; slots that go must be empty.
    fn resize(&mut self, slots: usize) -> Result<(), EngineError>;

    /// `links` is sorted by slot.
    fn link(&mut self, links: &[(Slot, Links)]);

    /// Paints both copies of each slot with the brush that `brush` gives for its index in `slots`.
    fn paint(
        &mut self,
        slots: &[Slot],
        brush: &(dyn Fn(usize) -> Bitmap + Sync),
        ink: Ink,
    ) -> Result<(), EngineError>;

    /// Does a few milliseconds of a step, and tells whether it is now complete. Until it is, only
    /// `draw` and this may be called.
    fn step(&mut self, step: Step) -> Result<bool, EngineError>;

    /// After each generation of the last step, if it was counted.
    fn populations(&self) -> [u64; HALO] {
        [0; HALO]
    }

    /// Waits for all work so far.
    fn finish(&mut self) -> Result<(), EngineError>;

    fn request_sample(&mut self) -> Result<(), EngineError>;

    /// The state at the last request.
    fn take_sample(&mut self) -> Result<Sample, EngineError>;

    fn read(&mut self, slots: &[Slot]) -> Result<Vec<Bitmap>, EngineError>;

    /// By slot.
    fn summaries(&mut self) -> Result<Vec<Summary>, EngineError>;

    /// Counts live cells in an image whose pixels are 2^`shift` cells wide.
    fn draw(
        &mut self,
        tiles: &[Placement],
        shift: u32,
        size: [u32; 2],
    ) -> Result<Counts, EngineError>;

    fn memory(&self) -> u64;
}
