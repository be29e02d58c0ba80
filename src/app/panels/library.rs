//! The built-in patterns and the user's own, to search, open and stamp.

use egui::{Align2, Color32, RichText, Sense, TextureHandle, Ui, vec2};
use rustc_hash::FxHashMap;

use crate::{
    analysis::atlas::{Record, Source, Thumbnail},
    app::{App, commands::Command, files::Departure, notice::sentence, style},
    library::{Input, Query, built_in},
    numbers::grouped,
};

const ROW_HEIGHT: f32 = 56.0;
const OWN: &str = "Your folders";
/// More thumbnails than this are let go, and made again when they are next seen.
const MAX_THUMBNAILS: usize = 512;

#[derive(Default)]
pub struct LibraryPanel {
    search: String,
    /// `None` for all.
    shelf: Option<&'static str>,
    /// With the version of the user's records that they were found in.
    found: Option<(u64, Vec<Item>)>,
    thumbnails: FxHashMap<Source, TextureHandle>,
    /// The one last pointed at or chosen.
    described: Option<&'static built_in::Entry>,
}

#[derive(Clone, Copy)]
enum Item {
    BuiltIn(&'static built_in::Entry),
    /// By its place among the user's records.
    Own(usize),
}

impl LibraryPanel {
    pub fn show_own_folders(&mut self) {
        (self.shelf, self.found) = (Some(OWN), None);
        self.search.clear();
    }

    fn find(&self, own: &[Record]) -> Vec<Item> {
        let (query, is_shown) =
            (Query::new(&self.search), |shelf| self.shelf.is_none_or(|chosen| chosen == shelf));
        let built_in = built_in::entries().iter().filter(|entry| {
            let is_kind = self
                .shelf
                .is_some_and(|shelf| entry.facts.starts_with(shelf.trim_end_matches('s')));
            (is_shown(entry.shelf) || is_kind)
                && query.matches(
                    &[entry.name, entry.facts, entry.shelf, entry.credit.unwrap_or_default()]
                        .join(" "),
                )
        });
        let own = own.iter().enumerate().filter(|(_, record)| {
            is_shown(OWN)
                && query.matches(&format!(
                    "{} {} {}",
                    record.name,
                    facts_of(record),
                    record.source.input()
                ))
        });
        built_in.map(Item::BuiltIn).chain(own.map(|(index, _)| Item::Own(index))).collect()
    }
}

fn facts_of(record: &Record) -> String {
    match &record.findings {
        Ok(found) => sentence(found.headline.trim_start_matches("a ")),
        Err(error) => format!("Skipped: {error}"),
    }
}

impl App {
    pub(super) fn show_library(&mut self, ui: &mut Ui) {
        self.stock_shelves(ui, false);
        let heading = ui.heading("Library");
        let has_changed = self.show_filters(ui, &heading);
        if self.library.shelf == Some(OWN) {
            self.show_folders(ui);
        }
        let (panel, own) = (&mut self.library, &self.shelves.own);
        let found =
            panel.found.take().filter(|(version, _)| *version == own.version && !has_changed);
        let (version, items) = found.unwrap_or_else(|| (own.version, panel.find(&own.records)));
        if self.library.shelf != Some(OWN) {
            let footer = egui::Panel::bottom("described").frame(
                egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() }),
            );
            footer
                .resizable(false)
                .exact_size((ui.available_height() / 3.0).min(150.0))
                .show(ui, |ui| self.describe(ui));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = egui::ScrollArea::vertical().id_salt("patterns").auto_shrink(false);
        let list = if has_changed { list.vertical_scroll_offset(0.0) } else { list };
        list.show_rows(ui, ROW_HEIGHT, items.len(), |ui, shown| {
            if items.is_empty() && !self.library.search.is_empty() {
                ui.weak("Nothing matches that.");
            }
            for place in shown {
                ui.push_id(place, |ui| self.show_item(ui, items[place]));
            }
        });
        self.library.found.get_or_insert((version, items));
    }

    /// Tells whether they changed.
    fn show_filters(&mut self, ui: &mut Ui, heading: &egui::Response) -> bool {
        let panel = &mut self.library;
        let before = panel.shelf;
        let search = egui::TextEdit::singleline(&mut panel.search)
            .hint_text("Search: gun, p30, c/4…")
            .margin(6);
        let search = ui.add(search.desired_width(f32::INFINITY)).labelled_by(heading.id);
        let mut shelves: Vec<_> =
            built_in::entries().iter().map(|entry| entry.shelf).chain([OWN]).collect();
        shelves.dedup();
        let shelf = egui::ComboBox::from_id_salt("shelf")
            .selected_text(panel.shelf.unwrap_or("All patterns"))
            .height(420.0);
        let shelf = shelf.width(ui.available_width()).show_ui(ui, |ui| {
            ui.selectable_value(&mut panel.shelf, None, "All patterns");
            shelves
                .into_iter()
                .for_each(|shelf| _ = ui.selectable_value(&mut panel.shelf, Some(shelf), shelf));
        });
        shelf
            .response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Shelf"));
        search.changed() || panel.shelf != before
    }

