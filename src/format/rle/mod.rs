//! Run-length encoded patterns, with Golly's `#CXRLE` line for position and generation.

mod body;
mod header;
mod write;

pub use header::is_header;
pub use write::write;

use super::{Draft, ReadError, text::lines};
use crate::pattern::{Marks, landing_corner};
use header::{Header, Preamble};

pub fn rule_in_header(line: &str) -> Option<&str> {
    Header::parse(line).ok()?.rule
}

pub fn read(text: &str, has_header: bool, draft: &mut Draft) -> Result<(), ReadError> {
    let mut preamble = Preamble::default();
    let mut header = Header::default();
    let (mut body_start, mut rule_line) = (text.len(), None);
    for line in lines(text) {
        let at_line = |cause| ReadError::in_line(text, line.start, cause);
        if let Some(rule) =
            line.text.strip_prefix("#r").filter(|rule| rule.starts_with(char::is_whitespace))
        {
            rule_line = Some((rule, line.start));
        } else if line.text.starts_with('#') {
            preamble.take(line.text, draft).map_err(at_line)?;
        } else if is_header(line.text) {
            header = Header::parse(line.text).map_err(at_line)?;
            rule_line = header.rule.map(|rule| (rule, line.start)).or(rule_line);
            body_start = line.start + line.text.len() - header.rest.len();
            break;
        } else if has_header {
            draft.notes.comments.push(line.text.to_owned());
        } else {
            body_start = line.start;
            break;
        }
    }
    if let Some((rule, start)) = rule_line {
        draft.name_rule(rule).map_err(|error| ReadError::in_line(text, start, error))?;
    }

    let layers = body::read(&text[body_start..], draft)
        .map_err(|(offset, cause)| ReadError::at(text, body_start + offset, cause))?;
    let corner = (preamble.position.or(preamble.old_position))
        .unwrap_or_else(|| landing_corner(draft.rule().grid, header.width, header.height));
    let [cells, envelope, marked] = layers.map(|layer| layer.translated(&corner));
    (draft.cells, draft.marks) = (cells, Marks { envelope, marked });
    Ok(())
}
