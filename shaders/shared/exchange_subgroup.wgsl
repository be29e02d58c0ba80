// Passes edge rows between strips by subgroup shuffle, and between subgroups through workgroup memory.

struct Invocation {
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(num_subgroups) subgroups: u32,
}

// A subgroup has at least four lanes.
const MAX_SUBGROUPS = WINDOW_STRIPS / 4u;

// Each subgroup's top row, then its bottom row.
var<workgroup> ends: array<Row, 2u * MAX_SUBGROUPS>;

// Not `subgroup_size`, which may exceed the workgroup.
fn lanes(invocation: Invocation) -> u32 {
    return WINDOW_STRIPS / invocation.subgroups;
}

fn strip_of(invocation: Invocation) -> u32 {
    return invocation.subgroup * lanes(invocation) + invocation.lane;
}

// Passing the row takes fewer shuffles than passing its triples, which must then be found again.
fn shuffled(row: Row, lane: u32) -> Triples {
    if SHUFFLES_ROWS {
        return triples_of(Row(subgroupShuffle(row.lo, lane), subgroupShuffle(row.hi, lane)));
    }
    let triples = triples_of(row);
    return Triples(shuffled_triple(triples.lo, lane), shuffled_triple(triples.hi, lane));
}

// The first and last strips get wrong rows, which spoil only halo that is thrown away.
fn exchange(invocation: Invocation, top: Row, bottom: Row) -> Beyond {
    let last = lanes(invocation) - 1u;
    let lane = invocation.lane;
    var above = shuffled(bottom, (lane - 1u) & last);
    var below = shuffled(top, (lane + 1u) & last);
    if invocation.subgroups > 1u {
        // One store and one load serve both ends. Rows are smaller than their triples.
        let is_first = lane == 0u;
        let at_end = is_first || lane == last;
        let end = 2u * invocation.subgroup + u32(!is_first);
        if at_end {
            ends[end] = Row(select(bottom.lo, top.lo, is_first), select(bottom.hi, top.hi, is_first));
        }
        workgroupBarrier();
        if at_end {
            let facing = triples_of(ends[select(end + 1u, end - 1u, is_first) & (2u * invocation.subgroups - 1u)]);
            if is_first {
                above = facing;
            } else {
                below = facing;
            }
        }
        workgroupBarrier();
    }
    return Beyond(above, below);
}
