//! The journal: an origin, then edits stamped with their generations. It is immutable, so undo,
//! snapshots and the autosave all hold on to places in it, and branches share their past.

use std::{path::PathBuf, sync::Arc};

use num_bigint::BigUint;

use super::Edit;
use crate::pattern::{Document, Notes};

#[derive(Debug, Default)]
pub struct Origin {
    pub document: Document,
    pub file: Option<PathBuf>,
}

pub struct Entry {
    before: Option<Arc<Entry>>,
    /// How many entries there are, up to and with this one.
    count: usize,
    pub generation: BigUint,
    pub edit: Edit,
}

impl Drop for Entry {
    /// A long journal would overflow the stack if each entry dropped the one before.
    fn drop(&mut self) {
        let mut before = self.before.take();
        while let Some(mut entry) = before.and_then(Arc::into_inner) {
            before = entry.before.take();
        }
    }
}

#[derive(Clone, Default)]
pub struct Story {
    pub origin: Arc<Origin>,
    last: Option<Arc<Entry>>,
}

impl PartialEq for Story {
    fn eq(&self, other: &Self) -> bool {
        let last = |story: &Self| story.last.as_ref().map(Arc::as_ptr);
        self.shares_origin(other) && last(self) == last(other)
    }
}

impl Story {
    pub fn new(origin: Origin) -> Self {
        Self { origin: Arc::new(origin), last: None }
    }

    pub fn shares_origin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin)
    }

    pub fn len(&self) -> usize {
        self.last.as_ref().map_or(0, |entry| entry.count)
    }

    pub fn is_empty(&self) -> bool {
        self.last.is_none()
    }

    pub fn last(&self) -> Option<&Entry> {
        self.last.as_deref()
    }

    pub fn then(&self, generation: BigUint, edit: Edit) -> Self {
        let entry = Entry { before: self.last.clone(), count: self.len() + 1, generation, edit };
        Self { origin: self.origin.clone(), last: Some(Arc::new(entry)) }
    }

    pub fn without_last(&self) -> Self {
        Self {
            origin: self.origin.clone(),
            last: self.last().and_then(|entry| entry.before.clone()),
        }
    }

    /// The story with no edit, with one, and so on up to itself.
    pub fn beginnings(&self) -> Vec<Self> {
        let shorter = |story: &Self| (!story.is_empty()).then(|| story.without_last());
        let mut beginnings: Vec<_> = std::iter::successors(Some(self.clone()), shorter).collect();
        beginnings.reverse();
        beginnings
    }
}

/// All that undo restores. The cells there are those after every edit up to and at the generation.
#[derive(Clone, Default, PartialEq)]
pub struct Position {
    /// It may go on beyond the generation.
    pub story: Story,
    pub generation: BigUint,
    pub notes: Arc<Notes>,
}

impl Position {
    pub fn start_of(origin: Origin) -> Self {
        let (generation, notes) =
            (origin.document.generation.clone(), Arc::new(origin.document.notes.clone()));
        Self { story: Story::new(origin), generation, notes }
    }
}
