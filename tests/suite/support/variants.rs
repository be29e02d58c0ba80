//! Every engine, in every configuration that takes a different path through the code.

use herschel::{
    engine::{
        Choice, Engine, Machine,
        cpu::CpuStore,
        gpu::{GpuStore, Kernel, Tuning},
        hashlife::HashLife,
        tiles::{Schedule, TileEngine},
    },
    pattern::Document,
};

use super::instruction_sets::instruction_sets;

const MEMORY: u64 = 1 << 30;

pub type Named = (String, Box<dyn Engine>);

pub fn start_all(document: &Document) -> Vec<Named> {
    let mut engines: Vec<Named> = Vec::new();
    if let Some(gpu) = super::gpu() {
        let usual = Tuning::of(&gpu);
        // This one differs from the usual in every part. `herschel tune` checks all the others.
        let kernel = Kernel::all().find(|kernel| kernel.to_string() == "4-memory-ternary").unwrap();
        for tuning in [usual, Tuning { kernel, slice: Some(3), ..usual }] {
            let store = GpuStore::new(&gpu, document.rule, tuning).unwrap();
            let engine = TileEngine::new(store, document, Schedule::default()).unwrap();
            engines.push((format!("GPU, {tuning:?}"), Box::new(engine)));
        }
    }
    for level in instruction_sets() {
        let engine = TileEngine::new(
            CpuStore::new(document.rule, level, MEMORY),
            document,
            Schedule::default(),
        )
        .unwrap();
        engines.push((format!("CPU, {level:?}"), Box::new(engine)));
        if document.rule.grid.is_plane() {
            engines.push((
                format!("HashLife, {level:?}"),
                Box::new(HashLife::new(document, level, MEMORY).unwrap()),
            ));
        }
    }
    engines.push(("auto".into(), Machine::default().start(Choice::Auto, document).unwrap()));
    engines
}
