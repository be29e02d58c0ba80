//! The page of keys.

use egui::{RichText, Ui};

use super::Answer;
use crate::app::{commands::MENUS, style};

pub fn show(ui: &mut Ui) -> Answer {
    const POINTER: [(&str, &str); 7] = [
        ("Draw", "Drag"),
        ("Erase", "Shift+drag"),
        ("Flip a cell", "Click"),
        ("Put a paste down", "Click, Enter"),
        ("Stamp it", "Shift+click"),
        ("Zoom", "Wheel, pinch"),
        ("Pan", "Right-drag, arrows"),
    ];
    let mut groups = vec![("Field", POINTER.map(|(name, keys)| (name, keys.to_owned())).to_vec())];
    for (menu, commands) in MENUS {
        let with_keys = commands.iter().filter(|command| !command.key_text(ui.ctx()).is_empty());
        groups.push((
            menu,
            with_keys.map(|c| (c.name().trim_end_matches('…'), c.key_text(ui.ctx()))).collect(),
        ));
    }
    groups.retain(|(_, rows)| !rows.is_empty());
    ui.heading("Keys");
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .max_height(ui.ctx().content_rect().height() - 160.0)
        .min_scrolled_height(ui.ctx().content_rect().height() - 160.0)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(24.0, 1.0);
            // Room for the scroll bar.
            ui.set_max_width(ui.available_width() - 14.0);
            ui.columns(3, |columns| {
                for (title, rows) in &groups {
                    let Some(ui) =
                        columns.iter_mut().min_by_key(|column| column.cursor().top() as i32)
                    else {
                        return;
                    };
                    ui.label(RichText::new(*title).color(style::of(ui).accent));
                    for (name, keys) in rows {
                        egui::Sides::new().spacing(4.0).show(
                            ui,
                            |ui| ui.label(*name),
                            |ui| ui.weak(keys),
                        );
                    }
                    ui.add_space(12.0);
                }
            });
        });
    if ui.button("Close").clicked() { Answer::Accepted } else { Answer::Pending }
}
