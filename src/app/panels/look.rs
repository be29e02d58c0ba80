//! The themes, and what is drawn on the field.

use egui::{Align2, FontId, Sense, StrokeKind, Ui, vec2};

use crate::{
    app::{App, commands::Command, style},
    render::Theme,
};

/// A glider on the move: `o` is alive, `n` newborn and `t` a trail.
const SAMPLE: [&str; 4] = ["tt..", ".tn.", "t.to", ".noo"];

impl App {
    pub(super) fn show_look(&mut self, ui: &mut Ui) {
        ui.heading("Look");
        for pair in Theme::ALL.chunks(2) {
            let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
            ui.horizontal(|ui| pair.iter().for_each(|&theme| self.show_theme(ui, theme, width)));
        }
        ui.add_space(6.0);
        for (command, meaning) in [
            (Command::Trails, "Colour newborn cells, and where cells have just been."),
            (Command::Calm, "While it runs, cells fade in and out, so that nothing flashes."),
            (Command::GridLines, "From 4 pixels a cell."),
            (Command::Minimap, "When the pattern outgrows the view. Click it to go there."),
            (Command::ScaleBar, "How many cells a length on the screen is."),
        ] {
            if ui.checkbox(&mut self.is_on(command), command.name()).clicked() {
                self.commands.push(command);
            }
            ui.label(egui::RichText::new(meaning).small().weak());
        }
    }

    fn show_theme(&mut self, ui: &mut Ui, theme: Theme, width: f32) {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 60.0), Sense::click());
        let (name, colours, is_chosen) =
            (format!("{theme:?}"), theme.colours(), theme == self.settings.theme);
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::RadioButton, true, is_chosen, &name)
        });
        let outline = match (is_chosen, response.hovered() || response.has_focus()) {
            (_, true) => (2.0, style::of(ui).strong),
            (true, _) => (2.0, style::of(ui).accent),
            _ => (1.0, style::of(ui).lit),
        };
        ui.painter().rect(
            rect,
            8.0,
            style::colour(colours.background),
            outline,
            StrokeKind::Inside,
        );
        for (y, row) in SAMPLE.into_iter().enumerate() {
            for (x, cell) in row.chars().enumerate() {
                let colour = match cell {
                    'o' => colours.live,
                    'n' => colours.newborn,
                    't' => colours.trail,
                    _ => continue,
                };
                let corner = rect.min + vec2(12.0, 12.0) + 9.0 * vec2(x as f32, y as f32);
                ui.painter().rect_filled(
                    egui::Rect::from_min_size(corner, vec2(8.0, 8.0)),
                    0.0,
                    style::colour(colour),
                );
            }
        }
        ui.painter().text(
            rect.left_center() + vec2(58.0, 0.0),
            Align2::LEFT_CENTER,
            &name,
            FontId::proportional(14.0),
            style::colour(colours.live),
        );
        if response.clicked() {
            self.settings.theme = theme;
            style::apply(ui, theme);
        }
    }
}
