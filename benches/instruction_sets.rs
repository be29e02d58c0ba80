//! The CPU engine and HashLife on each instruction set. One that falls far behind has had part of
//! its kernel compiled outside the function that enables it.

#[path = "../tests/suite/support/instruction_sets.rs"]
mod instruction_sets;

use criterion::{Criterion, criterion_group, criterion_main};
use herschel::{
    engine::{
        Engine,
        cpu::CpuStore,
        hashlife::HashLife,
        tiles::{Schedule, TileEngine},
    },
    pattern::{Document, Soup},
};

const MEMORY: u64 = 1 << 30;

fn engines(criterion: &mut Criterion) {
    let run = |engine: &mut dyn Engine| engine.advance_to(&1024_u32.into()).expect("it fits");
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q"] {
        let soup = |side| {
            let soup = Soup { width: side, height: side, seed: 1 };
            Document::soup(soup, rule.parse().expect("it is a rule"))
        };
        for level in instruction_sets::instruction_sets() {
            let name = format!("{level:?}");
            let name = name.split('(').next().unwrap_or_default();
            criterion.bench_function(&format!("cpu/{rule}/{name}"), |bencher| {
                bencher.iter(|| {
                    let document = soup(1024);
                    let store = CpuStore::new(document.rule, level, MEMORY);
                    run(&mut TileEngine::new(store, &document, Schedule::default())
                        .expect("it fits"))
                })
            });
            criterion.bench_function(&format!("hashlife/{rule}/{name}"), |bencher| {
                bencher
                    .iter(|| run(&mut HashLife::new(&soup(256), level, MEMORY).expect("it fits")))
            });
        }
    }
}

criterion_group!(benches, engines);
criterion_main!(benches);