    pub(super) fn show_folders(&mut self, ui: &mut Ui) {
        for folder in self.shelves.folders.clone() {
            let name =
                |ui: &mut Ui| ui.add(egui::Label::new(folder.display().to_string()).truncate());
            let remove = |ui: &mut Ui| {
                let button = ui
                    .small_button("Remove")
                    .on_hover_text("Take it out of the library. Its files stay as they are.");
                button.clicked()
            };
            if egui::Sides::new().shrink_left().truncate().show(ui, name, remove).1 {
                self.change_folders(ui, |folders| folders.retain(|other| *other != folder));
            }
        }
        ui.horizontal(|ui| {
            self.text_button(ui, Command::AddFolder);
            let own = &self.shelves.own;
            if own.is_busy() {
                ui.weak(format!("{} of {}…", grouped(own.records.len()), grouped(own.total)));
            } else if !self.shelves.folders.is_empty() && ui.button("Refresh").clicked() {
                self.change_folders(ui, |_| {});
            }
        });
    }

    fn describe(&self, ui: &mut Ui) {
        let Some(entry) = self.library.described else {
            ui.weak("Click a pattern to open it, or Stamp to add it to what is there. The first ten are a tour for newcomers.");
            return;
        };
        egui::ScrollArea::vertical().id_salt("description").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.strong(entry.name);
                entry.credit.map(|credit| ui.label(RichText::new(credit).small().weak()));
            });
            ui.label(RichText::new(entry.description).size(13.0));
        });
    }

    fn show_item(&mut self, ui: &mut Ui, item: Item) {
        let (source, name, facts, thumbnail) = match item {
            Item::BuiltIn(entry) => (
                Source::BuiltIn(entry.name.into()),
                entry.name.to_owned(),
                entry.facts.replace("velocity ", ""),
                None,
            ),
            Item::Own(index) => {
                let record = &self.shelves.own.records[index];
                let thumbnail = record
                    .findings
                    .as_ref()
                    .map_or(Thumbnail::default(), |found| found.thumbnail.clone());
                (record.source.clone(), record.name.clone(), facts_of(record), Some(thumbnail))
            }
        };
        let (palette, colours) = (style::of(ui), self.settings.theme.colours());
        let (rect, row) =
            ui.allocate_exact_size(vec2(ui.available_width() - 10.0, ROW_HEIGHT), Sense::click());
        row.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        let is_lit = row.contains_pointer() || row.has_focus();
        if is_lit {
            ui.painter().rect_filled(rect, 6.0, palette.raised);
        }
        if row.gained_focus() {
            row.scroll_to_me(Some(egui::Align::Center));
        }

        if self.library.thumbnails.len() > MAX_THUMBNAILS {
            self.library.thumbnails.clear();
        }
        let texture = self.library.thumbnails.entry(source.clone()).or_insert_with(|| {
            let cells = || {
                if let Input::BuiltIn(entry) = source.input() {
                    Thumbnail::of(entry.cells())
                } else {
                    Thumbnail::default()
                }
            };
            ui.load_texture(
                "thumbnail",
                image_of(&thumbnail.unwrap_or_else(cells)),
                egui::TextureOptions::NEAREST,
            )
        });
        let frame =
            Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(2.0, 0.0), vec2(52.0, 52.0));
        let scale =
            (Thumbnail::SIDE as f32 / texture.resolution_vec2().max_elem()).floor().min(8.0);
        let picture = egui::emath::GuiRounding::round_to_pixels(
            egui::Rect::from_center_size(frame.center(), texture.resolution_vec2() * scale),
            ui.pixels_per_point(),
        );
        ui.painter().rect_filled(frame, 5.0, style::colour(colours.background));
        egui::Image::from_texture(&*texture)
            .tint(style::colour(colours.live))
            .paint_at(ui, picture);

        let words =
            egui::Rect::from_min_max(frame.right_top() + vec2(8.0, 5.0), rect.max - vec2(4.0, 4.0));
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(words));
        let stamp = |ui: &mut Ui| {
            let text = RichText::new("Stamp").small().color(if is_lit {
                palette.text
            } else {
                palette.faint
            });
            let button = ui.add(egui::Button::new(text).small().frame_when_inactive(is_lit));
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Stamp {name}"))
            });
            button.clicked()
        };
        let title = |ui: &mut Ui| {
            ui.add(egui::Label::new(&name).truncate().show_tooltip_when_elided(false))
        };
        let is_stamped =
            egui::Sides::new().shrink_left().truncate().show(&mut inside, title, stamp).1;
        inside.add_space(4.0);
        inside.add(egui::Label::new(RichText::new(facts).small().weak()).truncate());

        if let (true, Item::BuiltIn(entry)) = (is_lit, item) {
            self.library.described = Some(entry);
        }
        if is_stamped {
            self.editor.read(source.input());
        } else if row.clicked() {
            self.depart(Departure::open(source.input()));
        }
    }
}

fn image_of(Thumbnail(rows): &Thumbnail) -> egui::ColorImage {
    let width = rows.iter().map(|row| 64 - row.leading_zeros() as usize).max().unwrap_or(0).max(1);
    let mut image = egui::ColorImage::filled([width, rows.len().max(1)], Color32::TRANSPARENT);
    for (y, row) in rows.iter().enumerate() {
        (0..width).filter(|x| row >> x & 1 == 1).for_each(|x| image[(x, y)] = Color32::WHITE);
    }
    image
}
