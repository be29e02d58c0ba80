//! Pattern files: text in, `Document` out, and back.

mod comments;
pub mod macrocell;
pub mod rle;

use std::{
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use crate::{
    pattern::{Cells, Document, Pattern},
    rule::{Rule, RuleError},
};

/// The most text in a file, after inflating it.
pub const MAX_BYTES: u64 = 1 << 30;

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
    #[error("it holds more than the limit of 1 GiB")]
    TooLarge,
    #[error("it is damaged or cut short ({0})")]
    Damaged(io::Error),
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
    #[error(
        "Herschel does not write .{0} files: end the name in .rle or .mc, with .gz after it to compress"
    )]
    OtherFormat(String),
    #[error("the pattern is too large for RLE: end the name in .mc")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Reads a file's contents. `rule`, if given, replaces the file's before the cells are placed.
pub fn read(bytes: &[u8], rule: Option<Rule>) -> Result<Loaded, ReadError> {
    let (mut bytes, mut inflated) = (bytes, Vec::new());
    if bytes.starts_with(b"\x1f\x8b") {
        let mut gzip = flate2::bufread::MultiGzDecoder::new(bytes).take(MAX_BYTES + 1);
        gzip.read_to_end(&mut inflated).map_err(ReadError::Damaged)?;
        bytes = &inflated;
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err(ReadError::TooLarge);
    } else if bytes.starts_with(b"PK\x03\x04") {
        return Err(ReadError::OtherFormat("a zip file"));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let first = lines(&text).next().ok_or(ReadError::Empty)?.text;
    let first_uncommented = lines(&text).map(|line| line.text).find(|line| !line.starts_with('#'));
    let other = if first_uncommented.is_some_and(|line| line.starts_with("[M2]")) {
        return macrocell::read(&text, rule);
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

/// The rule that the user gave, or else the one that the file names, or else Life.
fn choose_rule(given: Option<Rule>, named: Option<&str>) -> Result<Rule, RuleError> {
    given.map_or_else(|| named.map_or(Ok(Rule::default()), str::parse), Ok)
}

/// Checks that a file of this name can be written, so that long work does not end in a refusal.
pub fn check_destination(path: &Path) -> Result<(), WriteError> {
    Format::of(path)?;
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

#[derive(Clone, Copy)]
enum Format {
    Rle,
    Macrocell,
}

impl Format {
    /// The format that a file's name asks for, and whether to compress it.
    fn of(path: &Path) -> Result<(Self, bool), WriteError> {
        let extension =
            |path: &Path| path.extension().map(|text| text.to_string_lossy().to_lowercase());
        let gzip = extension(path).as_deref() == Some("gz");
        match extension(&if gzip { path.with_extension("") } else { path.to_owned() }).as_deref() {
            None | Some("rle" | "txt") => Ok((Self::Rle, gzip)),
            Some("mc") => Ok((Self::Macrocell, gzip)),
            Some(other) => Err(WriteError::OtherFormat(other.to_owned())),
        }
    }

    fn write(self, document: &Document, out: impl Write) -> Result<(), WriteError> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match self {
            Self::Rle => rle::write(document, &mut out)?,
            Self::Macrocell => macrocell::write(document, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

/// Writes a file. If that fails, a file already at `path` is left whole.
pub fn save(document: &Document, path: &Path) -> Result<(), WriteError> {
    let (format, gzip) = Format::of(path)?;
    let mut file = open_replacement(path)?;
    if gzip {
        let mut encoder = flate2::write::GzEncoder::new(&mut file, flate2::Compression::new(3));
        format.write(document, &mut encoder)?;
        encoder.finish()?;
    } else {
        format.write(document, &mut file)?;
    }
    Ok(file.commit()?)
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
