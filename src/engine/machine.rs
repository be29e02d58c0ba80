//! What engines run on, and starting them there.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use fearless_simd::Level;

use super::{
    Choice, Engine, EngineError, Kind,
    auto::Auto,
    cpu::CpuStore,
    gpu::{GpuStore, Kernel, Tuning},
    hashlife::HashLife,
    tiles::{Schedule, TileEngine},
};
use crate::{
    device::{self, DeviceError, Gpu},
    pattern::{Document, Pattern},
    rule::Rule,
};

/// Clones share one GPU, which is opened when it is first needed.
#[derive(Clone, Default)]
pub struct Machine {
    gpu: Arc<OnceLock<Result<Gpu, DeviceError>>>,
    /// The most bytes that an engine may use, instead of a safe share of what there is.
    memory: Option<u64>,
    kernels: Option<Arc<Kernels>>,
}

/// Gives the kernel that an adapter was found to run fastest, if it has been measured.
pub type Kernels = dyn Fn(&Gpu) -> Option<Kernel> + Send + Sync;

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

    pub fn with_kernels(
        self,
        kernels: impl Fn(&Gpu) -> Option<Kernel> + Send + Sync + 'static,
    ) -> Self {
        Self { kernels: Some(Arc::new(kernels)), ..self }
    }

    pub fn measured_kernel(&self) -> Option<Kernel> {
        let gpu = self.gpu().ok()?;
        self.kernels.as_ref()?(gpu).filter(|kernel| kernel.runs_on(gpu))
    }

    /// For small side jobs, which a GPU would only delay.
    pub fn without_gpu(&self) -> Self {
        Self { gpu: Arc::new(OnceLock::from(Err(DeviceError::NoAdapter))), ..self.clone() }
    }

    /// For one of so many jobs that run at once.
    pub fn share(&self, jobs: usize) -> Self {
        Self { memory: Some(self.memory() / jobs as u64), ..self.clone() }
    }

    pub fn gpu(&self) -> Result<&Gpu, DeviceError> {
        self.gpu.get_or_init(Gpu::open_headless).as_ref().map_err(Clone::clone)
    }

    /// The GPU, if it is open already and is a real one.
    pub fn ready_gpu(&self) -> Option<&Gpu> {
        self.gpu.get()?.as_ref().ok().filter(|gpu| !gpu.is_software())
    }

    /// Opens the GPU and compiles its kernels, so that a hand-over to it will be quick.
    pub fn warm_up_gpu(&self, rule: Rule) {
        let document = Document::new(Pattern::from_cells([(0, 0)]), rule);
        if self.gpu().is_ok_and(|gpu| !gpu.is_software())
            && let Ok(mut engine) = self.start(Choice::Pinned(Kind::Gpu), &document)
        {
            _ = engine.advance_to(&1_u32.into());
        }
    }

    pub fn has_looked_for_gpu(&self) -> bool {
        self.gpu.get().is_some()
    }

    /// The most bytes of main memory for an engine.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(device::safe_memory)
    }

    pub fn hardware(&self, kind: Kind) -> Result<Hardware, DeviceError> {
        let threads = match kind {
            Kind::Gpu => {
                return self
                    .gpu()
                    .map(|gpu| Hardware { name: gpu.name(), software: gpu.is_software() });
            }
            Kind::Cpu => rayon::current_num_threads(),
            Kind::HashLife => super::hashlife::most_threads(),
        };
        let plural = if threads == 1 { "" } else { "s" };
        let name = format!(
            "{} ({threads} thread{plural}, {})",
            device::processor_name(),
            instruction_set(Level::new())
        );
        Ok(Hardware { name, software: false })
    }

    pub fn start(
        &self,
        choice: Choice,
        document: &Document,
    ) -> Result<Box<dyn Engine>, EngineError> {
        match choice {
            Choice::Auto => Ok(Box::new(Auto::new(self, document)?)),
            Choice::Pinned(kind) => self.start_scheduled(kind, document, Schedule::default()),
        }
    }

    /// The schedule is for the tile engines.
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
                tuning.kernel = self.measured_kernel().unwrap_or(tuning.kernel);
                tuning.memory = self.memory.unwrap_or(tuning.memory);
                Box::new(TileEngine::new(
                    GpuStore::new(gpu, document.rule, tuning)?,
                    document,
                    schedule,
                )?)
            }
            Kind::Cpu => Box::new(TileEngine::new(
                CpuStore::new(document.rule, Level::new(), self.memory()),
                document,
                schedule,
            )?),
            Kind::HashLife => Box::new(HashLife::new(document, Level::new(), self.memory())?),
        })
    }
}

fn instruction_set(level: Level) -> &'static str {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => "AVX-512",
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => "AVX2",
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(_) | Level::Sse2(_) => "SSE",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "NEON",
        _ => "plain words",
    }
}
