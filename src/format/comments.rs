//! The `#` lines that several formats share.

use std::{
    io::{self, Write},
    str::FromStr,
};

use num_bigint::BigUint;

use crate::pattern::Notes;

/// Longer numbers would take quadratic time to read.
const MAX_DIGITS: usize = 1024;

/// The tag letter of a `#` line, if it has one, and its text with any indentation.
pub fn split(line: &str) -> (&str, &str) {
    let line = &line[1..];
    let (tag, text) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    if tag.len() <= 1 { (tag, text) } else { ("", line) }
}

pub fn take(notes: &mut Notes, tag: &str, text: &str) {
    match tag {
        "N" if notes.name.is_none() => notes.name = Some(text.to_owned()),
        "O" if notes.author.is_none() => notes.author = Some(text.to_owned()),
        _ => notes.comments.push(text.to_owned()),
    }
}

/// For formats that label the name and author in the text. One leading blank is the separator.
pub fn take_labelled(notes: &mut Notes, comment: &str) {
    let text = comment.strip_prefix(' ').unwrap_or(comment);
    match (text.strip_prefix("Name:"), text.strip_prefix("Author:")) {
        (Some(name), _) if notes.name.is_none() => notes.name = Some(name.trim().to_owned()),
        (_, Some(author)) if notes.author.is_none() => {
            notes.author = Some(author.trim().to_owned())
        }
        _ if text.is_empty() && notes.comments.is_empty() => {}
        _ => notes.comments.push(text.to_owned()),
    }
}

pub fn number<T: FromStr>(text: &str) -> Option<T> {
    (text.len() <= MAX_DIGITS).then(|| text.trim().parse().ok()).flatten()
}

pub fn generation(text: &str) -> Result<BigUint, String> {
    number(&text.replace(',', "")).ok_or_else(|| {
        format!("the generation should be a whole number of at most {MAX_DIGITS} digits")
    })
}

pub fn write(notes: &Notes, out: &mut impl Write) -> io::Result<()> {
    write_tagged(notes, ["#N", "#O", "#C"], out)
}

/// Writes the name, the author and the comments, each after its tag, so that no part of them can
/// start a line or reach a terminal as a code.
pub fn write_tagged(notes: &Notes, tags: [&str; 3], out: &mut impl Write) -> io::Result<()> {
    let texts = [notes.name.as_slice(), notes.author.as_slice(), &notes.comments];
    for (tag, texts) in tags.into_iter().zip(texts) {
        for line in texts.iter().flat_map(|text| text.split(['\n', '\r'])) {
            let line = line.replace(|c: char| c.is_control() && c != '\t', " ");
            writeln!(out, "{}", format!("{tag} {line}").trim_end())?;
        }
    }
    Ok(())
}
