//! Dividing cells into still lifes, oscillators and ships that will never meet.
//!
//! Each cluster is run on its own. One that does not recur is joined with its neighbours, and so are
//! two whose paths touch, until all that is left keeps to itself.

use disjoint::DisjointSet;

use super::{
    cycle::{Isolator, Object},
    lab::Halt,
    meetings::meetings,
    shape::Shape,
};

/// Cells this near have a neighbour in common.
pub const CONTACT: i32 = 2;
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
        let merged = |set: Vec<usize>| match set[..] {
            [only] => std::mem::take(&mut groups[only]),
            _ => set.into_iter().flat_map(|i| groups[i].iter()).collect(),
        };
        groups = joined.sets().into_iter().map(merged).collect();
    }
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
