//! The field: what is drawn there, and what the pointer does on it.

mod bearings;
mod ghost;
mod insight;
mod pen;
mod preview;
mod selection;

use egui::{CursorIcon, Event, Key, PointerButton, Pos2, Sense, Vec2, emath::GuiRounding, vec2};

pub use ghost::Ghost;
pub use insight::EXPLAIN_SIZE;

use super::{App, commands::Keyboard};
use crate::{
    editor::Sight,
    pattern::{Point, Rect},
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
    Line,
    Select,
    Pan,
}

/// A drag of the primary button that is under way.
enum Gesture {
    Pen(pen::Pen),
    Selecting(selection::Drag),
    /// It put a paste down, and does nothing more.
    Spent,
}

pub struct Field {
    pub tool: Tool,
    /// In the camera's pixels, while it is over the field.
    pub pointer: Option<[f64; 2]>,
    pub ghost: Option<Ghost>,
    pub insight: insight::Insight,
    pub preview: preview::Preview,
    minimap: bearings::Minimap,
    is_steering_by_map: bool,
    rect: egui::Rect,
    pixels_per_point: f32,
    gesture: Option<Gesture>,
    menu_was_open: bool,
}

impl Default for Field {
    fn default() -> Self {
        let (tool, pointer, ghost, gesture, menu_was_open) = Default::default();
        Self {
            tool,
            pointer,
            ghost,
            insight: Default::default(),
            preview: Default::default(),
            minimap: Default::default(),
            is_steering_by_map: false,
            rect: egui::Rect::ZERO,
            pixels_per_point: 1.0,
            gesture,
            menu_was_open,
        }
    }
}

impl Field {
    /// So that they are all drawn again.
    pub fn forget_images(&mut self) {
        self.minimap = Default::default();
        self.ghost.iter_mut().for_each(Ghost::forget_image);
    }

    fn pixels(&self, points: Vec2) -> [f64; 2] {
        <[f32; 2]>::from(points * self.pixels_per_point).map(f64::from)
    }

    fn pixel_at(&self, position: Pos2) -> [f64; 2] {
        self.pixels(position - self.rect.min)
    }

    /// Where cells are on the screen: at least a pixel wide, and cut off well outside the field.
    pub fn rect_of(&self, camera: &Camera, cells: &Rect) -> egui::Rect {
        let near = self.rect.expand(100.0);
        let [min, max] = [&cells.corner, &cells.end()].map(|cell| {
            near.clamp(
                self.rect.min
                    + Vec2::from(camera.pixel_of(cell).map(|pixels| pixels as f32))
                        / self.pixels_per_point,
            )
        });
        egui::Rect::from_min_size(min, (max - min).max(Vec2::splat(1.0 / self.pixels_per_point)))
    }
}

impl App {
    pub(super) fn show_field(&mut self, ui: &mut egui::Ui) {
        let rect = ui.available_rect_before_wrap().round_to_pixels(ui.pixels_per_point());
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Field"));
        (self.field.rect, self.field.pixels_per_point) = (rect, ui.pixels_per_point());
        self.field.pointer = response.hover_pos().map(|position| self.field.pixel_at(position));
        let size = self.field.pixels(rect.size()).map(|pixels| pixels.max(1.0));
        self.view.resize(size, self.editor.status().extent.bounds.as_ref());

        self.follow_pointer(ui, &response);
        self.steer(ui, &response);
        let seconds = ui.input(|input| input.stable_dt.min(0.1)).into();
        if self.view.animate(seconds, self.editor.status().extent.bounds.as_ref()) {
            ui.ctx().request_repaint();
        }
        let (overview, drift) = (self.aim_minimap(), self.view.following().cloned());
        self.editor.look_at(Sight { viewport: self.view.camera.viewport(), drift, overview });
        self.update_ghost();
        self.update_preview(ui);

        let origin = self.field.pixels(rect.min.to_vec2());
        let cells =
            self.renderer.painter(&self.view.camera, origin, self.editor.rule().grid, self.look());
        let painter = ui.painter_at(rect);
        painter.add(egui_wgpu::Callback::new_paint_callback(rect, Cells(cells)));
        self.draw_pen(&painter);
        self.show_insight(&painter);
        self.draw_outcome(&painter);
        if self.settings.scale_bar {
            self.draw_scale_bar(&painter);
        }
        self.show_minimap(ui);
        self.show_selection(&painter);
        self.show_ghost(&painter);
        self.point_to_pattern(&painter);
        self.show_notice(ui.ctx(), rect);
    }

    fn point_to_pattern(&self, painter: &egui::Painter) {
        let (bounds, field) = (self.editor.status().extent.bounds.as_ref(), self.field.rect);
        if bounds
            .is_some_and(|bounds| !self.field.rect_of(&self.view.camera, bounds).intersects(field))
        {
            let (text, font) = (
                "The pattern is out of view. F finds it, and T follows it.",
                egui::FontId::proportional(15.0),
            );
            painter.text(
                field.center(),
                egui::Align2::CENTER_CENTER,
                text,
                font,
                super::style::of(painter.ctx()).faint,
            );
        }
    }

