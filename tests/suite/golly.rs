//! The engines and files against bgolly, Golly's command-line program.

use std::{path::Path, process::Command};

use herschel::{
    format,
    pattern::{Cells as Source, Document, Notes, Soup},
};

use crate::support::*;

/// bgolly's RLE has no position, so shapes are compared.
pub fn at_origin(cells: &Cells) -> Cells {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    moved(cells, -left, -cells.iter().map(|cell| cell.1).min().unwrap_or(0))
}

/// What bgolly makes of `document`, saved under `name`, after so many generations.
pub fn bgolly(document: &Document, name: &str, algorithm: &str, generations: u64) -> Cells {
    run_bgolly(name, |path| format::save(document, path).unwrap(), algorithm, generations)
}

fn run_bgolly(name: &str, write: impl FnOnce(&Path), algorithm: &str, generations: u64) -> Cells {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join(name), folder.path().join("out.rle"));
    write(&input);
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
    for (rule, generations) in [
        ("B3/S23", 2503),
        ("B3/S23:T701,460", 1000),
        ("B3/S23:P701,460", 777),
        ("B3/S23:T701,0", 500),
        ("B3/S23:P0,460", 500),
    ] {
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

/// This checks the meaning of each notation too, which the naive stepper takes from our parser.
#[test]
fn rules_in_each_notation_run_as_they_do_in_bgolly() {
    if !has_program("bgolly") {
        return;
    }
    let map = |length: usize| {
        (0..length)
            .map(|i| b"Aq3Zk+0Lw/9"[(i * i + i / 7) % 11 * usize::from(i > 0)] as char)
            .collect::<String>()
    };
    let every_letter = [
        "B1c2ck3cki4ckiy5ckq6ck7c/S1e2ei3eyj4eqjt5eyj6ei7e",
        "B2an3anq4anrw5anr6an/S2ak3kar4kayz5-kqj6ka8",
        "B2-a3-cey4tqi/S02cn3inqj4-cntwz5ain6-ci",
    ];
    let others =
        ["B36/S23", "B2/S34H", "B2/S013V", "B017/S1", "B0123478/S34678", "B013/S02H", "B02-a/S3i"];
    let maps = [85, 5].map(|length| format!("MAP{}A", map(length)));
    for name in every_letter.into_iter().chain(others).chain(maps.iter().map(|map| &**map)) {
        let mut document =
            Document::soup(Soup { width: 64, height: 64, seed: 2 }, name.parse().unwrap());
        document.cells = Source::Pattern(document.pattern());
        // bgolly is given the name as typed, and not as we would write it.
        let mut text = Vec::new();
        format::Format::Rle.write(&document, &mut text).unwrap();
        let text = String::from_utf8(text).unwrap().replace(&document.rule.to_string(), name);
        let expected =
            run_bgolly("soup.rle", |path| std::fs::write(path, text).unwrap(), "QuickLife", 21);
        assert!(!expected.is_empty());
        assert!(
            at_origin(&naive::run(&cells_of(&document.pattern()), document.rule, 21)) == expected,
            "{name}"
        );
        assert!(
            bgolly(&document, "soup.rle", "QuickLife", 21) == expected,
            "{name} as {}",
            document.rule
        );
    }
}

#[test]
fn bgolly_reads_every_format_that_we_write() {
    if !has_program("bgolly") {
        return;
    }
    let cells = &moved(&soup(150, 70, 2), -1000, 33) | &moved(&parse(GLIDER), -900, 110);
    let notes = Notes {
        name: Some("3o!".into()),
        author: Some("x = 1".into()),
        comments: vec!["P 1 1".into(), "OO@!".into()],
    };
    let expected = at_origin(&naive::run(&cells, Default::default(), 8));
    for name in
        ["a.rle", "a.mc", "a.cells", "a.lif", "a.rle.gz", "a.mc.gz", "a.cells.gz", "a.lif.gz"]
    {
        for notes in [Notes::default(), notes.clone()] {
            let document =
                Document { notes, ..Document::new(pattern_of(&cells), Default::default()) };
            assert!(bgolly(&document, name, "HashLife", 8) == expected, "{name}");
        }
    }
}
