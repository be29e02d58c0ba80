//! What tests need from the machine, and small conversions.

pub mod driver;
mod instruction_sets;
pub mod naive;
pub mod variants;

use std::{io::Write, ops::ControlFlow, path::Path, process::Command, sync::LazyLock};

use herschel::{
    device::Gpu,
    engine::Extent,
    format,
    pattern::{Pattern, Point, Rect, Soup},
};
pub use naive::Cells;
use num_traits::ToPrimitive;
use proptest::test_runner::{Config, RngSeed};

pub const GLIDER: &str = "bo$2bo$3o!";
pub const R_PENTOMINO: &str = "b2o$2o$bo!";

/// Says that a test is left out for want of `what`. Under scripts/test that is a failure.
fn missing(what: &str) {
    assert!(std::env::var_os("HERSCHEL_TEST_ALL").is_none(), "{what} is missing");
    let thread = std::thread::current();
    // Unlike eprintln, this is not captured.
    _ = writeln!(std::io::stderr(), "LEFT OUT for want of {what}: {}", thread.name().unwrap());
}

pub fn gpu() -> Option<Gpu> {
    static GPU: LazyLock<Option<Gpu>> = LazyLock::new(|| Gpu::open_headless().ok());
    GPU.is_none().then(|| missing("a graphics adapter"));
    GPU.clone()
}

pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(name).exists());
    (!found).then(|| missing(name));
    found
}

/// A file of Debian's golly package.
pub fn golly_pattern(name: &str) -> Option<std::path::PathBuf> {
    let path = Path::new("/usr/share/golly/Patterns").join(name);
    (!path.exists()).then(|| missing("Golly's patterns"));
    path.exists().then_some(path)
}

pub fn herschel() -> Command {
    Command::new(env!("CARGO_BIN_EXE_herschel"))
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    }
}

pub fn cells_of(pattern: &Pattern) -> Cells {
    let [left, top] = [&pattern.corner().x, &pattern.corner().y].map(|n| n.to_i128().unwrap());
    let mut cells = Cells::new();
    _ = pattern.for_each_band(&mut |y, band| {
        for (x, leaf) in band {
            let live = (0..1024).filter(|i| leaf.block()[*i as usize / 32] >> (i % 32) & 1 == 1);
            cells.extend(
                live.map(|i: i128| ((left + x + i % 32) as i64, (top + y + i / 32) as i64)),
            );
        }
        ControlFlow::<()>::Continue(())
    });
    cells
}

pub fn pattern_of(cells: &Cells) -> Pattern {
    Pattern::from_cells(cells.iter().copied())
}

pub fn extent_of(cells: &Cells) -> Extent {
    let (xs, ys) = (cells.iter().map(|cell| cell.0), cells.iter().map(|cell| cell.1));
    let bounds = xs.clone().min().map(|left| {
        let end = Point::new(xs.max().unwrap() + 1, ys.clone().max().unwrap() + 1);
        Rect::between(Point::new(left, ys.min().unwrap()), &end)
    });
    Extent { population: cells.len().into(), bounds }
}

pub fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

pub fn parse(text: &str) -> Cells {
    cells_of(&format::read(text.as_bytes(), &Default::default()).unwrap().document.pattern())
}

pub fn read_file(path: &Path) -> herschel::pattern::Document {
    format::read(&std::fs::read(path).unwrap(), &Default::default()).unwrap().document
}

pub fn soup(width: u32, height: u32, seed: u64) -> Cells {
    cells_of(&Soup { width, height, seed }.pattern(Point::default()))
}

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The time limit is only there so that a hang fails.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !done() {
        assert!(started.elapsed() < std::time::Duration::from_secs(90), "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
}
