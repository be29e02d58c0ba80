//! The status bar. Its figures have fixed widths, so that nothing jitters.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use egui::{Align, Layout, RichText, Ui};

use crate::{
    app::{App, style},
    engine::Choice,
    numbers::{brief, grouped, metric},
};

#[derive(Default)]
pub struct FrameRate {
    /// Those of the last second.
    frames: VecDeque<Instant>,
}

impl FrameRate {
    fn count(&mut self) -> usize {
        self.frames.retain(|frame| frame.elapsed() < Duration::from_secs(1));
        self.frames.push_back(Instant::now());
        self.frames.len()
    }
}

impl App {
    pub(super) fn show_status(&mut self, ui: &mut Ui) {
        let frames = self.frame_rate.count();
        let (status, camera) = (self.editor.status(), &self.view.camera);
        let narrow = ui.available_width() < 1100.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            figure(ui, "Population", &brief(&status.extent.population, 14), 14);
            let cell = self.field.pointer.map(|pixel| camera.cell_at(pixel));
            let width = if narrow { 8 } else { 12 };
            figure(
                ui,
                "x",
                &cell.as_ref().map_or(String::new(), |cell| brief(&cell.x, width)),
                width,
            );
            figure(
                ui,
                "y",
                &cell.as_ref().map_or(String::new(), |cell| brief(&cell.y, width)),
                width,
            );
            figure(ui, "Zoom", &scale(camera.zoom()), 9);

            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let moving = |text: String| if self.is_moving() { text } else { "-".to_owned() };
                for (unit, value, width) in
                    [("fps", frames.to_string(), 4), ("gen/s", metric(status.rate), 8)]
                {
                    ui.label(RichText::new(unit).small().color(style::of(ui).faint));
                    ui.monospace(format!("{:>width$}", moving(value)));
                }
                if let Some(engine) = status.engine
                    && let Ok(hardware) = self.machine.hardware(engine)
                {
                    let software = if hardware.software { " (software)" } else { "" };
                    let pinned = if status.choice == Choice::Auto { "Auto: " } else { "" };
                    let text =
                        format!("{pinned}{}{software}  ·  {}", engine.title(), hardware.name);
                    ui.add(
                        egui::Label::new(RichText::new(text).small().color(style::of(ui).faint))
                            .truncate(),
                    );
                }
            });
        });
    }
}

fn figure(ui: &mut Ui, name: &str, value: &str, width: usize) {
    ui.label(RichText::new(name).small().color(style::of(ui).faint));
    ui.monospace(format!("{value:width$}"));
}

/// Pixels to cells, as on a map.
fn scale(zoom: f64) -> String {
    let ratio = |doublings: f64| match doublings.exp2() {
        ratio if ratio < 9.95 => format!("{ratio:.1}").trim_end_matches(".0").to_owned(),
        ratio if ratio < 1e5 => grouped(ratio.round()),
        _ => format!("2^{doublings:.0}"),
    };
    if zoom >= 0.0 { format!("{}:1", ratio(zoom)) } else { format!("1:{}", ratio(-zoom)) }
}
