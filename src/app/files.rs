//! Opening, saving and quitting, without losing what was painted.

use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use super::{App, dialogs::Dialog, notice::Notice};
use crate::{
    editor::{Earlier, earlier_work},
    format::{Format, Options},
    library::Input,
};

/// Nobody cancels a dialog this quickly: the desktop has none to show.
const NO_DIALOG: Duration = Duration::from_millis(400);

/// Something that ends the open work.
pub enum Departure {
    Open(Input, Options),
    /// Open it and set it going.
    Run(Input),
    Recover(PathBuf),
    /// The work could not be kept for the next launch.
    Quit,
}

impl Departure {
    pub fn open(input: Input) -> Self {
        Self::Open(input, Options::default())
    }
}

#[derive(Default)]
pub struct Files {
    pub typed_paths: bool,
    pub has_quit: bool,
    work_folder: Option<PathBuf>,
    /// Waits for the user's answer, or for a save.
    departure: Option<Departure>,
    chooser: Option<Chooser>,
}

/// A dialog of the desktop's, which gives the path and how long it was open.
struct Chooser {
    errand: Errand,
    answer: Receiver<(Option<PathBuf>, Duration)>,
}

/// What a path is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    Open,
    Save,
    AddFolder,
    Picture,
    Animation,
}

impl Errand {
    /// For one that writes a file: what to ask, and the extension if none is given.
    pub fn writing(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Open | Self::AddFolder => None,
            Self::Save => Some(("Save as", "rle")),
            Self::Picture => Some(("Export a picture", "png")),
            Self::Animation => Some(("Export an animation", "gif")),
        }
    }
}

impl Files {
    pub fn new(work_folder: Option<PathBuf>) -> Self {
        Self { work_folder, ..Self::default() }
    }

    pub fn forget_departure(&mut self) {
        self.departure = None;
    }

    fn choose(
        &mut self,
        ctx: &egui::Context,
        errand: Errand,
        dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    ) {
        let (sender, answer) = channel();
        let (ctx, opened) = (ctx.clone(), Instant::now());
        std::thread::spawn(move || {
            _ = sender.send((pollster::block_on(dialog).map(PathBuf::from), opened.elapsed()));
            ctx.request_repaint();
        });
        self.chooser = Some(Chooser { errand, answer });
    }
}

impl App {
    /// The input if there is one, or else the last work, or else a welcome.
    pub(super) fn open_first(&mut self, input: Option<Input>, options: Options) {
        let mut earlier = self.find_earlier_work().into_iter();
        let resumes = input.is_none() && options == Options::default();
        let last = if resumes { earlier.next() } else { None };
        if let Some(work) = earlier.find(|work| work.about.unsaved) {
            let text = format!("your unsaved “{}” is under File, Open recent", work.about.title);
            self.notice.get_or_insert(Notice::done(&text));
        }
        match (input, last) {
            (Some(input), _) => self.editor.open(input, options),
            (None, Some(last)) => self.editor.recover(last.path),
            (None, None) => {
                self.view.leave_room_for_gliders();
                self.editor.open(Input::welcome(), options);
                self.editor.run();
                self.notice.get_or_insert(Notice::welcome());
            }
        }
        self.editor.set_speed(self.settings.speed);
    }

    /// That which is unsaved, and in no window.
    pub(super) fn earlier_work(&mut self) -> Vec<Earlier> {
        self.find_earlier_work().into_iter().filter(|work| work.about.unsaved).collect()
    }

    fn find_earlier_work(&mut self) -> Vec<Earlier> {
        let (earlier, problems) =
            self.files.work_folder.as_deref().map(earlier_work).unwrap_or_default();
        if let Some(problem) = problems.first() {
            self.notice = Some(Notice::warning(&problem.to_string()));
        }
        earlier
    }

    pub(super) fn depart(&mut self, departure: Departure) {
        self.files.departure = Some(departure);
        if self.editor.has_unsaved_edits() && !self.editor.is_saving() {
            self.dialog = Some(Dialog::Unsaved);
        }
    }

    pub(super) fn depart_now(&mut self) {
        match self.files.departure.take() {
            Some(Departure::Open(input, options)) => self.editor.open(input, options),
            Some(Departure::Run(input)) => {
                self.editor.open(input, Options::default());
                self.editor.run();
            }
            Some(Departure::Recover(path)) => self.editor.recover(path),
            Some(Departure::Quit) => self.files.has_quit = true,
            None => {}
        }
    }

