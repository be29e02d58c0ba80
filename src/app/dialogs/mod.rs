//! The questions that the window asks.

mod keys;
mod picker;
mod rule;

use std::path::PathBuf;

use egui::{Key, RichText, Ui};

pub use rule::RuleForm;

use super::{
    App,
    files::{Departure, Errand},
    style,
};
use crate::{
    editor::{Clip, Earlier, Edit},
    format::Options,
    library::Input,
    numbers::grouped,
    pattern::Soup,
};
use picker::Picker;
use rule::Surface;

pub enum Dialog {
    Soup,
    OpenPath(String),
    SavePath(Errand, String),
    FolderPath(String),
    Rule(RuleForm),
    /// A zip file, how to open it, and its patterns.
    Member((Input, Options, Vec<String>), Picker),
    Recent(Vec<Earlier>, Picker),
    Palette(Picker),
    /// What was to be pasted, and what it holds.
    OtherRule(Input, Box<Clip>),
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
            ui.set_width(if matches!(dialog, Dialog::Keys) {
                (ctx.content_rect().width() - 60.0).min(820.0)
            } else {
                420.0
            });
            ui.spacing_mut().item_spacing.y = 10.0;
            match &mut dialog {
                Dialog::Soup => self.ask_for_soup(ui),
                Dialog::OpenPath(text) => self.ask_what_to_open(ui, text),
                Dialog::SavePath(errand, text) => self.ask_where_to_save(ui, *errand, text),
                Dialog::FolderPath(text) => self.ask_for_folder(ui, text),
                Dialog::Rule(form) => self.ask_for_rule(ui, form),
                Dialog::Member(zip, picker) => self.ask_for_member(ui, zip, picker),
                Dialog::Recent(earlier, picker) => self.ask_for_recent(ui, earlier, picker),
                Dialog::Palette(picker) => self.ask_for_command(ui, picker),
                Dialog::OtherRule(input, clip) => self.ask_about_other_rule(ui, input, clip),
                Dialog::Unsaved => self.ask_about_unsaved_work(ui),
                Dialog::Keys => keys::show(ui),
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
            self.editor.edit(Edit::Rule(rule));
        }
        answer
    }

    fn ask_about_other_rule(&mut self, ui: &mut Ui, input: &Input, clip: &Clip) -> Answer {
        let [theirs, ours] =
            [clip.rule.unwrap_or_default(), self.editor.rule()].map(|rule| match rule.name() {
                Some(name) => format!("{name} ({})", rule.transitions()),
                None => rule.transitions(),
            });
        ui.heading("This pattern is for another rule");
        ui.label(format!("It was made for {theirs}, and will behave differently in {ours}."));
        let mut anyway = false;
        let answer = buttons_with(ui, "Open in its rule", true, |ui| {
            anyway = ui.button("Paste here anyway").clicked()
        });
        if anyway {
            self.float(clip.clone());
            return Answer::Accepted;
        } else if answer == Answer::Accepted {
            self.depart(Departure::open(input.clone()));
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

    fn ask_for_folder(&mut self, ui: &mut Ui, text: &mut String) -> Answer {
        ui.heading("Add a folder of patterns");
        let path = path_field(ui, text);
        let answer = buttons(ui, "Add", !text.trim().is_empty());
        if answer == Answer::Accepted {
            self.add_folder(ui, path);
        }
        answer
    }

    fn ask_where_to_save(&mut self, ui: &mut Ui, errand: Errand, text: &mut String) -> Answer {
        let (title, extension) = errand.writing().unwrap_or_default();
        ui.heading(title);
        let mut path = path_field(ui, text);
        if path.extension().is_none() {
            path.set_extension(extension);
        }
        let (note, colour) = match path.exists() {
            true => ("This file exists, and will be replaced.".to_owned(), style::of(ui).warning),
            false => (
                std::path::absolute(&path).unwrap_or_default().display().to_string(),
                style::of(ui).faint,
            ),
        };
        ui.label(RichText::new(note).color(colour));
        let answer =
            buttons(ui, if path.exists() { "Replace" } else { "Save" }, !text.trim().is_empty());
        if answer == Answer::Accepted {
            self.use_path(ui, errand, path);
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
            self.editor.discard();
            self.depart_now();
            return Answer::Accepted;
        } else if answer == Answer::Accepted {
            self.save(ui.ctx());
        }
        answer
    }
}

/// A field that takes the keyboard, with its text selected, whenever nothing else has it.
fn first_field(ui: &mut Ui, field: egui::TextEdit<'_>, label: &egui::Response) {
    let mut field = field.margin(6).show(ui);
    let response = field.response.response.labelled_by(label.id);
    let is_free =
        ui.memory(|memory| memory.focused().is_none()) && !egui::Popup::is_any_open(ui.ctx());
    if is_free && !response.lost_focus() && !ui.input(|input| input.pointer.any_down()) {
        response.request_focus();
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), response.id);
    }
}

/// Gives the path typed, without the quotes that a file manager's "copy path" adds.
fn path_field(ui: &mut Ui, text: &mut String) -> PathBuf {
    let label = ui.label("Path");
    first_field(ui, egui::TextEdit::singleline(text).desired_width(f32::INFINITY), &label);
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
        let accepted = ui
            .add_enabled(enabled, egui::Button::new(accept).fill(style::of(ui).selected))
            .clicked();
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
