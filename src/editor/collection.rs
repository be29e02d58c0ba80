//! The user's own folders of patterns, and what was found in them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::stored::{self, Folders, StoredError};
use crate::analysis::atlas::{Record, Source, files_in};

fn list_path(folders: &Folders) -> PathBuf {
    folders.settings.join("folders.json")
}

/// It is only a cache, so each version of the program makes its own.
fn index_path(folders: &Folders) -> PathBuf {
    folders.cache.join(concat!("index-", env!("CARGO_PKG_VERSION"), ".json"))
}

pub fn pattern_folders(folders: &Folders) -> Result<Vec<PathBuf>, StoredError> {
    let path = list_path(folders);
    Ok(path.exists().then(|| stored::read(&path)).transpose()?.unwrap_or_default())
}

pub fn remember_pattern_folders(folders: &Folders, list: &[PathBuf]) -> std::io::Result<()> {
    stored::write(&list_path(folders), &(), &list)
}

/// The records that still hold for the files in `list`, and the files that have none.
pub fn take_stock(folders: Option<&Folders>, list: &[PathBuf]) -> (Vec<Record>, Vec<Source>) {
    let index: Vec<Record> =
        folders.and_then(|folders| stored::read(&index_path(folders)).ok()).unwrap_or_default();
    let mut index: FxHashMap<_, _> =
        index.into_iter().map(|record| (record.source.clone(), record)).collect();
    let is_nested =
        |folder: &&PathBuf| list.iter().any(|other| other != *folder && folder.starts_with(other));
    let (mut records, mut unseen) = (Vec::new(), Vec::new());
    for (files, problems) in
        list.iter().filter(|folder| !is_nested(folder)).map(|folder| files_in(folder))
    {
        records.extend(problems);
        for source in files {
            match index.remove(&source) {
                Some(record) => records.push(record),
                None => unseen.push(source),
            }
        }
    }
    (records, unseen)
}

pub fn remember_index(folders: &Folders, records: &[Record]) {
    // A file that could not be read may become readable without changing, and JSON holds only text.
    let lasts = |record: &&Record| {
        record.findings.is_ok()
            && matches!(&record.source, Source::File(path, ..) if Path::to_str(path).is_some())
    };
    if let Err(error) =
        stored::write(&index_path(folders), &(), &records.iter().filter(lasts).collect::<Vec<_>>())
    {
        log::warn!("cannot keep the index: {error}");
    }
}
