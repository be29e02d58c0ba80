// Runs up to 16 generations on one tile's 256×256 window, in registers.
//
// Each of 32 invocations holds a strip of 8 rows. The rows are named fields and not an array,
// because an array that a compiler fails to unroll goes to scratch memory.
//
// params: first = where this slice starts in `listed`, a = generations, b = a bit for each
// generation, set if empty space is alive then.

const WINDOW_STRIPS = 32u;
const HALO = 16;

struct Strip {
    r0: Row, r1: Row, r2: Row, r3: Row, r4: Row, r5: Row, r6: Row, r7: Row,
}

struct Triples {
    lo: Triple,
    hi: Triple,
}

// The rows just outside a strip.
struct Beyond {
    above: Triples,
    below: Triples,
}

struct TwoRows {
    upper: Row,
    lower: Row,
}

var<workgroup> found: atomic<u32>;

fn triples_of(row: Row) -> Triples {
    return Triples(
        triple_of(vec4u(row.hi.w << 1u, row.lo.xyz), row.lo, vec4u(row.lo.yzw, row.hi.x)),
        triple_of(vec4u(row.lo.w, row.hi.xyz), row.hi, vec4u(row.hi.yzw, row.lo.x >> 1u)),
    );
}

// `b` and `c` are of the two rows, and `a` and `d` of the rows round them.
fn next_rows(upper: Row, lower: Row, a: Triples, b: Triples, c: Triples, d: Triples) -> TwoRows {
    let lo = next_two(upper.lo, lower.lo, a.lo, b.lo, c.lo, d.lo);
    let hi = next_two(upper.hi, lower.hi, a.hi, b.hi, c.hi, d.hi);
    return TwoRows(Row(lo[0], hi[0]), Row(lo[1], hi[1]));
}

fn next_strip(s: Strip, beyond: Beyond) -> Strip {
    let s0 = triples_of(s.r0);
    let s1 = triples_of(s.r1);
    let s2 = triples_of(s.r2);
    let a = next_rows(s.r0, s.r1, beyond.above, s0, s1, s2);
    let s3 = triples_of(s.r3);
    let s4 = triples_of(s.r4);
    let b = next_rows(s.r2, s.r3, s1, s2, s3, s4);
    let s5 = triples_of(s.r5);
    let s6 = triples_of(s.r6);
    let c = next_rows(s.r4, s.r5, s3, s4, s5, s6);
    let d = next_rows(s.r6, s.r7, s5, s6, triples_of(s.r7), beyond.below);
    return Strip(a.upper, a.lower, b.upper, b.lower, c.upper, c.lower, d.upper, d.lower);
}

fn masked_strip(s: Strip, m: Mask) -> Strip {
    return Strip(
        masked(s.r0, m, 0), masked(s.r1, m, 1), masked(s.r2, m, 2), masked(s.r3, m, 3),
        masked(s.r4, m, 4), masked(s.r5, m, 5), masked(s.r6, m, 6), masked(s.r7, m, 7),
    );
}

fn flipped(row: Row, bits: vec4u) -> Row {
    return Row(row.lo ^ bits, row.hi ^ bits);
}

// Tiles hold the cells that differ from the background. This converts to true cells, and back.
fn against_background(s: Strip, generation: u32) -> Strip {
    if !BIRTH_ON_ZERO {
        return s;
    }
    let b = vec4u(0u - ((params.b >> generation) & 1u));
    return Strip(
        flipped(s.r0, b), flipped(s.r1, b), flipped(s.r2, b), flipped(s.r3, b),
        flipped(s.r4, b), flipped(s.r5, b), flipped(s.r6, b), flipped(s.r7, b),
    );
}

fn load_window_row(place: Place, top: i32, y: i32) -> Row {
    // A torus's seam can cut through a strip; on the plane one look-up serves all eight rows.
    if BOUNDED {
        return gather(place, source_of(place, top + y));
    }
    var source = source_of(place, top);
    source.y += u32(y);
    return gather(place, source);
}

fn load_strip(p: Place, top: i32) -> Strip {
    return Strip(
        load_window_row(p, top, 0), load_window_row(p, top, 1),
        load_window_row(p, top, 2), load_window_row(p, top, 3),
        load_window_row(p, top, 4), load_window_row(p, top, 5),
        load_window_row(p, top, 6), load_window_row(p, top, 7),
    );
}

// Gives the bits that changed and the bits that are alive, with the row's words ORed together.
fn replace_row(slot: u32, y: u32, row: Row) -> vec2u {
    let old = load_row(slot, y);
    store_row(slot, y, row);
    return vec2u(any_word(Row(row.lo ^ old.lo, row.hi ^ old.hi)), any_word(row));
}

fn replace_strip(slot: u32, y: u32, s: Strip) -> vec2u {
    return replace_row(slot, y, s.r0) | replace_row(slot, y + 1u, s.r1)
        | replace_row(slot, y + 2u, s.r2) | replace_row(slot, y + 3u, s.r3)
        | replace_row(slot, y + 4u, s.r4) | replace_row(slot, y + 5u, s.r5)
        | replace_row(slot, y + 6u, s.r6) | replace_row(slot, y + 7u, s.r7);
}

// The regions of the tile that `bits`, from the strip at `top`, lie in.
fn regions(bits: u32, top: i32, at_edge: bool) -> u32 {
    let west = u32((bits & 0xcu) != 0u);
    let east = u32((bits & 0x30000000u) != 0u);
    let across = west | 2u | (east << 2u);
    let north = select(0u, across, top < HALO);
    let south = select(0u, across << 5u, top >= TILE_SIDE - HALO);
    let touched = north | (west << 3u) | (east << 4u) | south | WHOLE;
    return select(0u, select(touched, ALL_REGIONS, at_edge), bits != 0u);
}

@compute @workgroup_size(WINDOW_STRIPS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
    let slot = listed[params.first + group.x];
    let place = place_of(slot);
    let strip = strip_of(invocation);
    let top = i32(strip * STRIP_ROWS) - HALO;
    if strip == 0u {
        atomicStore(&found, 0u);
    }
    workgroupBarrier();

    let walls = links[slot].walls;
    let walled = (vec4u(walls) & vec4u(1, 2, 4, 8)) != vec4u(0);
    let window = vec4i(-HALO, -HALO, TILE_SIDE + HALO, TILE_SIDE + HALO);
    let within_walls = mask_of(select(window, place.inside, walled), top);

    var cells = against_background(load_strip(place, top), 0u);
    for (var generation = 0u; generation < params.a; generation++) {
        cells = next_strip(cells, exchange(invocation, cells.r0, cells.r7));
        if WALLED && walls != 0u {
            let stored = against_background(cells, generation + 1u);
            cells = against_background(masked_strip(stored, within_walls), generation + 1u);
        }
    }

    if top >= 0 && top < TILE_SIDE {
        let core = masked_strip(against_background(cells, params.a), mask_of(place.inside, top));
        let bits = replace_strip(slot, u32(top), core);
        let changed = regions(bits.x, top, place.at_edge);
        let occupied = regions(bits.y, top, place.at_edge);
        atomicOr(&found, (changed << CHANGED) | (occupied << OCCUPIED) | select(0u, STALE, changed != 0u));
    }
    workgroupBarrier();
    if strip == 0u {
        atomicStore(&flags[slot], (atomicLoad(&flags[slot]) & STALE) | atomicLoad(&found));
    }
}
