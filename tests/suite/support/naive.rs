//! The reference: a rule on a set of cells, sharing nothing with the engines.

use std::collections::{BTreeSet, HashMap};

use herschel::rule::{Axis, Rule};

pub type Cells = BTreeSet<(i64, i64)>;

/// `cells` are those that differ from empty space, which is alive if `background` is.
pub fn step(cells: &Cells, rule: Rule, background: bool) -> Cells {
    let mut neighbourhoods = HashMap::new();
    for (x, y) in cells {
        for i in 0..9 {
            if let Some(cell) =
                arrive(x + i % 3 - 1, rule.grid.x).zip(arrive(y + i / 3 - 1, rule.grid.y))
            {
                *neighbourhoods.entry(cell).or_insert(0) |= 1 << i;
            }
        }
    }
    let lives = |cells: usize| match rule.is_life() {
        true => cells.count_ones() == 3 || (cells.count_ones() == 4 && cells & 16 != 0),
        false => rule.table.lives(if background { cells ^ 511 } else { cells }),
    };
    neighbourhoods
        .into_iter()
        .filter(|&(_, cells)| lives(cells) != lives(0))
        .map(|(cell, _)| cell)
        .collect()
}

pub fn run(cells: &Cells, rule: Rule, generations: u32) -> Cells {
    run_from(0, cells, rule, generations)
}

pub fn run_from(first: u32, cells: &Cells, rule: Rule, generations: u32) -> Cells {
    let background =
        |generation: u32| rule.table.lives(0) && (rule.table.lives(511) || generation % 2 == 1);
    (first..first + generations)
        .fold(cells.clone(), |cells, generation| step(&cells, rule, background(generation)))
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
