//! Writing RLE in the form that Golly writes.

use std::io::{self, Write};

use crate::{
    format::{comments, runs::for_each_run},
    pattern::{Document, Point, Rect},
};

const LINE_LENGTH: usize = 70;

/// The pattern must be one that can be listed.
pub fn write(document: &Document, out: &mut impl Write) -> io::Result<()> {
    let pattern = document.pattern();
    let bounds = pattern.bounds().unwrap_or_else(|| Rect::new(Point::default(), 0, 0));
    // Golly looks for this line only at the very top.
    write!(out, "#CXRLE Pos={},{}", bounds.corner.x, bounds.corner.y)?;
    if document.generation.bits() > 0 {
        write!(out, " Gen={}", document.generation)?;
    }
    writeln!(out)?;
    comments::write(&document.notes, out)?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width, bounds.height, document.rule)?;

    let mut line = Line { out, bytes: [0; 128], length: 0 };
    let (mut x, mut y) = (0, 0);
    for_each_run(&pattern, |run| {
        if run.y > y {
            line.push(run.y - y, b'$')?;
            (x, y) = (0, run.y);
        }
        if run.x > x {
            line.push(run.x - x, b'b')?;
        }
        x = run.x + run.length;
        line.push(run.length, b'o')
    })?;
    line.push(1, b'!')?;
    line.end(line.length)
}

struct Line<'a, W> {
    out: &'a mut W,
    bytes: [u8; 128],
    length: usize,
}

/// Counts below 1000 as they are written, which for 1 is not at all; the last byte is the length.
static SMALL_COUNTS: [[u8; 4]; 1000] = {
    let mut table = [[0; 4]; 1000];
    let mut count = 2;
    while count < 1000 {
        let digits =
            [b'0' + (count / 100) as u8, b'0' + (count / 10 % 10) as u8, b'0' + (count % 10) as u8];
        table[count] = match count {
            ..10 => [digits[2], 0, 0, 1],
            10..100 => [digits[1], digits[2], 0, 2],
            _ => [digits[0], digits[1], digits[2], 3],
        };
        count += 1;
    }
    table
};

impl<W: Write> Line<'_, W> {
    #[inline(always)]
    fn push(&mut self, count: u64, tag: u8) -> io::Result<()> {
        let start = self.length;
        let digits = if count < 1000 {
            self.bytes[start..start + 4].copy_from_slice(&SMALL_COUNTS[count as usize]);
            SMALL_COUNTS[count as usize][3].into()
        } else {
            (&mut self.bytes[start..]).write(itoa::Buffer::new().format(count).as_bytes())?
        };
        self.bytes[start + digits] = tag;
        self.length += digits + 1;
        if self.length > LINE_LENGTH { self.end(start) } else { Ok(()) }
    }

    /// Writes the first `length` bytes as a line, and begins the next with the rest.
    fn end(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(&self.bytes[..length])?;
        self.bytes.copy_within(length..self.length, 0);
        self.length -= length;
        self.out.write_all(b"\n")
    }
}
