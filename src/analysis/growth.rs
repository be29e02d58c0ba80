//! Guns, puffers, rakes and wickstretchers.
//!
//! Each has a source. Seen while moving along with it, a zone round the source recurs cell for cell,
//! and widens as the trail lengthens. The pattern is first run far enough for anything that is
//! converging to have met, and its population must have kept to its trend.

use num_integer::Integer;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Kind,
    cycle::Isolator,
    lab::{Halt, Lab, Landmark},
    motion::{Motion, Velocity, divisors},
    objects::{Division, divide},
    shape::{Cell, Shape},
    trend::Trend,
};

/// How far a mechanism's sparks may reach beyond its first bounds.
const SPARKS: i32 = 32;
/// The run ahead is this many generations for each cell of the pattern's first size.
const HORIZON: u64 = 32;
/// How many shifts are tried for a moving source, and how many cells as the centre of its zone.
const CANDIDATES: usize = 12;

/// What a gun fires.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Streams {
    /// The least time after which they all look the same.
    pub period: u64,
    pub velocities: Vec<Velocity>,
}

pub struct Growth {
    pub kind: Kind,
    pub motion: Motion,
    pub streams: Option<Streams>,
}

/// `first` is the pattern's first generation, and `now` a later one that follows `trend`.
pub fn classify(
    lab: &Lab,
    first: &Shape,
    now: &Landmark,
    trend: Trend,
) -> Result<Option<Growth>, Halt> {
    let [low, high] = first.corners();
    let size = (high - low).length() + SPARKS;
    // Most ships have a period of four, which their population does not show.
    let least_span = trend.stride.lcm(&4);
    let strides = (HORIZON * size as u64).max(8 * least_span).div_ceil(trend.stride);
    let mut probe = lab.probe(&now.cells, now.time)?;
    let expected = i128::from(probe.population()?) + i128::from(trend.gain) * i128::from(strides);
    let time = now.time + strides * trend.stride;
    if i128::from(probe.explore_to(time)?.population()?) != expected {
        return Ok(None);
    }
    let cells = probe.pattern()?;
    // Nor does it show whether a mechanism comes back flipped or turned.
    for span in [1, 2, 3, 4].map(|times| times * least_span) {
        let mut probe = lab.probe(&cells, time)?;
        let shapes = [
            probe.shape()?,
            probe.run_to(time + span)?.shape()?,
            probe.run_to(time + 2 * span)?.shape()?,
        ];
        let home = Cell { x: low.x.midpoint(high.x), y: low.y.midpoint(high.y) };
        let series = Series { lab, shapes, time, span, size, home };
        if let Some(growth) = series.gun()?.map_or_else(|| series.mover(), |gun| Ok(Some(gun)))? {
            return Ok(Some(growth));
        }
    }
    Ok(None)
}

/// Three generations, a span apart.
struct Series<'a> {
    lab: &'a Lab<'a>,
    shapes: [Shape; 3],
    time: u64,
    span: u64,
    /// Of the mechanism, at most, and where it began.
    size: i32,
    home: Cell,
}

/// A square that recurs after a span, shifted.
#[derive(Clone, Copy)]
struct Zone {
    centre: Cell,
    radius: i32,
    shift: Cell,
}

