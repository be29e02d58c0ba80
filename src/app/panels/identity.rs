//! What Identify and Run until settled found.

use std::collections::BTreeSet;

use egui::{Button, Color32, Label, RichText, Ui, ecolor::Hsva, vec2};

use crate::{
    analysis::{Question, Settlement, Vitals},
    app::{App, commands::Command, notice::sentence, study::Answer, style},
    numbers::{brief, grouped},
};

/// In points, and in cells.
const MAP_SIZE: f32 = 200.0;
const LARGEST_MAP: i32 = 2048;
const MAX_CENSUS_ROWS: usize = 200;

impl App {
    pub(super) fn show_identity(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for command in [Command::Identify, Command::Settle, Command::Explain] {
                self.text_button(ui, command);
            }
        });
        if self.study.is_busy() {
            ui.horizontal(|ui| {
                if ui.button("Stop").clicked() {
                    self.study.cancel();
                }
                ui.weak(format!("{} generations so far…", grouped(self.study.progress)));
            });
        }
        let Some(answer) = &mut self.study.answer else { return };
        let identity = &answer.identity;
        ui.add_space(4.0);
        let subject = match (&answer.rect, identity.name) {
            (_, Some(name)) => name.to_owned(),
            (Some(_), _) => "The selection".to_owned(),
            _ => format!("From generation {}", brief(&answer.generation, 19)),
        };
        ui.weak(subject);
        ui.label(
            RichText::new(sentence(&identity.headline())).size(16.0).color(style::of(ui).accent),
        );
        super::inspect::facts(ui, "identity", identity.details());
        if let Some(vitals) = identity.vitals.as_ref().filter(|vitals| vitals.rotor() > 0) {
            show_period_map(ui, vitals, &mut answer.period_map);
        }
        let Answer { identity, highlighted, generation, question, rect, .. } = answer;
        if let Some(end) = &identity.settlement {
            let settled_at = &*generation + end.lifespan;
            let can_go = *question == Question::WhatIsIt
                && rect.is_none()
                && self.editor.status().generation < settled_at;
            if can_go && ui.button(format!("Go to generation {}", brief(&settled_at, 19))).clicked()
            {
                self.editor.go_to(settled_at);
            }
            let before = *highlighted;
            show_census(ui, end, highlighted);
            if *highlighted != before
                && let Some(all) = self.highlighted_places().reduce(|all, one| all.union(&one))
            {
                self.view.reveal(&all);
            }
        }
        if self.study.motion().is_some() {
            self.text_button(ui, Command::Follow);
        }
    }
}

fn show_census(ui: &mut Ui, end: &Settlement, highlighted: &mut Option<usize>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in end.census.iter().enumerate().take(MAX_CENSUS_ROWS) {
            let button = Button::selectable(
                *highlighted == Some(index),
                (format!("{} × {}", grouped(row.count()), row.label), egui::Atom::grow()),
            );
            let button = ui.add(button.truncate().min_size(vec2(ui.available_width(), 24.0)));
            if button
                .on_hover_text(format!(
                    "{}. Click to mark them on the field.",
                    row.label.description()
                ))
                .clicked()
            {
                *highlighted = (*highlighted != Some(index)).then_some(index);
            }
        }
    });
}

/// Each cell in the colour of its own period.
fn show_period_map(ui: &mut Ui, vitals: &Vitals, texture: &mut Option<egui::TextureHandle>) {
    let periods: Vec<_> =
        BTreeSet::from_iter(vitals.cell_periods.iter().map(|cell| cell.2)).into_iter().collect();
    let palette = style::of(ui);
    let colour = |period: u64| match periods.iter().rev().position(|&other| other == period) {
        _ if period == 1 => palette.faint.gamma_multiply(0.7),
        Some(0) | None => palette.accent,
        Some(rank) => Hsva::new((rank as f32 * 0.27 + 0.65) % 1.0, 0.7, 0.85, 1.0).into(),
    };
    let span = |along: fn(&(i32, i32, u64)) -> i32| {
        let low = vitals.cell_periods.iter().map(along).min().unwrap_or(0);
        (low, vitals.cell_periods.iter().map(along).max().unwrap_or(0) - low + 1)
    };
    let ((left, width), (top, height)) = (span(|cell| cell.0), span(|cell| cell.1));
    if width.max(height) > LARGEST_MAP {
        return;
    }
    let texture = texture.get_or_insert_with(|| {
        let mut image =
            egui::ColorImage::filled([width as usize, height as usize], Color32::TRANSPARENT);
        for &(x, y, period) in &vitals.cell_periods {
            image[((x - left) as usize, (y - top) as usize)] = colour(period);
        }
        let options = egui::TextureOptions {
            magnification: egui::TextureFilter::Nearest,
            ..egui::TextureOptions::LINEAR
        };
        ui.load_texture("periods", image, options)
    });
    let scale = (MAP_SIZE / width.max(height) as f32).min(12.0);
    let size = texture.resolution_vec2() * if scale >= 1.0 { scale.floor() } else { scale };
    ui.add(egui::Image::new((texture.id(), size)).alt_text("Each cell's own period"));
    ui.horizontal_wrapped(|ui| {
        ui.weak("Cell periods");
        for &period in &periods {
            ui.add(
                Label::new(
                    RichText::new(grouped(period)).color(colour(period).to_opaque()).strong(),
                )
                .extend(),
            );
        }
    });
}
