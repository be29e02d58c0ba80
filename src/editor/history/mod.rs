//! The open work: a journal, and an engine at some point of it.
//!
//! Undo, going back and recovery are all one thing: start from the nearest snapshot and replay.

mod carry;
mod edit;
mod plot;
mod snapshots;
mod story;
mod undo;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use num_bigint::BigUint;

pub use edit::{Edit, PasteMode, Present, can_fill};
pub use plot::Timeline;
pub use snapshots::Snapshot;
pub use story::{Entry, Origin, Position, Story};
pub use undo::{Step, Undo};

use crate::{
    engine::{Attendant, Choice, EngineError, Kind, Machine},
    pattern::{Document, Ink, Notes, Rect},
};
use plot::Plot;
use snapshots::Snapshots;

/// What copying a tile engine's cells out takes, for each byte that it holds.
const NANOSECONDS_PER_BYTE: u64 = 1;

pub struct Work {
    pub present: Present,
    pub notes: Arc<Notes>,
    /// The journal with no edit, with one, and so on.
    stories: Vec<Story>,
    /// Which of those the engine has. Later edits are made again when their generation is reached.
    applied: usize,
    snapshots: Snapshots,
    /// Of the last snapshot of HashLife, whose size says nothing of that.
    hashlife_cost: Duration,
    plot: Plot,
    /// With the generation at which it was put down.
    carried: Option<(BigUint, carry::Carried)>,
}

impl Work {
    pub fn new(machine: &Machine, choice: Choice) -> Result<Self, EngineError> {
        Ok(Self {
            present: Present::new(machine, choice, &Document::default())?,
            notes: Arc::default(),
            stories: vec![Story::default()],
            applied: 0,
            snapshots: Snapshots::new((machine.memory() / 8).min(1 << 30)),
            hashlife_cost: Duration::ZERO,
            plot: Plot::default(),
            carried: None,
        })
    }

    pub fn generation(&self) -> &BigUint {
        self.present.engine.generation()
    }

    pub fn story(&self) -> &Story {
        &self.stories[self.stories.len() - 1]
    }

    /// Without the edits of later generations.
    pub fn story_so_far(&self) -> &Story {
        &self.stories[self.applied]
    }

    /// The story as far as the first generation.
    pub fn opening(&self) -> &Story {
        let first = &self.story().origin.document.generation;
        &self.stories[self
            .stories
            .partition_point(|story| story.last().is_none_or(|entry| entry.generation <= *first))
            - 1]
    }

    pub fn position(&self) -> Position {
        Position {
            story: self.story().clone(),
            generation: self.generation().clone(),
            notes: self.notes.clone(),
        }
    }

    pub fn document(&mut self) -> Result<Document, EngineError> {
        Ok(Document { notes: Notes::clone(&self.notes), ..self.present.document()? })
    }

    /// Moves the present to another engine. If that cannot take it, nothing changes.
    pub fn choose(&mut self, choice: Choice) -> Result<(), EngineError> {
        let document = self.present.document()?;
        self.present = Present::new(&self.present.machine, choice, &document)?;
        Ok(())
    }

    /// Leaves an engine whose cells are gone, for the latest point before the present whose cells are at hand.
    pub fn rebuild_without_gpu(&mut self) -> Result<(), EngineError> {
        let (snapshot, machine) = (self.latest_snapshot(), self.present.machine.without_gpu());
        let document =
            snapshot.map_or(&self.story().origin.document, |snapshot| &snapshot.document);
        (self.present, self.applied) = (
            Present::new(&machine, Choice::Auto, document)?,
            snapshot.map_or(0, |snapshot| snapshot.story.len()),
        );
        self.apply_due_edits()
    }

    /// Makes an edit, which replaces any that came later. `continues` joins it to the same stroke.
    pub fn edit(&mut self, edit: Edit, continues: bool) -> Result<Option<Rect>, EngineError> {
        let started = Instant::now();
        let generation = self.generation().clone();
        let last = self
            .carried
            .take()
            .filter(|(when, last)| *when == generation && last.story == *self.story_so_far());
        let (edit, carried) =
            match carry::carry(&mut *self.present.engine, &edit, last.map(|(_, last)| last))? {
                Some((edit, carried)) => (edit, Some(carried)),
                None => (edit, None),
            };
        let outcome = self.present.apply(&edit)?;
        self.stories.truncate(self.applied + 1);
        let story = match (
            self.story()
                .last()
                .filter(|last| continues && last.generation == generation)
                .map(|last| &last.edit),
            edit,
        ) {
            (Some(Edit::Paint(earlier, earlier_ink)), Edit::Paint(brush, ink))
                if *earlier_ink == ink =>
            {
                let joined = Edit::Paint(earlier.painted(&brush, Ink::Alive), ink);
                self.stories.pop();
                self.story().then(generation, joined)
            }
            (_, edit) => self.story().then(generation, edit),
        };
        self.plot.forget_from(self.present.engine.generation());
        self.applied = self.stories.len();
        self.carried = carried.map(|carried| (self.generation().clone(), carried.after(&story)));
        self.stories.push(story);
        self.note_work(started);
        Ok(outcome)
    }

