//! The window. [`App`] is the interface, and knows nothing of winit; `shell` gives it a window.

mod clipboard;
mod commands;
mod dialogs;
mod execute;
mod field;
mod files;
mod icons;
mod job;
mod notice;
mod panels;
mod pictures;
mod settings;
mod shell;
mod shelves;
mod study;
mod style;
mod view;

use std::time::Duration;

use egui::{Event, Key};

pub use settings::SettingsFile;
pub use shell::run;

use crate::{
    device::Gpu,
    editor::{Editor, Purpose, Update, kernels, stored::Folders},
    engine::{Choice, Machine},
    format::Options,
    library::Input,
    pattern::{Point, Rect},
    render::{Camera, FieldRenderer, Look},
};
use commands::{Command, Keyboard};
use dialogs::Dialog;
use notice::Notice;

/// What the command line asks of the window.
#[derive(Default)]
pub struct Launch {
    pub input: Option<Input>,
    pub options: Options,
    pub engine: Choice,
    pub machine: Machine,
    /// Where settings and work are kept, if anywhere.
    pub folders: Option<Folders>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Library,
    Inspect,
    Atlas,
    Look,
    Benchmark,
}

pub struct App {
    machine: Machine,
    editor: Editor,
    renderer: FieldRenderer,
    settings: settings::Settings,
    settings_file: SettingsFile,
    view: view::View,
    field: field::Field,
    files: files::Files,
    clipboard: clipboard::Clipboard,
    side: Option<Side>,
    dialog: Option<Dialog>,
    soup_form: dialogs::SoupForm,
    notice: Option<Notice>,
    calibration: Option<job::Job<()>>,
    pictures: pictures::Pictures,
    study: study::Study,
    shelves: shelves::Shelves,
    library: panels::LibraryPanel,
    benchmark: panels::BenchmarkPanel,
    generation_field: panels::GenerationField,
    notes_draft: panels::NotesDraft,
    frame_rate: panels::FrameRate,
    wants_focus_on_menus: bool,
    /// Chosen during this frame, and carried out at its end.
    commands: Vec<Command>,
}

