//! Identify and Run until settled: asking in the background, and holding the answer while it is true.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use num_bigint::BigUint;

use super::{App, Side, job::Job, notice::Notice};
use crate::{
    analysis::{Identity, Kind, Motion, Question, identify},
    editor::{Purpose, Revision, Sample},
    pattern::Rect,
    rule::Grid,
};

/// Identify gives up after this. Run until settled goes on until it is stopped.
const PATIENCE: Duration = Duration::from_secs(30);
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Study {
    job: Option<Job<Report>>,
    /// How many generations the job has seen.
    pub progress: u64,
    pub answer: Option<Answer>,
    /// Follow what is found, if it moves.
    wants_to_follow: bool,
}

enum Report {
    Seen(u64),
    Done(Box<Answer>),
}

pub struct Answer {
    pub identity: Identity,
    pub question: Question,
    /// What was asked about.
    pub generation: BigUint,
    pub rect: Option<Rect>,
    revision: Revision,
    /// The row of the census that is lit up on the field.
    pub highlighted: Option<usize>,
    pub period_map: Option<egui::TextureHandle>,
}

impl Study {
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn cancel(&mut self) {
        (self.job, self.wants_to_follow) = (None, false);
    }

    pub fn motion(&self) -> Option<Motion> {
        self.answer.as_ref()?.identity.motion.filter(|motion| motion.is_moving())
    }
}

impl App {
    /// Of the paste, or else the selection, or else the whole pattern.
    pub(super) fn identify(&mut self, ctx: &egui::Context) {
        self.side = Some(Side::Inspect);
        let Some(ghost) = &self.field.ghost else {
            return self
                .editor
                .sample(Purpose::Ask(Question::WhatIsIt), self.editor.selection().cloned());
        };
        let document = crate::pattern::Document::new(ghost.clip.cells.clone(), self.editor.rule());
        let (revision, rect) =
            (self.editor.status().revision.clone(), Some(ghost.clip.frame.clone()));
        self.start_study(ctx, Question::WhatIsIt, Sample { document, revision, rect });
    }

    pub(super) fn run_until_settled(&mut self) {
        self.side = Some(Side::Inspect);
        self.editor.stop();
        self.editor.sample(Purpose::Ask(Question::HowDoesItEnd), None);
    }

    pub(super) fn toggle_following(&mut self, ctx: &egui::Context) {
        match self.study.motion() {
            _ if self.view.following().is_some() => self.view.follow(None),
            Some(motion) => self.follow(motion),
            None => {
                self.study.wants_to_follow = true;
                self.identify(ctx);
            }
        }
    }

    /// It may have flown out of sight since it was identified.
    fn follow(&mut self, motion: Motion) {
        let status = self.editor.status();
        let Some(answer) = &self.study.answer else { return };
        let flown =
            &motion.distance(&status.generation, 0) - &motion.distance(&answer.generation, 0);
        let selected =
            answer.rect.as_ref().map(|rect| Rect { corner: &rect.corner + &flown, ..rect.clone() });
        let ship = selected
            .or(status.extent.bounds.clone())
            .filter(|_| answer.identity.kind == Kind::Spaceship);
        if let Some(ship) =
            ship.filter(|ship| ship.intersection(&self.view.camera.visible()).is_none())
        {
            self.view.camera = self.view.camera.fitted(&ship);
        }
        self.view.follow(Some((status.generation.clone(), motion)));
    }

    /// Where the objects of the census's highlighted row are now, if they have formed.
    pub(super) fn highlighted_places(&self) -> impl Iterator<Item = Rect> {
        let places = || {
            let (answer, now) = (self.study.answer.as_ref()?, &self.editor.status().generation);
            let end = answer
                .identity
                .settlement
                .as_ref()
                .filter(|end| *now >= &answer.generation + end.lifespan)?;
            Some(end.census.get(answer.highlighted?)?.places(&(now - &answer.generation)))
        };
        places().into_iter().flatten()
    }

    pub(super) fn start_study(&mut self, ctx: &egui::Context, question: Question, sample: Sample) {
        let (machine, Sample { mut document, revision, rect }) = (self.machine.clone(), sample);
        if rect.is_some() {
            document.rule.grid = Grid::default();
        }
        (self.study.answer, self.study.progress) = (None, 0);
        self.study.job = Some(Job::start_on_all_cores(ctx, move |reporter| {
            let (started, reported) = (Instant::now(), Cell::new(Instant::now()));
            let patience = |seen| {
                if reported.get().elapsed() > REPORT_INTERVAL {
                    reported.set(Instant::now());
                    reporter.send(Report::Seen(seen));
                }
                reporter.is_wanted()
                    && (question == Question::HowDoesItEnd || started.elapsed() < PATIENCE)
            };
            let identity = identify(&machine, &document, question, &patience).unwrap_or_default();
            let (generation, highlighted, period_map) = (document.generation, None, None);
            reporter.send(Report::Done(
                Answer { identity, question, generation, rect, revision, highlighted, period_map }
                    .into(),
            ));
        }));
    }

    pub(super) fn attend_to_study(&mut self) {
        for report in Job::collect(&mut self.study.job) {
            match report {
                Report::Seen(generations) => self.study.progress = generations,
                Report::Done(answer) => {
                    // Its thread may linger, and the answer would then move up when it ends.
                    self.study.job = None;
                    self.take_answer(*answer);
                }
            }
        }
        // The status lags behind the request that took the sample.
        if !self.editor.is_awaiting_sample() {
            self.study.answer.take_if(|answer| answer.revision != self.editor.status().revision);
        }
    }

    fn take_answer(&mut self, answer: Answer) {
        let is_current =
            answer.revision == self.editor.status().revision || self.editor.is_awaiting_sample();
        if !is_current {
            return self.notice =
                Some(Notice::warning("the pattern changed while it was being identified"));
        } else if answer.question == Question::HowDoesItEnd {
            match (&answer.identity.settlement, answer.identity.kind) {
                (Some(end), _) => {
                    self.editor.go_to(&answer.generation + end.lifespan);
                    let ash = end.census.iter().filter(|row| row.label.velocity.is_none());
                    let ash = ash
                        .flat_map(|row| row.places(&end.lifespan.into()))
                        .reduce(|all, one| all.union(&one));
                    ash.or(end.cells.bounds()).iter().for_each(|rect| self.view.reveal(rect));
                }
                (_, Kind::Gun | Kind::Puffer | Kind::Rake | Kind::Wickstretcher) => {
                    self.notice = Some(Notice::warning(&format!(
                        "this never settles: it is {}",
                        answer.identity.headline()
                    )))
                }
                _ => {}
            }
        }
        self.study.answer = Some(answer);
        if std::mem::take(&mut self.study.wants_to_follow) {
            match self.study.motion() {
                Some(motion) => self.follow(motion),
                None => {
                    self.notice = Some(Notice::warning(
                        "nothing here moves as one: select a ship to follow it",
                    ))
                }
            }
        }
    }
}
