//! What the field says about its cells: Explain, the name under the pointer, and the census.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Align2, FontId, Painter, Pos2, StrokeKind, vec2};

use crate::{
    analysis::{
        Label,
        explain::{Explanation, Fate},
        object_at,
    },
    app::{App, job::Job, style},
    editor::Speed,
    pattern::{Document, Point, Rect},
};

/// In points a cell: the least at which a digit can be read.
pub const EXPLAIN_SIZE: f32 = 12.0;
/// The cells this far round the pointer are watched, in squares that move by half as much.
const NEARBY: u32 = 96;
const NAMING_TIME: Duration = Duration::from_millis(200);
/// Faster than this, a name would be out of date before it was read.
const NAMING_SPEED: Speed = Speed::PerSecond(30);
/// Placing more than this would slow every frame.
const MAX_HIGHLIGHTED: usize = 5000;

type Watched = Arc<(Vec<Rect>, Document)>;

#[derive(Default)]
pub struct Insight {
    pub explains: bool,
    /// What was asked to be explained, and the explanation with the cells that it was made from.
    explained: Option<Rect>,
    explanation: Option<(Watched, Explanation)>,
    /// The cells and the place that were last asked about.
    asked: Option<(Watched, Point)>,
    job: Option<Job<Option<(Label, Rect)>>>,
    pointed: Option<(Label, Rect)>,
}

impl App {
    pub(in crate::app) fn points_per_cell(&self) -> f32 {
        self.view.camera.zoom().exp2() as f32 / self.field.pixels_per_point
    }

    pub(super) fn show_insight(&mut self, painter: &Painter) {
        let is_idle = self.field.gesture.is_none() && self.field.ghost.is_none();
        let pointer =
            painter.ctx().pointer_hover_pos().filter(|_| is_idle && self.field.pointer.is_some());
        let cell = pointer.map(|position| self.cell_at(position));
        let is_readable = self.points_per_cell() >= EXPLAIN_SIZE - 0.01;
        let caption = if self.field.insight.explains && is_readable {
            self.explain(painter, cell.as_ref())
        } else {
            self.name_object(painter, cell)
        };
        self.highlight_census(painter);
        if let Some((position, text)) = pointer.zip(caption) {
            self.caption(
                painter.ctx(),
                "pointed",
                Align2::LEFT_TOP,
                position + vec2(16.0, 20.0),
                &text,
            );
        }
        if self.field.insight.explains && self.field.ghost.is_none() {
            let key = if is_readable {
                "Each number counts live neighbours  ·  + will be born  ·  − will die"
            } else {
                "Zoom in to see why each cell lives or dies"
            };
            self.caption(
                painter.ctx(),
                "key",
                Align2::CENTER_TOP,
                self.field.rect.center_top() + vec2(0.0, 10.0),
                key,
            );
        }
    }

    /// Gives the reason for the cell under the pointer.
    fn explain(&mut self, painter: &Painter, pointed: Option<&Point>) -> Option<String> {
        let (insight, visible) = (&mut self.field.insight, self.view.camera.visible());
        insight
            .explained
            .take_if(|rect| !rect.contains(&visible) || rect.width > 2 * &visible.width + 32);
        let rect = insight.explained.get_or_insert_with(|| visible.widened(8));
        let sources: Vec<_> = Explanation::sources(self.editor.rule(), rect)
            .into_iter()
            .map(|(rect, _)| rect)
            .collect();
        self.editor.watch(sources.clone());
        let status = self.editor.status();
        if let Some(watched) = status.watched.as_ref().filter(|watched| watched.0 == sources)
            && insight.explanation.as_ref().is_none_or(|(old, _)| !Arc::ptr_eq(old, watched))
        {
            insight.explanation =
                Some((watched.clone(), Explanation::new(&watched.1, rect.clone())));
        }
        let (_, explanation) = self
            .field
            .insight
            .explanation
            .as_ref()
            .filter(|(watched, _)| watched.1.generation == status.generation)?;

        let (palette, size) = (style::of(painter.ctx()), self.points_per_cell());
        let on_live = style::colour(self.settings.theme.colours().background);
        // Whole sizes, or a zoom would fill the font's atlas.
        let [digit, sign] =
            [0.6, 0.45].map(|share| FontId::proportional((share * size).round().max(10.0)));
        for (cell, count, fate) in explanation.cells() {
            let square = self.field.rect_of(&self.view.camera, &Rect::new(cell, 1, 1));
            let (fill, ink, mark) = match fate {
                _ if !square.intersects(self.field.rect) => continue,
                Fate::Born => (Some(palette.good.gamma_multiply(0.25)), palette.good, "+"),
                Fate::Dies => (Some(palette.error), on_live, "−"),
                Fate::Survives => (None, on_live, ""),
                Fate::StaysDead => (None, palette.faint, ""),
            };
            painter
                .extend(fill.map(|fill| egui::Shape::rect_filled(square.shrink(1.0), 0.0, fill)));
            let offset = if mark.is_empty() { 0.0 } else { size / 6.0 };
            painter.text(
                square.center() - vec2(offset, 0.0),
                Align2::CENTER_CENTER,
                count,
                digit.clone(),
                ink,
            );
            if !mark.is_empty() {
                painter.text(
                    square.center() + vec2(1.3, -1.0) * offset,
                    Align2::CENTER_CENTER,
                    mark,
                    sign.clone(),
                    ink,
                );
            }
        }
        explanation.reason(pointed?)
    }

