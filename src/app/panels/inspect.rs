//! What is known of the open pattern.

use egui::{Label, Ui};

use crate::{app::App, numbers::brief};

/// Some files carry megabytes of comments.
const MAX_COMMENT_LINES: usize = 500;

impl App {
    pub(super) fn show_inspector(&self, ui: &mut Ui) {
        let (notes, status) = (self.editor.notes(), self.editor.status());
        ui.heading(self.editor.title());
        if let Some(author) = &notes.author {
            ui.weak(author);
        }
        ui.separator();
        let mut facts = vec![
            ("Rule", self.editor.rule().to_string()),
            ("Generation", brief(&status.generation, 27)),
            ("Population", brief(&status.extent.population, 27)),
        ];
        if let Some(rect) = &status.extent.bounds {
            facts.push((
                "Size",
                format!("{} × {}", brief(&rect.width, 13), brief(&rect.height, 13)),
            ));
            facts.push((
                "Top left",
                format!("x {}   y {}", brief(&rect.corner.x, 12), brief(&rect.corner.y, 12)),
            ));
        }
        egui::Grid::new("facts").spacing([16.0, 6.0]).show(ui, |ui| {
            for (name, value) in facts {
                ui.weak(name);
                ui.add(Label::new(value).selectable(true).wrap());
                ui.end_row();
            }
        });
        if !notes.comments.is_empty() {
            ui.separator();
            let (shown, rest) =
                notes.comments.split_at(notes.comments.len().min(MAX_COMMENT_LINES));
            ui.add(Label::new(shown.join("\n")).selectable(true));
            if !rest.is_empty() {
                ui.weak(format!("and {} more lines", rest.len()));
            }
        }
    }
}
