//! The look of the controls round the field.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, vec2};

use crate::render::{Colour, Theme};

#[derive(Clone, Copy)]
pub struct Palette {
    pub accent: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub lit: Color32,
    pub selected: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
}

impl Palette {
    fn of(theme: Theme) -> Self {
        #[rustfmt::skip]
        let [accent, panel, raised, lit, selected, strong, text, faint, good, warning, error] = match theme {
            Theme::Midnight => [0x4FD6FF, 0x131A2E, 0x1F2945, 0x2C3A62, 0x27408F, 0xFFFFFF, 0xDCE5F7, 0x8F9CBC, 0x6BE39A, 0xFFC86B, 0xFF8F8F],
            Theme::Ember =>    [0xFF9A3C, 0x1E1512, 0x33241E, 0x4A342A, 0x7A2418, 0xFFFFFF, 0xF5E6D3, 0xB39C8C, 0x9BDD7A, 0xFFD97A, 0xFF8F8F],
            Theme::Paper =>    [0x1560BD, 0xF0EEE7, 0xE0DDD2, 0xD2CEC0, 0xBCD3F0, 0x000000, 0x22252C, 0x5E636E, 0x13793A, 0x8F5300, 0xB3261E],
            Theme::Classic =>  [0x8AC4FF, 0x232323, 0x383838, 0x4A4A4A, 0x35557A, 0xFFFFFF, 0xE6E6E6, 0xA5A5A5, 0x6BE39A, 0xFFC86B, 0xFF8F8F],
        }
        .map(|rgb| colour(Colour(rgb)));
        Self { accent, panel, raised, lit, selected, strong, text, faint, good, warning, error }
    }
}

/// That of the theme last applied.
pub fn of(ctx: &egui::Context) -> Palette {
    Palette::of(ctx.data(|data| data.get_temp(egui::Id::NULL)).unwrap_or_default())
}

pub fn colour(colour: Colour) -> Color32 {
    let [red, green, blue] = colour.rgb();
    Color32::from_rgb(red, green, blue)
}

pub fn apply(ctx: &egui::Context, theme: Theme) {
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, theme));
    ctx.set_theme(if theme == Theme::Paper { egui::Theme::Light } else { egui::Theme::Dark });
    let Palette { accent, panel, raised, lit, selected, strong, text, faint, .. } =
        Palette::of(theme);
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
        (visuals.panel_fill, visuals.window_fill) = (panel, panel);
        visuals.window_stroke = Stroke::new(1.0, lit);
        visuals.extreme_bg_color = colour(theme.colours().background);
        visuals.weak_text_color = Some(faint);
        visuals.selection.bg_fill = selected;
        visuals.selection.stroke = Stroke::new(1.0, strong);
        visuals.text_cursor.stroke.color = accent;
        visuals.slider_trailing_fill = true;
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        // This is also how a control shows that it has the keyboard.
        widgets.active.bg_stroke = Stroke::new(1.5, accent);
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, raised);
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, panel, text),
            (&mut widgets.inactive, raised, text),
            (&mut widgets.hovered, lit, strong),
            (&mut widgets.open, lit, strong),
            (&mut widgets.active, selected, strong),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            widget.corner_radius = CornerRadius::same(5);
        }
    });
}
