//! The rule on the processor's vectors, for the CPU engine and HashLife alike.
//!
//! Everything here is inlined into a `fearless_simd::dispatch!`, which is what compiles it for
//! each instruction set.

mod gate;
pub mod hints;
mod life;
mod life_like;
mod lookup;

use fearless_simd::{Simd, SimdInt};

pub use gate::uniform;
pub use life::Life;
use life_like::LifeLike;
use lookup::Lookup;

use crate::rule::{Counts, Neighbours, Table};

/// The quickest way to run a rule.
pub enum Program {
    Life(Life),
    LifeLike(Box<LifeLike>),
    Lookup(Box<Lookup>),
}

impl Program {
    pub fn new(table: &Table) -> Self {
        match table.counts(Neighbours::Moore) {
            Some(Counts::LIFE) => Self::Life(Life),
            Some(counts) => Self::LifeLike(Box::new(LifeLike::new(counts))),
            None => Self::Lookup(Box::new(Lookup::new(table))),
        }
    }
}

/// Runs `$body` with the program's [`Logic`], compiled for an instruction set.
macro_rules! with_logic {
    ($level:expr, $program:expr, ($simd:ident, $logic:ident) => $body:expr) => {
        match $program {
            $crate::engine::simd::Program::Life($logic) => fearless_simd::dispatch!($level, $simd => $body),
            $crate::engine::simd::Program::LifeLike(logic) => {
                let $logic = &**logic;
                fearless_simd::dispatch!($level, $simd => $body)
            }
            $crate::engine::simd::Program::Lookup(logic) => {
                let $logic = &**logic;
                fearless_simd::dispatch!($level, $simd => $body)
            }
        }
    };
}

pub(super) use with_logic;

/// One generation of a column of vectors, each bit of which is a cell.
pub trait Logic: Sync {
    /// Whether empty space may be alive.
    const MAY_HAVE_BACKGROUND: bool = true;

    /// `left`, `centre` and `right` hold each cell's row of three. They run from the row above
    /// `next` to the row below it, and `next` has an even number of rows.
    fn column<S: Simd, V: SimdInt<S>>(&self, left: &[V], centre: &[V], right: &[V], next: &mut [V]);
}
