//! The formats other than RLE and macrocell, and what all formats share.

use std::io::Write;

use herschel::{
    format::{self, Format, Options},
    pattern::{Document, Notes},
    rule::Rule,
};
use proptest::prelude::*;

use crate::{patterns::scattered, support::*};

const FORMATS: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106];

fn read(bytes: &[u8]) -> Result<Document, String> {
    format::read(bytes, &Options::default())
        .map(|loaded| loaded.document)
        .map_err(|error| error.to_string())
}

fn written(format: Format, document: &Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(document, &mut bytes).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_format_is_known_by_its_contents() {
    for (text, rle) in [
        ("!Name: Glider\n.O\n..O\nOOO", GLIDER),
        ("\n\n.O.\r..O\r\nOOO\n", GLIDER),
        ("!\n *\n\u{a0} o\nXXX", GLIDER),
        ("!An empty line is a row\n\nO\n\n\n.O", "$o3$bo!"),
        ("! dblife\n5k100h@!\n3.2O\n\n12O", "3b2o2$12o!"),
        ("#Life 1.05\n#D Two blocks\n#N\n#P 1 0\n*\n\n.*\n#P 0 1\n..\n***", GLIDER),
        ("#Life 1.05\n#P\n.*\n.\n*", "bo2$o!"),
        ("#D No first line\n#P -2 -1\n.*\n**", "#CXRLE Pos=-2,-1\nx = 0, y = 0\nbo$2o!"),
        ("#Life 1.06\n#D Any order\n2 2\n1 0\n0 2\n2\t1\n1 2\n1 0", GLIDER),
        ("#Life 1.06\n-7 -9", "#CXRLE Pos=-7,-9\nx = 0, y = 0\no!"),
        ("#Life 1.06", "x = 0, y = 0\n!"),
        (" xq4_153\n", "3o$2bo$bo!"),
        ("xs6_696", "bo$obo$obo$bo!"),
        ("xp2_1w1x1y01yz1z01zz1", "o2bo3bo4bo39bo5$bo10$o!"),
    ] {
        assert_eq!(
            read(text.as_bytes()).map(|document| cells_of(&document.pattern())),
            Ok(parse(rle)),
            "{text:?}"
        );
    }
}

#[test]
fn life_1_05_names_its_rule_survival_first() {
    assert_eq!(read(b"#Life 1.05\n#R 23/36\n#P 0 0\n*").unwrap().rule.to_string(), "B36/S23");
}

#[test]
fn what_cannot_be_read_is_refused_with_the_place_and_cause() {
    for (text, message) in [
        ("!Comment\n.O\n.Q", "line 3, column 2: 'Q'"),
        ("!\n1k@!\n99999999999999999999O", "line 3, column 21: this count"),
        ("#Life 1.05\n#R 23/3/4", "line 2: the rule \"23/3/4\" is a Generations rule"),
        ("#Life 1.05\n#P one 2", "line 2: this should be two whole numbers"),
        ("#Life 1.06\n1 2\n3", "line 3"),
        ("#Life 1.06\n1 99999999999999999999", "line 2"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L AB$", "MCell file (rule \"345/2/4\")"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "apgcode"),
        ("xs4_33y", "ends in a y"),
        ("2o$2o\nstop here", "line 2: this is not a pattern"),
        ("3 toys", "not a pattern"),
        ("x = 1, y = 1, rule = LifeHistory\nAF!", "line 2, column 2: this is a boundary cell"),
        ("x = 1, y = 1, rule = LifeHistory\nG!", "no cell state 7"),
        ("x = 1, y = 1, rule = LifeSuper\nyO!", "no cell state 255"),
        ("[M2]\n#R LifeSuper\n1 0 6 0 0", "line 3: this is a boundary cell"),
    ] {
        let error = read(text.as_bytes()).unwrap_err();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

#[test]
fn odd_states_are_alive_and_the_others_are_kept_as_marks() {
    for (text, [alive, envelope, marked]) in [
        ("x = 0, y = 0, rule = LifeHistory\n.ABCDE!", ["bobobo!", "2bo!", "3b3o!"]),
        ("x = 0, y = 0, rule = B36/S23Super\n2G2BXpA!", ["2o3bo!", "2b2o!", "2o2b2o!"]),
    ] {
        let document = read(text.as_bytes()).unwrap();
        let layers = [&document.pattern(), &document.marks.envelope, &document.marks.marked];
        assert_eq!(layers.map(cells_of), [alive, envelope, marked].map(parse), "{text}");
    }
    let document = read(b"[M2]\n#R LifeHistory\n1 1 2 3 4").unwrap();
    let layers = [&document.pattern(), &document.marks.envelope, &document.marks.marked];
    assert_eq!(
        layers.map(cells_of),
        [[(-1, 0), (-1, 1)].into(), [(0, 0)].into(), [(-1, 1), (0, 1)].into()]
    );
}

#[test]
fn a_zip_opens_its_one_pattern_whatever_lies_beside_it() {
    let zipped_glider = gzip(GLIDER.as_bytes());
    let archive = zip_of(&[
        ("run.lua", b"x = 1, y = 1\no!"),
        ("__MACOSX/._glider.rle", b"o!"),
        ("README", b"Have fun."),
        ("ships/glider.rle.gz", &zipped_glider),
    ]);
    for bytes in [&archive, &gzip(&archive)] {
        assert_eq!(cells_of(&read(bytes).unwrap().pattern()), parse(GLIDER));
    }
    assert!(read(&archive[..archive.len() / 2]).unwrap_err().contains("damaged"));
    assert!(read(&zip_of(&[("README", b"Have fun.")])).unwrap_err().contains("no pattern"));
    let other = Options { member: Some("other.rle".into()), rule: None };
    assert!(
        format::read(&archive, &other).unwrap_err().to_string().contains("ships/glider.rle.gz")
    );
}

#[test]
fn more_than_the_limit_is_refused_however_small_the_file() {
    let bomb = gzip(&[b'\n'; 1 << 20]).repeat(1025);
    assert!(read(&bomb).unwrap_err().contains("1 GiB"));
}

#[test]
fn a_comment_cannot_become_cells_a_header_or_control_codes() {
    let hostile =
        "a\nx = 1, y = 1, rule = Seeds\r9o!\n#R B2/S\n7 7\nOO@!\u{1b}[2J\u{9b}".to_owned();
    let notes = Notes {
        name: Some(hostile.clone()),
        author: Some(hostile.clone()),
        comments: vec![hostile],
    };
    for format in FORMATS {
        let bytes = written(
            format,
            &Document {
                notes: notes.clone(),
                ..Document::new(pattern_of(&parse(GLIDER)), Rule::default())
            },
        );
        let document = read(&bytes).unwrap();
        assert_eq!(
            (cells_of(&document.pattern()), document.rule),
            (parse(GLIDER), Rule::default()),
            "{format:?}"
        );
        assert!(!String::from_utf8(bytes).unwrap().contains(['\u{1b}', '\u{9b}', '\r']));
    }
}

#[test]
fn a_refused_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let wide = pattern_of(&[(0, 0), (1 << 20, 1 << 20)].into());
    for (name, rule, cause) in [
        ("a.cells", "B36/S23", "cannot hold the rule B36/S23"),
        ("a.lif.gz", "B3/S23:T0,9999999", "cannot hold the rule"),
        ("a.cells", "B3/S23", "too large for plaintext"),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, "old").unwrap();
        let error =
            format::save(&Document::new(wide.clone(), rule.parse().unwrap()), &path).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_document_survives_each_format_as_far_as_that_can_hold_it(cells in scattered(), generation: u128, words in ["[!-~]([ -~é]{0,9}[!-~])?", "[!-~]{1,9}", " ?[!-~]{1,9}"]) {
        let [name, author, comment] = words;
        let notes = Notes { name: Some(name), author: Some(author), comments: vec![comment, String::new(), "Name: x".into()] };
        for format in FORMATS {
            let full = matches!(format, Format::Rle | Format::Macrocell);
            let cells = match format {
                Format::Plaintext => crate::golly::at_origin(&cells.iter().copied().filter(|(x, y)| x.abs().max(y.abs()) < 300).collect()),
                _ => cells.clone(),
            };
            let rule = if full { "B3/S2-i34q".parse().unwrap() } else { Rule::default() };
            let document = Document { generation: generation.into(), notes: notes.clone(), ..Document::new(pattern_of(&cells), rule) };
            let back = read(&gzip(&written(format, &document))).unwrap();
            prop_assert_eq!((cells_of(&back.pattern()), back.rule, &back.notes), (cells, rule, &notes), "{:?}", format);
            prop_assert_eq!(back.generation, if full { generation } else { 0 }.into());
        }
    }
}
