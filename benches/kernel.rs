//! Cell updates a second on a torus with nothing asleep, for each kind of rule.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use herschel::{
    engine::{Kind, Machine, tiles::Schedule},
    pattern::{Document, Soup},
    rule::{Grid, Rule},
};

const SIDE: u32 = 4096;
const GENERATIONS: u32 = 96;
/// Life; a simple, a tangled and a flashing Life-like rule; then the kinds that need all nine cells.
const RULES: [&str; 7] = [
    "B3/S23",
    "B36/S23",
    "B13568/S012467",
    "B0246/S1357",
    "B2/S34H",
    "B3/S2-i34q",
    "B2ce3aiy4-qr/S1c23-a5k",
];

fn kernel(criterion: &mut Criterion) {
    let machine = Machine::default();
    let soup = Soup { width: SIDE, height: SIDE, seed: 1 };
    let mut group = criterion.benchmark_group("torus");
    group.throughput(Throughput::Elements(soup.area() * u64::from(GENERATIONS)));
    for kind in [Kind::Gpu, Kind::Cpu] {
        for name in RULES {
            let rule = name.parse::<Rule>().expect("it is a rule").on(Grid::torus(SIDE, SIDE));
            let schedule = Schedule { sleepless: true, stride: None };
            let Ok(mut engine) =
                machine.start_scheduled(kind, &Document::soup(soup, rule), schedule)
            else {
                continue;
            };
            group.bench_function(format!("{kind}/{name}"), |bencher| {
                bencher.iter(|| {
                    engine.advance_to(&(engine.generation() + GENERATIONS)).expect("it fits")
                });
            });
        }
    }
}

criterion_group!(benches, kernel);
criterion_main!(benches);
