//! Rough costs, which decide only whether an engine is worth trying. Measurement decides the rest.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{
    engine::{Kind, tiles::HALO},
    pattern::Pattern,
};

/// A square of this level is about the size of a tile.
const TILE_LEVEL: u32 = 8;
/// A tile of ash has nearly 2000 cells, and one of a burning soup more than this.
const SPARSE_DENSITY: f64 = 3000.0;
const TILE_BYTES: f64 = 14_500.0;

#[derive(Clone, Copy)]
pub struct Size {
    /// With live cells.
    pub tiles: f64,
    /// How many of those differ.
    distinct: f64,
    /// Live cells in each.
    pub density: f64,
}

impl Size {
    pub fn of(pattern: &Pattern) -> Self {
        let (squares, distinct) = pattern.squares(TILE_LEVEL);
        let density =
            (pattern.population() / (&squares).max(&BigUint::ONE)).to_f64().unwrap_or_default();
        Self { tiles: squares.to_f64().unwrap_or(f64::MAX), distinct: distinct as f64, density }
    }

    pub fn of_tile_engine(memory: u64) -> Self {
        let tiles = (memory as f64 / TILE_BYTES).max(1.0);
        Self { tiles, distinct: tiles, density: f64::MAX }
    }

    /// Whether HashLife would gain at once from the parts that repeat.
    fn is_regular(self) -> bool {
        self.tiles > 8.0 * self.distinct + 64.0
    }

    /// False if it would be slow to expand, and HashLife would hold it far more cheaply.
    pub fn suits_tiles(self) -> bool {
        self.tiles < 2000.0 || !self.is_regular()
    }

    /// As in a machine made of gliders and still lifes, where squares recur even if tiles do not.
    pub fn is_sparse(self) -> bool {
        self.density < SPARSE_DENSITY
    }

    /// False if HashLife, whose work follows the distinct cells, would be done before so many tiles
    /// had been set up.
    pub fn suits_short_job_on_tiles(self) -> bool {
        !self.is_regular()
            && (self.tiles < 1000.0 || self.density * self.distinct > 300.0 * self.tiles)
    }

    /// Whether this much main memory leaves room for the ring, or for a first step's nodes.
    pub fn fits(self, kind: Kind, memory: u64) -> bool {
        let tiles_worth = match kind {
            Kind::Gpu => 0.0,
            Kind::Cpu => 2.0 * self.tiles,
            Kind::HashLife => 3.0 * self.distinct,
        };
        tiles_worth * TILE_BYTES < memory as f64
    }

    /// Seconds to hand the pattern to `kind` and see how it does.
    pub fn trial_cost(self, kind: Kind) -> f64 {
        match kind {
            Kind::Gpu => 2e-3 + 20e-6 * self.tiles,
            Kind::Cpu => 20e-6 * self.tiles,
            Kind::HashLife => 150e-6 * self.distinct,
        }
    }

    /// Generations a second on a tile engine, with every tile awake and full.
    pub fn busy_rate(self, kind: Kind) -> f64 {
        let step = match kind {
            Kind::Gpu => 20e-6 + 0.15e-6 * self.tiles,
            _ => {
                2.5e-6
                    * (self.tiles / rayon::current_num_threads() as f64).max(self.tiles.min(48.0))
            }
        };
        HALO as f64 / step
    }
}
