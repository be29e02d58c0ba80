//! Which objects will touch, and when.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{
    cycle::Object,
    lab::{Halt, Lab},
    objects::CONTACT,
    shape::Cell,
};

/// Two objects whose boxes overlap for longer than this are taken to touch.
const LONGEST_WATCH: u64 = 1 << 16;
/// Boxes that are farther apart than this are not in contact.
const CLEARANCE: f64 = CONTACT as f64 + 1.0;
const BAND_ROWS: f64 = 64.0;

/// Left, top, right and bottom.
type Envelope = [f64; 4];

/// The pairs that will touch, and when they first do.
pub fn meetings(lab: &Lab, objects: &[Object]) -> Result<Vec<(u64, [usize; 2])>, Halt> {
    let envelope = |object: &Object| {
        let offset = [object.offset.x, object.offset.y].map(f64::from);
        std::array::from_fn(|side| object.cycle.envelope[side] + offset[side % 2])
    };
    let boxes: Vec<Envelope> = objects.iter().map(envelope).collect();
    let mut fleets = FxHashMap::<_, Vec<usize>>::default();
    for (index, object) in objects.iter().enumerate() {
        fleets.entry(object.cycle.motion.reduced()).or_default().push(index);
    }
    let mut fleets: Vec<_> = fleets.into_iter().collect();
    fleets.sort_by_key(|(_, fleet)| fleet.len());

    let mut meetings = Vec::new();
    let mut watch = |a: usize, b: usize, drift| {
        if let Some(ages) = ages_near(boxes[a], boxes[b], drift) {
            lab.check()?;
            meetings.extend(first_touch(&objects[a], &objects[b], ages).map(|age| (age, [a, b])));
        }
        Ok(())
    };
    for (place, (motion, fleet)) in fleets.iter().enumerate() {
        side_by_side(&boxes, fleet, |a, b| watch(a, b, [0.0; 2]))?;
        for (other, fewer) in &fleets[..place] {
            lab.check()?;
            let drift = [0, 1].map(|axis| other.rate()[axis] - motion.rate()[axis]);
            in_one_lane(&boxes, [fleet, fewer], drift, |a, b| watch(a, b, drift))?;
        }
    }
    Ok(meetings)
}

/// Gives `each` at least the pairs of a fleet whose boxes are in contact, once.
fn side_by_side(
    boxes: &[Envelope],
    fleet: &[usize],
    mut each: impl FnMut(usize, usize) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let band = |y: f64| (y / BAND_ROWS).floor() as i64;
    let bands = |&a: &usize| {
        (band(boxes[a][1])..=band(boxes[a][3] + CLEARANCE))
            .map(move |band| (band, boxes[a][0].floor() as i64, a))
    };
    let mut entries: Vec<_> = fleet.iter().flat_map(bands).collect();
    entries.sort_unstable();
    for (rank, &(own, _, a)) in entries.iter().enumerate() {
        let is_beside = |&&(band, left, _): &&(i64, i64, _)| {
            band == own && (left as f64) < boxes[a][2] + CLEARANCE
        };
        for &(.., b) in entries[rank + 1..].iter().take_while(is_beside) {
            if band(boxes[a][1].max(boxes[b][1])) == own {
                each(a, b)?;
            }
        }
    }
    Ok(())
}

/// Gives `each` at least the pairs from two fleets whose boxes are in contact at some time, past or
/// future, as one drifts by the other.
fn in_one_lane(
    boxes: &[Envelope],
    [many, few]: [&[usize]; 2],
    [dx, dy]: [f64; 2],
    mut each: impl FnMut(usize, usize) -> Result<(), Halt>,
) -> Result<(), Halt> {
    // A box's first and last place across the drift.
    let lane = |index: usize| {
        let [left, top, right, bottom] = boxes[index];
        let [x, y] =
            [[left * dy, (right + CLEARANCE) * dy], [top * -dx, (bottom + CLEARANCE) * -dx]];
        [x[0].min(x[1]) + y[0].min(y[1]), x[0].max(x[1]) + y[0].max(y[1])]
    };
    let mut lanes: Vec<_> = few.iter().map(|&b| (lane(b), b)).collect();
    lanes.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
    let widest = lanes.iter().map(|([first, last], _)| last - first).fold(0.0, f64::max);
    for &a in many {
        let [first, last] = lane(a);
        let near = &lanes[lanes.partition_point(|(lane, _)| lane[0] < first - widest)..];
        near.iter().take_while(|(lane, _)| lane[0] <= last).try_for_each(|&(_, b)| each(a, b))?;
    }
    Ok(())
}

/// The first and last age at which box `b`, drifting past `a`, may be in contact with it.
fn ages_near(a: Envelope, b: Envelope, drift: [f64; 2]) -> Option<[u64; 2]> {
    let (mut first, mut last) = (0.0, f64::INFINITY);
    for axis in 0..2 {
        let margin = f64::from(CONTACT) + 0.5;
        let (low, high) = (a[axis] - b[axis + 2] - margin, a[axis + 2] - b[axis] + margin);
        if drift[axis] != 0.0 {
            let ends = [low / drift[axis], high / drift[axis]];
            (first, last) = (ends[0].min(ends[1]).max(first), ends[0].max(ends[1]).min(last));
        } else if !(low..high).contains(&0.0) {
            return None;
        }
    }
    (first <= last).then_some([first as u64, last as u64])
}

fn first_touch(a: &Object, b: &Object, [first, mut last]: [u64; 2]) -> Option<u64> {
    if last == u64::MAX {
        last = a.cycle.motion.period.lcm(&b.cycle.motion.period) - 1;
    }
    let touch = |&age: &u64| {
        let mut both = [a.phase(age as i64), b.phase(age as i64)];
        both.sort_by_key(|(phase, _)| phase.len());
        let [(small, here), (large, there)] = both;
        let [x, y] = [0, 1].map(|axis| (here[axis] - there[axis]) as i32);
        small.iter().any(|cell| large.near(cell + Cell { x, y }, CONTACT).next().is_some())
    };
    if last - first > LONGEST_WATCH { Some(first) } else { (first..=last).find(touch) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn envelope() -> impl Strategy<Value = Envelope> {
        let side = || prop_oneof![9 => 0..24, 1 => 0..600];
        (-400..400, -400..400, side(), side()).prop_map(|(x, y, width, height)| {
            [x, y, x + width, y + height].map(|quarters| f64::from(quarters) / 4.0)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_pair_that_comes_near_is_missed(boxes in vec(envelope(), 120), drift in prop_oneof![Just([0, 0]), [-3..=3, -3..=3]]) {
            let (all, drift) = (Vec::from_iter(0..boxes.len()), drift.map(|n| f64::from(n) / 12.0));
            let (many, few) = all.split_at(80);
            let mut given = Vec::new();
            let note = |a: usize, b: usize| {
                given.push([a.min(b), a.max(b)]);
                Ok(())
            };
            match drift == [0.0; 2] {
                true => side_by_side(&boxes, &all, note),
                false => in_one_lane(&boxes, [many, few], drift, note),
            }?;
            let distinct = BTreeSet::from_iter(&given);
            prop_assert_eq!(distinct.len(), given.len());
            for (&a, &b) in many.iter().flat_map(|a| few.iter().map(move |b| (a, b))) {
                prop_assert!(distinct.contains(&[a, b]) || ages_near(boxes[a], boxes[b], drift).is_none());
            }
        }
    }
}
