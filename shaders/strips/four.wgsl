// Strips of four rows: 64 invocations, for cards with fewer registers or wider subgroups.

const HELD_ROWS = 4u;

struct Strip {
    top: Quad,
}

fn last_row(s: Strip) -> Row {
    return s.top.r3;
}

fn next_strip(s: Strip, beyond: Beyond) -> Strip {
    return Strip(next_quad(s.top, beyond));
}

fn masked_strip(s: Strip, mask: Mask) -> Strip {
    return Strip(masked_quad(s.top, mask, 0));
}

fn flipped_strip(s: Strip, bits: vec4u) -> Strip {
    return Strip(flipped_quad(s.top, bits));
}

fn load_strip(place: Place, top: i32) -> Strip {
    return Strip(load_quad(place, top, 0));
}

fn replace_strip(slot: u32, y: u32, s: Strip) -> vec2u {
    return replace_quad(slot, y, s.top);
}
