//! One line of news over the field.

use std::time::{Duration, Instant};

use egui::{Align2, RichText, vec2};

use super::{App, style};

const BRIEFLY: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Welcome,
    Done(Instant),
    Warning,
    Error,
}

pub struct Notice {
    text: String,
    tone: Tone,
}

impl Notice {
    pub fn welcome() -> Self {
        let text = "Drag to draw  ·  Wheel to zoom  ·  Right-drag to pan  ·  Enter to run or stop  ·  F1 for all keys";
        Self::new(text, Tone::Welcome)
    }

    pub fn done(text: &str) -> Self {
        Self::new(text, Tone::Done(Instant::now() + BRIEFLY))
    }

    pub fn warning(text: &str) -> Self {
        Self::new(text, Tone::Warning)
    }

    pub fn error(text: &str) -> Self {
        Self::new(text, Tone::Error)
    }

    fn new(text: &str, tone: Tone) -> Self {
        Self { text: sentence(text), tone }
    }

    pub fn is_welcome(&self) -> bool {
        self.tone == Tone::Welcome
    }

    pub fn is_error(&self) -> bool {
        self.tone == Tone::Error
    }
}

/// With a capital letter.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl App {
    pub(super) fn show_notice(&mut self, ctx: &egui::Context, field: egui::Rect) {
        self.notice
            .take_if(|notice| matches!(notice.tone, Tone::Done(end) if end <= Instant::now()));
        let Some(Notice { text, tone }) = &self.notice else { return };
        let colour = match tone {
            Tone::Welcome => style::of(ctx).faint,
            Tone::Done(end) => {
                ctx.request_repaint_after(end.saturating_duration_since(Instant::now()));
                style::of(ctx).text
            }
            Tone::Warning => style::of(ctx).warning,
            Tone::Error => style::of(ctx).error,
        };
        let area = egui::Area::new(egui::Id::unique(("notice", text)))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(field.center_bottom() - vec2(0.0, 14.0))
            .default_width(field.width() - 80.0);
        let dismissed = area.show(ctx, |ui| {
            let frame =
                egui::Frame::popup(ui.style()).inner_margin(vec2(14.0, 7.0)).corner_radius(9);
            let content = |ui: &mut egui::Ui| {
                ui.set_max_width((field.width() - 110.0).max(100.0));
                ui.add(egui::Label::new(RichText::new(text).color(colour)).wrap());
                let close = ui.add(egui::Button::new("×").frame(false));
                close
                    .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Dismiss"));
                close.clicked()
            };
            frame.show(ui, |ui| ui.horizontal(content).inner).inner
        });
        if dismissed.inner {
            self.notice = None;
        }
    }
}
