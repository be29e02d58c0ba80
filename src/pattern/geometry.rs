//! Positions and rectangles, in cells. x grows to the right and y downwards.

use std::ops::{Add, Sub};

use num_bigint::BigInt;
use num_traits::Signed;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: BigInt,
    pub y: BigInt,
}

impl Point {
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn map(&self, each: impl Fn(&BigInt) -> BigInt) -> Self {
        Self { x: each(&self.x), y: each(&self.y) }
    }
}

impl Add for &Point {
    type Output = Point;

    fn add(self, other: Self) -> Point {
        Point::new(&self.x + &other.x, &self.y + &other.y)
    }
}

impl Sub for &Point {
    type Output = Point;

    fn sub(self, other: Self) -> Point {
        Point::new(&self.x - &other.x, &self.y - &other.y)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top-left cell.
    pub corner: Point,
    pub width: BigInt,
    pub height: BigInt,
}

impl Rect {
    pub fn new(corner: Point, width: impl Into<BigInt>, height: impl Into<BigInt>) -> Self {
        Self { corner, width: width.into(), height: height.into() }
    }

    /// From `corner` up to, but not including, `end`.
    pub fn between(corner: Point, end: &Point) -> Self {
        let size = end - &corner;
        Self::new(corner, size.x, size.y)
    }

    /// The cell just beyond the bottom-right one.
    pub fn end(&self) -> Point {
        Point::new(&self.corner.x + &self.width, &self.corner.y + &self.height)
    }

    /// With this many more cells on every side.
    pub fn widened(&self, cells: u32) -> Self {
        Self::new(self.corner.map(|n| n - cells), &self.width + 2 * cells, &self.height + 2 * cells)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    /// The smallest that holds both.
    pub fn union(&self, other: &Self) -> Self {
        let (a, b) = (&self.corner, &other.corner);
        let corner = Point::new((&a.x).min(&b.x).clone(), (&a.y).min(&b.y).clone());
        let (a, b) = (self.end(), other.end());
        Self::between(corner, &Point::new(a.x.max(b.x), a.y.max(b.y)))
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let (a, b) = (&self.corner, &other.corner);
        let corner = Point::new((&a.x).max(&b.x).clone(), (&a.y).max(&b.y).clone());
        let (a, b) = (self.end(), other.end());
        let shared = Self::between(corner, &Point::new(a.x.min(b.x), a.y.min(b.y)));
        (shared.width.is_positive() && shared.height.is_positive()).then_some(shared)
    }
}
