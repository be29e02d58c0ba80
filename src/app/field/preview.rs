//! What a floating paste would come to if it were put down.

use std::time::{Duration, Instant};

use egui::Painter;

use crate::{
    analysis::{Identity, Question, identify},
    app::{App, job::Job, notice::sentence, style},
    editor::{PasteMode, Purpose, Sample},
    numbers::brief,
    pattern::{Pattern, Rect},
};

const PATIENCE: Duration = Duration::from_secs(3);
/// With more cells than this on the field, no answer would come in time.
const MAX_POPULATION: u32 = 100_000;
const ROWS_NAMED: usize = 4;
const MAX_OUTLINED: usize = 2000;

#[derive(Default)]
pub struct Preview {
    /// The cells under the paste.
    field: Option<Sample>,
    asked: Option<(Pattern, PasteMode)>,
    job: Option<Job<Identity>>,
    outcome: Option<Identity>,
}

impl Preview {
    pub fn take_sample(&mut self, sample: Sample) {
        (self.field, self.asked) = (Some(sample), None);
    }

    /// The last answer stays until the next replaces it, so that the words do not flicker.
    pub fn text(&self) -> Option<String> {
        let (identity, start) = (self.outcome.as_ref()?, &self.field.as_ref()?.document.generation);
        Some(match identity.settlement.as_ref().filter(|_| identity.motion.is_none()) {
            Some(end) if end.lifespan == 0 => format!("Nothing meets: {}", end.summary(ROWS_NAMED)),
            Some(end) => format!(
                "Leaves {} at generation {}",
                end.summary(ROWS_NAMED),
                brief(start + end.lifespan, 19)
            ),
            None if identity.motion.is_some() => format!("Makes {}", identity.headline()),
            None => sentence(&identity.headline()),
        })
    }
}

impl App {
    pub(super) fn update_preview(&mut self, ctx: &egui::Context) {
        let status = self.editor.status();
        let is_wanted = !self.is_moving() && status.extent.population <= MAX_POPULATION.into();
        let Some(ghost) = self.field.ghost.as_ref().filter(|ghost| ghost.is_paste && is_wanted)
        else {
            return self.field.preview = Preview::default();
        };
        let (preview, mode) = (&mut self.field.preview, self.settings.paste_mode);
        let is_current = |field: &&Sample| {
            field.revision == status.revision && field.document.generation == status.generation
        };
        match preview.field.as_ref().filter(is_current) {
            None if self.editor.is_at_rest() => self.editor.sample(Purpose::Preview, None),
            Some(field)
                if !preview.asked.as_ref().is_some_and(|(cells, old)| {
                    cells.is_clone_of(&ghost.clip.cells) && *old == mode
                }) =>
            {
                let (machine, clip, document) =
                    (self.machine.clone(), ghost.clip.clone(), field.document.clone());
                preview.asked = Some((clip.cells.clone(), mode));
                preview.job = Some(Job::start(ctx, move |reporter| {
                    let started = Instant::now();
                    let patience = |_| reporter.is_wanted() && started.elapsed() < PATIENCE;
                    let pasted = clip.pasted_on(&document, mode, &machine).ok();
                    let identity = pasted.and_then(|pasted| {
                        identify(&machine, &pasted, Question::WhatIsIt, &patience).ok()
                    });
                    reporter.send(identity.unwrap_or_default());
                }));
            }
            _ => {}
        }
        preview.outcome = Job::collect(&mut preview.job).pop().or(preview.outcome.take());
    }

    /// Whether the outcome shown is of an earlier place of the paste.
    pub fn is_previewing(&self) -> bool {
        self.field.preview.job.is_some()
    }

    /// Outlines what will be left.
    pub(super) fn draw_outcome(&self, painter: &Painter) {
        let outcome = self.field.preview.outcome.as_ref().filter(|_| !self.is_previewing());
        let Some(end) = outcome
            .and_then(|identity| identity.settlement.as_ref())
            .filter(|end| end.lifespan > 0)
        else {
            return;
        };
        let stroke = (1.0, style::of(painter.ctx()).good.gamma_multiply(0.8));
        for cell in end.cells_in(&self.view.camera.visible()).take(MAX_OUTLINED) {
            let square = self.field.rect_of(&self.view.camera, &Rect::new(cell, 1, 1));
            painter.rect_stroke(
                square.shrink(square.width() / 8.0),
                0.0,
                stroke,
                egui::StrokeKind::Inside,
            );
        }
    }
}
