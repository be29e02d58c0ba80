//! What a pattern ends as, and when.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{
    cycle::{Isolator, Object, recurrence},
    lab::{Halt, Lab, Landmark},
    motion::Motion,
    naming::Label,
    objects::{CONTACT, Division, divide, parts},
    shape::{Cell, Shape},
};
use crate::{
    pattern::{Pattern, Point, Rect},
    rule::Axis,
};

/// How much of a torus is copied beyond its seams, so that the objects across them are whole.
const SEAM_MARGIN: i32 = 64;

#[derive(Clone)]
pub struct Settlement {
    /// Generations until there are only still lifes, oscillators and ships that never meet again.
    pub lifespan: u64,
    /// At that generation.
    pub cells: Pattern,
    /// If all of it then moves as one.
    pub(super) motion: Option<Motion>,
    /// The commonest first.
    pub census: Vec<CensusRow>,
}

#[derive(Clone)]
pub struct CensusRow {
    pub label: Label,
    objects: Vec<Object>,
    /// Where and when the objects' offsets and ages count from.
    origin: Point,
    time: u64,
}

impl CensusRow {
    pub fn count(&self) -> usize {
        self.objects.len()
    }

    /// The bounds of each, so many generations after the pattern that was asked about.
    pub fn places(&self, time: &BigUint) -> impl Iterator<Item = Rect> + use<'_> {
        let age = BigInt::from(time.clone()) - self.time;
        self.objects.iter().map(move |object| {
            let motion = object.cycle.motion;
            let (laps, age) = age.div_mod_floor(&motion.period.into());
            let bounds = object.cells(age.to_i64().unwrap_or(0)).bounds();
            let travelled = Point::new(&laps * motion.dx, &laps * motion.dy);
            Rect { corner: &(&bounds.corner + &self.origin) + &travelled, ..bounds }
        })
    }
}

pub enum Outlook {
    Settled(Settlement),
    QuietFor(u64),
    Active,
}

impl Settlement {
    /// Whether a pattern has settled by `now`, into objects with periods up to `limit`. `earlier` are
    /// some of its generations with their times, from the first.
    pub(super) fn find(
        lab: &Lab,
        earlier: &[(Pattern, u64)],
        now: Landmark,
        limit: u64,
    ) -> Result<Outlook, Halt> {
        let (mut isolator, time) = (Isolator::new(lab, now.time, limit), now.time);
        let cells = Shape::of(&now.cells).ok_or(Halt::TooLarge)?;
        let (objects, motion, (lifespan, cells)) = if lab.rule.grid.is_plane() || cells.is_empty() {
            let objects = match divide(&mut isolator, &cells)? {
                Division::Apart(objects) => objects,
                Division::MeetAfter(age) => return Ok(Outlook::QuietFor(age)),
                Division::Active => return Ok(Outlook::Active),
            };
            let is_just_objects = |cells: &Pattern, then: u64| {
                let phases =
                    || objects.iter().map(|object| object.phase(then as i64 - time as i64));
                let expected = || {
                    phases().flat_map(|(phase, [x, y])| {
                        phase.iter().map(move |cell| cell + Cell { x: x as i32, y: y as i32 })
                    })
                };
                let population: usize = phases().map(|(phase, _)| phase.len()).sum();
                Ok(cells.population() == population.into()
                    && Shape::of(cells) == Some(expected().collect()))
            };
            let first = first_time(lab, earlier, &now, is_just_objects)?;
            let motion = common_motion(&objects);
            (objects, motion, first)
        } else {
            // Here there is no escape, so it has settled when the whole of it recurs.
            let Some(motion) = recurrence(lab, Landmark::new(now.cells.clone(), time), limit)?
            else {
                return Ok(Outlook::Active);
            };
            let shift = Point::new(motion.dx, motion.dy);
            let recurs = |cells: &Pattern, then: u64| {
                Ok(lab.probe(cells, then)?.run_to(then + motion.period)?.pattern()?
                    == cells.translated(&shift))
            };
            (
                objects_on_grid(lab, &mut isolator, &cells)?,
                Some(motion),
                first_time(lab, earlier, &now, recurs)?,
            )
        };
        Ok(Outlook::Settled(Self {
            lifespan,
            cells,
            motion,
            census: census(&mut isolator, &objects, time)?,
        }))
    }

    pub(super) fn move_by(&mut self, shift: &Point) {
        self.cells = self.cells.translated(shift);
        self.census.iter_mut().for_each(|row| row.origin = &row.origin + shift);
    }

    pub fn cells_in(&self, rect: &Rect) -> impl Iterator<Item = Point> {
        let cells = Shape::of(&self.cells.cropped(rect).translated(&rect.corner.map(|n| -n)))
            .unwrap_or_default();
        cells.iter().map(|cell| &cell.point() + &rect.corner).collect::<Vec<_>>().into_iter()
    }

