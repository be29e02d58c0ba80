//! Lists such as `2-a34q`: neighbour counts, narrowed by Hensel's letters for their arrangements.

use std::sync::LazyLock;

use super::table::cell::{AROUND, CENTRE, E, N, NE, NW, S, SE, SW, W};

/// For each of the 512 neighbourhoods without its centre, whether a list includes it.
pub type Arrangements = [bool; 512];

/// One arrangement for each letter of one to four neighbours.
const EXAMPLES: [(char, &[usize]); 13] = [
    ('c', &[NE, NE | SE, NE | SE | SW, NE | SE | SW | NW]),
    ('e', &[N, N | E, N | E | S, N | E | S | W]),
    ('k', &[N | SE, N | E | SW, N | E | SE | SW]),
    ('a', &[N | NE, N | NE | E, N | NE | E | SE]),
    ('i', &[N | S, NE | E | SE, N | NE | SE | S]),
    ('n', &[NE | SW, N | NE | SE, NE | E | SE | SW]),
    ('y', &[N | SE | SW, N | NE | SE | SW]),
    ('q', &[N | NE | SW, N | NE | E | SW]),
    ('j', &[N | E | SE, N | E | S | SW]),
    ('r', &[N | NE | S, N | NE | E | S]),
    ('t', &[N | SE | S | SW]),
    ('w', &[NE | E | S | SW]),
    ('z', &[N | NE | S | SW]),
];

/// The letter of each arrangement. Those of no neighbours and of eight have none.
static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
    const RING: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];
    let mut letters = [None; 512];
    for (letter, examples) in EXAMPLES {
        for (example, turn, flip) in
            examples.iter().flat_map(|&e| (0..8).map(move |i| (e, i / 2 * 2, i % 2 == 1)))
        {
            let image = |i: usize| RING[(if flip { 8 - i } else { i } + turn) % 8];
            let cells: usize = (0..8).filter(|&i| example & RING[i] != 0).map(image).sum();
            letters[cells] = Some(letter);
            if cells.count_ones() < 4 {
                letters[cells ^ AROUND] = Some(letter);
            }
        }
    }
    letters
});

/// The arrangements of so many of `neighbours`.
fn with_count(count: u32, neighbours: usize) -> impl Iterator<Item = usize> + Clone {
    (0..512).filter(move |cells| cells & CENTRE == 0 && (cells & neighbours).count_ones() == count)
}

/// Reads a lower-case list. An error says what is wrong with it.
pub fn parse(list: &str, neighbours: usize) -> Result<Arrangements, String> {
    let mut included = [false; 512];
    let mut rest = list;
    while let Some(digit) = rest.chars().next() {
        let most = neighbours.count_ones();
        let count =
            digit.to_digit(10).ok_or_else(|| format!("{digit:?} is not a neighbour count"))?;
        let letters;
        (letters, rest) = rest[1..]
            .split_at(rest[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len() - 1));
        let (negated, letters) =
            letters.strip_prefix('-').map_or((false, letters), |letters| (true, letters));
        let arrangements = with_count(count, neighbours);
        let is_unknown =
            |&letter: &char| arrangements.clone().all(|cells| LETTERS[cells] != Some(letter));
        if count > most {
            return Err(format!("a cell has only {most} neighbours"));
        } else if neighbours != AROUND && !letters.is_empty() {
            return Err("letters are supported only with all eight neighbours".into());
        } else if let Some(letter) = letters.chars().find(is_unknown) {
            return Err(format!("{letter:?} names no arrangement of {count} neighbours"));
        } else if negated && letters.is_empty() {
            return Err("a minus needs letters after it".into());
        }
        for cells in arrangements {
            let named = LETTERS[cells].is_some_and(|letter| letters.contains(letter));
            included[cells] |= letters.is_empty() || named != negated;
        }
    }
    Ok(included)
}

/// The shortest list of the arrangements that are `included`, if turning and flipping keeps them.
pub fn write(included: impl Fn(usize) -> bool) -> Option<String> {
    let mut list = String::new();
    for count in 0..=8 {
        let letters_where = |wanted: bool| {
            let chosen = with_count(count, AROUND).filter(|&cells| included(cells) == wanted);
            chosen
                .map(|cells| LETTERS[cells].unwrap_or(' '))
                .collect::<std::collections::BTreeSet<_>>()
        };
        let (with, without) = (letters_where(true), letters_where(false));
        let (sign, letters) = match (with.len(), without.len()) {
            _ if !with.is_disjoint(&without) => return None,
            (0, _) => continue,
            (_, 0) => ("", without),
            (more, fewer) if fewer + 1 < more => ("-", without),
            _ => ("", with),
        };
        list += &format!("{count}{sign}{}", String::from_iter(letters));
    }
    Some(list)
}
