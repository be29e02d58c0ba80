//! The window. [`App`] is the interface, and knows nothing of winit; `shell` gives it a window.

mod commands;
mod dialogs;
mod field;
mod files;
mod icons;
mod notice;
mod panels;
mod rule_form;
mod shell;
mod style;
mod view;

pub use shell::run;

use crate::{
    editor::{Editor, Update},
    engine::{Choice, Machine},
    format::Options,
    library::Input,
    render::{Camera, FieldRenderer, Look},
};
use commands::Command;
use notice::Notice;

/// What the command line asks of the window.
#[derive(Default)]
pub struct Launch {
    pub input: Option<Input>,
    pub options: Options,
    pub engine: Choice,
    pub machine: Machine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Inspect,
    Benchmark,
}

pub struct App {
    machine: Machine,
    editor: Editor,
    renderer: FieldRenderer,
    look: Look,
    view: view::View,
    field: field::Field,
    files: files::Files,
    side: Option<Side>,
    dialog: Option<dialogs::Dialog>,
    soup_form: dialogs::SoupForm,
    notice: Option<Notice>,
    benchmark: panels::BenchmarkPanel,
    generation_field: panels::GenerationField,
    frame_rate: panels::FrameRate,
    /// Chosen during this frame, and carried out at its end.
    commands: Vec<Command>,
}

impl App {
    /// `target` is the format that egui draws to.
    pub fn new(
        ctx: &egui::Context,
        launch: Launch,
        target: wgpu::TextureFormat,
    ) -> anyhow::Result<Self> {
        style::apply(ctx);
        let waker = ctx.clone();
        // With no delay at all, egui would draw two frames.
        let wake = move || waker.request_repaint_after(std::time::Duration::from_nanos(1));
        let mut editor = Editor::new(&launch.machine, launch.engine, wake)?;
        let welcome = launch.input.is_none();
        editor.open(launch.input.unwrap_or(Input::GosperGun), launch.options);
        if welcome {
            editor.run();
        }
        Ok(Self {
            renderer: FieldRenderer::new(launch.machine.gpu()?, target)?,
            machine: launch.machine,
            editor,
            look: Look::default(),
            view: view::View::new(welcome),
            field: field::Field::default(),
            files: files::Files::default(),
            side: None,
            dialog: None,
            soup_form: Default::default(),
            notice: welcome.then(Notice::welcome),
            benchmark: Default::default(),
            generation_field: Default::default(),
            frame_rate: Default::default(),
            commands: Vec::new(),
        })
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// Where on the screen a cell's centre is.
    pub fn position_of(&self, cell: &crate::pattern::Point) -> egui::Pos2 {
        self.field.rect_of(self.camera(), cell).center()
    }

    pub fn camera(&self) -> &Camera {
        &self.view.camera
    }

    /// Asks for paths in the window, instead of through the desktop's dialogs.
    pub fn type_paths(&mut self) {
        self.files.typed_paths = true;
    }

    /// The user wants to close the window. [`Self::has_quit`] says when it may close.
    pub fn request_quit(&mut self) {
        self.commands.push(Command::Quit);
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
        self.take_keys(ctx);
        self.attend_to_files(ctx);
        self.show_panels(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_field(ui));
        self.show_dialog(ctx);
        for command in std::mem::take(&mut self.commands) {
            self.execute(command, ctx);
        }
    }

    fn is_moving(&self) -> bool {
        self.editor.is_running() || self.editor.status().jump.is_some()
    }

    fn take_updates(&mut self, ctx: &egui::Context) {
        let mut grid = self.editor.rule().grid;
        for update in self.editor.updates() {
            match update {
                Update::Opened(bounds) => {
                    self.renderer.clear();
                    grid = self.editor.rule().grid;
                    self.view.frame_new_pattern(bounds, grid);
                    self.notice.take_if(|notice| notice.is_error());
                }
                Update::Frame(image) => {
                    let generation = &self.editor.status().generation;
                    if let Err(error) = self.renderer.show(&image, generation, self.look) {
                        self.notice = Some(Notice::error(&error.to_string()));
                    }
                }
                Update::Saved(path) => {
                    let less =
                        if self.editor.has_marks() { ", with its live cells only" } else { "" };
                    self.notice = Some(Notice::done(&format!("saved {}{less}", path.display())));
                }
                Update::Marks(layers) => {
                    if let Err(error) = self.renderer.show_marks(layers.as_deref()) {
                        self.notice = Some(Notice::error(&error.to_string()));
                    }
                }
                Update::Several(input, options, names) => {
                    self.dialog = Some(dialogs::Dialog::Member {
                        input,
                        options,
                        names,
                        filter: String::new(),
                    });
                }
                Update::NeedsAnotherName(why) => {
                    self.notice = Some(Notice::warning(&why));
                    self.choose_file_to_save(ctx);
                }
                Update::Warning(text) => self.notice = Some(Notice::warning(&text)),
                Update::Error(text) => {
                    self.files.forget_departure();
                    self.notice = Some(Notice::error(&text));
                }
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
        let typing = self.generation_field.is_editing();
        self.commands
            .extend(ctx.input_mut(|input| commands::take_pressed(&mut input.events, typing)));
        if !typing {
            let pasted = |event: &egui::Event| {
                if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None }
            };
            if let Some(text) = ctx.input(|input| input.events.iter().find_map(pasted)) {
                self.depart(files::Departure::open(Input::Text(text)));
            }
            // Tab and the arrows step and pan here, so egui must not also move the focus with them.
            ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
    }
}
