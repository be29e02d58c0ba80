// Gathers a tile's window from the tile and its neighbours, across a torus's seams too.

// What a window needs of a tile's links.
struct Place {
    slot: u32,
    inside: vec4i,
    distance: vec4u,
    // Whether the tile is cut by the grid's edge, or meets it.
    at_edge: bool,
}

fn place_of(slot: u32) -> Place {
    if !BOUNDED {
        return Place(slot, vec4i(0, 0, TILE_SIDE, TILE_SIDE), vec4u(TILE_SIDE), false);
    }
    let distance = bytes(links[slot].distance);
    let at_edge = links[slot].walls != 0u || any(distance != vec4u(TILE_SIDE));
    return Place(slot, vec4i(bytes(links[slot].inside)), distance, at_edge);
}

// The three tiles that a row of the window comes from, and the row within them.
struct Source {
    west: u32,
    centre: u32,
    east: u32,
    y: u32,
}

// `y` counts from the tile's top, and runs from -16 to 239.
fn source_of(place: Place, y: i32) -> Source {
    let above = y < place.inside.y;
    let below = y >= place.inside.w;
    let west = select(select(3u, 5u, below), 0u, above);
    let east = select(select(4u, 7u, below), 2u, above);
    let neighbours = &links[place.slot].neighbours;
    let centre = select(place.slot, (*neighbours)[west + 1u], above || below);
    let there = select(select(y, y - i32(place.distance.w), below), y + i32(place.distance.y), above);
    // Only rows beyond the halo can fall outside the neighbour.
    return Source((*neighbours)[west], centre, (*neighbours)[east], u32(clamp(there, 0, TILE_SIDE - 1)));
}

fn gather(place: Place, source: Source) -> Row {
    let west = load_row(source.west, source.y);
    let centre = load_row(source.centre, source.y);
    let east = load_row(source.east, source.y);
    var left = Row(west.lo >> vec4u(28), west.hi >> vec4u(28));
    var right = Row(east.lo << vec4u(28), east.hi << vec4u(28));
    if BOUNDED && place.at_edge {
        left = moved_left(west, place.distance.x);
        right = moved_right(east, place.distance.z);
    }
    return Row(left.lo | centre.lo | right.lo, left.hi | centre.hi | right.hi);
}

fn moved_left(row: Row, cells: u32) -> Row {
    var r = row;
    if (cells & 4u) != 0u {
        r = Row(r.hi, r.lo >> vec4u(1));
    }
    if (cells & 2u) != 0u {
        r = Row(vec4u(r.lo.zw, r.hi.xy), vec4u(r.hi.zw, r.lo.xy >> vec2u(1)));
    }
    if (cells & 1u) != 0u {
        r = Row(vec4u(r.lo.yzw, r.hi.x), vec4u(r.hi.yzw, r.lo.x >> 1u));
    }
    return Row(r.lo >> vec4u(cells / 8u), r.hi >> vec4u(cells / 8u));
}

fn moved_right(row: Row, cells: u32) -> Row {
    var r = row;
    if (cells & 4u) != 0u {
        r = Row(r.hi << vec4u(1), r.lo);
    }
    if (cells & 2u) != 0u {
        r = Row(vec4u(r.hi.zw << vec2u(1), r.lo.xy), vec4u(r.lo.zw, r.hi.xy));
    }
    if (cells & 1u) != 0u {
        r = Row(vec4u(r.hi.w << 1u, r.lo.xyz), vec4u(r.lo.w, r.hi.xyz));
    }
    return Row(r.lo << vec4u(cells / 8u), r.hi << vec4u(cells / 8u));
}

// The bits of a row that lie left of the tile's column `x`, for x from -16 to 240.
fn left_of(x: i32) -> Row {
    let lo = vec4u(vec4i(x + 23) - vec4i(0, 1, 2, 3)) / 8u;
    let hi = vec4u(vec4i(x + 23) - vec4i(4, 5, 6, 7)) / 8u;
    return Row(low_bits(lo), low_bits(hi));
}

fn low_bits(count: vec4u) -> vec4u {
    return select((vec4u(1) << (count % 32u)) - 1u, vec4u(0xffffffffu), count >= vec4u(32));
}

// A rectangle of the window, as seen by one strip.
struct Mask {
    columns: Row,
    // The strip's rows that are in it.
    first: i32,
    end: i32,
}

fn mask_of(edges: vec4i, strip_top: i32) -> Mask {
    let before = left_of(edges.x);
    let until = left_of(edges.z);
    let columns = Row(until.lo & ~before.lo, until.hi & ~before.hi);
    return Mask(columns, edges.y - strip_top, edges.w - strip_top);
}

fn masked(row: Row, mask: Mask, y: i32) -> Row {
    let inside = vec4u(select(0u, 0xffffffffu, mask.first <= y && y < mask.end));
    return Row(row.lo & mask.columns.lo & inside, row.hi & mask.columns.hi & inside);
}
