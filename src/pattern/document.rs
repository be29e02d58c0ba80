//! Cells together with all that a file says about them.

use num_bigint::BigUint;

use super::{Pattern, Point, Soup};
use crate::rule::{Axis, Grid, Rule};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub cells: Cells,
    pub rule: Rule,
    pub generation: BigUint,
    pub notes: Notes,
    pub marks: Marks,
}

/// What a LifeHistory or LifeSuper file shows beneath its live cells. It takes no part in the run.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Cells that were once alive.
    pub envelope: Pattern,
    /// Cells that the author picked out.
    pub marked: Pattern,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.envelope.is_empty() && self.marked.is_empty()
    }

    pub fn map(&self, each: impl Fn(&Pattern) -> Pattern) -> Self {
        Self { envelope: each(&self.envelope), marked: each(&self.marked) }
    }
}

#[derive(Clone, Debug)]
pub enum Cells {
    Pattern(Pattern),
    /// With its top-left cell. The part beyond a bounded grid does not count.
    Soup(Soup, Point),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Default for Cells {
    fn default() -> Self {
        Self::Pattern(Pattern::default())
    }
}

impl Document {
    pub fn new(pattern: Pattern, rule: Rule) -> Self {
        Self { cells: Cells::Pattern(pattern), rule, ..Self::default() }
    }

    /// A soup, placed where an RLE of its size would be.
    pub fn soup(soup: Soup, rule: Rule) -> Self {
        let corner = landing_corner(rule.grid, soup.width.into(), soup.height.into());
        let notes = Notes { name: Some(soup.to_string()), ..Notes::default() };
        Self { cells: Cells::Soup(soup, corner), rule, notes, ..Self::default() }
    }

    /// The cells as a pattern, which for a soup takes time and memory in step with its area.
    pub fn pattern(&self) -> Pattern {
        match &self.cells {
            Cells::Pattern(pattern) => pattern.clone(),
            Cells::Soup(soup, corner) => soup.pattern(corner.clone()).within(self.rule.grid),
        }
    }
}

/// Where Golly puts the top-left cell of a pattern that states its size but no position.
pub fn landing_corner(grid: Grid, width: u64, height: u64) -> Point {
    let fits = |axis: Axis, size| size > 0 && axis.length().is_none_or(|n| size <= n.into());
    if !grid.is_plane() && fits(grid.x, width) && fits(grid.y, height) {
        Point::new(width / 2, height / 2).map(|half| -half)
    } else {
        let first = |axis: Axis| axis.cells().map_or(0, |cells| cells.start);
        Point::new(first(grid.x), first(grid.y))
    }
}
