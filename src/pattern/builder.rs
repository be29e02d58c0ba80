//! Builds a quadtree from the top row down, in one pass.
//!
//! A band is a row of equal-sized trees, kept as runs so that a line of 10^12 cells costs no more
//! than a short one. Two bands make one band of the level above, like a carry in binary counting.

use super::{BLOCK_LEVEL, Block, Forest, Pattern, Point, Tree};

/// Columns `start..end` of a band all hold `tree`.
struct Run {
    start: u64,
    end: u64,
    tree: Tree,
}

#[derive(Default)]
struct Band {
    row: u64,
    runs: Vec<Run>,
}

/// Takes blocks in reading order. Positions count blocks from the pattern's corner.
#[derive(Default)]
pub struct BlockBuilder {
    forest: Forest,
    /// The band of blocks being filled.
    open: Band,
    /// For each level, the band that awaits the one below it.
    waiting: Vec<Band>,
}

impl BlockBuilder {
    /// Puts `count` copies of `block` side by side.
    pub fn push(&mut self, column: u64, row: u64, count: u64, block: &Block) {
        if row != self.open.row {
            let band = std::mem::replace(&mut self.open, Band { row, runs: Vec::new() });
            self.add(0, band);
        }
        let tree = self.forest.leaf(block);
        if !tree.is_empty() {
            self.open.runs.push(Run { start: column, end: column + count, tree });
        }
    }

    pub fn finish(mut self, corner: Point) -> Pattern {
        let band = std::mem::take(&mut self.open);
        self.add(0, band);
        let mut level = 0;
        while let Some(band) = self.waiting.get_mut(level).map(std::mem::take) {
            if let (0, [Run { start: 0, end: 1, tree }]) = (band.row, &band.runs[..])
                && level + 1 == self.waiting.len()
            {
                return Pattern::new(tree.clone(), BLOCK_LEVEL + level as u32, corner);
            }
            self.carry_alone(level, &band);
            level += 1;
        }
        Pattern::default()
    }

    fn add(&mut self, level: usize, band: Band) {
        if band.runs.is_empty() {
            return;
        }
        if level == self.waiting.len() {
            self.waiting.push(Band::default());
        }
        let earlier = std::mem::take(&mut self.waiting[level]);
        if earlier.row / 2 == band.row / 2 && !earlier.runs.is_empty() {
            self.carry(level, band.row / 2, &earlier.runs, &band.runs);
        } else {
            self.carry_alone(level, &earlier);
            self.waiting[level] = band;
        }
    }

    fn carry_alone(&mut self, level: usize, band: &Band) {
        match band.row % 2 {
            0 => self.carry(level, band.row / 2, &band.runs, &[]),
            _ => self.carry(level, band.row / 2, &[], &band.runs),
        }
    }

    fn carry(&mut self, level: usize, row: u64, mut upper: &[Run], mut lower: &[Run]) {
        let mut runs = Vec::new();
        let mut start = 0;
        while !(upper.is_empty() && lower.is_empty()) {
            let (north_west, upper_end) = seek(&mut upper, 2 * start);
            let (south_west, lower_end) = seek(&mut lower, 2 * start);
            let (north_east, _) = seek(&mut upper, 2 * start + 1);
            let (south_east, _) = seek(&mut lower, 2 * start + 1);
            let end = (upper_end.min(lower_end) / 2).max(start + 1);
            let tree = self.forest.branch([north_west, north_east, south_west, south_east]);
            if !tree.is_empty() {
                runs.push(Run { start, end, tree });
            }
            start = end;
        }
        self.add(level + 1, Band { row, runs });
    }
}

/// Drops the runs before `column`; gives the tree there and the column at which it stops repeating.
fn seek<'a>(runs: &mut &'a [Run], column: u64) -> (&'a Tree, u64) {
    while runs.first().is_some_and(|run| run.end <= column) {
        *runs = &runs[1..];
    }
    match runs.first() {
        Some(run) if run.start <= column => (&run.tree, run.end),
        Some(run) => (&Tree::Empty, run.start),
        None => (&Tree::Empty, u64::MAX),
    }
}
