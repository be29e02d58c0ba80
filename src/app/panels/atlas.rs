//! The periods and velocities in the library and the user's folders.

use egui::{Button, Label, RichText, Ui, vec2};

use crate::{
    analysis::atlas::{GAP, Row, Source, Subject, Table},
    app::{App, files::Departure, style},
    numbers::grouped,
};

const ROW_HEIGHT: f32 = 22.0;
const MAX_SKIPPED_SHOWN: usize = 100;

impl App {
    pub(super) fn show_atlas(&mut self, ui: &mut Ui) {
        self.stock_shelves(ui, true);
        ui.heading("Atlas");
        let shelves = [&self.shelves.built_in, &self.shelves.own];
        let (done, total) = shelves
            .iter()
            .fold((0, 0), |(done, total), shelf| (done + shelf.records.len(), total + shelf.total));
        ui.weak(match shelves.iter().any(|shelf| shelf.is_busy()) {
            true => format!("Running every pattern: {} of {}…", grouped(done), grouped(total)),
            false => format!("Found by running {} patterns. Each entry is the smallest at hand: click to run it.", grouped(total)),
        });
        self.show_folders(ui);
        let chosen = self
            .shelves
            .tables()
            .iter()
            .fold(None, |chosen, table| show_table(ui, table).or(chosen));
        if let Some(source) = chosen {
            self.depart(Departure::Run(source.input()));
        }
        let skipped = self
            .shelves
            .own
            .records
            .iter()
            .filter_map(|record| Some((&record.name, record.findings.as_ref().err()?)));
        if let count @ 1.. = skipped.clone().count() {
            egui::CollapsingHeader::new(format!("Skipped files  ({})", grouped(count)))
                .id_salt("skipped")
                .show(ui, |ui| {
                    skipped.take(MAX_SKIPPED_SHOWN).for_each(|(name, error)| {
                        _ = ui.label(RichText::new(format!("{name}: {error}")).small())
                    });
                });
        }
    }
}

/// Gives the example that was clicked.
fn show_table(ui: &mut Ui, table: &Table) -> Option<Source> {
    let count = table.rows.iter().filter(|row| matches!(row, Row::Found(_))).count();
    let header =
        egui::CollapsingHeader::new(format!("{}  ({count})", table.title)).id_salt(&table.title);
    let has_velocities =
        !matches!(table.subject, Subject::Oscillators | Subject::Guns(_) | Subject::Reflectors);
    let mut chosen = None;
    header.show_unindented(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        ui.spacing_mut().button_padding = vec2(5.0, 2.0);
        if table.rows.is_empty() {
            ui.weak(GAP);
        }
        for row in &table.rows {
            let size = vec2(ui.available_width() - 10.0, ROW_HEIGHT);
            ui.allocate_ui_with_layout(
                size,
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    let colour = match row {
                        Row::Found(example)
                            if matches!(example.mark, Some("trivial" | "pseudo")) =>
                        {
                            style::of(ui).warning
                        }
                        Row::Found(_) => style::of(ui).accent,
                        Row::Gap(_) => style::of(ui).faint,
                    };
                    let heading = ui.add(
                        Label::new(RichText::new(row.heading()).size(13.0).color(colour)).extend(),
                    );
                    ui.add_space(
                        (if has_velocities { 104.0 } else { 78.0 } - heading.rect.width()).max(2.0),
                    );
                    match row {
                        Row::Gap(_) => {
                            ui.add_space(5.0);
                            ui.label(RichText::new(GAP).size(13.0).weak().italics());
                        }
                        Row::Found(example) => {
                            let button =
                                Button::selectable(false, RichText::new(&example.name).size(13.0))
                                    .truncate();
                            let tip = format!(
                                "{} cells  ·  {}",
                                grouped(example.population),
                                example.source.input()
                            );
                            if ui.add(button).on_hover_text(tip).clicked() {
                                chosen = Some(example.source.clone());
                            }
                        }
                    }
                },
            );
        }
    });
    chosen
}
