//! Carrying on when the GPU fails or fills up.

use super::{Simulation, motion::Motion};
use crate::{
    editor::Update,
    engine::{Choice, EngineError, Kind, Machine},
};

impl Simulation {
    /// Gives the error back if it is not one to carry on after, or if that fails too.
    pub(super) fn carry_on_after(&mut self, error: EngineError) -> Result<(), EngineError> {
        match (&error, self.work.present.engine.kind()) {
            (EngineError::Device(_), Kind::Gpu) => self.rebuild()?,
            (EngineError::OutOfGpuMemory, Kind::Gpu)
                if self.work.present.choice != Choice::Auto =>
            {
                self.work.choose(Choice::Auto).map_err(|_| error.clone())?
            }
            _ => return Err(error),
        }
        self.report_setback(&error);
        Ok(())
    }

    pub(super) fn report_setback(&self, error: &EngineError) {
        let message = error.to_string();
        self.link.outbox.send(Update::Warning(format!(
            "{}. The work carries on, with nothing lost",
            message.trim_end_matches(['.', ' '])
        )));
    }

    /// The window has opened a new device, because the last one failed.
    pub(super) fn use_machine(&mut self, machine: Machine) -> Result<(), EngineError> {
        let choice = self.work.present.choice;
        if self.work.present.engine.kind() == Kind::Gpu {
            self.rebuild()?;
        }
        self.work.present.machine = machine;
        self.link.forget_drawn();
        self.work.choose(choice)
    }

    /// Replays from the last snapshot, and then takes up whatever it was doing.
    fn rebuild(&mut self) -> Result<(), EngineError> {
        let (generation, awaited) = (self.work.generation().clone(), self.link.awaiting_arrival);
        self.work.rebuild_without_gpu()?;
        let motion = std::mem::replace(&mut self.motion, Motion::Stopped);
        // An awaited jump is a replay already.
        if awaited || *self.work.generation() == generation {
            self.motion = motion;
        } else {
            self.replay(generation);
            self.interrupted = Some(motion);
        }
        self.changed = true;
        Ok(())
    }
}
