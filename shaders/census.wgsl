// Counts and bounds the tiles that changed since they were last counted.
//
// Eight invocations share a tile: one for each row of blocks, and one that joins their results.
//
// params: first and count = the slots, a = 1 if the tiles may be marked as counted.

@group(1) @binding(0) var<storage, read_write> summaries: array<Summary>;
@group(1) @binding(1) var<storage, read_write> block_counts: array<BlockCounts>;

// Left, top, right and bottom, and the population.
struct Tally {
    bounds: vec4u,
    population: u32,
}

var<workgroup> tallies: array<Tally, 64>;

// The count in each of a word's eight nibbles, each of which is a block wide.
fn nibble_counts(words: vec4u) -> vec4u {
    let pairs = words - ((words >> vec4u(1)) & vec4u(0x55555555));
    return (pairs & vec4u(0x33333333)) + ((pairs >> vec4u(2)) & vec4u(0x33333333));
}

fn sum4(v: vec4u) -> u32 {
    return v.x + v.y + v.z + v.w;
}

fn tally_band(slot: u32, band: u32, rows: u32) -> Tally {
    var counts = vec4u(0);
    var columns = Row();
    var live_rows = 0u;
    for (var y = 0u; y < rows; y++) {
        let row = load_row(slot, band * 32u + y);
        columns = Row(columns.lo | row.lo, columns.hi | row.hi);
        live_rows |= u32(any_word(row) != 0u) << y;
        let nibbles = nibble_counts(row.lo >> vec4u(2)) + nibble_counts(row.hi >> vec4u(2));
        let even = sum4(nibbles & vec4u(0x0f0f0f0f));
        let odd = sum4((nibbles >> vec4u(4)) & vec4u(0x0f0f0f0f));
        counts += bytes(even) | (bytes(odd) << vec4u(16));
    }
    if rows > 0u {
        block_counts[slot][band] = counts;
    }
    if live_rows == 0u {
        return Tally(vec4u(255, 255, 0, 0), 0u);
    }
    let left = min(first_cells(columns.lo, 0u), first_cells(columns.hi, 4u));
    let right = max(last_cells(columns.lo, 0u), last_cells(columns.hi, 4u));
    let bounds = vec4u(
        min(min(left.x, left.y), min(left.z, left.w)) - 16u,
        band * 32u + firstTrailingBit(live_rows),
        max(max(right.x, right.y), max(right.z, right.w)) - 15u,
        band * 32u + firstLeadingBit(live_rows) + 1u,
    );
    return Tally(bounds, sum4(counts & vec4u(0xffff)) + sum4(counts >> vec4u(16)));
}

// The window column of the first and last live cell in each of four words, from word `k`.
fn first_cells(words: vec4u, k: u32) -> vec4u {
    return select(firstTrailingBit(words) * 8u + vec4u(0, 1, 2, 3) + k, vec4u(255), words == vec4u(0));
}

fn last_cells(words: vec4u, k: u32) -> vec4u {
    return select(firstLeadingBit(words) * 8u + vec4u(0, 1, 2, 3) + k, vec4u(0), words == vec4u(0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
    let slot = params.first + id.x / 8u;
    let band = id.x % 8u;
    let stale = slot != 0u && id.x / 8u < params.count && (atomicLoad(&flags[slot]) & STALE) != 0u;
    tallies[index] = tally_band(slot, band, select(0u, 32u, stale && band < BLOCKS_ACROSS));
    workgroupBarrier();
    if stale && band == BLOCKS_ACROSS {
        var all = tallies[index];
        for (var i = 1u; i <= BLOCKS_ACROSS; i++) {
            let part = tallies[index - i];
            let bounds = vec4u(min(all.bounds.xy, part.bounds.xy), max(all.bounds.zw, part.bounds.zw));
            all = Tally(bounds, all.population + part.population);
        }
        summaries[slot] = Summary(all.population, sum4(all.bounds << vec4u(0, 8, 16, 24)));
        if params.a == 1u {
            atomicAnd(&flags[slot], ~STALE);
        }
    }
}
