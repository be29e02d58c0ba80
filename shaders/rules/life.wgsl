// B3/S23. With the sums, it takes eight three-input gates a word.
// Equal formulas compile to more gates, so measure before respelling these.

// `beyond` is of the row on the other side of `centre` from its partner in the pair.
fn next_cells(centre: vec4u, pair: Pair, beyond: Triple) -> vec4u {
    if TWO_INPUTS {
        // The total of all nine must be 3, or 4 with the centre alive.
        let upper = triple_of(pair.twos, beyond.twos, pair.ones & beyond.ones);
        let fours = pair.fours ^ upper.twos;
        return (upper.ones ^ fours) & (pair.ones ^ beyond.ones ^ fours) & (upper.ones | centre);
    }
    let u = (beyond.twos ^ pair.twos) | (beyond.twos & pair.fours);
    let v = beyond.ones ^ (pair.ones & ~(beyond.ones & centre));
    let w = ~u & (centre | (u ^ v));
    return v ^ (w | (pair.fours & v));
}
