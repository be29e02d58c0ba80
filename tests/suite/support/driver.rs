//! Drives the interface as a user does, through egui_kittest.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, kittest::Queryable};
use herschel::{
    app::{App, Launch, SettingsFile},
    editor::Editor,
    engine::Choice,
    library::Input,
    pattern::{Document, Point},
};

use super::{Cells, cells_of, eventually, gpu, read_file};

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
/// Only there so that a hang fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Driver {
    pub harness: Harness<'static, Option<App>>,
    folder: tempfile::TempDir,
}

impl Driver {
    pub fn launch(input: Option<Input>, engine: Choice) -> Option<Self> {
        Self::launch_with(Launch { input, engine, ..Launch::default() })
    }

    pub fn launch_with(launch: Launch) -> Option<Self> {
        let gpu = gpu()?;
        let setup = egui_wgpu::WgpuSetup::Existing(egui_wgpu::WgpuSetupExisting {
            instance: wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends: wgpu::Backends::empty(),
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            }),
            adapter: gpu.adapter.clone(),
            device: gpu.device.clone(),
            queue: gpu.queue().clone(),
        });
        let state =
            egui_kittest::wgpu::create_render_state(setup, egui_wgpu::RendererOptions::PREDICTABLE);
        let format = state.target_format;
        let mut launch = Some(Launch { machine: launch.machine.with_gpu(gpu), ..launch });
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            if let Some(launch) = launch.take() {
                let settings = SettingsFile::open(launch.folders.as_ref());
                app.insert(App::new(ui.ctx(), launch, settings, format).unwrap()).type_paths();
            }
            app.as_mut().unwrap().show(ui);
        };
        let harness = Harness::builder()
            .with_size([1280.0, 800.0])
            .with_render_cursor(false)
            .renderer(egui_kittest::wgpu::WgpuTestRenderer::from_render_state(state))
            .build_ui_state(show, None);
        let mut driver = Self { harness, folder: tempfile::tempdir().unwrap() };
        driver.wait_for(|app| app.editor().file_work().is_none());
        Some(driver)
    }

    pub fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    pub fn editor(&self) -> &Editor {
        self.app().editor()
    }

    /// The generation and population that the window shows.
    pub fn shown(&self) -> (u128, u128) {
        let status = self.editor().status();
        ((&status.generation).try_into().unwrap(), (&status.extent.population).try_into().unwrap())
    }

    #[track_caller]
    pub fn wait_for(&mut self, done: impl Fn(&App) -> bool) {
        let started = Instant::now();
        self.harness.run_steps(2);
        while !done(self.app()) {
            assert!(started.elapsed() < PATIENCE, "the window never got there");
            std::thread::sleep(Duration::from_millis(3));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Waits for the simulation, unless it is running.
    #[track_caller]
    pub fn settle(&mut self) {
        self.wait_for(|app| app.editor().is_at_rest() || app.editor().is_running());
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types over what the focused field holds, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.key_press(Key::Enter);
        self.harness.run_steps(2);
    }

    pub fn go_to(&mut self, generation: &str) {
        self.press_with(CTRL, Key::G);
        self.enter(generation);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        // Of several, the last is the one on top.
        self.harness.get_all_by_role_and_label(egui::Role::Button, label).last().unwrap().click();
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn wait_to_show(&mut self, text: &str) {
        eventually(|| {
            self.harness.step();
            self.shows(text)
        });
    }

    /// In the library.
    pub fn search(&mut self, text: &str) {
        self.harness.get_by_role_and_label(egui::Role::TextInput, "Library").focus();
        self.harness.run_steps(2);
        self.enter(text);
    }

    pub fn position(&self, (x, y): (i64, i64)) -> Pos2 {
        self.app().position_of(&Point::new(x, y))
    }

    /// Presses on the first cell, jumps to each of the others, and lets go.
    pub fn drag(&mut self, button: PointerButton, modifiers: Modifiers, cells: &[(i64, i64)]) {
        let points: Vec<_> = cells.iter().map(|&cell| self.position(cell)).collect();
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.harness.event(Event::PointerMoved(points[0]));
        self.harness.event(event(points[0], true));
        points[1..].iter().for_each(|&point| self.harness.event(Event::PointerMoved(point)));
        self.harness.event(event(*points.last().unwrap(), false));
        self.settle();
    }

    pub fn draw(&mut self, cells: &[(i64, i64)]) {
        self.drag(PointerButton::Primary, Modifiers::NONE, cells);
    }

    pub fn paste(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.to_owned()));
        self.settle();
    }

    pub fn hover(&mut self, cell: (i64, i64)) {
        self.harness.hover_at(self.position(cell));
        self.settle();
    }

    /// Presses Ctrl and `key`, and gives what that puts on the clipboard.
    pub fn copy(&mut self, key: Key) -> String {
        self.harness.input_mut().events.push(Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: CTRL,
        });
        let started = Instant::now();
        loop {
            self.harness.step();
            if let Some(egui::OutputCommand::CopyText(text)) =
                self.harness.output().platform_output.commands.first()
            {
                return text.clone();
            }
            assert!(started.elapsed() < PATIENCE, "nothing was copied");
            std::thread::sleep(Duration::from_millis(3));
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn open(&mut self, path: &Path) {
        self.press_with(CTRL, Key::O);
        self.enter(path.to_str().unwrap());
        self.settle();
    }

    pub fn save_as(&mut self, name: &str) -> Document {
        let path = self.path(name);
        self.press_with(CTRL_SHIFT, Key::S);
        self.enter(path.to_str().unwrap());
        self.wait_for(|app| app.editor().file_work().is_none());
        read_file(&path)
    }

    /// The cells, by way of saving them.
    pub fn cells(&mut self) -> Cells {
        cells_of(&self.save_as("cells.rle").pattern())
    }

    /// The colour on the screen in the middle of each cell.
    pub fn colours<const N: usize>(&mut self, cells: [(i64, i64); N]) -> [[u8; 3]; N] {
        let image = self.harness.render().unwrap();
        cells.map(|cell| {
            let position = self.position(cell);
            let [rgb @ .., _] = image.get_pixel(position.x as u32, position.y as u32).0;
            rgb
        })
    }
}
