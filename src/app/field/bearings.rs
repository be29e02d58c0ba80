//! Where the view is and how large: the minimap and the scale bar.

use egui::{Align2, FontId, Painter, Sense, StrokeKind, Vec2, emath::GuiRounding, vec2};

use super::Cells;
use crate::{
    app::{App, notice::Notice, style},
    engine::{Image, Viewport},
    numbers::grouped,
    pattern::Rect,
    render::{Camera, FieldRenderer, Look},
};

/// In points.
const MAP_SIZE: Vec2 = vec2(168.0, 126.0);
const LONGEST_BAR: f64 = 120.0;

#[derive(Default)]
pub struct Minimap {
    renderer: Option<FieldRenderer>,
    /// `None` while the view holds the whole pattern.
    camera: Option<Camera>,
}

impl App {
    /// What the minimap needs drawn. It holds still until the pattern outgrows it or shrinks far.
    pub(super) fn aim_minimap(&mut self) -> Option<Viewport> {
        let visible = self.view.camera.visible();
        let has_room = self.field.rect.width() > 2.5 * MAP_SIZE.x;
        let bounds = self.editor.status().extent.bounds.as_ref();
        let bounds = bounds.filter(|bounds| {
            self.settings.minimap
                && has_room
                && !self.view.keep_fitting
                && !visible.contains(bounds)
        });
        let Some(wanted) = bounds.map(|bounds| bounds.union(&visible)) else {
            self.field.minimap.camera = None;
            return None;
        };
        let fitted = Camera::new(self.field.pixels(MAP_SIZE)).fitted(&wanted);
        let serves = |old: &Camera| {
            old.size == fitted.size
                && old.visible().contains(&wanted)
                && old.zoom() > fitted.zoom() - 1.5
        };
        let roomy = || {
            let mut camera = fitted.clone();
            camera.zoom_at(fitted.zoom() - 0.3, fitted.size.map(|pixels| pixels / 2.0));
            camera
        };
        // A drag on it must not move the map from under the pointer.
        let kept = self
            .field
            .minimap
            .camera
            .take()
            .filter(|old| self.field.is_steering_by_map || serves(old));
        Some(self.field.minimap.camera.insert(kept.unwrap_or_else(roomy)).viewport())
    }

    pub(in crate::app) fn take_overview(&mut self, image: &Image) {
        let (look, renderer) = (self.minimap_look(), &mut self.field.minimap.renderer);
        let shown = renderer.take().map_or_else(|| self.renderer.another(), Ok).and_then(|new| {
            renderer.insert(new).show(image, &Default::default(), self.editor.is_running(), look)
        });
        if let Err(error) = shown {
            self.notice = Some(Notice::error(&error.to_string()));
        }
    }

    fn minimap_look(&self) -> Look {
        Look { grid_lines: false, trails: false, ..self.look() }
    }

    pub(super) fn show_minimap(&mut self, ctx: &egui::Context) {
        let Minimap { renderer: Some(renderer), camera: Some(camera) } = &self.field.minimap else {
            return self.field.is_steering_by_map = false;
        };
        // Below where a paste's buttons would be, if they reach this far.
        let drop =
            if self.field.ghost.is_some() || self.field.insight.explains { 96.0 } else { 12.0 };
        let corner = (self.field.rect.right_top() + vec2(-MAP_SIZE.x - 12.0, drop))
            .round_to_pixels(self.field.pixels_per_point);
        let area = egui::Area::new(egui::Id::unique("minimap")).fixed_pos(corner).fade_in(false);
        let response = area.show(ctx, |ui| {
            let (rect, response) = ui.allocate_exact_size(MAP_SIZE, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Minimap"));
            let cells = renderer.painter(
                camera,
                self.field.pixels(rect.min.to_vec2()),
                self.editor.rule().grid,
                self.minimap_look(),
            );
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect, Cells(cells)));
            let visible: Rect = self.view.camera.visible();
            let [min, max] = [&visible.corner, &visible.end()].map(|cell| {
                rect.min
                    + Vec2::from(camera.pixel_of(cell).map(|n| n as f32))
                        / self.field.pixels_per_point
            });
            let view =
                egui::Rect::from_center_size(min.lerp(max, 0.5), (max - min).max(Vec2::splat(5.0)));
            ui.painter_at(rect).rect_stroke(
                view,
                0.0,
                (1.5, style::of(ui).accent),
                StrokeKind::Middle,
            );
            ui.painter().rect_stroke(rect, 0.0, (1.0, style::of(ui).lit), StrokeKind::Outside);
            response
        });
        let pressed = response
            .inner
            .interact_pointer_pos()
            .map(|position| response.inner.rect.clamp(position));
        self.field.is_steering_by_map = pressed.is_some();
        if let Some(cell) =
            pressed.map(|position| camera.cell_at(self.field.pixels(position - corner)))
        {
            self.view.pan([0.0; 2]);
            self.view.camera.centre_on(&cell);
            ctx.request_repaint();
        }
    }

    /// A round number of cells: 1, 2 or 5 times a power of ten.
    pub(super) fn draw_scale_bar(&self, painter: &Painter) {
        let log_points = self.view.camera.zoom() * 2_f64.log10()
            - f64::from(self.field.pixels_per_point).log10();
        let log_cells = (LONGEST_BAR.log10() - log_points).max(0.0);
        let power = log_cells.floor();
        let digit = [5.0, 2.0]
            .into_iter()
            .find(|digit: &f64| digit.log10() <= log_cells - power)
            .unwrap_or(1.0);
        let text = match power {
            _ if (digit, power) == (1.0, 0.0) => "1 cell".to_owned(),
            ..9.0 => format!("{} cells", grouped(digit * 10_f64.powf(power))),
            _ => format!("{digit}e{power} cells"),
        };
        let length = (digit * 10_f64.powf(power + log_points)) as f32;
        let (start, palette) =
            (self.field.rect.left_top() + vec2(16.0, 36.0), style::of(painter.ctx()));
        let label = painter.layout_no_wrap(text, FontId::proportional(12.0), palette.faint);
        let place = Align2::LEFT_BOTTOM.anchor_size(start - vec2(0.0, 6.0), label.size());
        let backing = place.union(egui::Rect::from_min_size(start, vec2(length, 1.0))).expand(5.0);
        painter.rect_filled(
            backing,
            5.0,
            style::colour(self.settings.theme.colours().background).gamma_multiply(0.75),
        );
        painter.galley(place.min, label, palette.faint);
        let corners = [(0.0, -4.0), (0.0, 0.0), (length, 0.0), (length, -4.0)];
        painter.line(corners.map(|offset| start + offset.into()).into(), (1.5, palette.faint));
    }
}
