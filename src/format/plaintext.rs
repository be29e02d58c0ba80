//! Pictures made of `.` and `O`: plaintext, and dblife, which allows counts.

use std::io::Write;

use super::{
    Draft, MAX_BYTES, ReadError, WriteError, comments,
    runs::{MAX_EXTENT, for_each_run},
    text::{Line, raw_lines},
};
use crate::pattern::{Document, Point, RowBuilder};

pub fn read(text: &str, counts: bool, draft: &mut Draft) -> Result<(), ReadError> {
    let mut rows = RowBuilder::default();
    let mut y = 0;
    for line in raw_lines(text).skip_while(|line| line.text.trim().is_empty()) {
        if let Some(comment) = line.text.trim().strip_prefix(['!', '#']) {
            comments::take_labelled(&mut draft.notes, comment);
        } else if !(counts && line.text.trim_end().ends_with("@!")) {
            read_row(text, line, counts, |x, length| rows.push(x, y, length))?;
            y += 1;
        }
    }
    draft.cells = rows.finish(Point::default());
    Ok(())
}

/// Gives the start and length of each run of live cells in one row of a picture.
pub fn read_row(
    text: &str,
    line: Line<'_>,
    counts: bool,
    mut live: impl FnMut(u64, u64),
) -> Result<(), ReadError> {
    let (mut x, mut count) = (0, 0_u64);
    for (offset, letter) in line.text.char_indices() {
        let fault = |cause: String| Err(ReadError::at(text, line.start + offset, cause));
        let run = count.clamp(1, MAX_EXTENT + 1);
        match letter {
            '0'..='9' if counts => {
                count = count.saturating_mul(10).saturating_add(letter as u64 - '0' as u64);
                continue;
            }
            _ if x + run > MAX_EXTENT => {
                return fault("this count takes the pattern beyond 2^62 cells".into());
            }
            'O' | 'o' | '*' | 'X' => live(x, run),
            _ if letter == '.' || letter.is_whitespace() => {}
            _ => return fault(format!("{letter:?} is neither a dead cell (.) nor a live one (O)")),
        }
        (x, count) = (x + run, 0);
    }
    Ok(())
}

pub fn write(document: &Document, out: &mut impl Write) -> Result<(), WriteError> {
    let pattern = document.pattern();
    if pattern.bounds().is_some_and(|bounds| (bounds.width + 1) * bounds.height > MAX_BYTES.into())
    {
        return Err(WriteError::TooLarge("plaintext"));
    }
    comments::write_tagged(&document.notes, ["!Name:", "!Author:", "!"], out)?;
    if document.notes == Default::default() {
        // Golly knows the format by this.
        writeln!(out, "!")?;
    }
    let mut row = Vec::new();
    let mut y = 0;
    for_each_run(&pattern, |run| {
        // Golly counts an empty line as a row, but other programs do not.
        for _ in y..run.y {
            out.write_all(if row.is_empty() { b"." } else { &row })?;
            out.write_all(b"\n")?;
            row.clear();
        }
        y = run.y;
        row.resize(run.x as usize, b'.');
        row.resize((run.x + run.length) as usize, b'O');
        Ok(())
    })?;
    row.extend((!row.is_empty()).then_some(b'\n'));
    Ok(out.write_all(&row)?)
}
