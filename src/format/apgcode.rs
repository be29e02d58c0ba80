//! Catagolue's codes for still lifes, oscillators and spaceships, such as `xq4_153`.

use super::{Draft, ReadError};
use crate::pattern::{Point, RowBuilder};

const STRIP_ROWS: u64 = 5;

pub fn is_apgcode(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, code)| {
        let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind));
        let all =
            |text: &str, allowed: fn(u8) -> bool| !text.is_empty() && text.bytes().all(allowed);
        number.is_some_and(|number| all(number, |byte| byte.is_ascii_digit()))
            && all(code, |byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
    })
}

pub(super) fn read(text: &str, draft: &mut Draft) -> Result<(), ReadError> {
    let name = text.trim();
    let mut digits =
        name.chars().skip_while(|&c| c != '_').filter_map(|c| c.to_digit(36)).chain([35]);
    let mut rows = RowBuilder::default();
    let (mut strip, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next() {
        match digit {
            0..32 => {
                strip.push((x, digit));
                x += 1;
            }
            32 | 33 => x += u64::from(digit - 30),
            34 => x += 4 + u64::from(digits.next().unwrap_or(0)),
            _ => {
                for row in 0..STRIP_ROWS {
                    let live = strip.iter().filter(|(_, column)| column >> row & 1 == 1);
                    live.for_each(|&(x, _)| rows.push(x, top + row, 1));
                }
                (strip, x, top) = (Vec::new(), 0, top + STRIP_ROWS);
            }
        }
    }
    if x > 0 {
        return Err(ReadError::in_line(
            text,
            text.trim_end().len(),
            "the apgcode ends in a y, which needs a digit after it",
        ));
    }
    draft.cells = rows.finish(Point::default());
    draft.notes.name = Some(name.to_owned());
    Ok(())
}

/// What follows the `_` for these cells, given as x and y from the top-left of their bounds.
pub fn apgcode_body(cells: impl Iterator<Item = [usize; 2]>) -> String {
    let mut strips = Vec::<Vec<u32>>::new();
    for [x, y] in cells {
        let (strip, row) = (y / STRIP_ROWS as usize, y % STRIP_ROWS as usize);
        strips.resize(strips.len().max(strip + 1), Vec::new());
        let columns = &mut strips[strip];
        columns.resize(columns.len().max(x + 1), 0);
        columns[x] |= 1 << row;
    }
    let digit =
        |value: usize| char::from_digit(value as u32, 36).map(String::from).unwrap_or_default();
    let write = |columns: &Vec<u32>| -> String {
        let runs = columns.chunk_by(|a, b| a | b == 0).flat_map(|run| run.chunks(39));
        runs.map(|run| match run.len() {
            1 => digit(run[0] as usize),
            length @ (2 | 3) => digit(30 + length),
            length => format!("y{}", digit(length - 4)),
        })
        .collect()
    };
    strips.iter().map(write).collect::<Vec<_>>().join("z")
}
