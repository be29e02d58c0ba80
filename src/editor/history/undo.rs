//! Undo and redo, as stacks of positions.

use super::Position;
use crate::pattern::Rect;

const MAX_STEPS: usize = 5000;
/// Each may be a large pattern.
const MAX_ORIGINS: usize = 12;

#[derive(Clone)]
pub struct Step {
    pub position: Position,
    pub selection: Option<Rect>,
}

#[derive(Default)]
pub struct Undo {
    past: Vec<Step>,
    undone: Vec<Step>,
    /// Where the last undo or redo arrived. Once the work has moved on, there is nothing to redo.
    arrived: Option<Position>,
}

impl Undo {
    /// Something is about to be done at `now`.
    pub fn begin(&mut self, now: Step) {
        self.past.pop_if(|last| last.position == now.position);
        self.past.push(now);
        let same_origin = |a: &Step, b: &Step| a.position.story.shares_origin(&b.position.story);
        let recent: usize =
            self.past.chunk_by(same_origin).rev().take(MAX_ORIGINS).map(<[_]>::len).sum();
        self.past.drain(..self.past.len() - recent.min(MAX_STEPS));
    }

    pub fn can_undo(&self, now: &Position) -> bool {
        self.past.iter().any(|step| step.position != *now)
    }

    pub fn can_redo(&self, now: &Position) -> bool {
        !self.undone.is_empty() && self.arrived.as_ref() == Some(now)
    }

    /// `go` moves the work to a step. If it fails, the stacks still hold that step.
    pub fn undo<E>(&mut self, now: Step, go: impl FnOnce(&Step) -> Result<(), E>) -> Result<(), E> {
        if !self.can_redo(&now.position) {
            self.undone.clear();
        }
        // What was begun here changed nothing.
        self.past.pop_if(|last| last.position == now.position);
        Self::travel(&mut self.past, &mut self.undone, &mut self.arrived, now, go)
    }

    pub fn redo<E>(&mut self, now: Step, go: impl FnOnce(&Step) -> Result<(), E>) -> Result<(), E> {
        if !self.can_redo(&now.position) {
            return Ok(());
        }
        self.past.pop_if(|last| last.position == now.position);
        Self::travel(&mut self.undone, &mut self.past, &mut self.arrived, now, go)
    }

    fn travel<E>(
        from: &mut Vec<Step>,
        to: &mut Vec<Step>,
        arrived: &mut Option<Position>,
        now: Step,
        go: impl FnOnce(&Step) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(step) = from.last() {
            go(step)?;
            *arrived = from.pop().map(|step| step.position);
            to.push(now);
        }
        Ok(())
    }
}
