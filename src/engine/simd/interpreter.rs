//! Any rule at all, by running its circuit gate by gate.

use fearless_simd::{Simd, SimdInt};

use super::{
    Logic,
    gate::{select, uniform},
};
use crate::rule::Circuit;

/// Enough for any circuit of nine inputs.
const WIRES: usize = 144;

impl Logic for Circuit {
    #[inline(always)]
    fn column<S: Simd, V: SimdInt<S>>(
        &self,
        left: &[V],
        centre: &[V],
        right: &[V],
        next: &mut [V],
    ) {
        // Two rows at a time.
        let mut wires = [[uniform(centre[0], false); 2]; WIRES];
        wires[1] = [uniform(centre[0], true); 2];
        for (pair, next) in next.chunks_exact_mut(2).enumerate() {
            let mut inputs = [wires[0]; 9];
            for (i, input) in inputs.iter_mut().enumerate() {
                let column = &[right, centre, left][i % 3][2 * pair + 2 - i / 3..];
                *input = [column[0], column[1]];
            }
            for (i, gate) in self.gates.iter().enumerate() {
                let (input, dead, alive) = (
                    inputs[gate.input as usize],
                    wires[gate.if_dead as usize],
                    wires[gate.if_alive as usize],
                );
                wires[i + 2] =
                    [select(input[0], dead[0], alive[0]), select(input[1], dead[1], alive[1])];
            }
            next.copy_from_slice(&wires[self.output as usize]);
        }
    }
}
