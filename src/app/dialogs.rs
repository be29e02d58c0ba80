//! The questions that the window asks.

use std::path::PathBuf;

use egui::{Key, RichText, Ui};

use super::{
    App,
    commands::MENUS,
    files::Departure,
    rule_form::{RuleForm, Surface},
    style,
};
use crate::{format::Options, library::Input, numbers::grouped, pattern::Soup};

pub enum Dialog {
    Soup,
    OpenPath(String),
    SavePath(String),
    Rule(RuleForm),
    /// Which pattern of a zip file.
    Member {
        input: Input,
        options: Options,
        names: Vec<String>,
        filter: String,
    },
    Unsaved,
    Keys,
}

pub struct SoupForm {
    soup: Soup,
    surface: Surface,
}

impl Default for SoupForm {
    fn default() -> Self {
        Self { soup: Soup { width: 1024, height: 1024, seed: 1 }, surface: Surface::Plane }
    }
}

#[derive(PartialEq)]
enum Answer {
    Pending,
    Accepted,
    Cancelled,
}

impl App {
    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(10);
        let id = egui::Id::unique(std::mem::discriminant(&dialog));
        let modal = egui::Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(if matches!(dialog, Dialog::Keys) { 660.0 } else { 420.0 });
            ui.spacing_mut().item_spacing.y = 10.0;
            match &mut dialog {
                Dialog::Soup => self.ask_for_soup(ui),
                Dialog::OpenPath(text) => self.ask_what_to_open(ui, text),
                Dialog::SavePath(text) => self.ask_where_to_save(ui, text),
                Dialog::Rule(form) => self.ask_for_rule(ui, form),
                Dialog::Member { input, options, names, filter } => {
                    let (answer, member) = ask_for_member(ui, names, filter);
                    if member.is_some() {
                        self.editor.open(input.clone(), Options { member, ..options.clone() });
                    }
                    answer
                }
                Dialog::Unsaved => self.ask_about_unsaved_work(ui),
                Dialog::Keys => show_keys(ui),
            }
        });
        if modal.inner == Answer::Cancelled || modal.should_close() {
            self.files.forget_departure();
        } else if modal.inner == Answer::Pending {
            self.dialog.get_or_insert(dialog);
            return;
        }
        ctx.request_repaint();
    }

    fn ask_for_soup(&mut self, ui: &mut Ui) -> Answer {
        let SoupForm { soup, surface } = &mut self.soup_form;
        ui.heading("New random soup");
        egui::Grid::new("soup").spacing([16.0, 10.0]).show(ui, |ui| {
            ui.label("Square");
            ui.horizontal(|ui| {
                for side in [64, 256, 1024, 4096, 16_384] {
                    if ui
                        .selectable_label([soup.width, soup.height] == [side; 2], grouped(side))
                        .clicked()
                    {
                        (soup.width, soup.height) = (side, side);
                    }
                }
            });
            ui.end_row();
            for (name, side) in [("Width", &mut soup.width), ("Height", &mut soup.height)] {
                let label = ui.label(name);
                ui.add(egui::DragValue::new(side).range(1..=Soup::MAX_SIDE)).labelled_by(label.id);
                ui.end_row();
            }
            let label = ui.label("Seed");
            ui.add(egui::DragValue::new(&mut soup.seed)).labelled_by(label.id);
            ui.end_row();
            surface.choose(ui);
        });
        let answer = buttons(ui, "Create", true);
        if answer == Answer::Accepted {
            let rule = Some(self.editor.rule().on(surface.grid([soup.width, soup.height])));
            let departure = Departure::Open(Input::Soup(*soup), Options { rule, member: None });
            soup.seed = soup.seed.wrapping_add(1);
            self.depart(departure);
        }
        answer
    }

    fn ask_for_rule(&mut self, ui: &mut Ui, form: &mut RuleForm) -> Answer {
        let chosen = form.show(ui, self.editor.status().extent.bounds.as_ref());
        let cuts = chosen.is_some_and(|(_, cuts)| cuts);
        let answer = buttons(ui, if cuts { "Cut and apply" } else { "Apply" }, chosen.is_some());
        if let Some((rule, _)) =
            chosen.filter(|(rule, _)| answer == Answer::Accepted && *rule != self.editor.rule())
        {
            self.editor.set_rule(rule);
        }
        answer
    }

    fn ask_what_to_open(&mut self, ui: &mut Ui, text: &mut String) -> Answer {
        ui.heading("Open");
        let path = path_field(ui, text);
        let input = Input::parse(path.as_os_str()).ok();
        let input = input.filter(|input| *input != Input::StandardInput && !text.trim().is_empty());
        let answer = buttons(ui, "Open", input.is_some());
        if let (Answer::Accepted, Some(input)) = (&answer, input) {
            self.depart(Departure::open(input));
        }
        answer
    }

    fn ask_where_to_save(&mut self, ui: &mut Ui, text: &mut String) -> Answer {
        ui.heading("Save as");
        let mut path = path_field(ui, text);
        if path.extension().is_none() {
            path.set_extension("rle");
        }
        let (note, colour) = match path.exists() {
            true => ("This file exists, and will be replaced.".to_owned(), style::WARNING),
            false => {
                (std::path::absolute(&path).unwrap_or_default().display().to_string(), style::FAINT)
            }
        };
        ui.label(RichText::new(note).color(colour));
        let answer =
            buttons(ui, if path.exists() { "Replace" } else { "Save" }, !text.trim().is_empty());
        if answer == Answer::Accepted {
            self.editor.save(path);
        }
        answer
    }

    fn ask_about_unsaved_work(&mut self, ui: &mut Ui) -> Answer {
        ui.heading("Save your changes?");
        ui.label(format!("Your changes to “{}” are not saved.", self.editor.title()));
        let mut discard = false;
        let answer =
            buttons_with(ui, "Save", true, |ui| discard = ui.button("Don't save").clicked());
        if discard {
            self.depart_now();
            return Answer::Accepted;
        } else if answer == Answer::Accepted {
            self.save(ui.ctx());
        }
        answer
    }
}

