// Runs up to 16 generations on one tile's 256×256 window, in registers.
//
// Each invocation holds a strip of rows, which a file of strips/ makes out of quads. The rows are
// named fields and not an array, because an array that a compiler fails to unroll goes to scratch
// memory.
//
// params: first = where this slice starts in `listed`, a = generations, b = a bit for each
// generation, set if empty space is alive then.

const WINDOW_STRIPS = 256u / HELD_ROWS;
const HALO = 16;

struct Quad {
    r0: Row, r1: Row, r2: Row, r3: Row,
}

struct Triples {
    lo: Triple,
    hi: Triple,
}

// The rows just outside a strip or a quad.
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

fn next_quad(q: Quad, beyond: Beyond) -> Quad {
    let t0 = triples_of(q.r0);
    let t1 = triples_of(q.r1);
    let t2 = triples_of(q.r2);
    let a = next_rows(q.r0, q.r1, beyond.above, t0, t1, t2);
    let b = next_rows(q.r2, q.r3, t1, t2, triples_of(q.r3), beyond.below);
    return Quad(a.upper, a.lower, b.upper, b.lower);
}

// `y` is the quad's first row within the strip.
fn masked_quad(q: Quad, m: Mask, y: i32) -> Quad {
    return Quad(masked(q.r0, m, y), masked(q.r1, m, y + 1), masked(q.r2, m, y + 2), masked(q.r3, m, y + 3));
}

fn flipped(row: Row, bits: vec4u) -> Row {
    return Row(row.lo ^ bits, row.hi ^ bits);
}

fn flipped_quad(q: Quad, b: vec4u) -> Quad {
    return Quad(flipped(q.r0, b), flipped(q.r1, b), flipped(q.r2, b), flipped(q.r3, b));
}

// Tiles hold the cells that differ from the background. This converts to true cells, and back.
fn against_background(s: Strip, generation: u32) -> Strip {
    if !BIRTH_ON_ZERO {
        return s;
    }
    return flipped_strip(s, vec4u(0u - ((params.b >> generation) & 1u)));
}

fn load_window_row(place: Place, top: i32, y: i32) -> Row {
    // A torus's seam can cut through a strip; on the plane one look-up serves the whole strip.
    if BOUNDED {
        return gather(place, source_of(place, top + y));
    }
    var source = source_of(place, top);
    source.y += u32(y);
    return gather(place, source);
}

fn load_quad(p: Place, top: i32, y: i32) -> Quad {
    return Quad(
        load_window_row(p, top, y), load_window_row(p, top, y + 1),
        load_window_row(p, top, y + 2), load_window_row(p, top, y + 3),
    );
}

// Gives the bits that changed and the bits that are alive, with the row's words ORed together.
fn replace_row(slot: u32, y: u32, row: Row) -> vec2u {
    let old = load_row(slot, y);
    store_row(slot, y, row);
    return vec2u(any_word(Row(row.lo ^ old.lo, row.hi ^ old.hi)), any_word(row));
}

fn replace_quad(slot: u32, y: u32, q: Quad) -> vec2u {
    return replace_row(slot, y, q.r0) | replace_row(slot, y + 1u, q.r1)
        | replace_row(slot, y + 2u, q.r2) | replace_row(slot, y + 3u, q.r3);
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
    let top = i32(strip * HELD_ROWS) - HALO;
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
        cells = next_strip(cells, exchange(invocation, cells.top.r0, last_row(cells)));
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
