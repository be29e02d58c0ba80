//! Telling the format from the text. Extensions are too often wrong.

use super::{ReadError, apgcode::is_apgcode, rle, text::lines};

pub enum Kind {
    Rle {
        has_header: bool,
    },
    Macrocell,
    /// With counts it is David Bell's dblife format.
    Plaintext {
        counts: bool,
    },
    Life105,
    Life106,
    Apgcode,
}

pub fn kind_of(text: &str) -> Result<Kind, ReadError> {
    let first = lines(text).next().ok_or(ReadError::Empty)?.text;
    let uncommented = lines(text).filter(|line| !line.text.starts_with('#'));
    let body = || uncommented.clone().map(|line| line.text);
    let only = |letters: &str| {
        body().all(|line| line.chars().all(|c| letters.contains(c) || c.is_whitespace()))
    };
    let version = first.strip_prefix("#Life").map(str::trim_start);
    Ok(if body().next().is_some_and(|line| line.starts_with("[M2]")) {
        Kind::Macrocell
    } else if version.is_some_and(|version| version.starts_with("1.05")) {
        Kind::Life105
    } else if version.is_some_and(|version| version.starts_with("1.06")) {
        Kind::Life106
    } else if first.starts_with("#MCell") {
        let field = |tag| lines(text).find_map(|line| line.text.strip_prefix(tag)).map(str::trim);
        let rule = field("#RULE")
            .map(|rule| format!(" (rule {:?})", rule.chars().take(40).collect::<String>()));
        return Err(ReadError::MCell(rule.unwrap_or_default()));
    } else if body().any(rle::is_header) {
        Kind::Rle { has_header: true }
    } else if first.starts_with('!') {
        Kind::Plaintext {
            counts: body().any(|line| !line.starts_with('!') && line.ends_with("@!")),
        }
    } else if is_apgcode(text.trim()) {
        Kind::Apgcode
    } else if body().next().is_none() {
        return Err(ReadError::in_line(text, text.len(), "there are comments but no cells"));
    } else if is_bare_rle(body()) {
        Kind::Rle { has_header: false }
    } else if only(".*") && lines(text).any(|line| line.text.starts_with("#P")) {
        Kind::Life105
    } else if only(".Oo*X") {
        Kind::Plaintext { counts: false }
    } else {
        let stranger =
            uncommented.clone().find(|line| !line.text.chars().all(|c| is_rle(c) || c == '*'));
        let start = stranger.or(uncommented.clone().next()).map_or(0, |line| line.start);
        let cause = match text.trim().split_once('_') {
            Some((prefix, _)) if ["yl", "zz", "ov"].iter().any(|kind| prefix.starts_with(kind)) => {
                "this kind of apgcode names an object without giving its cells"
            }
            _ => "this is not a pattern in any format that Herschel reads",
        };
        return Err(ReadError::in_line(text, start, cause));
    })
}

fn is_rle(letter: char) -> bool {
    matches!(letter, '0'..='9' | 'b' | 'o' | 'x'..='z' | 'A'..='X' | '.' | '$' | '!')
        || letter.is_whitespace()
}

/// Whether the text, up to any `!`, is RLE and could not as well be a picture or a word.
fn is_bare_rle<'a>(body: impl Iterator<Item = &'a str>) -> bool {
    let (mut telling, mut has_cells, mut last) = (false, false, ' ');
    for letter in body.flat_map(str::chars) {
        if !is_rle(letter) {
            return false;
        }
        telling |= matches!(letter, '0'..='9' | 'b' | '$' | '!');
        has_cells |= matches!(letter, 'o' | 'A');
        last = letter;
        if letter == '!' {
            break;
        }
    }
    telling && has_cells && !last.is_ascii_digit()
}
