// Cuts each page's list of awake tiles into indirect dispatches, and resets the counts.
//
// params: count = pages, a = tiles in a slice, b = slices to a page.

// The counts by page, then three words for each dispatch.
@group(1) @binding(0) var<storage, read_write> plan: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) index: u32) {
    for (var slice = index; slice < params.count * params.b; slice += 64u) {
        let awake = plan[slice / params.b];
        let at = MAX_PAGES + 3u * slice;
        plan[at] = min(awake - min(awake, slice % params.b * params.a), params.a);
        plan[at + 1u] = 1u;
        plan[at + 2u] = 1u;
    }
    storageBarrier();
    if index == 0u {
        var total = 0u;
        for (var page = 0u; page < params.count; page++) {
            total += plan[page];
            plan[page] = 0u;
        }
        atomicStore(&flags[0], total);
    }
}
