// Any other rule that counts all eight neighbours. Rust adds `circuit`.

fn next_cells(centre: vec4u, pair: Pair, beyond: Triple) -> vec4u {
    let into_twos = pair.ones & beyond.ones;
    let into_fours = (pair.twos & beyond.twos) | (into_twos & (pair.twos | beyond.twos));
    let twos = pair.twos ^ beyond.twos ^ into_twos;
    return circuit(pair.ones ^ beyond.ones, twos, pair.fours ^ into_fours, pair.fours & into_fours, centre);
}
