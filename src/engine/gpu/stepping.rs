//! One step, cut into slices short enough for a frame to get its turn on the queue.

use super::{
    GpuStore, MAX_GROUPS,
    atlas::MAX_PAGES,
    passes::Pass,
    recorder::{Dispatch, Groups, Params},
};
use crate::engine::{
    EngineError,
    tiles::{Step, Wake},
};

/// What an indirect dispatch costs even if it is empty, in tiles.
const DISPATCH_COST: usize = 1;

#[derive(Clone, Copy)]
pub struct Progress {
    tiles_per_slice: usize,
    slices_per_page: usize,
    next_slice: usize,
}

impl GpuStore {
    /// Records slices until a submission is full or the step is complete, and tells which.
    pub(super) fn continue_step(&mut self, step: Step) -> Result<bool, EngineError> {
        let mut progress = match self.progress {
            Some(progress) => progress,
            None => self.list_awake_tiles(step.wake)?,
        };
        let expected = if step.wake == Wake::Changed { self.expected_awake } else { usize::MAX };
        let plan = self.atlas.plan();
        loop {
            let slice = progress.next_slice;
            let page = slice / progress.slices_per_page;
            let skipped = slice % progress.slices_per_page * progress.tiles_per_slice;
            let first = (page << self.atlas.page_shift()) + skipped;
            if first >= self.atlas.slots() {
                self.progress = None;
                self.atlas.swap_copies();
                return Ok(true);
            } else if self.recorder.is_full() {
                self.progress = Some(progress);
                self.recorder.submit_and_keep_pace()?;
                return Ok(false);
            }
            let params = Params {
                first: first as u32,
                a: step.generations,
                b: step.backgrounds,
                ..Params::default()
            };
            let groups =
                Groups::Indirect(&plan, ((MAX_PAGES + 3 * slice) * size_of::<u32>()) as u64);
            self.dispatch(Pass::Step, Dispatch { params, page, io: None, groups })?;
            let tiles = expected.saturating_sub(skipped).min(self.atlas.slots() - first);
            self.recorder.add_cost(tiles.min(progress.tiles_per_slice) + DISPATCH_COST);
            progress.next_slice += 1;
        }
    }

    fn list_awake_tiles(&mut self, wake: Wake) -> Result<Progress, EngineError> {
        let slots = self.atlas.slots();
        let tiles_per_slice = self.recorder.quota().min(MAX_GROUPS);
        let slices_per_page = slots.min(1 << self.atlas.page_shift()).div_ceil(tiles_per_slice);
        let io = self.atlas.start_plan();
        let params = Params {
            first: 0,
            count: slots as u32,
            a: wake as u32,
            b: tiles_per_slice as u32,
            c: slices_per_page as u32,
        };
        self.dispatch(Pass::Wake, Dispatch::direct(params, Some(&io), slots.div_ceil(64) as u32))?;
        Ok(Progress { tiles_per_slice, slices_per_page, next_slice: 0 })
    }
}
