//! What engines run on, and starting them there.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use super::{
    Choice, Engine, EngineError, Kind,
    gpu::{GpuStore, Tuning},
    tiles::{Schedule, TileEngine},
};
use crate::{
    device::{DeviceError, Gpu},
    pattern::Document,
};

/// Clones share one GPU, which is opened when it is first needed.
#[derive(Clone, Default)]
pub struct Machine {
    gpu: Arc<OnceLock<Result<Gpu, DeviceError>>>,
    /// The most bytes that an engine may use, instead of a safe share of what there is.
    memory: Option<u64>,
}

/// What an engine runs on.
#[derive(Clone, Debug)]
pub struct Hardware {
    pub name: String,
    /// It poses as a GPU, but is the processor.
    pub software: bool,
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let warning = if self.software { ", a software adapter and not a GPU" } else { "" };
        write!(f, "{}{warning}", self.name)
    }
}

impl Machine {
    pub fn new(memory: Option<u64>) -> Self {
        Self { memory, ..Self::default() }
    }

    pub fn with_gpu(self, gpu: Gpu) -> Self {
        Self { gpu: Arc::new(OnceLock::from(Ok(gpu))), ..self }
    }

    pub fn gpu(&self) -> Result<&Gpu, DeviceError> {
        self.gpu.get_or_init(Gpu::open_headless).as_ref().map_err(Clone::clone)
    }

    pub fn hardware(&self, kind: Kind) -> Result<Hardware, DeviceError> {
        match kind {
            Kind::Gpu => {
                self.gpu().map(|gpu| Hardware { name: gpu.name(), software: gpu.is_software() })
            }
        }
    }

    pub fn start(
        &self,
        choice: Choice,
        document: &Document,
    ) -> Result<Box<dyn Engine>, EngineError> {
        let kind = match choice {
            Choice::Auto => Kind::Gpu,
            Choice::Pinned(kind) => kind,
        };
        self.start_scheduled(kind, document, Schedule::default())
    }

    pub fn start_scheduled(
        &self,
        kind: Kind,
        document: &Document,
        schedule: Schedule,
    ) -> Result<Box<dyn Engine>, EngineError> {
        Ok(match kind {
            Kind::Gpu => {
                let gpu = self.gpu()?;
                let mut tuning = Tuning::of(gpu);
                tuning.memory = self.memory.unwrap_or(tuning.memory);
                let store = GpuStore::new(gpu, document.rule, tuning)?;
                Box::new(TileEngine::new(store, document, schedule)?)
            }
        })
    }
}
