// Any other rule that counts all eight neighbours. Rust adds `circuit`.

fn next_cells(centre: vec4u, pair: Pair, beyond: Triple) -> vec4u {
    let upper = triple_of(pair.twos, beyond.twos, pair.ones & beyond.ones);
    return circuit(pair.ones ^ beyond.ones, upper.ones, pair.fours ^ upper.twos, pair.fours & upper.twos, centre);
}
