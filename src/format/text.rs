//! Lines of text. LF, CRLF and a lone CR each end one.

use std::borrow::Cow;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// Where `text` starts in the whole, in bytes.
    pub start: usize,
}

/// Every line, as it stands.
pub fn raw_lines(whole: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = whole.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line = Line { text: &rest[..length], start };
        start += length + 1 + usize::from(rest[length..].starts_with("\r\n"));
        Some(line)
    })
}

/// The lines that are not blank, without the blanks round them.
pub fn lines(whole: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    raw_lines(whole).filter_map(|Line { text, start }| {
        let trimmed = text.trim_start();
        (!trimmed.is_empty())
            .then(|| Line { text: trimmed.trim_end(), start: start + text.len() - trimmed.len() })
    })
}

/// The line and column, from 1, of a byte.
pub fn locate(whole: &str, offset: usize) -> (usize, usize) {
    let earlier = raw_lines(whole).take_while(|line| line.start <= offset).enumerate().last();
    earlier
        .map_or((1, 1), |(index, line)| (index + 1, whole[line.start..offset].chars().count() + 1))
}
