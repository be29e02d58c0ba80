//! The look of the controls round the field.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};

use crate::render::Colour;

pub const ACCENT: Color32 = Color32::from_rgb(0x4F, 0xD6, 0xFF);
pub const PANEL: Color32 = Color32::from_rgb(0x13, 0x1A, 0x2E);
pub const RAISED: Color32 = Color32::from_rgb(0x1F, 0x29, 0x45);
pub const SELECTED: Color32 = Color32::from_rgb(0x27, 0x40, 0x8F);
pub const TEXT: Color32 = Color32::from_rgb(0xDC, 0xE5, 0xF7);
pub const FAINT: Color32 = Color32::from_rgb(0x8F, 0x9C, 0xBC);
pub const WARNING: Color32 = Color32::from_rgb(0xFF, 0xC8, 0x6B);
pub const ERROR: Color32 = Color32::from_rgb(0xFF, 0x8F, 0x8F);

pub fn colour(colour: Colour) -> Color32 {
    let [red, green, blue] = colour.rgb();
    Color32::from_rgb(red, green, blue)
}

pub fn apply(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Heading, FontId::proportional(19.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.window_stroke = Stroke::new(1.0, RAISED.gamma_multiply(1.5));
        visuals.extreme_bg_color = Color32::from_rgb(0x0B, 0x10, 0x20);
        visuals.weak_text_color = Some(FAINT);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let lit = Color32::from_rgb(0x2C, 0x3A, 0x62);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, lit, Color32::WHITE),
            (&mut widgets.open, lit, Color32::WHITE),
            (&mut widgets.active, SELECTED, Color32::WHITE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            widget.corner_radius = CornerRadius::same(5);
        }
    });
}
