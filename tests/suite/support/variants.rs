//! Every engine, in every configuration that takes a different path through the code.

use herschel::{
    engine::{
        Engine,
        gpu::{GpuStore, Tuning},
        tiles::{Schedule, TileEngine},
    },
    pattern::Document,
};

pub type Named = (String, Box<dyn Engine>);

pub fn start_all(document: &Document) -> Vec<Named> {
    let mut engines: Vec<Named> = Vec::new();
    if let Some(gpu) = super::gpu() {
        let usual = Tuning::of(&gpu);
        for tuning in [usual, Tuning { subgroups: false, slice: Some(3), ..usual }] {
            let store = GpuStore::new(&gpu, document.rule, tuning).unwrap();
            let engine = TileEngine::new(store, document, Schedule::default()).unwrap();
            engines.push((format!("GPU, {tuning:?}"), Box::new(engine)));
        }
    }
    engines
}