    pub(super) fn save(&mut self, ctx: &egui::Context) {
        match self.editor.status().saved_as.clone().filter(|_| !self.editor.is_changing_work()) {
            Some(path) => self.editor.save(path),
            None => self.choose_path(ctx, Errand::Save),
        }
    }

    /// Asks through the desktop's dialog, or else in the window.
    pub(super) fn choose_path(&mut self, ctx: &egui::Context, errand: Errand) {
        let (title, extension) = errand.writing().unwrap_or_default();
        let suggestion = if errand == Errand::Save {
            self.suggested_path()
        } else {
            self.suggested_path().with_extension(extension)
        };
        if self.files.typed_paths {
            self.dialog = Some(match errand {
                Errand::Open => Dialog::OpenPath(String::new()),
                Errand::AddFolder => Dialog::FolderPath(String::new()),
                _ => Dialog::SavePath(errand, suggestion.display().to_string()),
            });
        } else if self.files.chooser.is_none() {
            let (dialog, name) = (
                self.desktop_dialog(),
                suggestion.file_name().unwrap_or_default().to_string_lossy(),
            );
            match errand {
                // No filter: patterns come with every extension.
                Errand::Open => {
                    self.files.choose(ctx, errand, dialog.set_title("Open a pattern").pick_file())
                }
                Errand::Save | Errand::Picture | Errand::Animation => self.files.choose(
                    ctx,
                    errand,
                    dialog.set_title(title).set_file_name(name).save_file(),
                ),
                Errand::AddFolder => self.files.choose(
                    ctx,
                    errand,
                    dialog.set_title("Add a folder of patterns").pick_folder(),
                ),
            }
        }
    }

    pub(super) fn use_path(&mut self, ctx: &egui::Context, errand: Errand, path: PathBuf) {
        match errand {
            Errand::Open => self.depart(Departure::open(Input::File(path))),
            Errand::Save => self.editor.save(path),
            Errand::AddFolder => self.add_folder(ctx, path),
            // A picture must never take the place of a pattern.
            Errand::Picture | Errand::Animation => match (errand.writing(), path.extension()) {
                (Some((_, wanted)), Some(given)) if given.eq_ignore_ascii_case(wanted) => {
                    self.export(path, errand == Errand::Animation)
                }
                (wanted, _) => {
                    self.notice = Some(Notice::error(&format!(
                        "the name must end in .{}",
                        wanted.unwrap_or_default().1
                    )))
                }
            },
        }
    }

    fn desktop_dialog(&self) -> rfd::AsyncFileDialog {
        let folder = self.editor.file().and_then(|file| file.parent());
        folder
            .into_iter()
            .fold(rfd::AsyncFileDialog::new(), |dialog, folder| dialog.set_directory(folder))
    }

    fn suggested_path(&self) -> PathBuf {
        let from_title = || {
            self.editor.title().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-").into()
        };
        let path = self.editor.file().map_or_else(from_title, PathBuf::from);
        // Other formats would lose the position, the generation or the rule.
        let keeps_all =
            matches!(Format::of(&path), Ok((Format::Macrocell, _) | (Format::Rle, true)));
        let path = if keeps_all { path } else { path.with_extension("rle") };
        match path
            .file_name()
            .filter(|_| self.editor.status().has_marks && self.editor.status().saved_as.is_none())
        {
            Some(name) => path.with_file_name(format!("live-{}", name.display())),
            None => path,
        }
    }

    /// Takes dropped and chosen files, and departs once nothing stands in the way.
    pub(super) fn attend_to_files(&mut self, ctx: &egui::Context) {
        let dropped =
            ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped {
            self.use_path(ctx, if path.is_dir() { Errand::AddFolder } else { Errand::Open }, path);
        }
        if let Some(Chooser { errand, answer }) = &self.files.chooser
            && let (errand, Ok((path, open_for))) = (*errand, answer.try_recv())
        {
            self.files.chooser = None;
            self.files.typed_paths = path.is_none() && open_for < NO_DIALOG;
            match path {
                Some(path) => self.use_path(ctx, errand, path),
                None if self.files.typed_paths => self.choose_path(ctx, errand),
                None => self.files.forget_departure(),
            }
        }
        let asking = self.dialog.is_some()
            || self.files.chooser.as_ref().is_some_and(|chooser| chooser.errand == Errand::Save);
        if self.files.departure.is_some() && !asking && !self.editor.is_saving() {
            match self.editor.has_unsaved_edits() {
                true => self.dialog = Some(Dialog::Unsaved),
                false => self.depart_now(),
            }
        }
    }
}
