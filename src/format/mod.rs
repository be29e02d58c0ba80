//! Pattern files: text in, `Document` out, and back.

pub mod rle;

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use crate::{
    pattern::{Cells, Document, Pattern},
    rule::{Rule, RuleError},
};

/// A document, and what the user should know about how it was read.
#[derive(Debug)]
pub struct Loaded {
    pub document: Document,
    pub warnings: Vec<String>,
}

impl Loaded {
    /// Puts `pattern` in the document, less any cells beyond its grid.
    fn place(mut self, pattern: &Pattern) -> Self {
        let kept = pattern.within(self.document.rule.grid);
        let dropped = pattern.population() - kept.population();
        if dropped.bits() > 0 {
            self.warnings.push(format!("{dropped} cells lie beyond the grid and were left out"));
        }
        self.document.cells = Cells::Pattern(kept);
        self
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is empty")]
    Empty,
    #[error("it is {0}, which Herschel does not read: save it as RLE")]
    OtherFormat(&'static str),
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("line {line}, column {column}: {cause}")]
    Character { line: usize, column: usize, cause: String },
    #[error(transparent)]
    Rule(#[from] RuleError),
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("Herschel does not write .{0} files: end the name in .rle")]
    OtherFormat(String),
    #[error("the pattern is too large for RLE")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads a file's contents. `rule`, if given, replaces the file's before the cells are placed.
pub fn read(bytes: &[u8], rule: Option<Rule>) -> Result<Loaded, ReadError> {
    if bytes.starts_with(b"\x1f\x8b") || bytes.starts_with(b"PK\x03\x04") {
        return Err(ReadError::OtherFormat("a compressed file"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let first = lines(&text).next().ok_or(ReadError::Empty)?.text;
    let first_uncommented = lines(&text).map(|line| line.text).find(|line| !line.starts_with('#'));
    let other = if first_uncommented.is_some_and(|line| line.starts_with("[M2]")) {
        "a macrocell file"
    } else if first.starts_with("#Life 1.0") {
        "a Life 1.05 or 1.06 file"
    } else if first.starts_with("#MCell") {
        "an MCell file"
    } else if rle::has_header(&text) {
        return rle::read(&text, rule);
    } else if first.starts_with('!') || rle::is_picture(&text) {
        "a plaintext file"
    } else {
        return rle::read(&text, rule);
    };
    Err(ReadError::OtherFormat(other))
}

/// Checks that a file of this name can be written, so that long work does not end in a refusal.
pub fn check_destination(path: &Path) -> Result<(), WriteError> {
    check_extension(path)?;
    Ok(open_replacement(path)?.discard()?)
}

fn open_replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    // Replacing a file needs no permission on the file itself, so that is checked here.
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Replacing a symbolic link would leave the file it names unchanged.
    AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

fn check_extension(path: &Path) -> Result<(), WriteError> {
    match path.extension().map(|text| text.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("rle" | "txt") => Ok(()),
        Some(other) => Err(WriteError::OtherFormat(other.to_owned())),
    }
}

/// Writes a file. If that fails, a file already at `path` is left whole.
pub fn save(document: &Document, path: &Path) -> Result<(), WriteError> {
    check_extension(path)?;
    let mut file = BufWriter::new(open_replacement(path)?);
    rle::write(document, &mut file)?;
    Ok(file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
}

/// A line that is not blank.
struct Line<'a> {
    /// Without the blanks round it.
    text: &'a str,
    /// Where `text` starts in the whole, in bytes.
    start: usize,
}

fn lines(whole: &str) -> impl Iterator<Item = Line<'_>> {
    let texts = whole.split(['\n', '\r']).map(str::trim).filter(|text| !text.is_empty());
    texts.map(move |text| Line { text, start: text.as_ptr().addr() - whole.as_ptr().addr() })
}

/// The line and column, from 1, of a byte. LF, CRLF and a lone CR each end a line.
fn locate(whole: &str, offset: usize) -> (usize, usize) {
    let before = &whole[..offset];
    let ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let column = before.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
    (ends + 1, column + 1)
}

/// Writes `text` after `tag`, so that no part of it can start a line or reach a terminal as a code.
fn write_comment(out: &mut impl Write, tag: &str, text: &str) -> io::Result<()> {
    for line in text.split(['\n', '\r']) {
        let line = line.replace(|c: char| c.is_control() && c != '\t', " ");
        writeln!(out, "{}", format!("{tag} {line}").trim_end())?;
    }
    Ok(())
}
