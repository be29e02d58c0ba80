//! The patterns in the binary. Each file of assets/library/ is a shelf: RLEs with an empty line
//! between them, whose first comment states the facts that a test checks.

use std::sync::{LazyLock, OnceLock};

use crate::{format, pattern::Pattern};

macro_rules! shelves {
    ($($title:literal $file:literal),+) => { [$(($title, include_str!(concat!("../../assets/library/", $file, ".rle")))),+] };
}

const SHELVES: [(&str, &str); 12] = shelves!(
    "Start here" "tour",
    "Still lifes" "still-lifes",
    "Oscillators" "oscillators",
    "Spaceships" "spaceships",
    "Guns" "guns",
    "Puffers" "puffers",
    "Rakes" "rakes",
    "Wickstretchers" "wickstretchers",
    "Reflectors" "reflectors",
    "Eaters" "eaters",
    "Methuselahs" "methuselahs",
    "Showpieces" "showpieces"
);

#[derive(Debug)]
pub struct Entry {
    pub shelf: &'static str,
    pub name: &'static str,
    pub credit: Option<&'static str>,
    /// Such as "Spaceship, period 4, velocity c/2".
    pub facts: &'static str,
    pub description: &'static str,
    /// The whole RLE.
    pub text: &'static str,
    cells: OnceLock<Pattern>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Entry {
    fn new(shelf: &'static str, text: &'static str) -> Self {
        let tagged = |tag| {
            text.lines()
                .take_while(|line| line.starts_with('#'))
                .filter_map(move |line| line.strip_prefix(tag))
        };
        let mut comments = tagged("#C ");
        Self {
            shelf,
            name: tagged("#N ").next().unwrap_or_default(),
            credit: tagged("#O ").next(),
            facts: comments.next().unwrap_or_default().trim_end_matches('.'),
            description: comments.next().unwrap_or_default(),
            text,
            cells: OnceLock::new(),
        }
    }

    pub fn cells(&self) -> &Pattern {
        let read = || format::read_text(self.text, None).expect("a test reads every entry");
        self.cells.get_or_init(|| read().document.pattern())
    }

    pub fn stated_period(&self) -> Option<u64> {
        self.facts.split(", ").find_map(|fact| fact.strip_prefix("period ")?.parse().ok())
    }

    /// As it is typed on the command line, such as `koks-galaxy`.
    pub fn slug(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric() && c != '\'');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        words.join("-").replace('\'', "").to_lowercase()
    }
}

pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let shelf = |(title, text): (_, &'static str)| {
            text.split("\n\n").map(move |rle| Entry::new(title, rle))
        };
        SHELVES.into_iter().flat_map(shelf).collect()
    });
    &ENTRIES
}

/// Case and punctuation do not matter.
pub fn find(name: &str) -> Option<&'static Entry> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    entries().iter().find(|entry| letters(entry.name).eq(letters(name)))
}
