// Draws tiles from their cells, when a pixel is narrower than a block.
// An invocation takes one row of pixels across one block of a tile.

// Bits `first` to `first + 3` of each word, a byte each.
fn spread(words: vec4u, first: u32) -> vec4u {
    return (((words >> vec4u(first)) & vec4u(15)) * 0x00204081u) & vec4u(0x01010101);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let tile = placements[params.first + group.x];
    let rows = 1u << params.a;
    for (var job = index; job < BLOCKS_ACROSS * (u32(TILE_SIDE) >> params.a); job += 64u) {
        let block = job % BLOCKS_ACROSS;
        let top = job / BLOCKS_ACROSS * rows;
        // Byte j of word k counts column 8j + k of the block.
        var columns = Row();
        for (var y = top; y < top + rows; y++) {
            let row = load_row(tile.slot, y);
            columns.lo += spread(row.lo, 2u + 4u * block);
            columns.hi += spread(row.hi, 2u + 4u * block);
        }
        // Add up within each pixel, leaving its count in its first column.
        if params.a >= 1u {
            columns = Row(columns.lo + columns.lo.yxwz, columns.hi + columns.hi.yxwz);
        }
        if params.a >= 2u {
            columns = Row(columns.lo + columns.lo.zwxy, columns.hi + columns.hi.zwxy);
        }
        if params.a >= 3u {
            columns.lo += columns.hi;
        }
        for (var x = 0u; x < 32u && any_word(columns) != 0u; x += rows) {
            let four = select(columns.lo, columns.hi, (x & 4u) != 0u);
            let two = select(four.xy, four.zw, (x & 2u) != 0u);
            let word = select(two.x, two.y, (x & 1u) != 0u) >> (x & 24u);
            let count = (word & 255u) + select(0u, (word >> 8u) & 255u, params.a == 4u);
            add_cells(tile.x + i32(32u * block + x), tile.y + i32(top), count);
        }
    }
}
