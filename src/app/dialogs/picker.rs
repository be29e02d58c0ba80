//! Dialogs that choose from a list by searching: commands, recent files and a zip's patterns.

use std::time::SystemTime;

use egui::{Key, Modifiers, RichText, Ui, vec2};

use super::Answer;
use crate::{
    app::{App, commands::Command, files::Departure},
    editor::Earlier,
    format::Options,
    library::Input,
    numbers::grouped,
};

const ROW_HEIGHT: f32 = 26.0;
const ROWS_SHOWN: usize = 11;

#[derive(Default)]
pub struct Picker {
    search: String,
    /// Among the rows that match.
    highlighted: usize,
}

struct Row {
    name: String,
    /// Shown faintly at the right, and searched too.
    detail: String,
}

impl Picker {
    /// Gives the index of the row chosen.
    fn show(&mut self, ui: &mut Ui, title: &str, rows: &[Row]) -> Option<usize> {
        let heading = ui.heading(title);
        let count =
            |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let (moved, entered) = (count(Key::ArrowDown) - count(Key::ArrowUp), count(Key::Enter) > 0);
        let field = egui::TextEdit::singleline(&mut self.search)
            .hint_text("Type to search")
            .margin(6)
            .desired_width(f32::INFINITY);
        let field = ui.add(field).labelled_by(heading.id);
        field.request_focus();

        let search = self.search.to_lowercase();
        let matches = |&index: &usize| {
            let text = format!("{} {}", rows[index].name, rows[index].detail).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<_> = (0..rows.len()).filter(matches).collect();
        found.sort_by_key(|&index| !rows[index].name.to_lowercase().starts_with(search.trim()));
        let highlighted =
            if field.changed() { 0 } else { self.highlighted.saturating_add_signed(moved) };
        self.highlighted = highlighted.min(found.len().saturating_sub(1));

        let mut chosen = found.get(self.highlighted).copied().filter(|_| entered);
        let height = ROW_HEIGHT * rows.len().clamp(1, ROWS_SHOWN) as f32;
        let mut list = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false);
        if moved != 0 || field.changed() {
            list = list.vertical_scroll_offset(
                ROW_HEIGHT * self.highlighted.saturating_sub(ROWS_SHOWN / 2) as f32,
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, shown| {
            if found.is_empty() {
                ui.weak("Nothing here");
            }
            for place in shown {
                let Row { name, detail } = &rows[found[place]];
                let button = egui::Button::selectable(place == self.highlighted, name)
                    .right_text(RichText::new(detail).weak());
                if ui
                    .add(button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT)))
                    .clicked()
                {
                    chosen = Some(found[place]);
                }
            }
        });
        chosen
    }
}

fn answer(chosen: Option<()>) -> Answer {
    chosen.map_or(Answer::Pending, |()| Answer::Accepted)
}

impl App {
    pub(super) fn ask_for_command(&mut self, ui: &mut Ui, picker: &mut Picker) -> Answer {
        let commands: Vec<_> = Command::all()
            .filter(|&(_, command)| command != Command::Palette && self.is_available(command))
            .collect();
        let row = |(menu, command): &(&str, Command)| Row {
            name: command.name().into(),
            detail: format!("{}    {menu}", command.key_text(ui.ctx())),
        };
        let rows: Vec<_> = commands.iter().map(row).collect();
        answer(
            picker
                .show(ui, "Find a command", &rows)
                .map(|index| self.commands.push(commands[index].1)),
        )
    }

    pub(super) fn ask_for_recent(
        &mut self,
        ui: &mut Ui,
        earlier: &[Earlier],
        picker: &mut Picker,
    ) -> Answer {
        let work = earlier.iter().map(|work| Row {
            name: work.about.title.clone(),
            detail: format!("unsaved, {}", age(work.modified)),
        });
        let files = self.settings.recent.iter().map(|path| Row {
            name: path.file_name().unwrap_or_default().display().to_string(),
            detail: path
                .parent()
                .and_then(|folder| folder.file_name())
                .unwrap_or_default()
                .display()
                .to_string(),
        });
        let rows: Vec<_> = work.chain(files).collect();
        answer(picker.show(ui, "Open recent", &rows).map(|index| {
            self.depart(match earlier.get(index) {
                Some(work) => Departure::Recover(work.path.clone()),
                None => Departure::open(Input::File(
                    self.settings.recent[index - earlier.len()].clone(),
                )),
            });
        }))
    }

    pub(super) fn ask_for_member(
        &mut self,
        ui: &mut Ui,
        zip: &(Input, Options, Vec<String>),
        picker: &mut Picker,
    ) -> Answer {
        let (input, options, names) = zip;
        let rows: Vec<_> =
            names.iter().map(|name| Row { name: name.clone(), detail: String::new() }).collect();
        let chosen =
            picker.show(ui, &format!("Choose one of {} patterns", grouped(names.len())), &rows);
        answer(chosen.map(|index| {
            self.editor.open(
                input.clone(),
                Options { member: Some(names[index].clone()), ..options.clone() },
            )
        }))
    }
}

fn age(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
