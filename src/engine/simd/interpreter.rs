//! Any rule at all, by running its circuit gate by gate.

use std::{
    cell::Cell,
    sync::{Arc, Mutex, PoisonError},
};

use fearless_simd::prelude::*;

use super::{
    Logic,
    gate::select,
    life::{pair_of, sum_of, total_of},
};
use crate::rule::{Circuit, Table};

/// What finding the total costs, in gates.
const TOTAL_COST: usize = 14;
const INPUTS: usize = 13;
/// The most rows that go through a gate together.
const ROWS: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Wire([[u8; 64]; ROWS]);

thread_local! {
    /// Clearing these for every column would take as long as the gates do.
    static WIRES: Cell<Vec<Wire>> = const { Cell::new(Vec::new()) };
}

pub struct Interpreter {
    /// By input, its gates as the wires if dead, if alive and out. They need only earlier ones.
    layers: Vec<(usize, Vec<[usize; 3]>)>,
    wires: usize,
    output: usize,
    needs_total: bool,
}

impl Interpreter {
    /// The last is kept, because identifying starts many engines in one rule.
    pub fn shared(table: &Table) -> Arc<Self> {
        static LAST: Mutex<Option<(Table, Arc<Interpreter>)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| known != table);
        last.get_or_insert_with(|| (*table, Arc::new(Self::new(table)))).1.clone()
    }

    fn new(table: &Table) -> Self {
        let (plain, counting) = (Circuit::of_table(table), Circuit::of_table_and_total(table));
        let needs_total = counting.gates.len() + TOTAL_COST < plain.gates.len();
        let circuit = if needs_total { counting } else { plain };
        let (mut layers, mut done) = (Vec::new(), vec![false; circuit.gates.len() + 2]);
        done[..2].fill(true);
        let gates = || {
            (2..).zip(&circuit.gates).map(|(out, gate)| {
                (usize::from(gate.input), [gate.if_dead.into(), gate.if_alive.into(), out])
            })
        };
        while done.contains(&false) {
            let is_ready = |input: usize, (own, [a, b, out]): &(usize, [usize; 3])| {
                *own == input && done[*a] && done[*b] && !done[*out]
            };
            let is_whole =
                |&input: &usize| gates().all(|gate| gate.0 != input || is_ready(input, &gate));
            let waiting = (0..INPUTS).filter(|&input| gates().any(|gate| is_ready(input, &gate)));
            let input = waiting.max_by_key(is_whole).unwrap_or_default();
            let layer: Vec<_> =
                gates().filter(|gate| is_ready(input, gate)).map(|(_, wires)| wires).collect();
            layer.iter().for_each(|&[.., out]| done[out] = true);
            layers.push((input, layer));
        }
        let (wires, output) = reuse_wires(&mut layers, circuit.output.into());
        Self { layers, wires, output, needs_total }
    }

    /// `columns` are the right, the centre and the left, from the row above `next`. Tells how many
    /// rows it did.
    #[inline(always)]
    fn rows<S: Simd, V: SimdInt<S>, const N: usize>(
        &self,
        columns: [&[V]; 3],
        next: &mut [V],
        wires: &mut [Wire],
    ) -> usize {
        let [right, centre, left] =
            [&columns[0][..N + 2], &columns[1][..N + 2], &columns[2][..N + 2]];
        let (token, mut totals) = (centre[0].token(), [[centre[0]; N]; 4]);
        if self.needs_total {
            let mut sums = [[centre[0]; 2]; ROWS + 2];
            for row in 0..N + 2 {
                sums[row] = sum_of(left[row], centre[row], right[row]);
            }
            for row in 0..N {
                let (pair, beyond) = (row / 2 * 2 + 1, if row % 2 == 0 { row } else { row + 2 });
                let ([ones, twos], [fours, carry]) =
                    total_of(pair_of(sums[pair], sums[pair + 1]), sums[beyond]);
                for (total, bits) in
                    totals.iter_mut().zip([ones, twos, fours ^ carry, fours & carry])
                {
                    total[row] = bits;
                }
            }
        }
        for (input, gates) in &self.layers {
            let mut by = totals[input.saturating_sub(9)];
            if *input < 9 {
                by.copy_from_slice(&columns[input % 3][2 - input / 3..][..N]);
            }
            for &[dead, alive, out] in gates {
                let mut cells = by;
                for (row, cells) in cells.iter_mut().enumerate() {
                    *cells = select(
                        *cells,
                        load(token, &wires[dead].0[row]),
                        load(token, &wires[alive].0[row]),
                    );
                }
                for (cells, bytes) in cells.into_iter().zip(&mut wires[out].0) {
                    cells.to_bytes().store_slice(&mut bytes[..size_of::<V>()]);
                }
            }
        }
        for (next, bytes) in next[..N].iter_mut().zip(&wires[self.output].0) {
            *next = load(token, bytes);
        }
        N
    }
}

/// Gives each gate a wire that is no longer needed, so that they all stay in the first-level cache.
/// Tells how many there then are, and which is the output.
fn reuse_wires(layers: &mut [(usize, Vec<[usize; 3]>)], output: usize) -> (usize, usize) {
    let mut gates: Vec<_> = layers.iter_mut().flat_map(|(_, gates)| gates).collect();
    let mut renamed: Vec<_> = (0..gates.len() + 2).collect();
    let mut held = vec![0, 1];
    for index in 0..gates.len() {
        let [dead, alive, out] = *gates[index];
        let is_needed = |wire: &usize| {
            *wire < 2
                || *wire == output
                || gates[index + 1..].iter().any(|later| later[..2].contains(wire))
        };
        renamed[out] = held.iter().position(|wire| !is_needed(wire)).unwrap_or(held.len());
        held.resize(held.len().max(renamed[out] + 1), 0);
        held[renamed[out]] = out;
        *gates[index] = [dead, alive, out].map(|wire| renamed[wire]);
    }
    (held.len(), renamed[output])
}

#[inline(always)]
fn load<S: Simd, V: SimdInt<S>>(simd: S, bytes: &[u8; 64]) -> V {
    V::from_bytes(V::ByteVector::from_slice(simd, &bytes[..size_of::<V>()]))
}

impl Logic for Interpreter {
    #[inline(always)]
    fn column<S: Simd, V: SimdInt<S>>(
        &self,
        left: &[V],
        centre: &[V],
        right: &[V],
        next: &mut [V],
    ) {
        let mut wires = WIRES.take();
        if wires.len() < self.wires {
            wires = vec![Wire([[0; 64]; ROWS]); self.wires];
            wires[1] = Wire([[u8::MAX; 64]; ROWS]);
        }
        let mut first = 0;
        while first < next.len() {
            let (columns, rest) =
                ([&right[first..], &centre[first..], &left[first..]], &mut next[first..]);
            first += match rest.len() {
                ROWS.. => self.rows::<S, V, ROWS>(columns, rest, &mut wires),
                4.. => self.rows::<S, V, 4>(columns, rest, &mut wires),
                _ => self.rows::<S, V, 2>(columns, rest, &mut wires),
            };
        }
        WIRES.set(wires);
    }
}
