// Sets or clears cells, reading one copy of each tile and writing the other.
//
// params: a = 1 for live ink.

struct Brush {
    slot: u32,
    rows: array<Row, TILE_SIDE>,
}

@group(1) @binding(0) var<storage, read> brushes: array<Brush>;

@compute @workgroup_size(TILE_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) y: u32) {
    let slot = brushes[group.x].slot;
    let brush = brushes[group.x].rows[y];
    let old = load_row(slot, y);
    let ink = vec4u(0u - params.a);
    store_row(slot, y, Row((old.lo & ~brush.lo) | (brush.lo & ink), (old.hi & ~brush.hi) | (brush.hi & ink)));
    if y == 0u {
        atomicStore(&flags[slot], PAINTED);
    }
}
