//! The reference: Life on a set of cells, sharing nothing with the engines.

use std::collections::{BTreeSet, HashMap};

use herschel::rule::{Axis, Rule};

pub type Cells = BTreeSet<(i64, i64)>;

pub fn step(cells: &Cells, rule: Rule) -> Cells {
    let mut neighbours = HashMap::new();
    for (x, y) in cells {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            if let Some(cell) = arrive(x + dx, rule.grid.x).zip(arrive(y + dy, rule.grid.y)) {
                *neighbours.entry(cell).or_insert(0) += 1;
            }
        }
    }
    let lives = |(cell, count): &(_, i32)| *count == 3 || (*count == 2 && cells.contains(cell));
    neighbours.into_iter().filter(lives).map(|(cell, _)| cell).collect()
}

pub fn run(cells: &Cells, rule: Rule, generations: u32) -> Cells {
    (0..generations).fold(cells.clone(), |cells, _| step(&cells, rule))
}

/// The cells that exist on the rule's grid.
pub fn on_grid(cells: &Cells, rule: Rule) -> Cells {
    let exists = |at, axis| arrive(at, axis) == Some(at);
    cells
        .iter()
        .copied()
        .filter(|&(x, y)| exists(x, rule.grid.x) && exists(y, rule.grid.y))
        .collect()
}

fn arrive(at: i64, axis: Axis) -> Option<i64> {
    let wrapped = |length: i64| (at + length / 2).rem_euclid(length) - length / 2;
    match axis {
        Axis::Unbounded => Some(at),
        Axis::Wrapped(length) => Some(wrapped(length.into())),
        Axis::Walled(length) => (wrapped(length.into()) == at).then_some(at),
    }
}