impl App {
    /// `target` is the format that egui draws to.
    pub fn new(
        ctx: &egui::Context,
        launch: Launch,
        mut settings_file: SettingsFile,
        target: wgpu::TextureFormat,
    ) -> anyhow::Result<Self> {
        style::apply(ctx, settings_file.stored.theme);
        let (waker, work_folder) =
            (ctx.clone(), launch.folders.as_ref().map(|folders| folders.work.clone()));
        // With no delay at all, egui would draw two frames.
        let wake = move || waker.request_repaint_after(Duration::from_nanos(1));
        let (machine, folders) = (launch.machine.clone(), launch.folders.clone());
        let calibration = job::Job::start(ctx, move |reporter| {
            let outcome = folders.map(|folders| {
                kernels::calibrate_if_new(&machine, &folders, || reporter.is_wanted())
            });
            outcome
                .and_then(Result::err)
                .into_iter()
                .for_each(|error| log::warn!("cannot calibrate: {error}"));
        });
        let mut app = Self {
            calibration: Some(calibration),
            editor: Editor::new(&launch.machine, launch.engine, work_folder.clone(), wake)?,
            renderer: FieldRenderer::new(launch.machine.gpu()?, target)?,
            machine: launch.machine,
            notice: settings_file
                .problem
                .take()
                .map(|problem| Notice::warning(&problem.to_string())),
            settings: settings_file.stored.clone(),
            settings_file,
            view: Default::default(),
            field: Default::default(),
            files: files::Files::new(work_folder),
            clipboard: Default::default(),
            side: None,
            dialog: None,
            soup_form: Default::default(),
            pictures: Default::default(),
            study: Default::default(),
            shelves: shelves::Shelves::new(launch.folders),
            library: Default::default(),
            benchmark: Default::default(),
            generation_field: Default::default(),
            notes_draft: Default::default(),
            frame_rate: Default::default(),
            wants_focus_on_menus: false,
            commands: Vec::new(),
        };
        app.open_first(launch.input, launch.options);
        Ok(app)
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// Where on the screen a cell's centre is.
    pub fn position_of(&self, cell: &Point) -> egui::Pos2 {
        self.field.rect_of(self.camera(), &Rect::new(cell.clone(), 1, 1)).center()
    }

    pub fn camera(&self) -> &Camera {
        &self.view.camera
    }

    /// Whether Identify or a survey of patterns is under way.
    pub fn is_studying(&self) -> bool {
        self.study.is_busy() || self.shelves.own.is_busy() || self.shelves.built_in.is_busy()
    }

    /// Asks for paths in the window, instead of through the desktop's dialogs.
    pub fn type_paths(&mut self) {
        self.files.typed_paths = true;
    }

    /// After the last device has failed.
    pub fn replace_gpu(&mut self, gpu: Gpu, target: wgpu::TextureFormat) -> anyhow::Result<()> {
        self.renderer = FieldRenderer::new(&gpu, target)?;
        self.field.forget_images();
        self.machine = self.machine.clone().with_gpu(gpu);
        self.editor.use_machine(self.machine.clone());
        self.notice = Some(Notice::warning(
            "the GPU failed, and has been opened again. The work carries on, with nothing lost",
        ));
        Ok(())
    }

    /// The user wants to close the window. [`Self::has_quit`] says when it may close.
    pub fn request_quit(&mut self) {
        self.commands.push(Command::Quit);
    }

    /// The program is ending, whether or not it was asked: a last chance to put things on disk.
    pub fn finish(&mut self) {
        if !self.has_quit() {
            self.editor.keep_and_wait(Duration::from_secs(3));
        }
        self.settings_file.flush(&self.settings);
        self.pictures.finish();
        // A process that exits while another thread is in the GPU's driver may crash.
        self.calibration.take().into_iter().for_each(job::Job::cancel_and_wait);
        self.benchmark.finish();
        self.editor.close(Duration::from_secs(2));
    }

    pub fn has_quit(&self) -> bool {
        self.files.has_quit
    }

    pub fn window_title(&self) -> String {
        let mark = if self.editor.has_unsaved_edits() { "*" } else { "" };
        format!("{mark}{} - Herschel", self.editor.title().replace(char::is_control, " "))
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let ctx = &ui.ctx().clone();
        self.take_updates(ctx);
        self.attend_to_study();
        self.attend_to_pictures();
        self.take_keys(ctx);
        self.attend_to_files(ctx);
        self.show_panels(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_field(ui));
        self.show_dialog(ctx);
        for command in std::mem::take(&mut self.commands) {
            self.execute(command, ctx);
        }
        self.keep_settings(ctx);
    }

    fn look(&self) -> Look {
        Look {
            theme: self.settings.theme,
            calm: self.settings.calm,
            grid_lines: self.settings.grid_lines,
            trails: self.settings.trails && !self.field.insight.explains,
        }
    }

    fn is_moving(&self) -> bool {
        self.editor.is_running() || self.editor.status().jump.is_some()
    }

    fn keyboard(&self, ctx: &egui::Context) -> Keyboard {
        if self.generation_field.is_editing() || ctx.text_edit_focused() {
            Keyboard::Text
        } else if ctx.memory(|memory| memory.focused().is_some()) {
            Keyboard::Control
        } else {
            Keyboard::Field
        }
    }

    fn take_updates(&mut self, ctx: &egui::Context) {
        let mut grid = self.editor.rule().grid;
        for update in self.editor.updates() {
            let mut drawn = Ok(());
            match update {
                Update::Opened(bounds) => {
                    self.renderer.clear();
                    self.study.cancel();
                    grid = self.editor.rule().grid;
                    self.view.frame_new_pattern(bounds, grid);
                    self.notice.take_if(|notice| notice.is_error());
                    self.editor
                        .status()
                        .source
                        .iter()
                        .for_each(|path| self.settings.note_recent(path));
                }
                Update::Several(input, options, names) => {
                    self.dialog = Some(Dialog::Member((input, options, names), Default::default()))
                }
                Update::Overview(image) => self.take_overview(&image),
                Update::Sampled(Purpose::Ask(question), sample) => {
                    self.start_study(ctx, question, *sample)
                }
                Update::Sampled(Purpose::Preview, sample) => {
                    self.field.preview.take_sample(*sample)
                }
                Update::Sampled(Purpose::Picture, sample) => self.start_export(ctx, *sample),
                Update::Frame(image) => {
                    self.view.keep_up(&self.editor.status().generation);
                    drawn = self.renderer.show(
                        &image,
                        &self.editor.status().generation,
                        self.editor.is_running(),
                        self.look(),
                    )
                }
                Update::Marks(layers) => drawn = self.renderer.show_marks(layers.as_deref()),
                Update::Saved(path) => {
                    let less = if self.editor.status().has_marks {
                        ", with its live cells only"
                    } else {
                        ""
                    };
                    self.notice = Some(Notice::done(&format!("saved {}{less}", path.display())));
                    self.settings.note_recent(&std::path::absolute(&path).unwrap_or(path));
                }
                Update::NeedsAnotherName(why) => {
                    self.notice = Some(Notice::warning(&why));
                    self.choose_path(ctx, files::Errand::Save);
                }
                Update::Kept(true) => self.files.has_quit = true,
                Update::Kept(false) => self.depart(files::Departure::Quit),
                Update::Copied(clip, Some(text)) => self.take_copy(ctx, *clip, text),
                Update::Copied(clip, None) => self.lift_cells(*clip),
                Update::Read(input, clip) => self.offer_paste(input, *clip),
                Update::Stepped(phases) => self.take_next_phase(&phases),
                Update::Warning(text) => self.notice = Some(Notice::warning(&text)),
                Update::Error(text) => {
                    self.files.forget_departure();
                    self.notice = Some(Notice::error(&text));
                }
            }
            if let Err(error) = drawn {
                self.notice = Some(Notice::error(&error.to_string()));
            }
        }
        if self.editor.rule().grid != grid {
            // The cells may have been moved onto the new grid.
            self.view.fit(self.editor.status().extent.bounds.as_ref());
        }
    }

    fn take_keys(&mut self, ctx: &egui::Context) {
        if self.dialog.is_some() || egui::Popup::is_any_open(ctx) {
            return;
        }
        let typing = self.keyboard(ctx) == Keyboard::Text;
        let is_ours = |event: &mut Event| {
            matches!(event, Event::Paste(_)) && (!typing || self.clipboard.opening)
        };
        if let Some(Event::Paste(text)) =
            ctx.input_mut(|input| input.events.extract_if(.., is_ours).last())
        {
            self.take_pasted_text(text);
        }
        let keyboard = self.keyboard(ctx);
        if keyboard == Keyboard::Field {
            if self.is_pasting()
                && ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
            {
                self.put_ghost_down(false);
            }

            // Tab and the arrows step and pan here, so egui must not also move the focus with them.
            if !ctx.input(|input| input.modifiers.shift_only() && input.key_pressed(Key::Tab)) {
                ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
        }
        // At once, so that a click later in the same frame meets the tool that a key chose.
        for command in ctx.input_mut(|input| commands::take_pressed(input, keyboard)) {
            self.execute(command, ctx);
        }
    }

    fn keep_settings(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| {
            input.viewport().fullscreen != Some(true) && input.viewport().maximized != Some(true)
        }) {
            self.settings.window_size =
                (ctx.content_rect().size() * ctx.zoom_factor()).round().into();
        }
        if self.has_quit() {
            self.settings_file.flush(&self.settings);
        } else if let Some(wait) = self.settings_file.keep(&self.settings) {
            ctx.request_repaint_after(wait);
        }
    }
}
