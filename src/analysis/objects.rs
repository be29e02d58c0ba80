//! Dividing cells into still lifes, oscillators and ships that will never meet.
//!
//! Each cluster is run on its own. One that does not recur is joined with its neighbours, and so are
//! two whose paths touch, until all that is left keeps to itself.

use disjoint::DisjointSet;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{
    cycle::{Isolator, Object},
    lab::{Halt, Lab},
    shape::{Cell, Shape},
};

/// Cells this near have a neighbour in common.
pub const CONTACT: i32 = 2;
/// Two objects whose boxes overlap for longer than this are taken to touch.
const LONGEST_WATCH: u64 = 1 << 16;
/// A group of more islands than this is counted as one object.
const MAX_ISLANDS: usize = 32;

pub enum Division {
    Apart(Vec<Object>),
    /// Nothing happens for this many generations, and then two objects touch.
    MeetAfter(u64),
    Active,
}

pub fn divide(isolator: &mut Isolator, cells: &Shape) -> Result<Division, Halt> {
    let (mut groups, mut reach) = (cells.clusters(CONTACT), CONTACT);
    loop {
        let found =
            groups.iter().map(|group| isolator.object(group)).collect::<Result<Vec<_>, _>>()?;
        let mut joined = DisjointSet::with_len(groups.len());
        if let Some(objects) = found.iter().cloned().collect::<Option<Vec<_>>>() {
            let meetings = meetings(&isolator.lab, &objects)?;
            match meetings.iter().map(|(age, _)| *age).min() {
                None => return Ok(Division::Apart(objects)),
                Some(age) if age > isolator.limit => return Ok(Division::MeetAfter(age)),
                Some(_) => {}
            }
            for (_, [a, b]) in meetings.into_iter().filter(|(age, _)| *age <= isolator.limit) {
                joined.join(a, b);
            }
        } else if groups.len() == 1 {
            return Ok(Division::Active);
        } else {
            reach = reach.saturating_mul(2);
            let corners: Vec<_> = groups.iter().map(Shape::corners).collect();
            for restless in (0..groups.len()).filter(|&index| found[index].is_none()) {
                isolator.lab.check()?;
                let [low, high] = corners[restless];
                for (other, &[other_low, other_high]) in corners.iter().enumerate() {
                    let (before, after) = (low - other_high, other_low - high);
                    if before.x.max(before.y).max(after.x).max(after.y) <= reach {
                        joined.join(restless, other);
                    }
                }
            }
        }
        let merged = |set: Vec<usize>| set.into_iter().flat_map(|i| groups[i].iter()).collect();
        groups = joined.sets().into_iter().map(merged).collect();
    }
}

/// The pairs that will touch, and when they first do.
fn meetings(lab: &Lab, objects: &[Object]) -> Result<Vec<(u64, [usize; 2])>, Halt> {
    let envelope = |object: &Object| {
        let offset = [object.offset.x, object.offset.y].map(f64::from);
        std::array::from_fn(|side| object.cycle.envelope[side] + offset[side % 2])
    };
    let boxes: Vec<[f64; 4]> = objects.iter().map(envelope).collect();
    let mut fleets = FxHashMap::<_, Vec<usize>>::default();
    for (index, object) in objects.iter().enumerate() {
        fleets.entry(object.cycle.motion.reduced()).or_default().push(index);
    }
    let mut fleets: Vec<_> = fleets.into_iter().collect();
    fleets
        .iter_mut()
        .for_each(|(_, fleet)| fleet.sort_by(|&a, &b| boxes[a][0].total_cmp(&boxes[b][0])));

    let mut meetings = Vec::new();
    for (place, (motion, fleet)) in fleets.iter().enumerate() {
        for (rank, &a) in fleet.iter().enumerate() {
            lab.check()?;
            let is_beside = |&&b: &&usize| boxes[b][0] < boxes[a][2] + f64::from(CONTACT + 1);
            let companions = fleet[rank + 1..].iter().take_while(is_beside).map(|&b| (b, [0.0; 2]));
            let strangers = fleets[..place].iter().flat_map(|(other, fleet)| {
                let drift = [0, 1].map(|axis| other.rate()[axis] - motion.rate()[axis]);
                fleet.iter().map(move |&b| (b, drift))
            });
            for (b, drift) in companions.chain(strangers) {
                let ages = ages_near(boxes[a], boxes[b], drift);
                let age = ages.and_then(|ages| first_touch(&objects[a], &objects[b], ages));
                meetings.extend(age.map(|age| (age, [a, b])));
            }
        }
    }
    Ok(meetings)
}

/// The first and last age at which box `b`, drifting past `a`, may be in contact with it.
fn ages_near(a: [f64; 4], b: [f64; 4], drift: [f64; 2]) -> Option<[u64; 2]> {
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

/// Splits what only lies close together, such as two blocks side by side.
pub fn parts(isolator: &mut Isolator, whole: &Object) -> Result<Vec<Object>, Halt> {
    let cells = whole.cells(0);
    let islands = cells.clusters(1);
    if (2..=MAX_ISLANDS).contains(&islands.len()) {
        let is_close =
            |a: &Shape, b: &Shape| a.iter().any(|cell| b.near(cell, CONTACT + 1).next().is_some());
        let pairs = islands.iter().enumerate().flat_map(|(index, a)| {
            let close = islands[..index].iter().filter(move |b| is_close(a, b));
            close.map(move |b| a.iter().chain(b.iter()).collect())
        });
        for piece in islands.iter().cloned().chain(pairs) {
            let rest = cells.without(&piece);
            if !rest.is_empty()
                && let Some(a) = isolator.object(&piece)?
                && let Some(b) = isolator.object(&rest)?
                && (1..=whole.cycle.motion.period as i64).all(|age| {
                    whole.cells(age) == a.cells(age).iter().chain(b.cells(age).iter()).collect()
                })
            {
                return Ok([parts(isolator, &a)?, parts(isolator, &b)?].concat());
            }
        }
    }
    Ok(vec![whole.clone()])
}