impl Series<'_> {
    /// The widest zone round one of `centres` that recurs with `shift`, if it is taking in a trail.
    fn zone(&self, shift: Cell, centres: impl Iterator<Item = Cell>) -> Option<Zone> {
        let [first, second, third] = &self.shapes;
        let second = second.shifted(-shift);
        let faults =
            [first.difference(&second), second.difference(&third.shifted(-(shift + shift)))];
        let zone = |centre: Cell| {
            let distance = |cell: Cell| (cell - centre).length();
            let [radius, later] = faults.each_ref().map(|faults| faults.iter().map(distance).min());
            let (radius, later) = radius.zip(later)?;
            let held = |radius| second.iter().filter(|&cell| distance(cell) < radius).count();
            (radius > 2 * self.size && held(later) > held(radius)).then_some(Zone {
                centre,
                radius,
                shift,
            })
        };
        centres.filter_map(zone).max_by_key(|zone| zone.radius)
    }

    /// The least time in which the zone recurs, leaving out what is within `inner` of its centre.
    fn period_of(&self, zone: Zone, inner: i32) -> Result<Motion, Halt> {
        // The very edge may match by chance.
        let in_ring =
            |cell: Cell| (inner..zone.radius / 4 * 3).contains(&(cell - zone.centre).length());
        let (whole, first) = (Motion::new(self.span, zone.shift), self.shapes[0].filtered(in_ring));
        let mut probe = self.lab.probe(&self.shapes[0].pattern(), self.time)?;
        let least = whole.reduced();
        for laps in divisors(self.span / least.period) {
            let (period, shift) =
                (laps * least.period, [least.dx, least.dy].map(|n| (n * laps as i64) as i32));
            let shift = Cell { x: shift[0], y: shift[1] };
            if self.lab.may_be_period(period)
                && probe.run_to(self.time + period)?.shape()?.shifted(-shift).filtered(in_ring)
                    == first
            {
                return Ok(Motion::new(period, shift));
            }
        }
        Ok(whole)
    }

    fn gun(&self) -> Result<Option<Growth>, Halt> {
        let Some(zone) = self.zone(Cell::ZERO, [self.home].into_iter()) else { return Ok(None) };
        let newest = self.shapes[1].without(&self.shapes[0]);
        let mut isolator = Isolator::new(self.lab, self.time, self.span);
        let Division::Apart(ships) = divide(&mut isolator, &newest)? else { return Ok(None) };
        // Ships that escaped before the gun began are in it too, and are matched by those that have left.
        let mut balance = FxHashMap::<Motion, i64>::default();
        let Division::Apart(left) =
            divide(&mut isolator, &self.shapes[0].without(&self.shapes[1]))?
        else {
            return Ok(None);
        };
        for (objects, sign) in [(&ships, 1), (&left, -1)] {
            objects
                .iter()
                .for_each(|ship| *balance.entry(ship.cycle.motion.reduced()).or_default() += sign);
        }
        let fired = || balance.iter().filter(|(_, count)| **count > 0).map(|(motion, _)| *motion);
        // The ring must be deep enough to hold a span's worth of each stream.
        let is_covered = |motion: Motion| {
            motion
                .rate()
                .iter()
                .all(|rate| 3.0 * rate.abs() * self.span as f64 <= zone.radius.into())
        };
        if !balance.keys().all(|motion| motion.is_moving()) || !fired().all(is_covered) {
            return Ok(None);
        }
        let mut velocities: Vec<_> = fired().filter_map(Motion::velocity).collect();
        velocities.sort();
        velocities.dedup();
        let streams = Streams { period: self.period_of(zone, zone.radius / 3)?.period, velocities };
        Ok(Some(Growth {
            kind: Kind::Gun,
            motion: self.period_of(zone, 0)?,
            streams: Some(streams),
        }))
    }

    fn mover(&self) -> Result<Option<Growth>, Halt> {
        let zones = self.likely_shifts().into_iter().filter_map(|(shift, cells)| {
            self.zone(shift, cells.iter().copied().step_by(cells.len().div_ceil(CANDIDATES)))
        });
        let mut zones: Vec<_> = zones.collect();
        if zones.is_empty() {
            return Ok(None);
        }
        // The front of a stream of ships has such a zone too.
        let (kind, trails) = self.trail()?;
        let motion = |zone: &Zone| Motion::new(self.span, zone.shift);
        zones.retain(|zone| !trails.contains(&motion(zone).reduced()));
        zones.sort_by_key(|zone| (-zone.shift.length(), zone.shift));
        let Some(source) = zones.first() else { return Ok(None) };
        let is_mixed =
            zones.iter().any(|zone| motion(zone).velocity() != motion(source).velocity());
        // So has a ship that swallows a gun's stream.
        let may_be_fed = || self.zone(Cell::ZERO, [self.home].into_iter()).is_some();
        if (is_mixed && kind != Kind::Wickstretcher) || (kind == Kind::Rake && may_be_fed()) {
            return Ok(None);
        }
        Ok(Some(Growth { kind, motion: self.period_of(*source, 0)?, streams: None }))
    }

    /// How the surroundings that are not multiplying have moved, with the cells that say so.
    fn likely_shifts(&self) -> Vec<(Cell, Vec<Cell>)> {
        let [before, after] = [&self.shapes[0], &self.shapes[1]].map(|shape| {
            let mut seen = FxHashMap::<u64, (usize, Cell)>::default();
            for cell in shape.iter() {
                let offsets = shape.near(cell, 3).map(|(_, near)| near - cell);
                let surroundings = offsets.map(|Cell { x, y }| 1 << (8 * y + x + 27)).sum();
                seen.entry(surroundings).or_insert((0, cell)).0 += 1;
            }
            seen
        });
        let mut votes = FxHashMap::<Cell, Vec<Cell>>::default();
        for (surroundings, (count, cell)) in before {
            if let Some(&(_, moved)) = after.get(&surroundings).filter(|(later, _)| *later == count)
                && (1..=self.span).contains(&((moved - cell).length() as u64))
            {
                votes.entry(moved - cell).or_default().push(cell);
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|(shift, cells)| (std::cmp::Reverse(cells.len()), *shift));
        votes.truncate(CANDIDATES);
        votes
    }

    /// What kind of thing leaves such a trail, and how the ships in it move.
    fn trail(&self) -> Result<(Kind, Vec<Motion>), Halt> {
        let mut isolator = Isolator::new(self.lab, self.time, self.span);
        let mut ships = Vec::new();
        // A ship may be made of pieces that lie well apart.
        for reach in [1, 2, 4, 8, 16, 32] {
            let mut gained = FxHashMap::<Shape, i64>::default();
            for (shape, sign) in [(&self.shapes[0], -1), (&self.shapes[1], 1)] {
                for cluster in shape.clusters(reach) {
                    *gained.entry(cluster.at_origin()).or_default() += sign;
                }
            }
            let new = gained.iter().filter(|(_, count)| **count > 0);
            let objects =
                new.map(|(shape, _)| isolator.object(shape)).collect::<Result<Vec<_>, _>>()?;
            let motions = objects.iter().flatten().map(|object| object.cycle.motion.reduced());
            ships.extend(motions.clone().filter(|motion| motion.is_moving()));
            if gained.values().any(|&count| count < 0) {
                // A cluster has gone, so it has become a longer one.
                return Ok((if reach == 1 { Kind::Wickstretcher } else { Kind::Puffer }, ships));
            } else if objects.iter().all(Option::is_some) {
                let only_ships = motions.into_iter().all(Motion::is_moving);
                return Ok((if only_ships { Kind::Rake } else { Kind::Puffer }, ships));
            }
        }
        Ok((Kind::Puffer, ships))
    }
}
