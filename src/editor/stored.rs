//! Files that the program keeps for itself: a line of JSON with the format's version, then a body.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// A change to what any of these files holds needs a new version, and a migration from the old.
const VERSION: u32 = 1;

#[derive(Clone, Debug)]
pub struct Folders {
    pub settings: PathBuf,
    pub work: PathBuf,
    /// For what can be worked out again.
    pub cache: PathBuf,
}

impl Folders {
    /// The platform's usual ones; on Linux, by the XDG variables.
    pub fn usual() -> Option<Self> {
        let base = etcetera::base_strategy::choose_native_strategy().ok()?;
        let state = base.state_dir().unwrap_or_else(|| base.data_dir());
        // macOS keeps its settings folder for its own format.
        let settings = if cfg!(target_os = "macos") { base.data_dir() } else { base.config_dir() };
        Some(Self {
            settings: settings.join("herschel"),
            work: state.join("herschel").join("work"),
            cache: base.cache_dir().join("herschel"),
        })
    }
}

#[derive(Serialize, Deserialize)]
struct Heading<T> {
    version: u32,
    #[serde(default)]
    about: T,
}

#[derive(Debug, thiserror::Error)]
pub enum StoredError {
    #[error("{0} was damaged ({1}), and has been set aside as {2}")]
    SetAside(PathBuf, String, PathBuf),
    #[error("{0} is from a newer Herschel, and has been left alone")]
    Newer(PathBuf),
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
}

/// Replaces the file whole, or not at all. `about` can be read back without the body.
pub fn write(path: &Path, about: &impl Serialize, body: &impl Serialize) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
    serde_json::to_writer(&mut file, &Heading { version: VERSION, about })?;
    writeln!(file)?;
    serde_json::to_writer(&mut file, body)?;
    writeln!(file)?;
    file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
}

pub fn read_about<T: DeserializeOwned>(path: &Path) -> Result<T, StoredError> {
    let about: serde_json::Value = open(path)?.0;
    serde_json::from_value(about).map_err(|error| set_aside(path, error))
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, StoredError> {
    serde_json::from_reader(open(path)?.1).map_err(|error| match error.is_io() {
        true => StoredError::Unreadable(path.to_owned(), error.into()),
        false => set_aside(path, error),
    })
}

fn open(path: &Path) -> Result<(serde_json::Value, BufReader<File>), StoredError> {
    let unreadable = |error| StoredError::Unreadable(path.to_owned(), error);
    let (mut file, mut line) = (BufReader::new(File::open(path).map_err(unreadable)?), Vec::new());
    file.read_until(b'\n', &mut line).map_err(unreadable)?;
    match serde_json::from_slice(&line).map_err(|error| set_aside(path, error))? {
        Heading { version: ..=VERSION, about } => Ok((about, file)),
        _ => Err(StoredError::Newer(path.to_owned())),
    }
}

/// Renames a damaged file, so that it is neither met again nor lost.
pub fn set_aside(path: &Path, cause: impl ToString) -> StoredError {
    let mut names = (1_u32..).map(|n| path.with_added_extension(format!("damaged-{n}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    match fs::rename(path, &aside) {
        Ok(()) => StoredError::SetAside(path.to_owned(), cause.to_string(), aside),
        Err(error) => StoredError::Unreadable(path.to_owned(), error),
    }
}
