//! Measures generations a second, and checks the cells that it measured.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::{
    engine::{Choice, EngineError, Hardware, Kind, Machine, tiles::Schedule},
    pattern::{Document, Soup},
    rule::{Grid, Rule},
};

const MIN_RUNS: usize = 3;
const MAX_RUNS: usize = 9;
/// After this long, no more than the fewest runs are made.
const PATIENCE: Duration = Duration::from_secs(1);
/// The warm-up takes steps of this length, so that it reaches the answer by another way.
const CHECKING_STRIDE: u32 = 14;

#[derive(Clone)]
pub struct Workload {
    pub name: String,
    pub document: Document,
    pub generations: BigUint,
    /// The population at the end, where another program has found it.
    pub known_population: Option<BigUint>,
}

impl Workload {
    pub fn new(name: &str, document: Document, generations: BigUint) -> Self {
        let name = match document.rule.grid {
            grid if grid.is_plane() => name.to_owned(),
            grid => format!("{name} on {}", grid.to_string().trim_start_matches(':')),
        };
        Self { name, document, generations, known_population: None }
    }
}

/// Soups of several sizes, for 1000 generations on each engine that `choice` allows.
pub fn standard_jobs(machine: &Machine, choice: Choice) -> Vec<(Kind, Workload)> {
    // Side, whether it is on a torus, and the population that bgolly finds.
    const SOUPS: [(u32, bool, Option<u32>); 6] = [
        (1024, true, Some(44_845)),
        (1024, false, Some(49_856)),
        (4096, true, Some(726_887)),
        (4096, false, Some(741_909)),
        (16_384, true, None),
        (65_536, true, None),
    ];
    let mut jobs = Vec::new();
    for engine in choice.kinds() {
        let largest = match engine {
            Kind::Gpu if machine.gpu().is_ok_and(|gpu| !gpu.is_software()) => 65_536,
            Kind::Gpu | Kind::Cpu => 4096,
            Kind::HashLife => 1024,
        };
        let suits = |&(side, torus, _): &_| side <= largest && !(torus && engine == Kind::HashLife);
        for (side, torus, population) in SOUPS.into_iter().filter(suits) {
            let soup = Soup { width: side, height: side, seed: 1 };
            let grid = if torus { Grid::torus(side, side) } else { Grid::default() };
            let document = Document::soup(soup, Rule::default().on(grid));
            let workload = Workload::new(&soup.to_string(), document, 1000_u32.into());
            jobs.push((
                engine,
                Workload { known_population: population.map(Into::into), ..workload },
            ));
        }
    }
    jobs
}

/// One workload on each engine that `choice` allows.
pub fn jobs_for(choice: Choice, workload: &Workload) -> Vec<(Kind, Workload)> {
    choice.kinds().map(|engine| (engine, workload.clone())).collect()
}

#[derive(Clone, Debug)]
pub struct Measurement {
    pub workload: String,
    pub engine: Kind,
    pub hardware: Hardware,
    pub generations: BigUint,
    /// The median of the timed runs.
    pub seconds: f64,
    pub population: BigUint,
    /// Of a bounded grid.
    pub area: Option<u64>,
    /// In bytes, and in bits for each cell of the tiles in use.
    pub memory: u64,
    pub bits_per_cell: Option<f64>,
}

impl Measurement {
    pub fn generations_per_second(&self) -> f64 {
        self.generations.to_f64().unwrap_or(f64::MAX) / self.seconds
    }

    pub fn cell_updates_per_second(&self) -> Option<f64> {
        self.area.map(|area| area as f64 * self.generations_per_second())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BenchmarkError {
    #[error(
        "the run ended with {found} cells, but {expected} is right: the engine or driver is faulty"
    )]
    Wrong { found: BigUint, expected: BigUint },
    #[error("the benchmark was cancelled")]
    Cancelled,
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Warms up, then times several runs from a fresh engine to finished work. Loading is not timed.
pub fn measure(
    machine: &Machine,
    engine: Kind,
    workload: &Workload,
    cancel: &AtomicBool,
) -> Result<Measurement, BenchmarkError> {
    let document = &workload.document;
    let area = document.rule.grid.area();
    let target = &document.generation + &workload.generations;
    let run = |schedule, expected: Option<&BigUint>| {
        let mut engine = machine.start_scheduled(engine, document, schedule)?;
        let started = Instant::now();
        engine.advance(&target, Duration::MAX, &mut |_| match cancel.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        let time = started.elapsed();
        let found = engine.extent()?.population;
        match expected {
            _ if *engine.generation() != target => Err(BenchmarkError::Cancelled),
            Some(expected) if *expected != found => {
                Err(BenchmarkError::Wrong { found, expected: expected.clone() })
            }
            _ => Ok((time, found, (engine.memory(), engine.tiled_area()))),
        }
    };

    let checking = Schedule { sleepless: false, stride: Some(CHECKING_STRIDE) };
    let (_, population, _) = run(checking, workload.known_population.as_ref())?;
    let timed = Schedule { sleepless: area.is_some(), stride: None };
    let (mut times, mut memory) = (Vec::new(), (0, None));
    let started = Instant::now();
    while times.len() < MIN_RUNS || (times.len() < MAX_RUNS && started.elapsed() < PATIENCE) {
        let time;
        (time, _, memory) = run(timed, Some(&population))?;
        times.push(time);
    }
    let (memory, tiled_area) = memory;
    times.sort();
    Ok(Measurement {
        workload: workload.name.clone(),
        engine,
        hardware: machine.hardware(engine).map_err(EngineError::from)?,
        generations: workload.generations.clone(),
        seconds: times[times.len() / 2].as_secs_f64().max(1e-9),
        population,
        area,
        memory,
        bits_per_cell: tiled_area
            .filter(|&cells| cells > 0)
            .map(|cells| 8.0 * memory as f64 / cells as f64),
    })
}
