//! RLE as people really save and paste it.

use herschel::{
    format::{self, Loaded},
    pattern::Document,
    rule::Rule,
};
use proptest::prelude::*;

use crate::{patterns::scattered, support::*};

fn read(text: &str) -> Loaded {
    format::read(text.as_bytes(), &Default::default()).unwrap()
}

fn written(document: &Document) -> String {
    let mut bytes = Vec::new();
    format::Format::Rle.write(document, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn glider() -> Cells {
    [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into()
}

#[test]
fn every_way_of_writing_a_glider_gives_a_glider() {
    for text in [
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "bo$2bo$3o!",
        "x=3,y=3\nbo$2bo$3o!",
        "x = 0, y = 0, rule = 23/3,\nbo$2bo$3o!",
        "x = 99999999999999999999999, y = 1\nbo$2bo$3o!",
        "X = 3, Y = 3, RULE = b3/s23\rbo$2bo$\r\n3o!",
        "\u{feff}\n\n   #N Glider\n   x = 3, y = 3\n   bo$2bo$\n   3o!",
        "x\u{a0}=\u{a0}3,\u{a0}y = 3,\u{a0}rule\u{a0}=\u{a0}Life\u{a0}\nbo$\u{a0}2bo$3o!",
        "Here it is:\nCode: Select all\n\nx = 3, y = 3\nbo$2bo$3o!\nThanks!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3\nbob$bbo$ooo5b2!",
        "x = 3, y = 3\n0bo$02\nbo$3 o!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 3, y = 3\nbx$2by$3z!",
        "x = 3, y = 3\nbo$\n#C Surprise!\n2bo$3o!",
        "x = 3, y = 3\nbo$2bo$3o!\n9o!",
        "x = 3, y = 3\nbo$2bo$3o!\n@RULE Other\n@TABLE\n0,1,1",
        "#r 23/3\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        let loaded = read(text);
        assert_eq!(
            (cells_of(&loaded.document.pattern()), loaded.warnings),
            (glider(), vec![]),
            "{text:?}"
        );
    }
    let utf16: Vec<u8> =
        "\u{feff}x = 3, y = 3\r\nbo$2bo$3o!".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], b"#O Zo\xeb\nx = 3, y = 3\nbo$2bo$3o!"] {
        assert_eq!(
            cells_of(&format::read(bytes, &Default::default()).unwrap().document.pattern()),
            glider()
        );
    }
}

#[test]
fn a_pattern_lands_where_golly_puts_it() {
    for (before, body, x, y) in [
        ("#C First\n#CXRLE Pos=-7,12 Gen=3\nx = 3, y = 3", GLIDER, -7, 12),
        ("#P 4 -5\nx = 3, y = 3", GLIDER, 4, -5),
        ("#CXRLE Pos=1,1\n#R 4 -5\nx = 3, y = 3", GLIDER, 1, 1),
        ("x = 3, y = 3", "2$2bo$3bo$b3o!", 1, 2),
        ("x = 5, y = 3, rule = B3/S23:T20,10", GLIDER, -2, -1),
        ("x = 0, y = 0, rule = B3/S23:P20,11", GLIDER, -10, -5),
        ("x = 30, y = 3, rule = B3/S23:T20,0", GLIDER, -10, 0),
    ] {
        assert_eq!(parse(&format!("{before}\n{body}")), moved(&glider(), x, y), "{before}");
    }
}

#[test]
fn what_may_be_missing_is_reported() {
    assert!(read("x = 3, y = 3\nbo$2bo$3o").warnings[0].contains("cut short"));
    let two = read("x = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1\n9o!");
    assert!(
        cells_of(&two.document.pattern()) == glider() && two.warnings[0].contains("only the first")
    );
    let loaded = read("x = 9, y = 1, rule = B3/S23:T4,4\n9o!");
    assert_eq!(loaded.document.pattern().population(), 4_u32.into());
    assert!(loaded.warnings[0].starts_with("5 cells lie beyond the grid"));
}

#[test]
fn bad_files_are_refused_with_the_place_and_cause() {
    for (text, message) in [
        (" \n", "it is empty"),
        ("#C Only words\n", "no cells"),
        ("Shopping list: apples", "line 1: this is not a pattern"),
        ("x = 3, y = 3\r\nbo$\r\n2b?o!", "line 3, column 3: '?'"),
        ("x = 3, y = 3\nbo$2bB!", "cell state"),
        ("x = 3, y = 3\npA!", "cell state"),
        ("x = 3\n3o!", "line 1: the header"),
        ("#CXRLE Pos=a,b\nx = 1, y = 1\no!", "line 1: Pos"),
        ("x = 1, y = 1\n99999999999999999999999999o!", "beyond 2^62"),
        ("x = 1, y = 1, rule = WireWorld\no!", "line 1: the rule \"WireWorld\""),
    ] {
        let error = format::read(text.as_bytes(), &Default::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

#[test]
fn writing_gives_golly_s_form() {
    let text = "#CXRLE Pos=-1,4 Gen=100000000000000000000\n#N A\n#O B\n#C   Indented\n#C\nx = 40, y = 4, rule = B3/S23:T99,98\no38bo3$36o!\n";
    assert_eq!(written(&read(text).document), text);
    assert_eq!(written(&Document::default()), "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n");
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn cells_survive_writing_and_reading(cells in scattered()) {
        let text = written(&Document::new(pattern_of(&cells), Rule::default()));
        prop_assert!(text.lines().all(|line| line.len() <= 70));
        prop_assert_eq!(parse(&text), cells);
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "(x = |y = |rule = |#CXRLE |Pos=|Gen=|#[NOCPr]? ?|B3/S23|:T|[0-9]{1,22}|[bo$!,pA \n\réx-]){0,30}") {
        if let Ok(loaded) = format::read(text.as_bytes(), &Default::default()) {
            let pattern = loaded.document.pattern();
            prop_assert_eq!(pattern.bounds().is_none(), pattern.is_empty());
        }
    }
}

#[test]
fn a_large_file_read_in_pieces_is_whole_also_when_a_line_ends_inside_a_count() {
    let cells: Cells =
        (0..3).flat_map(|band| moved(&soup(700, 700, band), 0, 712 * band as i64)).collect();
    let mut text = Vec::new();
    let document = herschel::pattern::Document::new(pattern_of(&cells), Default::default());
    herschel::format::Format::Rle.write(&document, &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(text.len() > 1 << 20 && text.contains("13$"));
    assert!(parse(&text) == cells && parse(&text.replace("13$", "1\n3$")) == cells);
}