    fn name_object(&mut self, painter: &Painter, pointed: Option<Point>) -> Option<String> {
        let is_slow = !self.is_moving()
            || (self.editor.is_running() && self.settings.speed.notch() <= NAMING_SPEED.notch());
        let insight = &mut self.field.insight;
        let Some(cell) = pointed.filter(|_| is_slow && self.view.camera.zoom() >= 0.0) else {
            *insight = Insight { explains: insight.explains, ..Insight::default() };
            self.editor.watch(Vec::new());
            return None;
        };
        let nearby = vec![Rect::new(cell.map(|n| n >> 6 << 6), 64, 64).widened(NEARBY)];
        self.editor.watch(nearby.clone());
        insight.pointed = Job::collect(&mut insight.job).pop().unwrap_or(insight.pointed.take());
        if let Some(watched) =
            self.editor.status().watched.clone().filter(|watched| watched.0 == nearby)
            && insight.job.is_none()
            && insight
                .asked
                .as_ref()
                .is_none_or(|(old, place)| !Arc::ptr_eq(old, &watched) || *place != cell)
        {
            insight.asked = Some((watched.clone(), cell.clone()));
            let (machine, cell, started) = (self.machine.clone(), cell.clone(), Instant::now());
            if watched.1.pattern().cropped(&Rect::new(cell.clone(), 1, 1).widened(2)).is_empty() {
                insight.pointed = None;
            } else {
                insight.job = Some(Job::start(painter.ctx(), move |reporter| {
                    let patience = |_| reporter.is_wanted() && started.elapsed() < NAMING_TIME;
                    reporter.send(object_at(&machine, &watched.1, &cell, &patience).ok().flatten());
                }));
            }
        }
        let is_under = |(_, bounds): &&(Label, Rect)| {
            bounds.widened(1).contains(&Rect::new(cell.clone(), 1, 1))
        };
        Some(insight.pointed.as_ref().filter(is_under)?.0.description())
    }

    fn highlight_census(&self, painter: &Painter) {
        let colour = style::of(painter.ctx()).warning;
        for cells in self.highlighted_places().take(MAX_HIGHLIGHTED) {
            let rect = self.field.rect_of(&self.view.camera, &cells).expand(4.0);
            painter.rect(
                rect,
                4.0,
                colour.gamma_multiply(0.15),
                (1.5, colour),
                StrokeKind::Outside,
            );
        }
    }

    /// Words over the field that the pointer passes through.
    pub(super) fn caption(
        &self,
        ctx: &egui::Context,
        name: &str,
        pivot: Align2,
        position: Pos2,
        text: &str,
    ) {
        let area = egui::Area::new(egui::Id::unique(name))
            .pivot(pivot)
            .fixed_pos(position)
            .interactable(false);
        area.fade_in(false).constrain_to(self.field.rect.shrink(6.0)).show(ctx, |ui| {
            ui.set_max_width((self.field.rect.width() - 40.0).min(if pivot == Align2::LEFT_TOP {
                300.0
            } else {
                560.0
            }));
            egui::Frame::popup(ui.style())
                .inner_margin(vec2(9.0, 5.0))
                .show(ui, |ui| ui.add(egui::Label::new(text).wrap()));
        });
    }
}
