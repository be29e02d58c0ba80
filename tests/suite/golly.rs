//! The engines and files against bgolly, Golly's command-line program.

use std::process::Command;

use herschel::{
    format,
    pattern::{Cells as Source, Document, Soup},
};

use crate::support::*;

/// bgolly's RLE has no position, so shapes are compared.
pub fn at_origin(cells: &Cells) -> Cells {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    moved(cells, -left, -cells.iter().map(|cell| cell.1).min().unwrap_or(0))
}

/// What bgolly makes of `document`, saved under `name`, after so many generations.
pub fn bgolly(document: &Document, name: &str, algorithm: &str, generations: u64) -> Cells {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join(name), folder.path().join("out.rle"));
    format::save(document, &input).unwrap();
    let mut command = Command::new("bgolly");
    command
        .args(["-q", "-q", "-a", algorithm, "-m", &generations.to_string(), "-o"])
        .args([&output, &input]);
    assert!(command.output().unwrap().status.success());
    // Its header may name a bounded grid, on which the cells would land elsewhere.
    let text = std::fs::read_to_string(output).unwrap();
    at_origin(&parse(&format!("x = 0, y = 0\n{}", text.split_once('\n').unwrap().1)))
}

#[test]
fn soups_end_as_they_do_in_bgolly() {
    if !has_program("bgolly") {
        return;
    }
    for (rule, generations) in
        [("B3/S23", 2503), ("B3/S23:T701,460", 1000), ("B3/S23:P701,460", 777)]
    {
        let mut document =
            Document::soup(Soup { width: 701, height: 460, seed: 8 }, rule.parse().unwrap());
        document.cells = Source::Pattern(document.pattern());
        let expected = bgolly(&document, "soup.rle", "QuickLife", generations);
        assert!(expected.len() > 1000);
        for (name, mut engine) in variants::start_all(&document) {
            engine.advance_to(&generations.into()).unwrap();
            assert!(at_origin(&cells_of(&engine.pattern().unwrap())) == expected, "{name}, {rule}");
        }
    }
}
