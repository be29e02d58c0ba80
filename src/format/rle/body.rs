//! The cells of an RLE file: counts and tags, up to `!`.

use crate::{
    format::{comments, lines},
    pattern::RowBuilder,
};

/// No pattern may reach further than this from its corner.
pub const MAX_EXTENT: u64 = 1 << 62;

pub struct Body {
    pub rows: RowBuilder,
    /// Whether the closing `!` was there.
    pub ended: bool,
}

/// Comments within and after the cells go to `comments`. An error gives its byte offset.
pub fn read(text: &str, comments: &mut Vec<String>) -> Result<Body, (usize, String)> {
    let bytes = text.as_bytes();
    let mut rows = RowBuilder::default();
    let (mut x, mut y, mut count) = (0, 0, 0_u64);
    let too_far = |at| Err((at, "this count takes the pattern beyond 2^62 cells".to_owned()));
    let mut next = 0;
    while let Some(&byte) = bytes.get(next) {
        let at = next;
        next += 1;
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add((byte - b'0').into());
            continue;
        }
        let run = count.clamp(1, MAX_EXTENT + 1);
        let high_state = || bytes.get(next).is_some_and(|next| (b'A'..=b'X').contains(next));
        match byte {
            b'b' | b'.' => x += run,
            b'o' | b'A' | b'p'..=b'z' if byte <= b'o' || !high_state() => {
                rows.push(x, y, run.min(MAX_EXTENT));
                x += run;
            }
            b'$' => (x, y) = (0, y + run),
            b'\n' | b'\r' | b' ' => continue,
            b'!' => {
                comments.extend(lines(&text[next..]).map(|line| comment_text(line.text)));
                return Ok(Body { rows, ended: true });
            }
            b'#' => {
                next = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length);
                comments.push(comment_text(text[at..next].trim_end()));
                continue;
            }
            b'B'..=b'X' | b'p'..=b'z' => {
                let cause = format!("{:?} is a cell state that Life does not have", byte as char);
                return Err((at, cause));
            }
            _ => match text[at..].chars().next().unwrap_or_default() {
                blank if blank.is_whitespace() => {
                    next = at + blank.len_utf8();
                    continue;
                }
                other => return Err((at, format!("{other:?} has no meaning in RLE"))),
            },
        }
        count = 0;
        if x.max(y) > MAX_EXTENT {
            return too_far(at);
        }
    }
    Ok(Body { rows, ended: false })
}

fn comment_text(line: &str) -> String {
    if line.starts_with('#') { comments::split(line).1 } else { line }.to_owned()
}