    /// Pans and zooms.
    fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        let dragging = response.dragged() && self.field.gesture.is_none();
        let mut pan = if dragging { response.drag_delta() } else { Vec2::ZERO };
        if let Some(position) = response.hover_pos().or(response.interact_pointer_pos()) {
            ui.ctx().set_cursor_icon(match self.field.tool {
                _ if dragging => CursorIcon::Grabbing,
                _ if self.is_pasting() => CursorIcon::Copy,
                Tool::Pan => CursorIcon::Grab,
                Tool::Select => self.selection_cursor(position),
                _ => CursorIcon::Crosshair,
            });
            let doublings: f64 = ui.input(|input| input.events.iter().map(zoom_of).sum());
            if doublings != 0.0 {
                self.view.zoom_by(doublings, self.field.pointer);
            }
        }
        if self.dialog.is_none()
            && self.keyboard(ui) == Keyboard::Field
            && !ui.input(|input| input.modifiers.alt)
        {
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
    fn follow_pointer(&mut self, ui: &egui::Ui, response: &egui::Response) {
        // A click that closes a menu is not meant for the cells beneath.
        let usable = self.dialog.is_none() && !self.field.menu_was_open;
        self.field.menu_was_open = egui::Popup::is_any_open(ui.ctx());
        let on_field = |position| {
            let on_top =
                ui.ctx().layer_id_at(position).is_none_or(|layer| layer == response.layer_id);
            usable && on_top && response.rect.contains(position)
        };
        let mut path = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    pressed: true,
                    modifiers,
                } if on_field(pos) => {
                    self.press(pos, modifiers.shift);
                }
                Event::PointerMoved(position) if self.field.gesture.is_some() => {
                    path.push(self.cell_at(position))
                }
                Event::PointerMoved(position) if on_field(position) => {
                    self.carry_ghost(&self.cell_at(position))
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                    self.drag(std::mem::take(&mut path));
                    self.lift();
                }
                _ => {}
            }
        }
        self.drag(path);
        if !ui.input(|input| input.pointer.primary_down()) {
            self.lift();
        }
    }

    fn cell_at(&self, position: Pos2) -> Point {
        self.view.camera.cell_at(self.field.pixel_at(position))
    }

    fn press(&mut self, position: Pos2, shift: bool) {
        self.notice.take_if(|notice| notice.is_welcome());
        self.field.gesture = match self.field.tool {
            _ if self.is_pasting() => {
                self.put_ghost_down(shift);
                Some(Gesture::Spent)
            }
            Tool::Pan => None,
            Tool::Select => Some(Gesture::Selecting(self.start_selecting(position))),
            _ => Some(Gesture::Pen(self.put_pen_down(self.cell_at(position), shift))),
        };
    }

    fn drag(&mut self, path: Vec<Point>) {
        let (Some(last), Some(mut gesture)) =
            (path.last().cloned(), self.field.gesture.take_if(|_| !path.is_empty()))
        else {
            return;
        };
        match &mut gesture {
            Gesture::Pen(pen) => self.move_pen(pen, path),
            Gesture::Selecting(drag) => self.drag_selection(drag, last),
            Gesture::Spent => {}
        }
        self.field.gesture = Some(gesture);
    }

    fn lift(&mut self) {
        match self.field.gesture.take() {
            Some(Gesture::Pen(pen)) => self.lift_pen(&pen),
            Some(Gesture::Selecting(drag)) => self.finish_selecting(&drag),
            _ => {}
        }
    }

    /// A row of buttons over the field.
    fn floating_bar(
        &mut self,
        ctx: &egui::Context,
        name: &str,
        top_centre: Pos2,
        summary: &str,
        contents: impl FnOnce(&mut Self, &mut egui::Ui),
    ) -> egui::Rect {
        let area = egui::Area::new(egui::Id::unique(name))
            .pivot(egui::Align2::CENTER_TOP)
            .fixed_pos(top_centre);
        area.constrain_to(self.field.rect.shrink(6.0))
            .show(ctx, |ui| {
                egui::Frame::popup(ui.style()).inner_margin(3).corner_radius(8).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    let row = egui::Layout::left_to_right(egui::Align::Center);
                    let summary = egui::Label::new(
                        egui::RichText::new(format!("  {summary}  "))
                            .color(super::style::of(ui).faint),
                    )
                    .extend();
                    // In a narrow field the summary has a line of its own.
                    let summary = if self.field.rect.width() < 640.0 {
                        ui.add(summary);
                        None
                    } else {
                        Some(summary)
                    };
                    ui.allocate_ui_with_layout(vec2(0.0, 32.0), row, |ui| {
                        summary.map(|summary| ui.add(summary));
                        contents(self, ui);
                    });
                });
            })
            .response
            .rect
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
