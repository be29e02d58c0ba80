//! The cells under a drag of the pointer.

use num_traits::ToPrimitive;

use crate::pattern::{Ink, Pattern, Point};

/// The longest line that is drawn cell by cell.
const MAX_LENGTH: i64 = 1 << 20;

/// A line through points, with no gaps however far apart they are.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub ink: Ink,
    pub origin: Point,
    /// From `origin`.
    pub cells: Vec<(i64, i64)>,
}

impl Stroke {
    pub fn dot(cell: Point, ink: Ink) -> Self {
        Self { ink, origin: cell, cells: vec![(0, 0)] }
    }

    /// `None` if there are no points, or the line is too long.
    pub fn through(points: &[Point], ink: Ink) -> Option<Self> {
        let origin = points.first()?.clone();
        let mut cells = vec![(0, 0)];
        let (mut x, mut y) = (0, 0);
        for point in points {
            let offset = point - &origin;
            let (dx, dy) = (i64::from(offset.x.to_i32()?) - x, i64::from(offset.y.to_i32()?) - y);
            let steps = dx.abs().max(dy.abs());
            if cells.len() as i64 + steps > MAX_LENGTH {
                return None;
            }
            let nearest =
                |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
            cells.extend((1..=steps).map(|step| (x + nearest(dx, step), y + nearest(dy, step))));
            (x, y) = (x + dx, y + dy);
        }
        Some(Self { ink, origin, cells })
    }

    pub fn pattern(&self) -> Pattern {
        Pattern::from_cells(self.cells.iter().copied()).translated(&self.origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_touches_the_one_before_and_every_point_is_met() {
        let points = [(5, 5), (40, -7), (40, -7), (-13, 90), (-14, -200)];
        let stroke = Stroke::through(&points.map(|(x, y)| Point::new(x, y)), Ink::Alive).unwrap();
        for pair in stroke.cells.windows(2) {
            assert_eq!((pair[0].0 - pair[1].0).abs().max((pair[0].1 - pair[1].1).abs()), 1);
        }
        assert!(points.iter().all(|(x, y)| stroke.cells.contains(&(x - 5, y - 5))));
    }
}
