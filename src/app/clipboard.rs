//! Copying and pasting, and the commands that act on the paste or else on the selection.

use std::sync::Arc;

use super::{App, dialogs::Dialog, field::Ghost, files::Departure};
use crate::{
    editor::{Clip, Edit},
    library::Input,
    pattern::{Pattern, Point, Turn},
};

#[derive(Default)]
pub struct Clipboard {
    /// What we last put there. If it comes back, it need not be read again.
    copied: Option<(Arc<str>, Clip)>,
    /// The next text to arrive is to be opened, not pasted.
    pub opening: bool,
}

impl App {
    pub(super) fn ask_for_clipboard(&mut self, ctx: &egui::Context, to_open: bool) {
        self.clipboard.opening = to_open;
        ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
    }

    pub(super) fn take_pasted_text(&mut self, text: String) {
        match self.clipboard.copied.clone().filter(|(copied, _)| **copied == *text) {
            _ if std::mem::take(&mut self.clipboard.opening) => {
                self.depart(Departure::open(Input::Text(text)))
            }
            Some((_, clip)) => self.offer_paste(Input::Text(text), clip),
            None => self.editor.read(Input::Text(text)),
        }
    }

    pub(super) fn take_copy(&mut self, ctx: &egui::Context, clip: Clip, text: String) {
        self.clipboard.copied = Some((text.as_str().into(), clip));
        ctx.copy_text(text);
    }

    pub(super) fn offer_paste(&mut self, input: Input, clip: Clip) {
        match clip.rule {
            Some(rule) if rule.table != self.editor.rule().table => {
                self.dialog = Some(Dialog::OtherRule(input, clip.into()))
            }
            _ => self.float(clip),
        }
    }

    pub(super) fn turn(&mut self, turn: Turn) {
        match &mut self.field.ghost {
            Some(ghost) => ghost.clip.turn(turn),
            None => self.editor.turn_selection(turn),
        }
    }

    pub(super) fn nudge(&mut self, x: i32, y: i32) {
        let by = Point::new(x, y);
        match &mut self.field.ghost {
            Some(ghost) => ghost.clip.move_to(&ghost.clip.frame.corner + &by),
            None => self.editor.move_selection(&by),
        }
    }

    pub(super) fn step_part(&mut self) {
        let Some(ghost) = &mut self.field.ghost else {
            return self.editor.edit_selection(Edit::Step);
        };
        ghost.steps_owed += 1;
        if ghost.steps_owed == 1 {
            self.editor.step_alone(ghost.clip.cells.clone());
        }
    }

    /// The paste may have been moved since it was sent to be stepped, or turned.
    pub(super) fn take_next_phase(&mut self, [sent, next]: &[Pattern; 2]) {
        let Some(Ghost { clip, steps_owed: owed @ 1.., .. }) = &mut self.field.ghost else {
            return;
        };
        if clip.cells.tree().id() == sent.tree().id() {
            clip.cells = next.translated(&(clip.cells.corner() - sent.corner()));
            clip.frame = clip.cells.bounds().unwrap_or(clip.frame.clone());
            *owed -= 1;
        }
        if *owed > 0 {
            self.editor.step_alone(clip.cells.clone());
        }
    }
}
