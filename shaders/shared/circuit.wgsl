// B3/S23 on four words at a time, in eight three-input gates a word.
// Equal formulas compile to more gates, so measure before respelling these.

// How many of a cell and its left and right neighbours are alive.
struct Sum {
    ones: vec4u,
    twos: vec4u,
}

fn sum_of(left: vec4u, centre: vec4u, right: vec4u) -> Sum {
    return Sum(left ^ centre ^ right, (left & centre) | (right & (left | centre)));
}

// The sums of two adjacent rows added up, which both of those rows need.
struct Pair {
    ones: vec4u,
    twos: vec4u,
    fours: vec4u,
}

fn pair_of(b: Sum, c: Sum) -> Pair {
    let t = c.twos ^ (b.ones & ~c.ones);
    let twos = b.ones ^ b.twos ^ t;
    return Pair(b.ones ^ c.ones, twos, (b.twos | c.twos) ^ (twos & (b.twos ^ c.twos)));
}

// `beyond` is the sum of the row on the other side of `centre` from its partner in the pair.
fn next_cells(centre: vec4u, pair: Pair, beyond: Sum) -> vec4u {
    let u = (beyond.twos ^ pair.twos) | (beyond.twos & pair.fours);
    let v = beyond.ones ^ (pair.ones & ~(beyond.ones & centre));
    let w = ~u & (centre | (u ^ v));
    return v ^ (w | (pair.fours & v));
}
