// Strips of eight rows: 32 invocations, with the least to exchange.

const HELD_ROWS = 8u;

struct Strip {
    top: Quad,
    bottom: Quad,
}

fn last_row(s: Strip) -> Row {
    return s.bottom.r3;
}

fn next_strip(s: Strip, beyond: Beyond) -> Strip {
    return Strip(
        next_quad(s.top, Beyond(beyond.above, triples_of(s.bottom.r0))),
        next_quad(s.bottom, Beyond(triples_of(s.top.r3), beyond.below)),
    );
}

fn masked_strip(s: Strip, mask: Mask) -> Strip {
    return Strip(masked_quad(s.top, mask, 0), masked_quad(s.bottom, mask, 4));
}

fn flipped_strip(s: Strip, bits: vec4u) -> Strip {
    return Strip(flipped_quad(s.top, bits), flipped_quad(s.bottom, bits));
}

fn load_strip(place: Place, top: i32) -> Strip {
    return Strip(load_quad(place, top, 0), load_quad(place, top, 4));
}

fn replace_strip(slot: u32, y: u32, s: Strip) -> vec2u {
    return replace_quad(slot, y, s.top) | replace_quad(slot, y + 4u, s.bottom);
}
