//! Cells as a list, for taking a pattern of modest size apart.

use std::ops::{Add, ControlFlow, Neg, Sub};

use disjoint::DisjointSet;
use num_traits::ToPrimitive;

use crate::pattern::{Pattern, Point, Rect};

/// More cells than this are never listed.
pub const MAX_CELLS: u64 = 1 << 22;
/// It leaves room to add and subtract positions.
const REACH: i32 = 1 << 28;

/// A position or a shift. The order is reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub y: i32,
    pub x: i32,
}

impl Cell {
    pub const ZERO: Self = Self { x: 0, y: 0 };

    pub fn of(point: &Point) -> Option<Self> {
        let [x, y] =
            [&point.x, &point.y].map(|n| n.to_i32().filter(|n| (-REACH..REACH).contains(n)));
        Some(Self { x: x?, y: y? })
    }

    pub fn point(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// In king's moves.
    pub fn length(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Cell {
    type Output = Self;

    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

/// In reading order, without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Cell>);

impl FromIterator<Cell> for Shape {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }
}

impl Shape {
    /// `None` if the cells are too many, or too far out.
    pub fn of(pattern: &Pattern) -> Option<Self> {
        let population = pattern.tree().saturating_population();
        if pattern.is_empty() {
            return Some(Self::default());
        } else if population > MAX_CELLS || pattern.level() > REACH.ilog2() {
            return None;
        }
        let (corner, mut cells) =
            (Cell::of(pattern.corner())?, Vec::with_capacity(population as usize));
        _ = pattern.for_each_band::<()>(&mut |top, band| {
            for y in 0..32 {
                for (left, leaf) in band {
                    let mut row = leaf.block()[y as usize];
                    while row != 0 {
                        let x = *left as i32 + row.trailing_zeros() as i32;
                        cells.push(corner + Cell { x, y: top as i32 + y });
                        row &= row - 1;
                    }
                }
            }
            ControlFlow::Continue(())
        });
        Some(Self(cells))
    }

    pub fn pattern(&self) -> Pattern {
        Pattern::from_cells(self.iter().map(|cell| (cell.x.into(), cell.y.into())))
    }

    pub fn iter(&self) -> impl Iterator<Item = Cell> + Clone {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0.binary_search(&cell).is_ok()
    }

    /// The top-left and bottom-right cells of its bounds.
    pub fn corners(&self) -> [Cell; 2] {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else {
            return [Cell::ZERO; 2];
        };
        let (left, right) = self
            .iter()
            .fold((first.x, first.x), |(left, right), cell| (left.min(cell.x), right.max(cell.x)));
        [Cell { x: left, y: first.y }, Cell { x: right, y: last.y }]
    }

    pub fn bounds(&self) -> Rect {
        let [low, high] = self.corners();
        Rect::between(low.point(), &(high + Cell { x: 1, y: 1 }).point())
    }

    pub fn shifted(&self, by: Cell) -> Self {
        Self(self.iter().map(|cell| cell + by).collect())
    }

    /// With the top-left of its bounds at the origin.
    pub fn at_origin(&self) -> Self {
        self.shifted(-self.corners()[0])
    }

    /// The eight ways to turn and flip it, each at the origin.
    pub fn orientations(&self) -> impl Iterator<Item = Self> {
        (0..8).map(|way| {
            let turn = |Cell { x, y }| {
                let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
                Cell { x: if way & 1 == 0 { x } else { -x }, y: if way & 2 == 0 { y } else { -y } }
            };
            self.iter().map(turn).collect::<Self>().at_origin()
        })
    }

    pub fn filtered(&self, keep: impl Fn(Cell) -> bool) -> Self {
        Self(self.iter().filter(|&cell| keep(cell)).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut theirs = other.iter().peekable();
        let is_ours_alone = |cell: &Cell| {
            while theirs.next_if(|their| their < cell).is_some() {}
            theirs.peek() != Some(cell)
        };
        Self(self.iter().filter(is_ours_alone).collect())
    }

    /// The cells that just one of the two has.
    pub fn difference(&self, other: &Self) -> Self {
        self.without(other).iter().chain(other.without(self).iter()).collect()
    }

    /// Those within `reach` of `centre`, each with its place in the list.
    pub fn near(&self, centre: Cell, reach: i32) -> impl Iterator<Item = (usize, Cell)> {
        (centre.y - reach..=centre.y + reach).flat_map(move |y| {
            let first = self.0.partition_point(|cell| *cell < Cell { x: centre.x - reach, y });
            let last = Cell { x: centre.x + reach, y };
            (first..)
                .zip(self.0[first..].iter().copied())
                .take_while(move |(_, cell)| *cell <= last)
        })
    }

    /// The groups in which each cell is within `reach` of another.
    pub fn clusters(&self, reach: i32) -> Vec<Self> {
        let mut groups = DisjointSet::with_len(self.len());
        for (index, cell) in self.iter().enumerate() {
            for (earlier, _) in self.near(cell, reach).take_while(|(other, _)| *other < index) {
                groups.join(index, earlier);
            }
        }
        groups.sets().into_iter().map(|set| set.into_iter().map(|i| self.0[i]).collect()).collect()
    }
}
