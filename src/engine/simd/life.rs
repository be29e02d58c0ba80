//! B3/S23 in eight gates a vector: the twin of shaders/rules/life.wgsl.

use fearless_simd::{Simd, SimdInt};

use super::{Logic, gate::gate};

pub struct Life;

/// How many of a cell and its left and right neighbours are alive, as its ones and twos bits.
#[inline(always)]
pub fn sum_of<S: Simd, V: SimdInt<S>>(left: V, centre: V, right: V) -> [V; 2] {
    [
        gate!(left, centre, right => left ^ centre ^ right),
        gate!(left, centre, right => (left & centre) | (right & (left | centre))),
    ]
}

/// The sums of two adjacent rows added up, as ones, twos and fours.
#[inline(always)]
pub fn pair_of<S: Simd, V: SimdInt<S>>([b0, b1]: [V; 2], [c0, c1]: [V; 2]) -> [V; 3] {
    let t = gate!(c1, b0, c0 => c1 ^ (b0 & !c0));
    let p = gate!(b0, b1, t => b0 ^ b1 ^ t);
    [b0 ^ c0, p, gate!(b1, c1, p => (b1 | c1) ^ (p & (b1 ^ c1)))]
}

/// A pair's total and a third row's sum added up: the ones, the twos, and two bits worth four each.
#[inline(always)]
pub fn total_of<S: Simd, V: SimdInt<S>>([q, p, r]: [V; 3], [a0, a1]: [V; 2]) -> ([V; 2], [V; 2]) {
    let [twos, carry] = sum_of(p, a1, q & a0);
    ([q ^ a0, twos], [r, carry])
}

/// The third argument is the sum of the row on the other side of `centre` from its partner.
#[inline(always)]
fn next_cells<S: Simd, V: SimdInt<S>>(centre: V, [q, p, r]: [V; 3], [a0, a1]: [V; 2]) -> V {
    let u = gate!(a1, p, r => (a1 ^ p) | (a1 & r));
    let v = gate!(a0, q, centre => a0 ^ (q & !(a0 & centre)));
    let w = gate!(u, centre, v => !u & (centre | (u ^ v)));
    gate!(v, w, r => v ^ (w | (r & v)))
}

impl Logic for Life {
    const MAY_HAVE_BACKGROUND: bool = false;

    #[inline(always)]
    #[allow(clippy::redundant_closure, reason = "it carries an attribute")]
    fn column<S: Simd, V: SimdInt<S>>(
        &self,
        left: &[V],
        centre: &[V],
        right: &[V],
        next: &mut [V],
    ) {
        // A function passed by name is called through a shim, which may not be inlined.
        column_by_sums(
            left,
            centre,
            right,
            next,
            #[inline(always)]
            |cell, pair, sum| next_cells(cell, pair, sum),
        );
    }
}

/// [`Logic::column`] for a rule that needs only a cell, its pair's total and the sum beyond.
#[inline(always)]
pub fn column_by_sums<S: Simd, V: SimdInt<S>>(
    left: &[V],
    centre: &[V],
    right: &[V],
    next: &mut [V],
    next_cells: impl Fn(V, [V; 3], [V; 2]) -> V,
) {
    let rows = next.len() + 2;
    let (left, centre, right) = (&left[..rows], &centre[..rows], &right[..rows]);
    let mut a = sum_of(left[0], centre[0], right[0]);
    let mut b = sum_of(left[1], centre[1], right[1]);
    let mut upper = centre[1];
    let below =
        left[2..].chunks_exact(2).zip(centre[2..].chunks_exact(2)).zip(right[2..].chunks_exact(2));
    for (next, ((left, centre), right)) in next.chunks_exact_mut(2).zip(below) {
        let c = sum_of(left[0], centre[0], right[0]);
        let d = sum_of(left[1], centre[1], right[1]);
        let pair = pair_of(b, c);
        next[0] = next_cells(upper, pair, a);
        next[1] = next_cells(centre[0], pair, d);
        (a, b, upper) = (c, d, centre[1]);
    }
}
