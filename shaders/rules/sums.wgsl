// Adding up neighbours, for rules that count all eight. Four words at a time.

// What the rows above and below need of a row: how many of each three cells are alive.
struct Triple {
    ones: vec4u,
    twos: vec4u,
}

// With TWO_INPUTS the circuits are spelt for cards that lack a general three-input gate.
fn triple_of(left: vec4u, centre: vec4u, right: vec4u) -> Triple {
    if TWO_INPUTS {
        return Triple(left ^ centre ^ right, (left & centre) | (right & (left ^ centre)));
    }
    return Triple(left ^ centre ^ right, (left & centre) | (right & (left | centre)));
}

// The sums of two adjacent rows added up, which both of those rows need.
struct Pair {
    ones: vec4u,
    twos: vec4u,
    fours: vec4u,
}

fn pair_of(b: Triple, c: Triple) -> Pair {
    if TWO_INPUTS {
        let upper = triple_of(b.twos, c.twos, b.ones & c.ones);
        return Pair(b.ones ^ c.ones, upper.ones, upper.twos);
    }
    let t = c.twos ^ (b.ones & ~c.ones);
    let twos = b.ones ^ b.twos ^ t;
    return Pair(b.ones ^ c.ones, twos, (b.twos | c.twos) ^ (twos & (b.twos ^ c.twos)));
}

// `b` and `c` are of the two rows, and `a` and `d` of the rows round them.
fn next_two(upper: vec4u, lower: vec4u, a: Triple, b: Triple, c: Triple, d: Triple) -> array<vec4u, 2> {
    let pair = pair_of(b, c);
    return array(next_cells(upper, pair, a), next_cells(lower, pair, d));
}
