//! Macrocell files and gzip.

use herschel::{format, pattern::Document, rule::Rule};

use crate::support::*;

#[test]
fn a_root_lies_where_golly_puts_it() {
    for (text, x, y) in [
        ("[M2] (golly)\n#R B3/S23\n#G 0\n.*$..*$***$\n4 0 0 0 1", 0, 1),
        ("#C A comment first\n[M2]\n.*$..*$***$", -4, -3),
        ("[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4", -2, -1),
        ("[M2]\n.*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 3 0\n7 0 4 0 0", 0, -31),
    ] {
        assert_eq!(parse(text), moved(&parse(GLIDER), x, y), "{text}");
    }
}

#[test]
fn broken_trees_are_refused_with_the_line_and_cause() {
    for (text, message) in [
        ("[M2]\n4 0 0 0 1", "line 2: node 1 has not been defined"),
        ("[M2]\n*$\n5 0 0 0 1", "line 3: node 1 is not of level 4"),
        ("[M2]\n*********$", "line 2: a leaf is at most 8"),
        ("[M2]\n1 0 2 0 0", "no cell state 2"),
        ("[M2]\n4 0 0 0", "four node numbers"),
        ("[M2]\n99999 0 0 0 0", "level 99999"),
    ] {
        let error = format::read(text.as_bytes(), &Default::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}

#[test]
fn a_tree_of_more_cells_than_memory_is_read_and_written_as_a_tree() {
    let levels = (4..=200).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let text = format!("[M2]\n$.**$.**$\n{}", levels.collect::<String>());
    let document = format::read(text.as_bytes(), &Default::default()).unwrap().document;
    let folder = tempfile::tempdir().unwrap();
    let (rle, macrocell) = (folder.path().join("blocks.rle"), folder.path().join("blocks.mc"));
    assert!(
        format::save(&document, &rle).unwrap_err().to_string().contains(".mc") && !rle.exists()
    );
    format::save(&document, &macrocell).unwrap();
    assert_eq!(read_file(&macrocell).pattern().population(), num_bigint::BigUint::ONE << (2 * 198));
}

#[test]
fn a_gzip_file_that_is_cut_short_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soup.rle.gz");
    format::save(&Document::new(pattern_of(&soup(99, 99, 1)), Rule::default()), &path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    assert_eq!(cells_of(&read_file(&path).pattern()), soup(99, 99, 1));
    assert!(
        format::read(&bytes[..bytes.len() - 4], &Default::default())
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );
}
