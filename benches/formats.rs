//! Reading and writing files, in bytes of text a second.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use herschel::{
    engine::{Choice, Machine},
    format,
    pattern::{Document, Soup},
    rule::Rule,
};

fn rle(criterion: &mut Criterion) {
    let soup = Document::soup(Soup { width: 4096, height: 4096, seed: 1 }, Rule::default());
    let mut engine = Machine::default().start(Choice::Auto, &soup).expect("an engine starts");
    let mut group = criterion.benchmark_group("rle");
    for (name, generation) in [("soup", 0_u32), ("ash", 1000)] {
        engine.advance_to(&generation.into()).expect("it fits");
        let document = Document::new(engine.pattern().expect("it fits"), soup.rule);
        let mut text = Vec::new();
        let write = |text: &mut Vec<u8>| {
            text.clear();
            format::Format::Rle.write(&document, text).expect("it is small enough");
        };
        write(&mut text);
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(format!("write/{name}"), |bencher| bencher.iter(|| write(&mut text)));
        group.bench_function(format!("read/{name}"), |bencher| {
            bencher.iter(|| format::read(&text, &Default::default()).expect("it is ours"));
        });
    }
}

criterion_group!(benches, rle);
criterion_main!(benches);