    /// As [`crate::engine::Engine::advance`], but no further than the next edit.
    pub fn advance(
        &mut self,
        target: &BigUint,
        budget: Duration,
        attend: &mut Attendant<'_>,
    ) -> Result<(), EngineError> {
        let started = Instant::now();
        let next_edit = next_entry(&self.stories, self.applied).map(|entry| &entry.generation);
        self.present.engine.advance(
            next_edit.map_or(target, |edit| edit.min(target)),
            budget,
            attend,
        )?;
        self.apply_due_edits()?;
        self.note_work(started);
        Ok(())
    }

    /// Goes to the latest point on the way to `position` whose cells are at hand. Advancing to its
    /// generation then does the rest.
    pub fn seek(&mut self, position: &Position) -> Result<(), EngineError> {
        let stories = position.story.beginnings();
        let stay = progress(&stories, &position.generation, self.story_so_far(), self.generation());
        if stay.is_none() {
            self.snapshot_if_worthwhile();
        }
        let snapshot = self.best_snapshot(&stories, &position.generation);
        let document =
            snapshot.map_or(&position.story.origin.document, |snapshot| &snapshot.document).clone();
        let best =
            (document.generation.clone(), snapshot.map_or(0, |snapshot| snapshot.story.len()));
        if stay.is_none_or(|stay| stay < best) {
            self.present.load(&document)?;
            self.applied = best.1;
            self.snapshots.note_return();
        }

        let shared = self.stories.iter().zip(&stories).take_while(|(old, new)| old == new).count();
        let partings = [&self.stories, &stories]
            .map(|stories| stories.get(shared).map(|s| s.last().map(|entry| &entry.generation)));
        if let Some(parting) = partings.into_iter().flatten().min() {
            self.plot.forget_from(parting.unwrap_or(&BigUint::ZERO));
        }
        if shared == 0 {
            self.hashlife_cost = Duration::ZERO;
            let wanted = [&self.stories[0], &position.story];
            self.snapshots
                .retain(|snapshot| wanted.iter().any(|story| story.shares_origin(&snapshot.story)));
        }
        (self.stories, self.notes) = (stories, position.notes.clone());
        let started = Instant::now();
        self.apply_due_edits()?;
        self.snapshots.note_work(started.elapsed());
        Ok(())
    }

    /// Offers cells that were kept from an earlier run of the program.
    pub fn adopt(&mut self, snapshot: Snapshot) {
        let bytes = snapshot.document.pattern().bytes();
        self.snapshots.add(snapshot, bytes);
    }

    /// The latest one that the present follows from.
    pub fn latest_snapshot(&self) -> Option<&Snapshot> {
        self.best_snapshot(&self.stories, self.generation())
    }

    fn best_snapshot(&self, stories: &[Story], goal: &BigUint) -> Option<&Snapshot> {
        let rank = |snapshot: &Snapshot| {
            progress(stories, goal, &snapshot.story, &snapshot.document.generation)
        };
        self.snapshots
            .iter()
            .filter(|snapshot| rank(snapshot).is_some())
            .max_by_key(|snapshot| rank(snapshot))
    }

    /// At a moment that the user is likely to come back to.
    pub fn snapshot_if_worthwhile(&mut self) {
        if self.snapshots.is_worthwhile(self.snapshot_cost()) {
            self.snapshot();
        }
    }

    pub fn record_population(&mut self, population: &BigUint) {
        self.plot.record(self.present.engine.generation(), population);
    }

    pub fn timeline(&mut self) -> Timeline {
        let edits = self.stories.iter().filter_map(Story::last).map(|entry| &entry.generation);
        self.plot.timeline(&self.stories[0].origin.document.generation, edits)
    }

    fn apply_due_edits(&mut self) -> Result<(), EngineError> {
        while let Some(entry) = next_entry(&self.stories, self.applied)
            && entry.generation == *self.present.engine.generation()
        {
            self.present.apply(&entry.edit)?;
            self.applied += 1;
        }
        Ok(())
    }

    fn note_work(&mut self, started: Instant) {
        self.snapshots.note_work(started.elapsed());
        if self.snapshots.is_due(self.snapshot_cost()) {
            self.snapshot();
        }
    }

    fn snapshot_cost(&self) -> Duration {
        match self.present.engine.kind() {
            Kind::HashLife => self.hashlife_cost,
            _ => Duration::from_nanos(NANOSECONDS_PER_BYTE * self.present.engine.memory()),
        }
    }

    fn snapshot(&mut self) {
        let started = Instant::now();
        // Without it, going back only takes longer.
        if let Ok(document) = self.present.document() {
            self.adopt(Snapshot { story: self.story_so_far().clone(), document });
        }
        if self.present.engine.kind() == Kind::HashLife {
            // Were it too high for another snapshot, it would never be measured again.
            self.hashlife_cost = started.elapsed().min(snapshots::LONGEST.mul_f64(0.9));
        }
    }
}

fn next_entry(stories: &[Story], applied: usize) -> Option<&Entry> {
    stories.get(applied + 1).and_then(Story::last)
}

/// How far `story` at `generation` is along `stories` towards `goal`, if it is on the way at all.
fn progress(
    stories: &[Story],
    goal: &BigUint,
    story: &Story,
    generation: &BigUint,
) -> Option<(BigUint, usize)> {
    let before_next =
        next_entry(stories, story.len()).is_none_or(|next| *generation <= next.generation);
    (stories.get(story.len()) == Some(story) && generation <= goal && before_next)
        .then(|| (generation.clone(), story.len()))
}
