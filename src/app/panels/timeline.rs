//! The population so far, as a plot that can be dragged through.

use egui::{Sense, Shape, Ui, pos2, vec2};

use crate::{
    app::{App, style},
    numbers::brief,
};

impl App {
    pub(super) fn show_timeline(&mut self, ui: &mut Ui) {
        let (outer, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, "Timeline"));
        let (status, painter, rect) =
            (self.editor.status(), ui.painter_at(outer), outer.shrink2(vec2(6.0, 3.0)));
        let timeline = &status.timeline;
        let x_of = |place: f32| rect.left() + place * rect.width();
        painter.rect_filled(outer, 5.0, ui.visuals().extreme_bg_color);

        let most = timeline.populations.iter().map(|sample| sample.1).fold(1.0, f64::max);
        let point = |&(place, population): &(f32, f64)| {
            pos2(x_of(place), rect.bottom() - (population / most) as f32 * rect.height())
        };
        let points: Vec<_> = timeline.populations.iter().map(point).collect();
        let mut area = egui::Mesh::default();
        for (index, point) in (0..).zip(&points) {
            area.colored_vertex(*point, style::of(ui).selected.gamma_multiply(0.7));
            area.colored_vertex(
                pos2(point.x, outer.bottom()),
                style::of(ui).selected.gamma_multiply(0.25),
            );
            if index > 0 {
                area.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
                area.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
            }
        }
        painter.extend([
            area.into(),
            Shape::line(points, (1.0, style::of(ui).accent.gamma_multiply(0.8))),
        ]);
        for &place in timeline.edits.iter().filter(|&&place| place > 0.0) {
            painter.vline(
                x_of(place),
                outer.bottom() - 6.0..=outer.bottom(),
                (2.0, style::of(ui).warning),
            );
        }
        painter.vline(
            x_of(timeline.place_of(&status.generation) as f32),
            outer.y_range(),
            (2.0, style::of(ui).text),
        );

        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return;
        };
        let generation = timeline
            .generation_at(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0).into());
        let label = format!("Generation {}", brief(&generation, 19));
        let (pressed, moved) =
            ui.input(|input| (input.pointer.primary_pressed(), input.pointer.delta().x != 0.0));
        if pressed && response.contains_pointer() {
            self.editor.go_to(generation);
        } else if moved && response.dragged() {
            self.editor.scrub_to(generation);
        }
        response.on_hover_text_at_pointer(label);
    }
}
