//! The bar that moves through time.

use egui::{Align, Key, Layout, Ui};

use crate::{
    app::{App, commands::Command, notice::Notice},
    editor::Speed,
    numbers::{brief, fraction, grouped, parse_count},
};

/// Shows the generation, and goes to one that is typed into it.
#[derive(Default)]
pub struct GenerationField {
    text: String,
    editing: bool,
    edited: bool,
    wants_focus: bool,
}

impl GenerationField {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn is_editing(&self) -> bool {
        self.editing || self.wants_focus
    }
}

impl App {
    pub(super) fn show_transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for command in
                [Command::Reset, Command::Back, Command::RunOrStop, Command::NextGeneration]
            {
                self.icon_button(ui, command);
            }
            ui.spacing_mut().item_spacing.x = 10.0;
            ui.add_space(14.0);
            self.show_speed(ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(6.0);
                self.show_generation(ui);
                if !self.show_progress(ui) {
                    self.show_timeline(ui);
                }
            });
        });
    }

    fn show_speed(&mut self, ui: &mut Ui) {
        let label = ui.weak("Speed");
        let mut notch = self.settings.speed.notch();
        ui.spacing_mut().slider_width = (ui.available_width() / 6.0).clamp(70.0, 200.0);
        let slider = egui::Slider::new(&mut notch, 0..=Speed::MAX_NOTCH).show_value(false);
        if ui.add(slider).labelled_by(label.id).changed() {
            self.settings.speed = Speed::at_notch(notch);
            self.editor.set_speed(self.settings.speed);
        }
        let speed = match self.settings.speed {
            Speed::PerSecond(rate) => format!("{} gen/s", grouped(rate)),
            Speed::Max => "Max".to_owned(),
        };
        // Of a fixed width, so that the timeline beside it holds still.
        ui.allocate_ui_with_layout(
            egui::vec2(104.0, 32.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(104.0);
                ui.label(speed);
            },
        );
    }

    fn show_generation(&mut self, ui: &mut Ui) {
        let field = &mut self.generation_field;
        if !field.editing {
            field.text = brief(&self.editor.status().generation, 19);
        }
        let edit = egui::TextEdit::singleline(&mut field.text).font(egui::FontId::monospace(14.0));
        let mut output = edit
            .margin(egui::vec2(8.0, 5.0))
            .desired_width((ui.available_width() / 5.0).clamp(90.0, 180.0))
            .show(ui);
        let label = ui.weak("Generation");
        let response = output.response.response.labelled_by(label.id);
        let response = response.on_hover_ui(|ui| {
            ui.monospace(grouped(&self.editor.status().generation));
            ui.label("Type a generation, such as 1000 or 2^20, and press Enter  (Ctrl+G)");
        });
        if std::mem::take(&mut field.wants_focus) {
            response.request_focus();
        }
        if response.has_focus() && !field.editing {
            output
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
            output.state.store(ui.ctx(), response.id);
            field.edited = false;
        }
        field.editing = response.has_focus();
        field.edited |= response.changed();
        // Unedited, the text may be a rounded form of the generation.
        if response.lost_focus() && field.edited && ui.input(|input| input.key_pressed(Key::Enter))
        {
            match parse_count(&field.text) {
                Ok(generation) => self.editor.go_to(generation),
                Err(error) => self.notice = Some(Notice::error(&error.to_string())),
            }
        }
    }

    /// Tells whether there is any to show.
    fn show_progress(&mut self, ui: &mut Ui) -> bool {
        let status = self.editor.status();
        if let Some(work) =
            self.editor.file_work().or(self.pictures.is_busy().then_some("Exporting"))
        {
            ui.label(format!("{work}…"));
            ui.spinner();
        } else if let Some((from, to)) =
            status.jump.as_ref().filter(|(_, to)| *to > status.timeline.last)
        {
            let text = format!("To {}  ·  Esc stops", brief(to, 15));
            let bar = egui::ProgressBar::new(fraction(from, &status.generation, to) as f32);
            ui.add(bar.text(text).desired_height(22.0));
        } else {
            return false;
        }
        true
    }
}
