//! Writing RLE in the form that Golly writes.

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use num_traits::ToPrimitive;

use super::body::MAX_EXTENT;
use crate::{
    format::{WriteError, comments},
    pattern::{BLOCK_LEVEL, BLOCK_SIDE, Document, Point, Rect, Tree},
};

const LINE_LENGTH: usize = 70;
/// More live squares of 128×128 cells than this would be gigabytes of text.
const MAX_SQUARES: u64 = 1 << 23;

pub fn write(document: &Document, out: &mut impl Write) -> Result<(), WriteError> {
    let pattern = document.pattern();
    let bounds = pattern.bounds().unwrap_or_else(|| Rect::new(Point::default(), 0, 0));
    if *(&bounds.width).max(&bounds.height) > MAX_EXTENT.into()
        || pattern.squares(BLOCK_LEVEL + 2).0 > MAX_SQUARES.into()
    {
        return Err(WriteError::TooLarge);
    }
    write_header(document, &bounds, out)?;

    let margin = &bounds.corner - pattern.corner();
    let [x, y] = [margin.x, margin.y].map(|n| n.to_i128().unwrap_or(0));
    let mut items = Items { text: Vec::new(), line_start: 0, left: x, x, y };
    let written = pattern.for_each_band(&mut |top, band| {
        for row in 0..BLOCK_SIDE {
            items.push_row(top, row, band);
        }
        items.drain_lines(out).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    if let ControlFlow::Break(error) = written {
        return Err(error.into());
    }
    items.push(1, b'!');
    items.text.push(b'\n');
    Ok(out.write_all(&items.text)?)
}

fn write_header(document: &Document, bounds: &Rect, out: &mut impl Write) -> io::Result<()> {
    // Golly looks for this line only at the very top.
    write!(out, "#CXRLE Pos={},{}", bounds.corner.x, bounds.corner.y)?;
    if document.generation.bits() > 0 {
        write!(out, " Gen={}", document.generation)?;
    }
    writeln!(out)?;
    comments::write(&document.notes, out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, document.rule)
}

/// The body being written, and the cell that a reader of it would have reached.
struct Items {
    text: Vec<u8>,
    line_start: usize,
    left: i128,
    x: i128,
    y: i128,
}

impl Items {
    fn push_row(&mut self, top: i128, row: usize, band: &[(i128, &Tree)]) {
        let y = top + row as i128;
        // The run of live cells that the next block may still lengthen.
        let mut open = 0..0;
        for &(left, leaf) in band {
            let mut word = u64::from(leaf.block()[row]);
            while word != 0 {
                let start = left + i128::from(word.trailing_zeros());
                let carried = word + (word & word.wrapping_neg());
                let end = left + i128::from(carried.trailing_zeros());
                word &= carried;
                if start != open.end {
                    self.push_live(open, y);
                    open = start..start;
                }
                open.end = end;
            }
        }
        self.push_live(open, y);
    }

    fn push_live(&mut self, cells: std::ops::Range<i128>, y: i128) {
        if cells.is_empty() {
            return;
        }
        if y > self.y {
            self.push((y - self.y) as u64, b'$');
            (self.x, self.y) = (self.left, y);
        }
        if cells.start > self.x {
            self.push((cells.start - self.x) as u64, b'b');
        }
        self.push((cells.end - cells.start) as u64, b'o');
        self.x = cells.end;
    }

    #[inline]
    fn push(&mut self, count: u64, tag: u8) {
        let start = self.text.len();
        match count {
            1 => {}
            2..10 => self.text.push(b'0' + count as u8),
            _ => self.text.extend(itoa::Buffer::new().format(count).as_bytes()),
        }
        self.text.push(tag);
        if self.text.len() - self.line_start > LINE_LENGTH {
            self.text.insert(start, b'\n');
            self.line_start = start + 1;
        }
    }

    fn drain_lines(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.text[..self.line_start])?;
        self.text.drain(..std::mem::take(&mut self.line_start));
        Ok(())
    }
}
