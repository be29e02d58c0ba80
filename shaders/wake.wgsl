// Lists the tiles that the next step must run.
//
// params: count = slots, a = which tiles to wake besides those whose window changed.

// By page.
@group(1) @binding(0) var<storage, read_write> awake: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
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
        let page = slot >> PAGE_SHIFT;
        listed[(page << PAGE_SHIFT) + atomicAdd(&awake[page], 1u)] = slot;
    }
}
