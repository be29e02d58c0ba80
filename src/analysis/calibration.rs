//! Checks and times each variant of the GPU's kernel.

use std::time::{Duration, Instant};

use crate::{
    engine::{Engine, EngineError, Kind, Machine, gpu::Kernel, tiles::Schedule},
    pattern::{Document, Soup},
    rule::{Grid, Rule},
};

/// Seams that cut through strips, dead edges, sleeping tiles, and a last step that is short.
const CHECKS: [(&str, u32); 3] =
    [("B3/S23:T701,459", 213), ("B3/S23:P701,459", 77), ("B3/S23", 700)];
const GENERATIONS: u32 = 224;
/// The timed torus is doubled until a run takes this long, which shows that the card is full.
const LONG_ENOUGH: Duration = Duration::from_millis(12);
const SIDES: [u32; 6] = [1024, 2048, 4096, 8192, 16_384, 32_768];
const RUNS: usize = 4;

pub struct Trial {
    pub kernel: Kernel,
    /// Cell updates a second, or why it cannot be used.
    pub rate: Result<f64, String>,
}

pub struct Calibration {
    machine: Machine,
    /// Of the torus that is timed.
    pub side: u32,
}

impl Calibration {
    pub fn new(machine: &Machine) -> Result<Self, EngineError> {
        let kernel = Kernel::likely_best(machine.gpu()?);
        let mut calibration = Self { machine: machine.clone(), side: SIDES[0] };
        for side in SIDES {
            let larger = Self { machine: machine.clone(), side };
            let Ok(time) = larger.time(kernel) else { break };
            calibration = larger;
            if time > LONG_ENOUGH {
                break;
            }
        }
        Ok(calibration)
    }

    /// Each takes about as long as compiling its shader does.
    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        let kernels =
            Kernel::all().filter(|kernel| self.machine.gpu().is_ok_and(|gpu| kernel.runs_on(gpu)));
        kernels.map(|kernel| {
            let updates = f64::from(self.side).powi(2) * f64::from(GENERATIONS);
            let rate = match self.is_right(kernel) {
                Ok(true) => self
                    .time(kernel)
                    .map(|time| updates / time.as_secs_f64())
                    .map_err(|error| error.to_string()),
                Ok(false) => Err("its cells are wrong".to_owned()),
                Err(error) => Err(error.to_string()),
            };
            Trial { kernel, rate }
        })
    }

    fn start(
        &self,
        kind: Kind,
        kernel: Kernel,
        document: &Document,
        sleepless: bool,
    ) -> Result<Box<dyn Engine>, EngineError> {
        let machine = self.machine.clone().with_kernels(move |_| Some(kernel));
        machine.start_scheduled(kind, document, Schedule { sleepless, stride: None })
    }

    fn is_right(&self, kernel: Kernel) -> Result<bool, EngineError> {
        for (rule, generations) in CHECKS {
            let document = Document::soup(
                Soup { width: 701, height: 459, seed: 7 },
                rule.parse().unwrap_or_default(),
            );
            let cells = |kind| {
                let mut engine = self.start(kind, kernel, &document, false)?;
                engine.advance_to(&generations.into())?;
                engine.pattern()
            };
            if cells(Kind::Gpu)? != cells(Kind::Cpu)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The best of several, because the window's frames share the queue.
    fn time(&self, kernel: Kernel) -> Result<Duration, EngineError> {
        let soup = Soup { width: self.side, height: self.side, seed: 1 };
        let document = Document::soup(soup, Rule::default().on(Grid::torus(self.side, self.side)));
        let mut engine = self.start(Kind::Gpu, kernel, &document, true)?;
        (0..RUNS).try_fold(Duration::MAX, |best, _| {
            let (target, started) = (engine.generation() + GENERATIONS, Instant::now());
            engine.advance_to(&target).map(|()| best.min(started.elapsed()))
        })
    }
}

pub fn fastest(trials: &[Trial]) -> Option<Kernel> {
    let rates = trials.iter().filter_map(|trial| Some((trial.kernel, *trial.rate.as_ref().ok()?)));
    rates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(kernel, _)| kernel)
}
