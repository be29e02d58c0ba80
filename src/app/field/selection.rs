//! Making, resizing and moving the selection.

use egui::{CursorIcon, Painter, Pos2, vec2};

use super::{Gesture, Ghost};
use crate::{
    app::{App, commands::Command, style},
    editor::Clip,
    numbers::brief,
    pattern::{Point, Rect},
};

/// How near an edge the pointer must be to take hold of it, in points.
const GRIP: f32 = 5.0;

pub enum Drag {
    /// Between two opposite cells. The second follows the pointer along the free axes.
    Stretch {
        fixed: Point,
        loose: Point,
        free: [bool; 2],
        moved: bool,
    },
    Move {
        grabbed: Point,
        by: Point,
    },
}

impl App {
    /// Which edges are at `position`, each way: `false` for the left or top one. `None` outside.
    fn edges_at(&self, position: Pos2) -> Option<[Option<bool>; 2]> {
        let rect = self.field.rect_of(&self.view.camera, self.editor.selection()?);
        let edge = |axis: usize| {
            // A thin selection keeps a middle to move it by.
            let inward = GRIP.min(rect.size()[axis] / 4.0);
            (position[axis] < rect.min[axis] + inward)
                .then_some(false)
                .or((position[axis] > rect.max[axis] - inward).then_some(true))
        };
        rect.expand(GRIP).contains(position).then(|| [edge(0), edge(1)])
    }

    pub(super) fn selection_cursor(&self, position: Pos2) -> CursorIcon {
        match self.edges_at(position) {
            None => CursorIcon::Crosshair,
            Some([None, None]) => CursorIcon::Move,
            Some([Some(_), None]) => CursorIcon::ResizeHorizontal,
            Some([None, Some(_)]) => CursorIcon::ResizeVertical,
            Some([x, y]) if x == y => CursorIcon::ResizeNwSe,
            Some(_) => CursorIcon::ResizeNeSw,
        }
    }

    pub(super) fn start_selecting(&mut self, position: Pos2) -> Drag {
        let cell = self.cell_at(position);
        match (self.edges_at(position), self.editor.selection().cloned()) {
            (Some([None, None]), _) => {
                if self.editor.is_running() {
                    self.editor.stop();
                }
                self.editor.copy_selection(false);
                Drag::Move { grabbed: cell, by: Point::default() }
            }
            (Some(edges), Some(rect)) => {
                let (mut fixed, mut loose) = (rect.corner.clone(), rect.end().map(|n| n - 1));
                if edges[0] == Some(false) {
                    std::mem::swap(&mut fixed.x, &mut loose.x);
                }
                if edges[1] == Some(false) {
                    std::mem::swap(&mut fixed.y, &mut loose.y);
                }
                Drag::Stretch { fixed, loose, free: edges.map(|edge| edge.is_some()), moved: true }
            }
            _ => Drag::Stretch { fixed: cell.clone(), loose: cell, free: [true; 2], moved: false },
        }
    }

    pub(super) fn drag_selection(&mut self, drag: &mut Drag, cell: Point) {
        match drag {
            Drag::Stretch { fixed, loose, free, moved } => {
                *moved |= cell != *loose;
                *loose = Point {
                    x: if free[0] { cell.x } else { loose.x.clone() },
                    y: if free[1] { cell.y } else { loose.y.clone() },
                };
                if *moved {
                    self.editor.select(Some(Rect::new(fixed.clone(), 1, 1).union(&Rect::new(
                        loose.clone(),
                        1,
                        1,
                    ))));
                }
            }
            Drag::Move { grabbed, by } => {
                *by = &cell - grabbed;
                if let Some((ghost, rect)) = self.field.ghost.as_mut().zip(self.editor.selection())
                {
                    ghost.clip.move_to(&rect.corner + by);
                }
            }
        }
    }

    /// The selected cells have arrived, to be shown while they are dragged.
    pub(in crate::app) fn lift_cells(&mut self, mut clip: Clip) {
        if let Some(Gesture::Selecting(Drag::Move { by, .. })) = &self.field.gesture {
            clip.move_to(&clip.frame.corner + by);
            self.field.ghost = Some(Ghost::new(clip, false));
        }
    }

    pub(super) fn finish_selecting(&mut self, drag: &Drag) {
        self.field.ghost.take_if(|ghost| !ghost.is_paste);
        match drag {
            Drag::Stretch { moved: false, .. } => self.editor.select(None),
            Drag::Move { by, .. } if *by != Point::default() => self.editor.move_selection(by),
            _ => {}
        }
    }

    pub(super) fn show_selection(&mut self, painter: &Painter) {
        use Command::{Clear, Copy, RandomFill, Shrink};
        let Some(cells) = self.editor.selection() else { return };
        let rect = self.field.rect_of(&self.view.camera, cells);
        painter.rect(
            rect,
            0.0,
            style::of(painter.ctx()).accent.gamma_multiply(0.09),
            (1.0, style::of(painter.ctx()).accent),
            egui::StrokeKind::Outside,
        );
        for corner in [rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()] {
            painter.rect_filled(
                egui::Rect::from_center_size(corner, vec2(5.0, 5.0)),
                1.0,
                style::of(painter.ctx()).accent,
            );
        }
        if self.field.ghost.is_some() || !rect.intersects(self.field.rect) {
            return;
        }
        let population = self
            .editor
            .status()
            .selected
            .as_ref()
            .map_or("…".to_owned(), |count| brief(count, 15));
        let summary = format!(
            "{} × {}  ·  {population} alive",
            brief(&cells.width, 11),
            brief(&cells.height, 11)
        );
        let dragging = self.field.gesture.is_some();
        let below = rect.intersect(self.field.rect).center_bottom() + vec2(0.0, 10.0);
        let place = if below.y + 50.0 < self.field.rect.bottom() {
            below
        } else {
            egui::pos2(below.x, rect.top() - 50.0)
        };
        self.floating_bar(
            painter.ctx(),
            if dragging { "size" } else { "selection" },
            place,
            &summary,
            |app, ui| {
                if !dragging {
                    for command in
                        Command::ON_CELLS.into_iter().chain([Shrink, Copy, Clear, RandomFill])
                    {
                        app.icon_button(ui, command);
                    }
                    let density =
                        egui::DragValue::new(&mut app.settings.density).range(1..=100).suffix("%");
                    let density = ui.add(density).on_hover_text("The density of a random fill");
                    density.widget_info(|| {
                        egui::WidgetInfo::labeled(egui::Role::SpinButton, true, "Density")
                    });
                }
            },
        );
    }
}
