//! One window's file of work. A lock, which the system drops if the program dies, says it is in use.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use crate::editor::stored::{self, StoredError};

const EXTENSION: &str = "json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub title: String,
    pub unsaved: bool,
}

/// Work that no window has open.
#[derive(Clone, Debug)]
pub struct Earlier {
    pub path: PathBuf,
    pub about: About,
    pub modified: SystemTime,
}

pub struct Slot {
    pub path: PathBuf,
    _lock: File,
}

impl Slot {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        Self::take(&folder.join(format!("{now}-{}.{EXTENSION}", std::process::id())))
    }

    /// Fails if another window has it.
    pub fn take(path: &Path) -> io::Result<Self> {
        // The file itself is replaced at each save, and a lock on it would go with the old one.
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock().map_err(|_| io::Error::other("another window has it open"))?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn delete(self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !self.path.exists() {
            _ = fs::remove_file(self.path.with_extension("lock"));
        }
    }
}

/// Newest first, with what went wrong in reading the rest. Of work that was saved, or never
/// changed, only the newest is kept.
pub fn earlier_work(folder: &Path) -> (Vec<Earlier>, Vec<StoredError>) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let paths =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let mut free: Vec<_> =
        paths.filter_map(|path| Some((modified(&path)?, Slot::take(&path).ok()?))).collect();
    free.sort_by_key(|(modified, _)| std::cmp::Reverse(*modified));
    let (mut earlier, mut errors) = (Vec::new(), Vec::new());
    for (modified, slot) in free {
        match stored::read_about::<About>(&slot.path) {
            Ok(about) if about.unsaved || earlier.is_empty() => {
                earlier.push(Earlier { path: slot.path.clone(), about, modified })
            }
            Ok(_) => slot.delete(),
            Err(error) => errors.push(error),
        }
    }
    (earlier, errors)
}
