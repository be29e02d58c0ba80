//! The bars and panels round the field.

mod atlas;
mod benchmark;
mod identity;
mod inspect;
mod library;
mod look;
mod menu;
mod status;
mod timeline;
mod transport;

use egui::{Frame, Margin, Panel, Ui};

pub use benchmark::BenchmarkPanel;
pub use inspect::NotesDraft;
pub use library::LibraryPanel;
pub use status::FrameRate;
pub use transport::GenerationField;

use super::{App, Side, commands::Command, settings::MAX_BRUSH, style};

impl App {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        let fill = style::of(ui).panel;
        let frame = |x, y| Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y));
        Panel::top("menu").frame(frame(8, 5)).show(ui, |ui| self.show_menu_bar(ui));
        Panel::bottom("status").frame(frame(12, 3)).show(ui, |ui| self.show_status(ui));
        Panel::bottom("transport").frame(frame(6, 6)).show(ui, |ui| self.show_transport(ui));
        Panel::left("tools")
            .frame(frame(6, 8))
            .resizable(false)
            .exact_size(45.0)
            .show(ui, |ui| self.show_tools(ui));
        Panel::right("tabs").frame(frame(4, 8)).resizable(false).exact_size(59.0).show(ui, |ui| {
            for command in [Command::Library, Command::Inspect, Command::Atlas, Command::Look] {
                self.button_of_size(ui, command, egui::vec2(50.0, 50.0));
            }
        });
        let Some(side) = self.side else { return };
        let width = (ui.available_width() * 0.42).clamp(290.0, 330.0);
        Panel::right("side").frame(frame(12, 12)).resizable(false).exact_size(width).show(
            ui,
            |ui| {
                let show = match side {
                    // Its list scrolls by itself.
                    Side::Library => return self.show_library(ui),
                    Side::Inspect => Self::show_inspector,
                    Side::Atlas => Self::show_atlas,
                    Side::Look => Self::show_look,
                    Side::Benchmark => Self::show_benchmark,
                };
                egui::ScrollArea::vertical()
                    .id_salt(side as u8)
                    .auto_shrink(false)
                    .show(ui, |ui| show(self, ui));
            },
        );
    }

    fn show_tools(&mut self, ui: &mut Ui) {
        use Command::{Draw, Erase, Fit, Line, NewSoup, Pan, Redo, Select, Undo, ZoomIn, ZoomOut};
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.x = 32.0;
        ui.spacing_mut().button_padding.x = 2.0;
        egui::ScrollArea::vertical()
            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
            .show(ui, |ui| {
                [Draw, Erase, Line].into_iter().for_each(|command| self.icon_button(ui, command));
                let size = ui.add_sized(
                    [32.0, 24.0],
                    egui::DragValue::new(&mut self.settings.brush_size)
                        .range(1..=MAX_BRUSH)
                        .speed(0.2),
                );
                size.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::SpinButton, true, "Brush size")
                });
                size.on_hover_text("The brush's width in cells: drag, or click and type");
                for group in
                    [&[Select, Pan][..], &[Undo, Redo], &[Fit, ZoomIn, ZoomOut], &[NewSoup]]
                {
                    ui.separator();
                    group.iter().for_each(|&command| self.icon_button(ui, command));
                }
            });
    }
}
