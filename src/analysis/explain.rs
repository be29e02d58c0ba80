//! Why a cell lives or dies in the next generation.

use num_traits::ToPrimitive;

use super::shape::Shape;
use crate::{
    pattern::{Document, Pattern, Point, Rect},
    rule::{Axis, Counts, Neighbours, Rule, cell},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Born,
    Survives,
    Dies,
    StaysDead,
}

/// Every cell's neighbourhood in a small rectangle.
pub struct Explanation {
    rule: Rule,
    /// The rule as counts, if nothing else matters to it.
    counts: Option<Counts>,
    /// Whether empty space is alive, now and next.
    backgrounds: [bool; 2],
    pub rect: Rect,
    width: usize,
    /// By row. Each is the nine cells as they are shown, as an index into the rule's table.
    neighbourhoods: Vec<u16>,
}

impl Explanation {
    /// The rectangles whose cells bear on `rect`, each with the shift that brings it beside it.
    pub fn sources(rule: Rule, rect: &Rect) -> Vec<(Rect, Point)> {
        let laps = |axis| match axis {
            Axis::Wrapped(length) => vec![-i64::from(length), 0, length.into()],
            _ => vec![0],
        };
        let shifts = laps(rule.grid.x)
            .into_iter()
            .flat_map(|x| laps(rule.grid.y).into_iter().map(move |y| Point::new(x, y)));
        let source = |shift: Point| {
            (Rect { corner: &rect.corner - &shift, ..rect.clone() }.widened(1), shift)
        };
        shifts.map(source).collect()
    }

    /// `nearby` has the cells of all the [`Self::sources`].
    pub fn new(nearby: &Document, rect: Rect) -> Self {
        let rule = nearby.rule;
        let [width, height] = [&rect.width, &rect.height].map(|n| n.to_usize().unwrap_or(0));
        let mut neighbourhoods = vec![0; width * height];
        for (source, shift) in Self::sources(rule, &rect) {
            let cells: Pattern =
                nearby.pattern().cropped(&source).translated(&(&shift - &rect.corner));
            for alive in Shape::of(&cells).unwrap_or_default().iter() {
                for bit in 0..9 {
                    let [x, y] = [alive.x + bit % 3 - 1, alive.y + bit / 3 - 1].map(|n| n as usize);
                    if x < width && y < height {
                        neighbourhoods[y * width + x] |= 1 << bit;
                    }
                }
            }
        }
        let counts =
            Neighbours::ALL.into_iter().find_map(|neighbours| rule.table.counts(neighbours));
        let backgrounds = [1, 2].map(|bit| rule.backgrounds(&nearby.generation) & bit != 0);
        Self { rule, counts, backgrounds, rect, width, neighbourhoods }
    }

    /// The cells on the grid that are alive or beside a live one, with their neighbour counts.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u32, Fate)> {
        let stirred = self.neighbourhoods.iter().enumerate().filter(|(_, cells)| **cells != 0);
        let placed = stirred.map(|(index, &cells)| {
            (&self.rect.corner + &Point::new(index % self.width, index / self.width), cells)
        });
        placed
            .filter(|(point, _)| self.is_on_grid(point))
            .map(|(point, cells)| (point, self.count(cells), self.fate(cells)))
    }

    pub fn reason(&self, point: &Point) -> Option<String> {
        let Point { x, y } = point - &self.rect.corner;
        let (x, y) = (x.to_usize().filter(|&x| x < self.width)?, y.to_usize()?);
        let cells = *self
            .neighbourhoods
            .get(y.checked_mul(self.width)? + x)
            .filter(|_| self.is_on_grid(point))?;
        let (count, fate) = (self.count(cells), self.fate(cells));
        let (state, outcome) = match fate {
            Fate::Born => ("dead", "is born"),
            Fate::Survives => ("live", "survives"),
            Fate::Dies => ("live", "dies"),
            Fate::StaysDead => ("dead", "stays dead"),
        };
        let has = format!(
            "This {state} cell has {count} live neighbour{}",
            if count == 1 { "" } else { "s" }
        );
        let Some(counts) = self.counts.filter(|_| self.backgrounds == [false; 2]) else {
            let why = if self.counts.is_some() {
                "shown against a background that is itself alive at times"
            } else {
                "arranged as they are"
            };
            return Some(format!("{has}. With them {why}, it {outcome} in this rule."));
        };
        let (set, event) =
            if state == "live" { (counts.survival, "survive") } else { (counts.birth, "be born") };
        let needed: Vec<_> = (0..=8).filter(|n| set >> n & 1 == 1).collect();
        let cause = match (fate, needed.first(), needed.last()) {
            (Fate::Dies, Some(&least), _) if count < least => " of loneliness",
            (Fate::Dies, _, Some(&most)) if count > most => " of overcrowding",
            _ => "",
        };
        let needed: Vec<_> = needed.iter().map(u32::to_string).collect();
        let rule = match needed.split_last() {
            None => format!("No cell can {event} in this rule"),
            Some((only, [])) => format!("It takes exactly {only} to {event}"),
            Some((last, others)) => format!("It takes {} or {last} to {event}", others.join(", ")),
        };
        Some(format!("{has}, so it {outcome}{cause}. {rule}."))
    }

    fn is_on_grid(&self, point: &Point) -> bool {
        let holds = |axis: Axis, at: &num_bigint::BigInt| {
            axis.cells().is_none_or(|cells| at.to_i64().is_some_and(|at| cells.contains(&at)))
        };
        holds(self.rule.grid.x, &point.x) && holds(self.rule.grid.y, &point.y)
    }

    fn count(&self, cells: u16) -> u32 {
        (usize::from(cells) & self.counts.map_or(cell::AROUND, |counts| counts.neighbours.cells()))
            .count_ones()
    }

    fn fate(&self, cells: u16) -> Fate {
        let (cells, [now, next]) = (usize::from(cells), self.backgrounds);
        match (
            cells & cell::CENTRE != 0,
            self.rule.table.lives(if now { cells ^ cell::ALL } else { cells }) != next,
        ) {
            (false, true) => Fate::Born,
            (true, true) => Fate::Survives,
            (true, false) => Fate::Dies,
            (false, false) => Fate::StaysDead,
        }
    }
}
