//! What comes before the cells: `#` lines and `x = 3, y = 3, rule = B3/S23`.

use crate::{
    format::{
        Draft,
        comments::{self, number},
    },
    pattern::Point,
};

/// The positions that `#` lines give.
#[derive(Default)]
pub struct Preamble {
    /// From `#CXRLE`.
    pub position: Option<Point>,
    /// From `#P` or `#R`.
    pub old_position: Option<Point>,
}

impl Preamble {
    pub fn take(&mut self, line: &str, draft: &mut Draft) -> Result<(), String> {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            return self.take_extended(fields, draft);
        }
        let (tag, text) = comments::split(line);
        match matches!(tag, "P" | "R").then(|| point(text)).flatten() {
            Some(corner) => self.old_position = Some(corner),
            None => comments::take(&mut draft.notes, tag, text),
        }
        Ok(())
    }

    fn take_extended(&mut self, fields: &str, draft: &mut Draft) -> Result<(), String> {
        let value = |name| {
            let rest = after_key(&fields[fields.find(name)?..], name)?;
            Some(rest.split(char::is_alphabetic).next()?.trim())
        };
        if let Some(text) = value("Pos") {
            self.position =
                Some(point(text).ok_or("Pos should be two whole numbers, as in Pos=-3,4")?);
        }
        if let Some(text) = value("Gen") {
            draft.generation = comments::generation(text)?;
        }
        Ok(())
    }
}

fn point(text: &str) -> Option<Point> {
    let mut words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty());
    let point = Point { x: number(words.next()?)?, y: number(words.next()?)? };
    words.next().is_none().then_some(point)
}

#[derive(Default)]
pub struct Header<'a> {
    /// The sizes only say where the pattern lands on a bounded grid.
    pub width: u64,
    pub height: u64,
    pub rule: Option<&'a str>,
    /// Cells that follow on the same line.
    pub rest: &'a str,
}

pub fn is_header(line: &str) -> bool {
    after_key(line, "x").is_some()
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let size = |text: &'a str, key| {
            let value = after_key(text, key)?;
            let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &value[..value.len() - rest.len()];
            let rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), rest))
        };
        let malformed = "the header should look like 'x = 3, y = 3, rule = B3/S23'";
        let (width, rest) = size(line, "x").ok_or(malformed)?;
        let (height, rest) = size(rest, "y").ok_or(malformed)?;
        let Some(rest) = after_key(rest, "rule") else {
            return Ok(Self { width, height, rule: None, rest });
        };
        // A blank ends the rule only if cells follow, since `T8, 6` is a rule too.
        let (rule, rest) = match rest.find(char::is_whitespace) {
            Some(blank) if rest[blank..].contains(['$', '!']) => rest.split_at(blank),
            _ => (rest, ""),
        };
        let rule = Some(rule.trim_end_matches(',')).filter(|rule| !rule.is_empty());
        Ok(Self { width, height, rule, rest })
    }
}

/// What follows `key =`, in either case and with any blanks.
fn after_key<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(key.len())?;
    let value = rest.trim_start().strip_prefix('=')?;
    start.eq_ignore_ascii_case(key).then(|| value.trim_start())
}
