//! A paste that floats over the field until it is put down.

use egui::{Painter, vec2};

use crate::{
    app::{App, commands::Command, notice::Notice, style},
    editor::{Clip, PasteMode},
    engine::{Viewport, draw_pattern},
    numbers::brief,
    pattern::{Pattern, Point},
};

pub struct Ghost {
    pub clip: Clip,
    /// Otherwise it is the selection, being dragged.
    pub is_paste: bool,
    /// It stays after being put down.
    pub is_stamp: bool,
    /// Generations asked for that the simulation has yet to give.
    pub steps_owed: u32,
    /// The cell under the pointer when it was last carried.
    carried_from: Option<Point>,
    /// What the renderer has.
    drawn: Option<(Pattern, Viewport)>,
}

impl Ghost {
    pub fn new(clip: Clip, is_paste: bool) -> Self {
        Self { clip, is_paste, is_stamp: false, steps_owed: 0, carried_from: None, drawn: None }
    }

    pub(super) fn forget_image(&mut self) {
        self.drawn = None;
    }
}

impl App {
    pub(in crate::app) fn is_pasting(&self) -> bool {
        self.field.ghost.as_ref().is_some_and(|ghost| ghost.is_paste)
    }

    /// Puts it under the pointer, or in the middle, and makes sure that it can be seen whole.
    pub(in crate::app) fn float(&mut self, mut clip: Clip) {
        let camera = &self.view.camera;
        let cell =
            camera.cell_at(self.field.pointer.unwrap_or(camera.size.map(|pixels| pixels / 2.0)));
        clip.centre_on(&cell);
        if camera.fitted(&clip.frame).zoom() < camera.zoom().min(4.0) - 0.5 {
            self.view.fit(Some(&clip.frame));
        }
        let carried_from = self.field.pointer.map(|_| cell);
        self.field.ghost = Some(Ghost { carried_from, ..Ghost::new(clip, true) });
        self.notice.take_if(|notice| notice.is_welcome() || notice.is_error());
    }

    /// A nudge lasts until the pointer leaves its cell.
    pub(super) fn carry_ghost(&mut self, cell: &Point) {
        if let Some(Ghost { clip, carried_from, .. }) = &mut self.field.ghost
            && carried_from.replace(cell.clone()).as_ref() != Some(cell)
        {
            clip.centre_on(cell);
        }
    }

    pub(in crate::app) fn put_ghost_down(&mut self, keep: bool) {
        if let Some(ghost) = &self.field.ghost {
            self.editor.paste(&ghost.clip, self.settings.paste_mode);
        }
        self.field.ghost.take_if(|ghost| !keep && !ghost.is_stamp);
    }

    pub(super) fn update_ghost(&mut self) {
        let Some(Ghost { clip, drawn, .. }) = &mut self.field.ghost else {
            return self.renderer.hide_ghost();
        };
        let (cells, viewport) = (&clip.cells, self.view.camera.viewport());
        if !drawn.as_ref().is_some_and(|(old, shown)| old.is_clone_of(cells) && *shown == viewport)
        {
            if let Err(error) = self.renderer.show_ghost(&draw_pattern(cells, &viewport)) {
                self.notice = Some(Notice::error(&error.to_string()));
            }
            *drawn = Some((cells.clone(), viewport));
        }
    }

    pub(super) fn show_ghost(&mut self, painter: &Painter) {
        let Some(Ghost { clip, is_paste, .. }) = &self.field.ghost else { return };
        let outline = (1.0, style::colour(self.settings.theme.colours().ghost).gamma_multiply(0.7));
        painter.rect_stroke(
            self.field.rect_of(&self.view.camera, &clip.frame),
            0.0,
            outline,
            egui::StrokeKind::Outside,
        );
        if !is_paste {
            return;
        }
        let name: String = clip.notes.name.as_deref().unwrap_or("Paste").chars().take(24).collect();
        let summary = format!("{name}  ·  {} alive", brief(clip.cells.population(), 15));
        // Beside the paste, the buttons would run from the pointer.
        let bar = self.floating_bar(
            painter.ctx(),
            "paste",
            self.field.rect.center_top() + vec2(0.0, 10.0),
            &summary,
            |app, ui| {
                for command in Command::ON_CELLS {
                    app.icon_button(ui, command);
                }
                ui.separator();
                for (mode, name, tip) in [
                    (PasteMode::Or, "Or", "Add to what is there"),
                    (PasteMode::Xor, "Xor", "Flip what is there"),
                    (PasteMode::Replace, "Replace", "Clear the rectangle first"),
                ] {
                    ui.selectable_value(&mut app.settings.paste_mode, mode, name)
                        .on_hover_text(format!("{tip}  (Shift+M)"));
                }
                ui.separator();
                if let Some(ghost) = &mut app.field.ghost {
                    ui.toggle_value(&mut ghost.is_stamp, "Stamp")
                        .on_hover_text("Keep it after each click  (or hold Shift)");
                }
                app.icon_button(ui, Command::Cancel);
            },
        );
        if let Some(outcome) = self.field.preview.text() {
            self.caption(
                painter.ctx(),
                "outcome",
                egui::Align2::CENTER_TOP,
                bar.center_bottom() + vec2(0.0, 6.0),
                &outcome,
            );
        }
    }
}
