// Copies tiles into a buffer.

@group(1) @binding(0) var<storage, read> slots: array<u32>;
@group(1) @binding(1) var<storage, read_write> tiles: array<array<Row, TILE_SIDE>>;

@compute @workgroup_size(TILE_SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) y: u32) {
    tiles[group.x][y] = load_row(slots[group.x], y);
}
