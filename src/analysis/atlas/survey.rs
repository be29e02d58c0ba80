//! Identifying many patterns at once.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{Record, Source};
use crate::{engine::Machine, pattern::STACK_BYTES};

/// For the built-in patterns, so that their answers never depend on how busy the machine is.
const BUILT_IN_TIME: Duration = Duration::from_secs(30);

/// Every file under `folder` that is not hidden, and a record of each place that cannot be listed.
pub fn files_in(folder: &Path) -> (Vec<Source>, Vec<Record>) {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for entry in walk.into_iter().filter_entry(is_shown) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
            Ok((about, path)) if about.is_file() => {
                files.push(Source::File(path, about.len(), about.modified().ok()))
            }
            Ok(_) => {}
            Err(error) => {
                let path = PathBuf::from(error.path().unwrap_or(folder));
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                problems.push(Record {
                    name: path.display().to_string(),
                    source: Source::File(path, 0, None),
                    findings: Err(cause),
                });
            }
        }
    }
    (files, problems)
}

pub struct Survey {
    pub threads: usize,
    /// For each file, after it has been read.
    pub time_each: Duration,
}

impl Survey {
    pub const USUAL_TIME: Duration = Duration::from_millis(250);

    /// Reports the records in no particular order, for as long as `goes_on`.
    pub fn run(
        &self,
        machine: &Machine,
        sources: Vec<Source>,
        goes_on: impl Fn() -> bool + Sync,
        report: impl Fn(Record) + Sync,
    ) -> std::io::Result<()> {
        let (machine, sources) = (machine.share(self.threads), Mutex::new(sources.into_iter()));
        let work = || {
            while let Some(source) = sources.lock().ok().and_then(|mut rest| rest.next()) {
                let time = match source {
                    Source::BuiltIn(_) => BUILT_IN_TIME,
                    Source::File(..) => self.time_each,
                };
                let started = std::cell::LazyCell::new(Instant::now);
                let record =
                    Record::of(&machine, source, &|_| started.elapsed() < time && goes_on());
                if !goes_on() {
                    break;
                }
                report(record);
            }
        };
        // A pool each: in a shared one, a thread that waits for its tiles would start another file.
        let pool =
            || rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build();
        let pools = (0..self.threads)
            .map(|_| pool())
            .collect::<Result<Vec<_>, _>>()
            .map_err(std::io::Error::other)?;
        std::thread::scope(|scope| {
            pools.iter().for_each(|pool| drop(scope.spawn(|| pool.install(work))))
        });
        Ok(())
    }
}
