//! Run-length encoded patterns, with Golly's `#CXRLE` line for position and generation.

mod body;
mod header;
mod write;

pub use write::write;

use super::{Loaded, ReadError, lines, locate};
use crate::{
    pattern::{Document, landing_corner},
    rule::Rule,
};
use header::{Header, Preamble};

pub(super) fn has_header(text: &str) -> bool {
    lines(text).any(|line| header::is_header(line.text))
}

/// Rows of dots and letters alone would also be valid RLE, but mean something else.
pub(super) fn is_picture(text: &str) -> bool {
    let mut rows = lines(text).filter(|line| !line.text.starts_with('#')).peekable();
    rows.peek().is_some() && rows.all(|row| row.text.chars().all(|c| ".Oo*X".contains(c)))
}

pub(super) fn read(text: &str, rule: Option<Rule>) -> Result<Loaded, ReadError> {
    let at_line = |start, cause| ReadError::Line { line: locate(text, start).0, cause };
    let has_header = has_header(text);
    let mut preamble = Preamble::default();
    let mut header = Header::default();
    let mut body_start = None;
    for line in lines(text) {
        if line.text.starts_with('#') {
            preamble.take(line.text).map_err(|cause| at_line(line.start, cause))?;
        } else if header::is_header(line.text) {
            header = Header::parse(line.text).map_err(|cause| at_line(line.start, cause))?;
            body_start = Some(line.start + line.text.len() - header.rest.len());
            break;
        } else if has_header {
            preamble.notes.comments.push(line.text.to_owned());
        } else {
            body_start = Some(line.start);
            break;
        }
    }
    let body_start =
        body_start.ok_or_else(|| at_line(text.len(), "there are comments but no cells".into()))?;

    let rule = super::choose_rule(rule, header.rule.or(preamble.rule))?;
    let mut notes = preamble.notes;
    let body =
        body::read(&text[body_start..], &mut notes.comments).map_err(|(offset, cause)| {
            let (line, column) = locate(text, body_start + offset);
            let cause =
                if has_header { cause } else { format!("{cause}; is this a pattern file?") };
            ReadError::Character { line, column, cause }
        })?;

    let mut warnings = Vec::new();
    if !body.ended {
        warnings.push("the closing '!' is missing, so the file may be cut short".to_owned());
    }
    let corner = (preamble.position.or(preamble.old_position))
        .unwrap_or_else(|| landing_corner(rule.grid, header.width, header.height));
    let document = Document { rule, generation: preamble.generation, notes, ..Document::default() };
    Ok(Loaded { document, warnings }.place(&body.rows.finish(corner)))
}
