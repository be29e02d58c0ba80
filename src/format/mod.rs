//! Pattern files: bytes in, `Document` out, and back. docs/formats.md describes them.

mod apgcode;
mod archive;
mod comments;
mod detect;
mod error;
mod life_1;
mod macrocell;
mod plaintext;
mod rle;
mod runs;
mod save;
mod states;
mod text;

pub use apgcode::{apgcode_body, is_apgcode};
pub use error::{ReadError, WriteError};
pub use macrocell::root_corner;
pub use save::{Format, check_destination, replacement, save};

use crate::{
    pattern::{Cells, Document, Marks, Notes, Pattern},
    rule::{Rule, RuleError, States},
};
use detect::Kind;

/// The most bytes in a file, before and after inflating it.
pub const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Replaces the file's rule before the cells are placed.
    pub rule: Option<Rule>,
    /// Which of the patterns in a zip file to open.
    pub member: Option<String>,
}

/// A document, and what the user should know about how it was read.
#[derive(Debug)]
pub struct Loaded {
    pub document: Document,
    pub warnings: Vec<String>,
    /// False if the rule is only the default.
    pub names_rule: bool,
}

/// Reads a pattern in any format, telling which from the contents.
pub fn read(bytes: &[u8], options: &Options) -> Result<Loaded, ReadError> {
    let bytes = archive::unpack(bytes, options.member.as_deref())?;
    read_text(&text::decode(&bytes), options.rule)
}

/// For text that is in memory already, and so under no limit.
pub fn read_text(text: &str, rule: Option<Rule>) -> Result<Loaded, ReadError> {
    let mut draft = Draft { given_rule: rule, ..Draft::default() };
    match detect::kind_of(text)? {
        Kind::Rle { has_header } => rle::read(text, has_header, &mut draft)?,
        Kind::Macrocell => macrocell::read(text, &mut draft)?,
        Kind::Plaintext { counts } => plaintext::read(text, counts, &mut draft)?,
        Kind::Life105 => life_1::read_blocks(text, &mut draft)?,
        Kind::Life106 => life_1::read_coordinates(text, &mut draft)?,
        Kind::Apgcode => apgcode::read(text, &mut draft)?,
    }
    Ok(draft.finish())
}

/// What a reader has found so far.
#[derive(Default)]
struct Draft {
    given_rule: Option<Rule>,
    named_rule: Option<Rule>,
    states: States,
    generation: num_bigint::BigUint,
    notes: Notes,
    cells: Pattern,
    marks: Marks,
    warnings: Vec<String>,
}

impl Draft {
    /// Takes the rule that the file names. It need not be one that we run if the user gave another.
    fn name_rule(&mut self, name: &str) -> Result<(), RuleError> {
        self.states = States::of(name);
        if self.given_rule.is_none() {
            self.named_rule = Some(name.parse()?);
        }
        Ok(())
    }

    fn rule(&self) -> Rule {
        self.given_rule.or(self.named_rule).unwrap_or_default()
    }

    fn finish(self) -> Loaded {
        let (rule, names_rule) = (self.rule(), self.named_rule.is_some());
        let Self { generation, notes, cells, marks, mut warnings, .. } = self;
        let kept = cells.within(rule.grid);
        let dropped = cells.population() - kept.population();
        if dropped.bits() > 0 {
            warnings.push(format!("{dropped} cells lie beyond the grid and were left out"));
        }
        let marks = marks.map(|layer| layer.within(rule.grid));
        Loaded {
            document: Document { cells: Cells::Pattern(kept), rule, generation, notes, marks },
            warnings,
            names_rule,
        }
    }
}
