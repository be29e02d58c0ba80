//! The rule on the processor's vectors, for the CPU engine and HashLife alike.
//!
//! Everything here is inlined into a `fearless_simd::dispatch!`, which is what compiles it for
//! each instruction set.

mod gate;
pub mod hints;
mod life;

use fearless_simd::{Simd, SimdInt};

pub use life::Life;

/// One generation of a column of vectors, each bit of which is a cell.
pub trait Logic: Sync {
    /// `left`, `centre` and `right` hold each cell's row of three. They run from the row above
    /// `next` to the row below it, and `next` has an even number of rows.
    fn column<S: Simd, V: SimdInt<S>>(&self, left: &[V], centre: &[V], right: &[V], next: &mut [V]);
}