    /// Such as "2 × Block, 1 × Glider".
    pub fn summary(&self, most_rows: usize) -> String {
        let rows = self.census.iter().take(most_rows);
        let mut rows: Vec<_> = rows
            .map(|row| format!("{} × {}", crate::numbers::grouped(row.count()), row.label))
            .collect();
        match self.census.iter().skip(most_rows).map(CensusRow::count).sum::<usize>() {
            0 if self.cells.is_empty() => rows.push("nothing".into()),
            0 if rows.is_empty() => rows.push("cells that depend on the grid's edges".into()),
            0 => {}
            others => rows.push(format!("{} more", crate::numbers::grouped(others))),
        }
        rows.join(", ")
    }
}

fn common_motion(objects: &[Object]) -> Option<Motion> {
    let least = objects.first()?.cycle.motion.reduced();
    let period =
        objects.iter().map(|object| object.cycle.motion).try_fold(1, |all: u64, one| {
            (all / all.gcd(&one.period)).checked_mul(one.period).filter(|_| one.reduced() == least)
        })?;
    let laps = i64::try_from(period / least.period).ok()?;
    Some(Motion { period, dx: least.dx.checked_mul(laps)?, dy: least.dy.checked_mul(laps)? })
}

/// The first generation that `holds`, by bisection, and its cells. It holds `now`.
fn first_time(
    lab: &Lab,
    earlier: &[(Pattern, u64)],
    now: &Landmark,
    holds: impl Fn(&Pattern, u64) -> Result<bool, Halt>,
) -> Result<(u64, Pattern), Halt> {
    let mut after = (now.time, now.cells.clone());
    let mut before = after.clone();
    for (cells, time) in earlier.iter().rev() {
        before = (*time, cells.clone());
        if !holds(cells, *time)? {
            break;
        }
        after = before.clone();
    }
    while after.0 - before.0 > 1 {
        let middle = before.0.midpoint(after.0);
        let cells = lab.probe(&before.1, before.0)?.run_to(middle)?.pattern()?;
        *(if holds(&cells, middle)? { &mut after } else { &mut before }) = (middle, cells.clone());
    }
    Ok(after)
}

/// Empty if some of them need the grid's edges, as an agar does.
fn objects_on_grid(lab: &Lab, isolator: &mut Isolator, cells: &Shape) -> Result<Vec<Object>, Halt> {
    let grid = lab.rule.grid;
    let beyond = |at: i32, axis: Axis| {
        let span = axis.cells().unwrap_or(i64::MIN / 2..i64::MAX / 2);
        (span.start - i64::from(at)).max(i64::from(at) + 1 - span.end)
    };
    let is_within = |cell: Cell, margin: i32| {
        beyond(cell.x, grid.x).max(beyond(cell.y, grid.y)) <= margin.into()
    };
    let laps = |axis| match axis {
        Axis::Wrapped(length) if length < 1 << 28 => vec![-(length as i32), 0, length as i32],
        _ => vec![0],
    };
    let copies =
        laps(grid.x).into_iter().flat_map(|x| laps(grid.y).into_iter().map(move |y| Cell { x, y }));
    let copies = copies.flat_map(|by| cells.iter().map(move |cell| cell + by));
    let unrolled: Shape = copies.filter(|&cell| is_within(cell, SEAM_MARGIN)).collect();
    let mut clusters = unrolled.clusters(2 * CONTACT);
    clusters.retain(|cluster| cluster.iter().next().is_some_and(|first| is_within(first, 0)));
    let whole: Shape = clusters.iter().flat_map(Shape::iter).collect();
    Ok(match divide(isolator, &whole)? {
        Division::Apart(objects) if whole.len() == cells.len() => objects,
        _ => Vec::new(),
    })
}

fn census(isolator: &mut Isolator, groups: &[Object], time: u64) -> Result<Vec<CensusRow>, Halt> {
    let mut by_cycle = FxHashMap::<_, Vec<&Object>>::default();
    groups
        .iter()
        .for_each(|group| by_cycle.entry(Arc::as_ptr(&group.cycle)).or_default().push(group));
    let (mut labels, mut rows) = (FxHashMap::default(), FxHashMap::<Label, Vec<Object>>::default());
    for alike in by_cycle.into_values() {
        for part in parts(isolator, alike[0])? {
            let label =
                labels.entry(Arc::as_ptr(&part.cycle)).or_insert_with(|| Label::of(&part.cycle));
            let placed = |group: &&Object| Object {
                offset: part.offset + (group.offset - alike[0].offset),
                ..part.clone()
            };
            rows.entry(label.clone()).or_default().extend(alike.iter().map(placed));
        }
    }
    let row = |(label, objects)| CensusRow { label, objects, origin: Point::default(), time };
    let mut rows: Vec<_> = rows.into_iter().map(row).collect();
    rows.sort_by_cached_key(|row| (std::cmp::Reverse(row.count()), row.label.to_string()));
    Ok(rows)
}
