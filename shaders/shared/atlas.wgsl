// The tile atlas, as every pass sees it.
//
// Rust puts before this: the constants that it shares with the shaders, a source texture for
// each page, and `load_texels(page, at)`.

const TILE_SIDE = 224;
// The textures hold a tile as strips of 8 rows.
const STRIP_ROWS = 8u;
const STRIPS = 28u;

// 256 cells: bit j of word k is cell 8j + k of the window.
struct Row {
    lo: vec4u,
    hi: vec4u,
}

// Each pass says what it takes from these.
struct Params {
    first: u32,
    count: u32,
    a: u32,
    b: u32,
    c: u32,
}

// The packed bytes run left, top, right, bottom.
struct Links {
    neighbours: array<u32, 8>,
    inside: u32,
    distance: u32,
    walls: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> links: array<Links>;
// Slot 0 is never stepped, so its word counts the tiles that the step before last ran.
@group(0) @binding(2) var<storage, read_write> flags: array<atomic<u32>>;
// The slots to run, each page's from its own first slot on.
@group(0) @binding(3) var<storage, read_write> listed: array<u32>;
// One page of the copy being written.
@group(0) @binding(4) var destination: texture_storage_2d<rgba32uint, write>;

fn bytes(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
}

// Strips lie side by side, so that neighbouring invocations read neighbouring texels.
fn texel(slot: u32, y: u32) -> vec2u {
    let index = slot & ((1u << PAGE_SHIFT) - 1u);
    let by_rows = vec2u(index % TILES_ACROSS, index / TILES_ACROSS);
    let by_columns = vec2u(index / FIRST_ROWS, index % FIRST_ROWS);
    let tile = select(by_rows, by_columns, by_rows.y < FIRST_ROWS) * vec2u(STRIPS, 2u * STRIP_ROWS);
    return tile + vec2u(y / STRIP_ROWS, y % STRIP_ROWS * 2u);
}

fn load_row(slot: u32, y: u32) -> Row {
    return load_texels(slot >> PAGE_SHIFT, texel(slot, y));
}

fn store_row(slot: u32, y: u32, row: Row) {
    let at = texel(slot, y);
    textureStore(destination, at, row.lo);
    textureStore(destination, at + vec2u(0, 1), row.hi);
}

fn any_word(row: Row) -> u32 {
    let words = row.lo | row.hi;
    return words.x | words.y | words.z | words.w;
}
