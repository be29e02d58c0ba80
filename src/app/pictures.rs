//! Exporting the selection, or else the view, as a picture or an animation.

use std::path::PathBuf;

use super::{App, job::Job, notice::Notice};
use crate::{
    editor::{Purpose, Sample, Speed},
    render::export::{Film, Picture, Zoom, export},
    rule::Grid,
};

/// As quick as a GIF plays.
const MOST_FRAMES_PER_SECOND: u32 = 50;

#[derive(Default)]
pub struct Pictures {
    /// Waits for its cells.
    wanted: Option<(Picture, PathBuf)>,
    job: Option<Job<Notice>>,
}

impl Pictures {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn cancel(&mut self) {
        *self = Self::default();
    }

    /// A half-written file would be left behind if the program ended first.
    pub fn finish(&mut self) {
        self.job.take().into_iter().for_each(Job::cancel_and_wait);
    }
}

impl App {
    pub(super) fn export(&mut self, path: PathBuf, is_animated: bool) {
        let frames_per_second = match self.settings.speed {
            Speed::PerSecond(rate) => rate.min(MOST_FRAMES_PER_SECOND),
            Speed::Max => MOST_FRAMES_PER_SECOND,
        };
        let film = is_animated.then_some(Film { generations: None, step: 1, frames_per_second });
        let (selection, camera) = (self.editor.selection().cloned(), &self.view.camera);
        let (area, zoom) = match &selection {
            // Framed to hold all that it does.
            Some(_) if is_animated => (None, None),
            Some(rect) => (Some(rect.clone()), None),
            None => (Some(camera.visible()), Some(Zoom::near(camera.zoom()))),
        };
        let picture = Picture {
            look: self.look(),
            area: area.clone(),
            size: None,
            zoom,
            start: Default::default(),
            film,
        };
        self.pictures.wanted = Some((picture, path));
        self.editor.sample(Purpose::Picture, if is_animated { selection } else { area });
    }

    pub(super) fn start_export(
        &mut self,
        ctx: &egui::Context,
        Sample { mut document, rect, .. }: Sample,
    ) {
        let Some((picture, path)) = self.pictures.wanted.take() else { return };
        if rect.is_some() {
            document.rule.grid = Grid::default();
        }
        let machine = self.machine.clone();
        self.pictures.job = Some(Job::start_on_all_cores(ctx, move |reporter| {
            reporter.send(
                match export(&machine, &document, &picture, &path, &|_| reporter.is_wanted()) {
                    Ok(plan) => Notice::done(&format!("wrote {}: {plan}", path.display())),
                    Err(error) => {
                        Notice::error(&format!("cannot write {}: {error}", path.display()))
                    }
                },
            );
        }));
    }

    pub(super) fn attend_to_pictures(&mut self) {
        self.notice = Job::collect(&mut self.pictures.job).pop().or(self.notice.take());
    }
}
