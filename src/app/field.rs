//! The field: the pointer's work on it, and what is drawn there.

use egui::{Color32, CursorIcon, Event, Key, PointerButton, Pos2, Sense, Vec2, vec2};

use super::{App, notice::Notice, style};
use crate::{
    editor::Stroke,
    pattern::{Ink, Point},
    render::{Camera, FieldPainter},
};

/// Doublings of the zoom for a notch of the wheel, and for a point scrolled on a touchpad.
const ZOOM_PER_NOTCH: f64 = 0.5;
const ZOOM_PER_POINT: f64 = 1.0 / 120.0;
const ARROW_POINTS_PER_SECOND: f32 = 900.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Pan,
}

pub struct Field {
    pub tool: Tool,
    /// In the camera's pixels, while it is over the field.
    pub pointer: Option<[f64; 2]>,
    rect: egui::Rect,
    pixels_per_point: f32,
    pen: Option<Pen>,
    menu_was_open: bool,
}

/// A stroke under way.
struct Pen {
    ink: Ink,
    cell: Point,
    moved: bool,
}

impl Default for Field {
    fn default() -> Self {
        Self {
            tool: Tool::Draw,
            pointer: None,
            rect: egui::Rect::ZERO,
            pixels_per_point: 1.0,
            pen: None,
            menu_was_open: false,
        }
    }
}

impl Field {
    fn pixels(&self, points: Vec2) -> [f64; 2] {
        <[f32; 2]>::from(points * self.pixels_per_point).map(f64::from)
    }

    fn pixel_at(&self, position: Pos2) -> [f64; 2] {
        self.pixels(position - self.rect.min)
    }

    /// At least one pixel wide.
    pub fn rect_of(&self, camera: &Camera, cell: &Point) -> egui::Rect {
        let corner = Vec2::from(camera.pixel_of(cell).map(|pixels| pixels as f32));
        let size = Vec2::splat(camera.zoom().max(0.0).exp2() as f32);
        egui::Rect::from_min_size(
            self.rect.min + corner / self.pixels_per_point,
            size / self.pixels_per_point,
        )
    }
}

