//! One 1280×800 view at several zooms: of a large soup on each engine, and of any files that
//! `HERSCHEL_BENCH_FILES` lists, in the manner of `PATH`, on HashLife.

use criterion::{Criterion, criterion_group, criterion_main};
use herschel::{
    engine::{Choice, Kind, Machine, Viewport},
    library::Input,
    pattern::{Point, Soup},
};

fn drawing(criterion: &mut Criterion) {
    let machine = Machine::default();
    let soup = Input::Soup(Soup { width: 8192, height: 8192, seed: 1 });
    let mut jobs = Kind::ALL.map(|kind| (kind.to_string(), kind, soup.clone())).to_vec();
    for path in std::env::var_os("HERSCHEL_BENCH_FILES").iter().flat_map(std::env::split_paths) {
        let name = path.file_name().unwrap_or_default().display().to_string();
        jobs.push((name, Kind::HashLife, Input::File(path)));
    }
    let mut group = criterion.benchmark_group("draw");
    for (name, kind, input) in jobs {
        let document = input.load(&Default::default()).expect("it is readable").document;
        let Ok(mut engine) = machine.start(Choice::Pinned(kind), &document) else { continue };
        let bounds = engine.extent().expect("it fits").bounds.expect("it is not empty");
        let centre = (&bounds.corner + &bounds.end()).map(|n| n / 2);
        for shift in [0, 2, 4, 5, 8, 11, 14] {
            let corner = &centre - &Point::new(640, 400).map(|n| n << shift);
            let viewport = Viewport { corner, shift, width: 1280, height: 800 };
            group.bench_function(format!("{name}/1:{}", 1 << shift), |bencher| {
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
