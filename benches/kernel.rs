//! Cell updates a second, on a torus with nothing asleep.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use herschel::{
    engine::{Kind, Machine, tiles::Schedule},
    pattern::{Document, Soup},
    rule::{Grid, Rule},
};

const GENERATIONS: u32 = 96;

fn kernel(criterion: &mut Criterion) {
    let machine = Machine::default();
    let mut group = criterion.benchmark_group("torus");
    for kind in Kind::ALL {
        for side in [1024, 4096] {
            let soup = Soup { width: side, height: side, seed: 1 };
            let document = Document::soup(soup, Rule { grid: Grid::torus(side, side) });
            let schedule = Schedule { sleepless: true, stride: None };
            let Ok(mut engine) = machine.start_scheduled(kind, &document, schedule) else {
                continue;
            };
            group.throughput(Throughput::Elements(soup.area() * u64::from(GENERATIONS)));
            group.bench_function(format!("{kind}/{side}"), |bencher| {
                bencher.iter(|| {
                    engine.advance_to(&(engine.generation() + GENERATIONS)).expect("it fits")
                });
            });
        }
    }
}

criterion_group!(benches, kernel);
criterion_main!(benches);
