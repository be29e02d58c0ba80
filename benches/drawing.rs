//! One 1280×800 view of a large soup, at several zooms.

use criterion::{Criterion, criterion_group, criterion_main};
use herschel::{
    engine::{Choice, Kind, Machine, Viewport},
    pattern::{Document, Point, Soup},
    rule::Rule,
};

fn drawing(criterion: &mut Criterion) {
    let machine = Machine::default();
    let document = Document::soup(Soup { width: 8192, height: 8192, seed: 1 }, Rule::default());
    let mut group = criterion.benchmark_group("draw");
    for kind in Kind::ALL {
        let Ok(mut engine) = machine.start(Choice::Pinned(kind), &document) else { continue };
        for shift in [0, 2, 4, 5, 10] {
            let viewport = Viewport { corner: Point::default(), shift, width: 1280, height: 800 };
            group.bench_function(format!("{kind}/1:{}", 1 << shift), |bencher| {
                bencher.iter(|| {
                    let image = engine.draw(&viewport).expect("it fits");
                    // Advancing by nothing waits for the GPU.
                    engine.advance_to(&document.generation).expect("it fits");
                    image
                });
            });
        }
    }
}

criterion_group!(benches, drawing);
criterion_main!(benches);
