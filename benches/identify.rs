//! How long it takes to say what a pattern is. `HERSCHEL_BENCH_FILES` lists more patterns, in the
//! manner of `PATH`.

use criterion::{Criterion, criterion_group, criterion_main};
use herschel::{
    analysis::{Kind, Question, identify},
    engine::Machine,
    library::Input,
};

const PATTERNS: [&str; 10] = [
    "pulsar",
    "period-59-snark-loop",
    "sir-robin",
    "two-engine-cordership",
    "gosper-glider-gun",
    "space-rake",
    "noahs-ark",
    "r-pentomino",
    "lidka",
    "soup:256x256",
];

fn patterns(criterion: &mut Criterion) {
    let files = std::env::var_os("HERSCHEL_BENCH_FILES").unwrap_or_default();
    let files = std::env::split_paths(&files).filter(|path| path.is_file());
    let mut inputs = vec![("two-gliders".to_owned(), Input::Text("bo11bo$2bo9bo$3o9b3o!".into()))];
    inputs.extend(
        PATTERNS
            .map(|name| (name.to_owned(), Input::parse(name.as_ref()).expect("it is an input"))),
    );
    inputs.extend(files.map(|path| {
        (path.file_name().unwrap_or_default().display().to_string(), Input::File(path))
    }));
    let (machine, mut group) = (Machine::default(), criterion.benchmark_group("identify"));
    group.sample_size(10);
    for (name, input) in inputs {
        let document = input.load(&Default::default()).expect("it can be read").document;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let identity = identify(&machine, &document, Question::WhatIsIt, &|_| true);
                assert!(identity.is_ok_and(|identity| identity.kind != Kind::Unknown));
            });
        });
    }
}

criterion_group!(benches, patterns);
criterion_main!(benches);
