//! What is known of the open pattern, and its name, author and comments to edit.

use egui::{Label, TextEdit, Ui};

use crate::{
    app::{App, notice::sentence},
    numbers::brief,
    pattern::Notes,
};

/// Laying out more than this would slow every frame.
const MAX_COMMENT_BYTES: usize = 100_000;

/// The notes as they are being typed, which is ahead of the simulation's copy.
#[derive(Default)]
pub struct NotesDraft {
    texts: [String; 3],
    editing: bool,
}

pub fn facts(ui: &mut Ui, name: &str, rows: Vec<(&str, String)>) {
    let widest = ui.available_width() - 100.0;
    egui::Grid::new(name).spacing([12.0, 4.0]).min_col_width(76.0).max_col_width(widest).show(
        ui,
        |ui| {
            for (title, value) in rows {
                ui.weak(sentence(title));
                ui.add(Label::new(value).selectable(true).wrap());
                ui.end_row();
            }
        },
    );
}

impl App {
    pub(super) fn show_inspector(&mut self, ui: &mut Ui) {
        ui.heading("Inspect");
        self.show_identity(ui);
        ui.separator();
        let status = self.editor.status();
        let mut rows = vec![
            ("Rule", self.editor.rule().to_string()),
            ("Generation", brief(&status.generation, 27)),
            ("Population", brief(&status.extent.population, 27)),
        ];
        if let Some(rect) = &status.extent.bounds {
            rows.push((
                "Size",
                format!("{} × {}", brief(&rect.width, 13), brief(&rect.height, 13)),
            ));
            rows.push((
                "Top left",
                format!("x {}   y {}", brief(&rect.corner.x, 12), brief(&rect.corner.y, 12)),
            ));
        }
        facts(ui, "facts", rows);
        ui.separator();
        self.edit_notes(ui);
    }

    fn edit_notes(&mut self, ui: &mut Ui) {
        let (notes, draft) = (self.editor.status().notes.clone(), &mut self.notes_draft);
        let fits = notes.comments.iter().map(String::len).sum::<usize>() <= MAX_COMMENT_BYTES;
        if !draft.editing && !self.editor.is_editing() {
            let comments = if fits {
                notes.comments.join("\n")
            } else {
                "These are too long to show here. They are saved with the pattern.".into()
            };
            draft.texts = [
                notes.name.clone().unwrap_or_default(),
                notes.author.clone().unwrap_or_default(),
                comments,
            ];
        }
        let (mut changed, mut entered, mut editing) = (false, false, false);
        for (index, (title, text)) in
            ["Name", "Author", "Comments"].into_iter().zip(&mut draft.texts).enumerate()
        {
            let label = ui.weak(title);
            let field = if index < 2 {
                TextEdit::singleline(text)
            } else {
                TextEdit::multiline(text).desired_rows(8).interactive(fits)
            };
            let response =
                ui.add(field.margin(6).desired_width(f32::INFINITY)).labelled_by(label.id);
            changed |= response.changed();
            entered |= response.has_focus() && !draft.editing || response.gained_focus();
            editing |= response.has_focus();
        }
        draft.editing = editing;
        if entered {
            self.editor.begin();
        }
        if changed {
            let [name, author, comments] = draft.texts.clone();
            let [name, author] =
                [name, author].map(|text| Some(text).filter(|text| !text.is_empty()));
            let comments = if fits {
                comments.lines().map(str::to_owned).collect()
            } else {
                notes.comments.clone()
            };
            self.editor.annotate(Notes { name, author, comments });
        }
    }
}
