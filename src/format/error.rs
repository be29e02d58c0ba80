//! Why a file could not be read or written.

use std::io;

use super::text::locate;

/// How many of a zip file's patterns a message lists.
const LISTED: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is empty")]
    Empty,
    #[error("it holds more than the limit of 1 GiB")]
    TooLarge,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("it is an MCell file{0}, a format that Herschel does not read")]
    MCell(String),
    #[error("it is a zip file with no pattern in it")]
    NoMember,
    #[error("it holds {} patterns; choose one with --member NAME:{}", .0.len(), list(.0))]
    SeveralMembers(Vec<String>),
    #[error("it has no one pattern called {:?}. It holds:{}", .0, list(.1))]
    UnknownMember(String, Vec<String>),
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("line {line}, column {column}: {cause}")]
    Character { line: usize, column: usize, cause: String },
}

impl ReadError {
    /// `offset` is a byte of `text`.
    pub(super) fn in_line(text: &str, offset: usize, cause: impl ToString) -> Self {
        Self::Line { line: locate(text, offset).0, cause: cause.to_string() }
    }

    pub(super) fn at(text: &str, offset: usize, cause: impl ToString) -> Self {
        let (line, column) = locate(text, offset);
        Self::Character { line, column, cause: cause.to_string() }
    }
}

fn list(names: &[String]) -> String {
    let lines = names
        .iter()
        .take(LISTED)
        .map(|name| format!("\n  {}", name.replace(char::is_control, " ")));
    lines
        .chain((names.len() > LISTED).then(|| format!("\n  and {} more", names.len() - LISTED)))
        .collect()
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(
        "Herschel does not write .{0} files: end the name in .rle, .mc, .cells or .lif, with .gz after it to compress"
    )]
    UnknownExtension(String),
    #[error("{format} cannot hold the rule {rule}: end the name in .rle or .mc")]
    Rule { format: &'static str, rule: String },
    #[error("the pattern is too large for {0}: end the name in .mc")]
    TooLarge(&'static str),
    #[error(
        "that file has LifeHistory or LifeSuper states, which saving would drop: choose another name"
    )]
    WouldDropStates,
    #[error(transparent)]
    Io(#[from] io::Error),
}
