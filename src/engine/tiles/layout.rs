//! How tiles are laid over a grid.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::{HALO, Links, NEIGHBOURS, Slot, TILE_SIDE};
use crate::{
    engine::EngineError,
    pattern::{Point, Rect},
    rule::{Axis, Grid},
};

const SIDE: i64 = TILE_SIDE as i64;
/// In cells from the origin. It leaves a tile's column and row well within 64 bits.
const REACH: i128 = 1 << 66;

/// A tile's row and column. The order is reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub y: i64,
    pub x: i64,
}

impl Key {
    /// Its top-left cell, from the layout's origin.
    pub fn first_cell(self) -> [i128; 2] {
        [self.x, self.y].map(|n| i128::from(n) * i128::from(SIDE))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlap {
    None,
    Part,
    Whole,
}

pub struct Layout {
    pub grid: Grid,
    origin: Point,
    columns: Lane,
    rows: Lane,
}

impl Layout {
    /// In an unbounded direction, tiles start at `anchor`.
    pub fn new(grid: Grid, anchor: &Point) -> Self {
        let (columns, rows) = (Lane::new(grid.x), Lane::new(grid.y));
        let start = |lane: &Lane| lane.axis.cells().map(|cells| (cells.start - lane.lead).into());
        let x = start(&columns).unwrap_or_else(|| anchor.x.clone());
        let y = start(&rows).unwrap_or_else(|| anchor.y.clone());
        Self { grid, origin: Point { x, y }, columns, rows }
    }

    /// The top-left cell of tile (0, 0).
    pub fn origin(&self) -> &Point {
        &self.origin
    }

    /// `cell`, counted from the origin.
    pub fn offset_of(&self, cell: &Point) -> Result<[i128; 2], EngineError> {
        let offset = self.clamped_offset_of(cell);
        if offset.iter().all(|n| n.abs() < REACH) {
            Ok(offset)
        } else {
            Err(EngineError::OutOfReach)
        }
    }

    /// How much of each tile lies in `rect`.
    pub fn overlap_with(&self, rect: &Rect) -> impl Fn(Key) -> Overlap + use<> {
        let [start, end] = [&rect.corner, &rect.end()].map(|cell| self.clamped_offset_of(cell));
        move |key| {
            let first = key.first_cell();
            let shared =
                [0, 1].map(|i| end[i].min(first[i] + i128::from(SIDE)) - start[i].max(first[i]));
            match shared[0].min(shared[1]) {
                ..=0 => Overlap::None,
                cells if cells == SIDE.into() => Overlap::Whole,
                _ => Overlap::Part,
            }
        }
    }

    fn clamped_offset_of(&self, cell: &Point) -> [i128; 2] {
        let Point { x, y } = cell - &self.origin;
        [x, y].map(|n| n.clamp((-REACH).into(), REACH.into()).to_i128().unwrap_or(REACH))
    }

    /// The columns and rows that exist, where they are bounded.
    pub fn tile_ranges(&self) -> (Option<Range<i64>>, Option<Range<i64>>) {
        (self.columns.count.map(|n| 0..n), self.rows.count.map(|n| 0..n))
    }

    /// The cells of a tile that are on the grid: left, top, right, bottom.
    pub fn inside(&self, key: Key) -> [u8; 4] {
        let (x, y) = (self.columns.inside(key.x), self.rows.inside(key.y));
        [x.start, y.start, x.end, y.end].map(|n| n as u8)
    }

    /// A window holds one wrapped copy on each side, so a tiny torus has a thinner halo.
    pub fn longest_step(&self) -> u32 {
        let limit = |axis| if let Axis::Wrapped(length) = axis { length } else { u32::MAX };
        limit(self.grid.x).min(limit(self.grid.y)).min(HALO as u32)
    }

    pub fn neighbours(&self, key: Key) -> [Option<Key>; 8] {
        NEIGHBOURS.map(|[dx, dy]| {
            Some(Key { x: self.columns.next(key.x, dx)?, y: self.rows.next(key.y, dy)? })
        })
    }

    /// The tiles within 224 cells of this one, itself included. On a small torus some repeat.
    pub fn ring(&self, key: Key) -> impl Iterator<Item = Key> + use<> {
        let (columns, rows) = (self.columns.reach(key.x), self.rows.reach(key.y));
        let row = move |y| columns.into_iter().flatten().map(move |x| Key { x, y });
        rows.into_iter().flatten().flat_map(row)
    }

    pub fn links(&self, key: Key, slot_of: impl Fn(Key) -> Slot) -> Links {
        let sides = [
            (&self.columns, key.x, -1),
            (&self.rows, key.y, -1),
            (&self.columns, key.x, 1),
            (&self.rows, key.y, 1),
        ];
        let walls = sides.map(|(lane, index, direction)| lane.next(index, direction).is_none());
        Links {
            neighbours: self.neighbours(key).map(|neighbour| neighbour.map_or(0, &slot_of)),
            inside: self.inside(key),
            distance: sides.map(|(lane, index, direction)| lane.distance(index, direction) as u8),
            walls: (0..4).map(|side| u32::from(walls[side]) << side).sum(),
        }
    }
}

/// The tiles along one axis. If it is bounded, the first and last share the unused cells equally,
/// so that neither is narrower than half a tile unless it is the only one.
struct Lane {
    axis: Axis,
    count: Option<i64>,
    /// Unused cells before the grid, and in all.
    lead: i64,
    unused: i64,
}

impl Lane {
    fn new(axis: Axis) -> Self {
        let count = axis.length().map(|length| i64::from(length.div_ceil(SIDE as u32)));
        let unused = axis.length().map_or(0, |length| (-i64::from(length)).rem_euclid(SIDE));
        Self { axis, count, lead: unused / 2, unused }
    }

    fn inside(&self, index: i64) -> Range<i64> {
        let start = if index == 0 { self.lead } else { 0 };
        let is_last = self.count == Some(index + 1);
        start..if is_last { SIDE - (self.unused - self.lead) } else { SIDE }
    }

    fn next(&self, index: i64, direction: i64) -> Option<i64> {
        let next = index + direction;
        match (self.axis, self.count) {
            (Axis::Wrapped(_), Some(count)) => Some(next.rem_euclid(count)),
            (_, Some(count)) => (0..count).contains(&next).then_some(next),
            (_, None) => Some(next),
        }
    }

    fn distance(&self, index: i64, direction: i64) -> i64 {
        let wraps = self.next(index, direction).is_some_and(|next| next != index + direction);
        if wraps { SIDE - self.unused } else { SIDE }
    }

    fn reach(&self, index: i64) -> [Option<i64>; 5] {
        let [(before, far_before), (after, far_after)] = [-1, 1].map(|direction| {
            let next = self.next(index, direction);
            let narrow = next.filter(|&next| self.inside(next) != (0..SIDE));
            (next, narrow.and_then(|next| self.next(next, direction)))
        });
        [far_before, before, Some(index), after, far_after]
    }
}