fn ask_for_member(ui: &mut Ui, names: &[String], filter: &mut String) -> (Answer, Option<String>) {
    ui.heading(format!("Choose one of {} patterns", grouped(names.len())));
    let label = ui.label("Search");
    let search = ui.add(egui::TextEdit::singleline(filter).margin(6).desired_width(f32::INFINITY));
    if ui.memory(|memory| memory.focused().is_none()) && !search.lost_focus() {
        search.request_focus();
    }
    search.labelled_by(label.id);
    let wanted = filter.to_lowercase();
    let found: Vec<_> = names.iter().filter(|name| name.to_lowercase().contains(&wanted)).collect();
    let mut chosen = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().max_height(240.0).auto_shrink([false, true]).show_rows(
            ui,
            24.0,
            found.len(),
            |ui, rows| {
                for name in &found[rows] {
                    let row = egui::Button::selectable(false, *name)
                        .truncate()
                        .min_size(egui::vec2(0.0, 24.0));
                    chosen = chosen.or(ui.add(row).clicked().then_some(*name));
                }
            },
        );
    });
    match (buttons(ui, "Open", found.len() == 1), chosen) {
        (Answer::Accepted, None) => (Answer::Accepted, Some(found[0].clone())),
        (answer, None) => (answer, None),
        (_, Some(name)) => (Answer::Accepted, Some(name.clone())),
    }
}

/// Gives the path typed, without the quotes that a file manager's "copy path" adds.
fn path_field(ui: &mut Ui, text: &mut String) -> PathBuf {
    let label = ui.label("Path");
    let mut field =
        egui::TextEdit::singleline(text).margin(6).desired_width(f32::INFINITY).show(ui);
    let response = field.response.response.labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) && !response.lost_focus() {
        response.request_focus();
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), response.id);
    }
    let typed = text.trim().trim_matches(['"', '\'']);
    match (typed.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

fn buttons(ui: &mut Ui, accept: &str, enabled: bool) -> Answer {
    buttons_with(ui, accept, enabled, |_| {})
}

/// Enter accepts, unless another button has the focus.
fn buttons_with(ui: &mut Ui, accept: &str, enabled: bool, more: impl FnOnce(&mut Ui)) -> Answer {
    ui.add_space(4.0);
    let row = |ui: &mut Ui| {
        let accepted =
            ui.add_enabled(enabled, egui::Button::new(accept).fill(style::SELECTED)).clicked();
        let cancelled = ui.button("Cancel").clicked();
        more(ui);
        let on_button =
            ui.memory(|memory| memory.focused().is_some()) && !ui.ctx().text_edit_focused();
        let entered = ui.input(|input| input.key_pressed(Key::Enter)) && !on_button;
        match (cancelled, accepted || (entered && enabled)) {
            (true, _) => Answer::Cancelled,
            (_, true) => Answer::Accepted,
            _ => Answer::Pending,
        }
    };
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), layout, row).inner
}

fn show_keys(ui: &mut Ui) -> Answer {
    const POINTER: [(&str, &str); 5] = [
        ("Draw", "Drag"),
        ("Erase", "Shift+drag"),
        ("Flip a cell", "Click"),
        ("Zoom", "Wheel, pinch"),
        ("Pan", "Right-drag, arrows"),
    ];
    let mut groups = vec![("Field", POINTER.map(|(name, keys)| (name, keys.to_owned())).to_vec())];
    for (menu, commands) in MENUS {
        let with_keys = commands.iter().filter(|command| !command.keys().is_empty());
        groups.push((
            menu,
            with_keys.map(|c| (c.name().trim_end_matches('…'), c.key_text(ui.ctx()))).collect(),
        ));
    }
    groups.retain(|(_, rows)| !rows.is_empty());
    ui.heading("Keys");
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 180.0).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(28.0, 3.0);
            ui.columns(3, |columns| {
                for (index, (title, rows)) in groups.iter().enumerate() {
                    let ui = &mut columns[index % 3];
                    ui.label(RichText::new(*title).color(style::ACCENT));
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
        },
    );
    if ui.button("Close").clicked() { Answer::Accepted } else { Answer::Pending }
}