impl App {
    pub(super) fn show_field(&mut self, ui: &mut egui::Ui) {
        use egui::emath::GuiRounding;
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Field"));
        (self.field.rect, self.field.pixels_per_point) = (rect, ui.pixels_per_point());
        self.field.pointer = response.hover_pos().map(|position| self.field.pixel_at(position));
        self.view.camera.size = self.field.pixels(rect.size()).map(|pixels| pixels.max(1.0));

        self.use_pen(ui, &response);
        self.steer(ui, &response);
        let seconds = ui.input(|input| input.stable_dt.min(0.1)).into();
        if self.view.animate(seconds, self.editor.status().extent.bounds.as_ref()) {
            ui.ctx().request_repaint();
        }
        self.editor.look_at(self.view.camera.viewport());

        let origin = self.field.pixels(rect.min.to_vec2());
        let cells =
            self.renderer.painter(&self.view.camera, origin, self.editor.rule().grid, self.look);
        let painter = ui.painter_at(rect);
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, Cells(cells)));
        self.draw_over_cells(&painter);
        self.show_notice(ui.ctx(), rect);
    }

    /// Pans and zooms.
    fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let dragging = response.dragged() && self.field.pen.is_none();
        let mut pan = if dragging { response.drag_delta() } else { Vec2::ZERO };
        if response.hovered() || dragging {
            ui.ctx().set_cursor_icon(match self.field.tool {
                _ if dragging => CursorIcon::Grabbing,
                Tool::Pan => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
            let doublings: f64 = ui.input(|input| input.events.iter().map(zoom_of).sum());
            if doublings != 0.0 {
                self.view.zoom_by(doublings, self.field.pointer);
            }
        }
        if self.dialog.is_none() && !self.generation_field.is_editing() {
            pan += ui.input(|input| {
                let held = |key| f32::from(u8::from(input.key_down(key) || input.key_pressed(key)));
                let x = held(Key::ArrowLeft) - held(Key::ArrowRight);
                let y = held(Key::ArrowUp) - held(Key::ArrowDown);
                vec2(x, y) * (ARROW_POINTS_PER_SECOND * input.stable_dt.min(0.1)).round()
            });
        }
        if pan != Vec2::ZERO {
            self.view.pan(self.field.pixels(pan));
            ui.ctx().request_repaint();
        }
    }

    /// Follows every movement since the last frame, and not just the last, so that curves stay curved.
    fn use_pen(&mut self, ui: &egui::Ui, response: &egui::Response) {
        // A click that closes a menu is not meant for the cells beneath.
        let usable =
            self.field.tool != Tool::Pan && self.dialog.is_none() && !self.field.menu_was_open;
        self.field.menu_was_open = egui::Popup::is_any_open(ui.ctx());
        let mut path = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            let cell_at = |position| self.view.camera.cell_at(self.field.pixel_at(position));
            match event {
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: true,
                    modifiers,
                } => {
                    let on_top =
                        ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == response.layer_id);
                    if usable && on_top && response.rect.contains(pos) {
                        let erasing = (self.field.tool == Tool::Erase) != modifiers.shift;
                        self.put_pen_down(
                            cell_at(pos),
                            if erasing { Ink::Dead } else { Ink::Alive },
                        );
                    }
                }
                Event::PointerMoved(position) if self.field.pen.is_some() => {
                    path.push(cell_at(position))
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                    self.move_pen(std::mem::take(&mut path));
                    if let Some(Pen { ink: Ink::Alive, moved: false, .. }) = self.field.pen.take() {
                        self.editor.release();
                    }
                }
                _ => {}
            }
        }
        self.move_pen(path);
        self.field.pen.take_if(|_| ui.input(|input| !input.pointer.primary_down()));
    }

    fn put_pen_down(&mut self, cell: Point, ink: Ink) {
        match ink {
            Ink::Alive => self.editor.touch(cell.clone()),
            Ink::Dead => self.editor.paint(Stroke::dot(cell.clone(), ink)),
        }
        self.field.pen = Some(Pen { ink, cell, moved: false });
        self.notice.take_if(|notice| notice.is_welcome());
    }

    fn move_pen(&mut self, mut path: Vec<Point>) {
        let Some(pen) = &mut self.field.pen else { return };
        path.insert(0, pen.cell.clone());
        path.dedup();
        if let [_, .., last] = &path[..] {
            (pen.cell, pen.moved) = (last.clone(), true);
            match Stroke::through(&path, pen.ink) {
                Some(stroke) => self.editor.paint(stroke),
                None => {
                    self.notice = Some(Notice::warning(
                        "that line is over a million cells long: zoom in to draw",
                    ))
                }
            }
        }
    }

    /// Strokes that the simulation has yet to show, and the cell under the pointer.
    fn draw_over_cells(&self, painter: &egui::Painter) {
        let camera = &self.view.camera;
        for stroke in self.editor.strokes_in_flight() {
            let colour = if stroke.ink == Ink::Alive {
                self.look.theme.live
            } else {
                self.look.theme.background
            };
            // Zoomed out, one cell for each pixel is enough.
            let every = (-camera.zoom()).clamp(0.0, 30.0).exp2() as usize;
            for &(x, y) in stroke.cells.iter().step_by(every) {
                let rect = self.field.rect_of(camera, &(&stroke.origin + &Point::new(x, y)));
                painter.rect_filled(rect, 0.0, style::colour(colour));
            }
        }
        if let Some(pixel) =
            self.field.pointer.filter(|_| self.field.tool != Tool::Pan && camera.zoom() >= 2.0)
        {
            let outline = egui::Stroke::new(1.0, style::ACCENT);
            let rect = self.field.rect_of(camera, &camera.cell_at(pixel));
            painter.rect(rect, 0.0, Color32::TRANSPARENT, outline, egui::StrokeKind::Inside);
        }
    }
}

/// How many doublings of the zoom an event asks for.
fn zoom_of(event: &Event) -> f64 {
    match event {
        Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => {
            f64::from(delta.y) * ZOOM_PER_POINT
        }
        Event::MouseWheel { delta, .. } => f64::from(delta.y) * ZOOM_PER_NOTCH,
        Event::Zoom(factor) => f64::from(factor.log2()),
        _ => 0.0,
    }
}

struct Cells(FieldPainter);

impl egui_wgpu::CallbackTrait for Cells {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.paint(pass);
    }
}
