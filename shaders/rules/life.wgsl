// B3/S23. With the sums, it takes eight three-input gates a word.
// Equal formulas compile to more gates, so measure before respelling these.

// `beyond` is of the row on the other side of `centre` from its partner in the pair.
fn next_cells(centre: vec4u, pair: Pair, beyond: Triple) -> vec4u {
    let u = (beyond.twos ^ pair.twos) | (beyond.twos & pair.fours);
    let v = beyond.ones ^ (pair.ones & ~(beyond.ones & centre));
    let w = ~u & (centre | (u ^ v));
    return v ^ (w | (pair.fours & v));
}
