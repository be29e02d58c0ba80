//! Where patterns come from: files, standard input, soups and those built in.

pub mod built_in;
mod search;

use std::{
    ffi::OsStr,
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

pub use search::Query;

use crate::{
    format::{self, Loaded, Options, ReadError},
    pattern::{Document, Soup, SoupError},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Empty,
    BuiltIn(&'static built_in::Entry),
    Soup(Soup),
    File(PathBuf),
    StandardInput,
    /// Pasted, or an apgcode typed in place of a file.
    Text(String),
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot open {0}: {1}")]
    Io(Input, io::Error),
    #[error("cannot read {0}: {1}")]
    Format(Input, ReadError),
}

impl Input {
    /// What a first launch shows.
    pub fn welcome() -> Self {
        built_in::find("Gosper glider gun").map_or(Self::Empty, Self::BuiltIn)
    }

    /// Reads an INPUT as it is typed on the command line. A file comes before a name or a code.
    pub fn parse(argument: &OsStr) -> Result<Self, SoupError> {
        let is_file = || Path::new(argument).metadata().is_ok_and(|about| !about.is_dir());
        Ok(match argument.to_str() {
            Some("-") => Self::StandardInput,
            Some(recipe) if recipe.starts_with(Soup::PREFIX) => Self::Soup(recipe.parse()?),
            Some(code) if format::is_apgcode(code) && !is_file() => Self::Text(code.to_owned()),
            Some(name)
                if !is_file()
                    && !name.contains(['/', '\\'])
                    && let Some(entry) = built_in::find(name) =>
            {
                Self::BuiltIn(entry)
            }
            _ => Self::File(argument.into()),
        })
    }

    pub fn load(&self, options: &Options) -> Result<Loaded, LoadError> {
        let rule = options.rule;
        let made = |document| Ok(Loaded { document, warnings: Vec::new(), names_rule: false });
        let unreadable = |error| LoadError::Io(self.clone(), error);
        let mut bytes = Vec::new();
        match self {
            Self::Empty => {
                return made(Document::new(Default::default(), rule.unwrap_or_default()));
            }
            Self::Soup(soup) => return made(Document::soup(*soup, rule.unwrap_or_default())),
            Self::BuiltIn(entry) => bytes.extend(entry.text.as_bytes()),
            Self::Text(text) => bytes.extend(text.as_bytes()),
            Self::StandardInput => {
                io::stdin()
                    .take(format::MAX_BYTES + 1)
                    .read_to_end(&mut bytes)
                    .map_err(unreadable)?;
            }
            Self::File(path) => {
                let file = File::open(path).map_err(unreadable)?;
                let size = file.metadata().map_err(unreadable)?.len();
                if size > format::MAX_BYTES {
                    return Err(LoadError::Format(self.clone(), ReadError::TooLarge));
                }
                bytes.reserve_exact(size as usize);
                file.take(format::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
            }
        }
        format::read(&bytes, options).map_err(|error| LoadError::Format(self.clone(), error))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("an empty pattern"),
            Self::BuiltIn(entry) => f.write_str(&entry.slug()),
            Self::Soup(soup) => soup.fmt(f),
            Self::File(path) => path.display().fmt(f),
            Self::Text(code) if format::is_apgcode(code) => f.write_str(code),
            Self::Text(_) => f.write_str("the clipboard"),
            Self::StandardInput => f.write_str("standard input"),
        }
    }
}
