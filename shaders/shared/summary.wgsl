// What the census keeps of each tile.

const BLOCKS_ACROSS = 7u;

struct Summary {
    population: u32,
    // Left, top, right and bottom.
    bounds: u32,
}

// The populations of a tile's 32×32 blocks, two to a word, four words to a row.
alias BlockCounts = array<vec4u, BLOCKS_ACROSS>;
