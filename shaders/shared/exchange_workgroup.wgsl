// Passes edge rows between strips through workgroup memory, on adapters without subgroups.

struct Invocation {
    @builtin(local_invocation_index) index: u32,
}

var<workgroup> tops: array<Row, WINDOW_STRIPS>;
var<workgroup> bottoms: array<Row, WINDOW_STRIPS>;

fn strip_of(invocation: Invocation) -> u32 {
    return invocation.index;
}

// The first and last strips get wrong rows, which spoil only halo that is thrown away.
fn exchange(invocation: Invocation, top: Row, bottom: Row) -> Beyond {
    let strip = invocation.index;
    tops[strip] = top;
    bottoms[strip] = bottom;
    workgroupBarrier();
    let above = bottoms[(strip - 1u) % WINDOW_STRIPS];
    let below = tops[(strip + 1u) % WINDOW_STRIPS];
    workgroupBarrier();
    return Beyond(triples_of(above), triples_of(below));
}
