// Lists the tiles that the next step must run, and cuts each page's list into indirect dispatches.
//
// params: count = slots, a = which tiles to wake besides those whose window changed,
// b = tiles in a slice, c = slices to a page.

// The counts by page, then three words for each dispatch. Steps use two of these in turn, so that
// each can clear the next one's and no other pass is needed.
@group(1) @binding(0) var<storage, read_write> plan: array<atomic<u32>>;
@group(1) @binding(1) var<storage, read_write> last_plan: array<u32>;

fn clear_last_plan(slot: u32) {
    if slot == 0u {
        var total = 0u;
        for (var page = 0u; page < MAX_PAGES; page++) {
            total += last_plan[page];
            last_plan[page] = 0u;
        }
        atomicStore(&flags[0], total);
    }
    // The dispatch covers whole workgroups.
    for (var word = MAX_PAGES + slot; word < arrayLength(&last_plan); word += (params.count + 63u) / 64u * 64u) {
        last_plan[word] = 0u;
    }
}

fn list(slot: u32) {
    let page = slot >> PAGE_SHIFT;
    let place = atomicAdd(&plan[page], 1u);
    listed[(page << PAGE_SHIFT) + place] = slot;
    let dispatch = MAX_PAGES + 3u * (page * params.c + place / params.b);
    atomicAdd(&plan[dispatch], 1u);
    if place % params.b == 0u {
        atomicStore(&plan[dispatch + 1u], 1u);
        atomicStore(&plan[dispatch + 2u], 1u);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    clear_last_plan(slot);
    if slot == 0u || slot >= params.count {
        return;
    }
    // Each half of `window` is non-zero if that is true of some cell in the tile's window.
    let both = (1u << CHANGED) | (1u << OCCUPIED);
    let own = atomicLoad(&flags[slot]);
    var window = own & (WHOLE * both);
    for (var i = 0u; i < 8u; i++) {
        let neighbour = links[slot].neighbours[i];
        window |= select(0u, atomicLoad(&flags[neighbour]) & (both << (7u - i)), neighbour != 0u);
    }
    let changed = (window & (ALL_REGIONS << CHANGED)) != 0u;
    let occupied = (window & (ALL_REGIONS << OCCUPIED)) != 0u;
    // A tile that has just died still has its other copy to clear.
    let needed = (own & (WHOLE << CHANGED)) != 0u || (occupied && (changed || params.a == WAKE_OCCUPIED));
    if needed || params.a == WAKE_ALL {
        list(slot);
    }
}
