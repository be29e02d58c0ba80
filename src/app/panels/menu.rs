//! The top bar.

use egui::{Align, Button, Layout, RichText, Ui};

use crate::{
    app::{
        App,
        commands::{Command, MENUS},
    },
    numbers::grouped,
    rule::{Axis, Grid},
};

impl App {
    pub(super) fn show_menu_bar(&mut self, ui: &mut Ui) {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 4.0);
            ui.spacing_mut().item_spacing.x = 4.0;
            for (title, commands) in MENUS {
                let menu = ui.menu_button(*title, |ui| {
                    ui.set_min_width(240.0);
                    for &command in *commands {
                        self.command_button(ui, command, command.key_text(ui.ctx()));
                    }
                });
                if std::mem::take(&mut self.wants_focus_on_menus) {
                    menu.response.request_focus();
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.command_button(ui, Command::Benchmark, String::new());
                ui.separator();
                self.show_rule(ui);
                ui.add_space(12.0);
                let mark = if self.editor.has_unsaved_edits() { " *" } else { "" };
                let title = RichText::new(self.editor.title() + mark).strong();
                ui.centered_and_justified(|ui| ui.add(egui::Label::new(title).truncate()));
            });
        });
    }

    fn show_rule(&mut self, ui: &mut Ui) {
        let rule = self.editor.rule();
        let transitions = rule.transitions();
        let short = match rule.name() {
            Some(name) => format!("{name}  {transitions}"),
            None if transitions.len() > 24 => format!("{}…", &transitions[..22]),
            None => transitions,
        };
        let grid = if ui.available_width() > 420.0 || !rule.grid.is_plane() {
            describe(rule.grid)
        } else {
            String::new()
        };
        let button = Button::new((short, RichText::new(grid).weak())).gap(10.0).truncate();
        if ui
            .add(button)
            .on_hover_text(format!(
                "Change the rule or the grid  ({})",
                Command::ChooseRule.key_text(ui.ctx())
            ))
            .clicked()
        {
            self.commands.push(Command::ChooseRule);
        }
    }

    fn command_button(&mut self, ui: &mut Ui, command: Command, keys: String) {
        let mut button = Button::new(command.name()).selected(self.is_on(command));
        if !keys.is_empty() {
            button = button.shortcut_text(keys);
        }
        if ui.add_enabled(self.is_available(command), button).clicked() {
            self.commands.push(command);
        }
    }
}

fn describe(grid: Grid) -> String {
    let side = |axis: Axis| axis.length().map_or("unbounded".to_owned(), grouped);
    let surface = if grid.wraps() { "torus" } else { "board" };
    match grid.is_plane() {
        true => "unbounded plane".to_owned(),
        false => format!("{} × {} {surface}", side(grid.x), side(grid.y)),
    }
}
