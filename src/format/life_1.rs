//! Life 1.05, which is pictures at positions, and Life 1.06, which is coordinates.

use std::io::Write;

use num_traits::ToPrimitive;

use super::{
    Draft, MAX_BYTES, ReadError, WriteError, comments, plaintext,
    runs::for_each_run,
    text::{Line, lines},
};
use crate::pattern::{Document, Pattern};

/// Coordinates lie within this of the origin.
const REACH: i64 = 1 << 61;

pub fn read_blocks(text: &str, draft: &mut Draft) -> Result<(), ReadError> {
    let mut cells = Vec::new();
    let (mut left, mut y) = (0, 0);
    for line in lines(text) {
        if let Some(position) = line.text.strip_prefix("#P") {
            (left, y) = if position.is_empty() {
                (0, 0)
            } else {
                coordinates(text, Line { text: position, ..line })?
            };
        } else if line.text.starts_with('#') {
            take_comment(text, line, draft)?;
        } else {
            plaintext::read_row(text, line, false, |x, _| cells.push((left + x as i64, y)))?;
            y += 1;
        }
    }
    draft.cells = Pattern::from_cells(cells);
    Ok(())
}

pub fn read_coordinates(text: &str, draft: &mut Draft) -> Result<(), ReadError> {
    let mut cells = Vec::new();
    for line in lines(text) {
        match line.text.starts_with('#') {
            true => take_comment(text, line, draft)?,
            false => cells.push(coordinates(text, line)?),
        }
    }
    draft.cells = Pattern::from_cells(cells);
    Ok(())
}

fn coordinates(text: &str, line: Line<'_>) -> Result<(i64, i64), ReadError> {
    let mut numbers = line
        .text
        .split_whitespace()
        .map(|word| word.parse().ok().filter(|n| (-REACH..REACH).contains(n)));
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Some(x)), Some(Some(y)), None) => Ok((x, y)),
        _ => Err(ReadError::in_line(
            text,
            line.start,
            "this should be two whole numbers, x and y, within ±2^61",
        )),
    }
}

fn take_comment(text: &str, line: Line<'_>, draft: &mut Draft) -> Result<(), ReadError> {
    let named = match comments::split(line.text) {
        ("N", _) => draft.name_rule("B3/S23"),
        ("R", rule) => draft.name_rule(rule),
        _ if line.text.starts_with("#Life") => Ok(()),
        ("I" | "B" | "E", _) => {
            return Err(ReadError::in_line(
                text,
                line.start,
                "this is Xlife's structured format, which Herschel does not read",
            ));
        }
        (_, comment) => {
            comments::take_labelled(&mut draft.notes, &format!(" {comment}"));
            Ok(())
        }
    };
    named.map_err(|error| ReadError::in_line(text, line.start, error))
}

pub fn write_coordinates(document: &Document, out: &mut impl Write) -> Result<(), WriteError> {
    let pattern = document.pattern();
    let (start, end) =
        pattern.bounds().map(|bounds| (bounds.corner.clone(), bounds.end())).unwrap_or_default();
    let edges = [start.x, start.y, end.x, end.y]
        .map(|n| n.to_i64().filter(|n| (-REACH..REACH).contains(n)));
    let ([Some(left), Some(top), Some(_), Some(_)], true) =
        (edges, pattern.population() < (MAX_BYTES / 4).into())
    else {
        return Err(WriteError::TooLarge("Life 1.06"));
    };
    writeln!(out, "#Life 1.06")?;
    comments::write_tagged(&document.notes, ["#D Name:", "#D Author:", "#D"], out)?;
    Ok(for_each_run(&pattern, |run| {
        (run.x..run.x + run.length)
            .try_for_each(|x| writeln!(out, "{} {}", left + x as i64, top + run.y as i64))
    })?)
}
