//! Writing files, so that neither the old one nor any of the new is lost.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use super::{
    MAX_BYTES, Options, WriteError, archive, life_1, macrocell, plaintext, rle, runs, text,
};
use crate::{pattern::Document, rule::Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
}

impl Format {
    /// The format that a file's name asks for, and whether to compress it.
    pub fn of(path: &Path) -> Result<(Self, bool), WriteError> {
        let extension =
            |path: &Path| path.extension().map(|text| text.to_string_lossy().to_lowercase());
        let gzip = extension(path).as_deref() == Some("gz");
        let format = match extension(&if gzip { path.with_extension("") } else { path.to_owned() })
            .as_deref()
        {
            None | Some("rle" | "txt") => Self::Rle,
            Some("mc") => Self::Macrocell,
            Some("cells") => Self::Plaintext,
            Some("lif" | "life") => Self::Life106,
            Some(other) => return Err(WriteError::UnknownExtension(other.to_owned())),
        };
        Ok((format, gzip))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        }
    }

    fn check_rule(self, rule: Rule) -> Result<(), WriteError> {
        match self {
            Self::Plaintext | Self::Life106 if rule != Rule::default() => {
                Err(WriteError::Rule { format: self.name(), rule: rule.to_string() })
            }
            _ => Ok(()),
        }
    }

    pub fn write(self, document: &Document, out: impl Write) -> Result<(), WriteError> {
        self.check_rule(document.rule)?;
        if self != Self::Macrocell && !runs::can_be_listed(&document.pattern()) {
            return Err(WriteError::TooLarge(self.name()));
        }
        let mut out = BufWriter::with_capacity(1 << 16, out);
        match self {
            Self::Rle => rle::write(document, &mut out)?,
            Self::Macrocell => macrocell::write(document, &mut out)?,
            Self::Plaintext => plaintext::write(document, &mut out)?,
            Self::Life106 => life_1::write_coordinates(document, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

/// Finds what would stop a save, so that long work does not end in a refusal.
pub fn check_destination(path: &Path, rule: Rule) -> Result<(), WriteError> {
    Format::of(path)?.0.check_rule(rule)?;
    Ok(open_replacement(path)?.discard()?)
}

/// Writes a file in the format of its extension. If that fails, a file already there is left whole.
pub fn save(document: &Document, path: &Path) -> Result<(), WriteError> {
    let (format, gzip) = Format::of(path)?;
    let mut file = open_replacement(path)?;
    if gzip {
        let mut encoder = flate2::write::GzEncoder::new(&mut file, flate2::Compression::new(3));
        format.write(document, Readable { out: &mut encoder, room: MAX_BYTES })?;
        encoder.finish()?;
    } else {
        format.write(document, Readable { out: &mut file, room: MAX_BYTES })?;
    }
    Ok(file.commit()?)
}

fn open_replacement(path: &Path) -> Result<AtomicWriteFile, WriteError> {
    let file = replacement(path)?;
    if path.metadata().is_ok_and(|old| old.len() <= MAX_BYTES) && has_extra_states(&fs::read(path)?)
    {
        return Err(WriteError::WouldDropStates);
    }
    Ok(file)
}

/// A file that takes the place of `path` when it is committed.
pub fn replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    // Replacing a file needs no permission on the file itself, and would replace a device too.
    match path.metadata() {
        Ok(file) if !file.is_file() => Err(io::Error::other("it is not a file")),
        Ok(file) if file.permissions().readonly() => Err(io::Error::other("it is read-only")),
        // Replacing a symbolic link would leave the file it names unchanged.
        _ => AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
    }
}

fn has_extra_states(file: &[u8]) -> bool {
    let Ok(bytes) = archive::unpack(file, None) else { return false };
    let is_extended = |line: text::Line<'_>| {
        let rule = line
            .text
            .strip_prefix("#R")
            .or(line.text.strip_prefix("#r"))
            .or_else(|| rle::rule_in_header(line.text));
        rule.is_some_and(|rule| crate::rule::States::of(rule) != Default::default())
    };
    // If such a file cannot be read, the likely cause is a boundary cell.
    text::lines(&text::decode(&bytes)).any(is_extended)
        && !super::read(&bytes, &Options::default())
            .is_ok_and(|loaded| loaded.document.marks.is_empty())
}

/// Refuses to write more than we would read.
struct Readable<W> {
    out: W,
    room: u64,
}

impl<W: Write> Write for Readable<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_long = || {
            io::Error::other("it would hold more than 1 GiB of text, and could not be opened again")
        };
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_long)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
