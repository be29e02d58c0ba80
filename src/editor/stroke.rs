//! The cells under a drag of the pointer.

use std::{collections::BTreeMap, ops::Range};

use num_traits::ToPrimitive;

use crate::pattern::{Ink, Pattern, Point, RowBuilder};

/// The most rows of the brush that one stroke may lay down.
const MAX_WORK: i64 = 1 << 22;
/// Further out than 2^this cells a pixel, a line is dotted: it would be millions of cells long.
const SOLID_SHIFT: u32 = 8;
/// Zoomed out, the eraser is at least this many pixels wide.
const LEAST_ERASER: u32 = 7;

/// A round brush.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    pub ink: Ink,
    /// Its width, in units of 2^`shift` cells.
    pub size: u32,
    pub shift: u32,
}

impl Brush {
    /// For a brush `size` cells wide, in a view with 2^`zoomed_out` cells to a pixel.
    pub fn new(ink: Ink, size: u32, zoomed_out: u32) -> Self {
        match ink {
            Ink::Alive if zoomed_out > SOLID_SHIFT => Self { ink, size: 1, shift: zoomed_out },
            Ink::Dead if zoomed_out > 0 => Self {
                ink,
                size: size.unbounded_shr(zoomed_out).max(LEAST_ERASER),
                shift: zoomed_out,
            },
            _ => Self { ink, size, shift: 0 },
        }
    }

    /// Each row's offset from the brush's middle, and its columns.
    fn rows(self) -> Vec<(i64, Range<i64>)> {
        let size = i64::from(self.size);
        // In half cells from the centre; the slack makes a brush of three a cross.
        let inside = |x: i64, y: i64| {
            (2 * x + 1 - size).pow(2) + (2 * y + 1 - size).pow(2) <= size * size - size + 1
        };
        let row = |y| {
            let first = (0..size).find(|&x| inside(x, y)).unwrap_or(size / 2);
            (y - (size - 1) / 2, first - (size - 1) / 2..size - first - (size - 1) / 2)
        };
        (0..size).map(row).collect()
    }
}

/// A line through points, with no gaps however far apart they are.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub brush: Brush,
    /// In the brush's units, as are the spans.
    pub origin: Point,
    /// Rows and columns from `origin`, in reading order and apart.
    pub spans: Vec<(i64, Range<i64>)>,
}

impl Stroke {
    /// `None` if there are no points, or the line is too long.
    pub fn through(points: &[Point], brush: Brush) -> Option<Self> {
        let origin = points.first()?.map(|n| n >> brush.shift);
        let shape = brush.rows();
        let mut rows = BTreeMap::<i64, Vec<Range<i64>>>::new();
        let (mut x, mut y, mut work) = (0, 0, 0);
        for point in points {
            let offset = &point.map(|n| n >> brush.shift) - &origin;
            let (dx, dy) = (i64::from(offset.x.to_i32()?) - x, i64::from(offset.y.to_i32()?) - y);
            let steps = dx.abs().max(dy.abs()).max(1);
            work += steps * shape.len() as i64;
            (work <= MAX_WORK).then_some(())?;
            let nearest =
                |distance: i64, step: i64| (2 * distance * step + steps).div_euclid(2 * steps);
            for (x, y) in (0..=steps).map(|step| (x + nearest(dx, step), y + nearest(dy, step))) {
                for (row, columns) in &shape {
                    join(rows.entry(y + row).or_default(), x + columns.start..x + columns.end);
                }
            }
            (x, y) = (x + dx, y + dy);
        }
        let mut spans = Vec::new();
        for (y, mut row) in rows {
            row.sort_by_key(|span| span.start);
            let mut apart = Vec::new();
            row.into_iter().for_each(|span| join(&mut apart, span));
            spans.extend(apart.into_iter().map(|span| (y, span)));
        }
        Some(Self { brush, origin, spans })
    }

    pub fn pattern(&self) -> Pattern {
        let left = self.spans.iter().map(|(_, span)| span.start).min().unwrap_or(0);
        let top = self.spans.first().map_or(0, |(y, _)| *y);
        let mut rows = RowBuilder::default();
        for (y, span) in self.spans.iter().filter(|(_, span)| !span.is_empty()) {
            rows.push(span.start.abs_diff(left), y.abs_diff(top), span.end.abs_diff(span.start));
        }
        let units = rows.finish(&self.origin + &Point::new(left, top));
        if self.brush.shift == 0 {
            units
        } else {
            units.magnified(self.brush.shift, self.brush.ink == Ink::Dead)
        }
    }
}

/// Adds `span` to a row, as part of the last if they touch.
fn join(row: &mut Vec<Range<i64>>, span: Range<i64>) {
    match row.last_mut() {
        Some(last) if span.start <= last.end && last.start <= span.end => {
            *last = last.start.min(span.start)..last.end.max(span.end)
        }
        _ => row.push(span),
    }
}
