//! The patterns behind the Library and the Atlas, which are surveyed in the background.

use std::{
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{App, Side, job::Job, notice::Notice};
use crate::{
    analysis::atlas::{Record, Source, Survey, Table, tables},
    editor::{collection, stored::Folders},
};

/// While a survey runs, its findings are put on disk this often.
const KEEP_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Shelves {
    /// Where the folders and their index are remembered, if anywhere.
    home: Option<Folders>,
    pub folders: Vec<PathBuf>,
    pub own: Shelf,
    pub built_in: Shelf,
    tables: Option<Vec<Table>>,
}

#[derive(Default)]
pub struct Shelf {
    /// In order of their sources.
    pub records: Vec<Record>,
    /// How many there will be.
    pub total: usize,
    /// Goes up whenever the records change.
    pub version: u64,
    job: Option<Job<Report>>,
    is_started: bool,
}

enum Report {
    /// What was known already, and how many more there are to do.
    Stock(Vec<Record>, usize),
    Found(Box<Record>),
}

impl Shelf {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Tells whether anything changed.
    fn collect(&mut self) -> bool {
        let reports = Job::collect(&mut self.job);
        let has_changed = !reports.is_empty();
        for report in reports {
            match report {
                Report::Stock(known, more) => {
                    (self.total, self.records) = (known.len() + more, known)
                }
                Report::Found(record) => self.records.push(*record),
            }
        }
        if has_changed {
            self.records.sort_by(|a, b| a.source.cmp(&b.source));
            self.version += 1;
        }
        has_changed
    }
}

impl Shelves {
    pub fn new(home: Option<Folders>) -> Self {
        Self { home, ..Self::default() }
    }

    pub fn tables(&mut self) -> &[Table] {
        self.tables
            .get_or_insert_with(|| tables(self.built_in.records.iter().chain(&self.own.records)))
    }
}

/// One core is left to the window.
fn survey() -> Survey {
    Survey { threads: (rayon::current_num_threads() - 1).max(1), time_each: Survey::USUAL_TIME }
}

impl App {
    /// Starts what has not been started, and takes in what has been found.
    pub(super) fn stock_shelves(&mut self, ctx: &egui::Context, with_built_in: bool) {
        if with_built_in && !std::mem::replace(&mut self.shelves.built_in.is_started, true) {
            let machine = self.machine.clone();
            self.shelves.built_in.job = Some(Job::start(ctx, move |reporter| {
                let sources: Vec<_> = Source::built_in().collect();
                reporter.send(Report::Stock(Vec::new(), sources.len()));
                _ = survey().run(
                    &machine,
                    sources,
                    || reporter.is_wanted(),
                    |record| reporter.send(Report::Found(record.into())),
                );
            }));
        }
        if !self.shelves.own.is_started {
            self.change_folders(ctx, |_| {});
        }
        if self.shelves.built_in.collect() | self.shelves.own.collect() {
            self.shelves.tables = None;
        }
    }

    pub(super) fn add_folder(&mut self, ctx: &egui::Context, folder: PathBuf) {
        if self.side != Some(Side::Atlas) {
            self.side = Some(Side::Library);
            self.library.show_own_folders();
        }
        match folder.read_dir().and_then(|_| std::path::absolute(&folder)) {
            Ok(folder) => self.change_folders(ctx, |folders| {
                folders.retain(|other| *other != folder);
                folders.push(folder);
            }),
            Err(error) => {
                self.notice = Some(Notice::error(&format!(
                    "cannot open the folder {}: {error}",
                    folder.display()
                )))
            }
        }
    }

    /// Then looks through the folders again.
    pub(super) fn change_folders(
        &mut self,
        ctx: &egui::Context,
        change: impl FnOnce(&mut Vec<PathBuf>),
    ) {
        let Shelves { home, folders, own, .. } = &mut self.shelves;
        // Another window may have changed the list. One that cannot be read is not written over.
        let stored = home.as_ref().map(collection::pattern_folders).transpose();
        let before = stored.as_ref().ok().cloned().flatten().unwrap_or(folders.clone());
        *folders = before.clone();
        change(folders);
        let outcome = match (stored, &home) {
            (Err(problem), _) => Err(problem.to_string()),
            (_, Some(home)) if *folders != before => {
                collection::remember_pattern_folders(home, folders)
                    .map_err(|error| format!("cannot remember the folders: {error}"))
            }
            _ => Ok(()),
        };
        if let Err(problem) = outcome {
            self.notice = Some(Notice::warning(&problem));
        }

        let (machine, home, folders) = (self.machine.clone(), home.clone(), folders.clone());
        own.is_started = true;
        own.job = Some(Job::start(ctx, move |reporter| {
            let (known, unseen) = collection::take_stock(home.as_ref(), &folders);
            reporter.send(Report::Stock(known.clone(), unseen.len()));
            let (mut left, keep) = (unseen.len(), |records: &[Record]| {
                home.iter().for_each(|home| collection::remember_index(home, records))
            });
            let (mut records, mut kept) = (known, Instant::now());
            let note = Mutex::new(|record: Record| {
                records.push(record.clone());
                left -= 1;
                if left == 0 || kept.elapsed() > KEEP_INTERVAL {
                    keep(&records);
                    kept = Instant::now();
                }
                reporter.send(Report::Found(record.into()));
            });
            _ = survey().run(
                &machine,
                unseen,
                || reporter.is_wanted(),
                |record| drop(note.lock().map(|mut note| note(record))),
            );
        }));
    }
}
