// Draws tiles from the census's block counts, when a pixel is at least a block wide.
// An invocation takes one row of a tile's blocks.

@group(1) @binding(2) var<storage, read_write> block_counts: array<BlockCounts>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let band = id.x % 8u;
    if id.x / 8u >= params.count || band == BLOCKS_ACROSS {
        return;
    }
    let tile = placements[params.first + id.x / 8u];
    var count = 0u;
    for (var block = 0u; block < BLOCKS_ACROSS; block++) {
        count += (block_counts[tile.slot][band][block / 2u] >> (block % 2u * 16u)) & 0xffffu;
        let x = tile.x + i32(block);
        if (x + 1) >> params.a != x >> params.a || block + 1u == BLOCKS_ACROSS {
            add_cells(x, tile.y + i32(band), count);
            count = 0u;
        }
    }
}
