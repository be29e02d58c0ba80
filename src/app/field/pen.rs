//! Drawing, erasing and ruling lines.

use egui::{Color32, Painter};

use super::{Gesture, Tool};
use crate::{
    app::{App, notice::Notice, style},
    editor::{Brush, Stroke},
    pattern::{Ink, Point, Rect},
};

/// Zoomed out, a stroke has far more spans than the screen has rows.
const MAX_SPANS_SHOWN: usize = 4000;

pub struct Pen {
    brush: Brush,
    /// For a straight line, where it starts. Nothing is painted until the pen lifts.
    anchor: Option<Point>,
    cell: Point,
    /// A fine pencil that has not left its cell.
    is_click: bool,
}

impl App {
    fn brush(&self, shift: bool) -> Brush {
        let ink = if (self.field.tool == Tool::Erase) == shift { Ink::Alive } else { Ink::Dead };
        Brush::new(ink, self.settings.brush_size, self.view.camera.viewport().shift)
    }

    pub(super) fn put_pen_down(&mut self, cell: Point, shift: bool) -> Pen {
        let (brush, is_line) = (self.brush(shift), self.field.tool == Tool::Line);
        let is_click = !is_line && brush == Brush { ink: Ink::Alive, size: 1, shift: 0 };
        self.editor.begin();
        match Stroke::through(std::slice::from_ref(&cell), brush) {
            Some(dot) if is_click => self.editor.touch(dot),
            Some(dot) if !is_line => self.editor.paint(dot),
            _ => {}
        }
        Pen { brush, anchor: is_line.then(|| cell.clone()), cell, is_click }
    }

    pub(super) fn move_pen(&mut self, pen: &mut Pen, mut path: Vec<Point>) {
        path.insert(0, pen.cell.clone());
        path.dedup();
        if let [_, .., last] = &path[..] {
            (pen.cell, pen.is_click) = (last.clone(), false);
            if pen.anchor.is_none() {
                self.paint_through(&path, pen.brush);
            }
        }
    }

    pub(super) fn lift_pen(&mut self, pen: &Pen) {
        match &pen.anchor {
            Some(anchor) => self.paint_through(&[anchor.clone(), pen.cell.clone()], pen.brush),
            None if pen.is_click => self.editor.release(),
            None => {}
        }
    }

    fn paint_through(&mut self, path: &[Point], brush: Brush) {
        match Stroke::through(path, brush) {
            Some(stroke) => self.editor.paint(stroke),
            None => {
                self.notice = Some(Notice::warning(
                    "that line is too long for this brush: zoom in, or make the brush smaller",
                ))
            }
        }
    }

    /// Strokes that the simulation has yet to show, the line being ruled, and the brush.
    pub(super) fn draw_pen(&self, painter: &Painter) {
        let theme = self.settings.theme.colours();
        for stroke in self.editor.strokes_in_flight() {
            let colour = if stroke.brush.ink == Ink::Alive { theme.live } else { theme.background };
            self.draw_stroke(painter, stroke, style::colour(colour));
        }
        let preview = match (&self.field.gesture, self.field.pointer) {
            (Some(Gesture::Pen(Pen { anchor: Some(anchor), cell, brush, .. })), _) => {
                Stroke::through(&[anchor.clone(), cell.clone()], *brush)
            }
            (_, Some(pixel))
                if matches!(self.field.tool, Tool::Draw | Tool::Erase | Tool::Line)
                    && !self.is_pasting() =>
            {
                let shift = painter.ctx().input(|input| input.modifiers.shift);
                Stroke::through(&[self.view.camera.cell_at(pixel)], self.brush(shift))
            }
            _ => None,
        };
        if let Some(stroke) = preview {
            let colour = if stroke.brush.ink == Ink::Alive {
                style::of(painter.ctx()).accent
            } else {
                style::of(painter.ctx()).error
            };
            self.draw_stroke(painter, &stroke, colour.gamma_multiply(0.2));
            if let [(0, span)] = &stroke.spans[..]
                && *span == (0..1)
                && stroke.brush.shift == 0
            {
                let cell = self.field.rect_of(&self.view.camera, &Rect::new(stroke.origin, 1, 1));
                painter.rect_stroke(cell, 0.0, (1.0, colour), egui::StrokeKind::Inside);
            }
        }
    }

    fn draw_stroke(&self, painter: &Painter, stroke: &Stroke, colour: Color32) {
        let mut mesh = egui::Mesh::default();
        for (y, span) in stroke.spans.iter().step_by(stroke.spans.len() / MAX_SPANS_SHOWN + 1) {
            let [corner, end] = [(span.start, *y), (span.end, y + 1)].map(|(x, y)| {
                (&stroke.origin + &Point::new(x, y)).map(|n| n << stroke.brush.shift)
            });
            mesh.add_colored_rect(
                self.field.rect_of(&self.view.camera, &Rect::between(corner, &end)),
                colour,
            );
        }
        painter.add(mesh);
    }
}
