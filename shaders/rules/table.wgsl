// Any rule at all, from its nine cells. Rust adds `circuit`.

// What the rows above and below need of a row: the cells themselves.
struct Triple {
    left: vec4u,
    centre: vec4u,
    right: vec4u,
}

fn triple_of(left: vec4u, centre: vec4u, right: vec4u) -> Triple {
    return Triple(left, centre, right);
}

fn next_cells(above: Triple, level: Triple, below: Triple) -> vec4u {
    return circuit(
        below.right, below.centre, below.left,
        level.right, level.centre, level.left,
        above.right, above.centre, above.left,
    );
}

fn next_two(upper: vec4u, lower: vec4u, a: Triple, b: Triple, c: Triple, d: Triple) -> array<vec4u, 2> {
    return array(next_cells(a, b, c), next_cells(b, c, d));
}
