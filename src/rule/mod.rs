//! Rules and the grids they run on, such as `B36/S23:T512,512`.

mod grid;
mod hensel;
mod notation;
mod table;

use std::{fmt, str::FromStr, sync::LazyLock};

use num_bigint::BigUint;

pub use grid::{Axis, Grid};
pub use notation::PRESETS;
pub use table::{Counts, Neighbours, Table, cell};

/// No rule's name is longer: a MAP rule with a suffix has 98 characters, and Hensel notation 124.
const MAX_LENGTH: usize = 200;

/// A two-state rule and the surface it runs on. The default is Conway's Life on the plane.
///
/// Under B0, empty space comes alive. Patterns then hold the cells that differ from that background.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rule {
    pub table: Table,
    pub grid: Grid,
}

/// The states that a file in some rule may hold. With more than two, the odd ones are alive and
/// the rest only annotate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum States {
    #[default]
    Two,
    History,
    Super,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("the rule {0:?} {1}")]
    Refused(String, String),
    #[error("the grid {0:?} is {1}, which Herschel does not run: use a torus (:T) or a board (:P)")]
    UnsupportedGrid(String, &'static str),
    #[error("the grid {0:?} is not of the form :Twidth,height or :Pwidth,height")]
    MalformedGrid(String),
    #[error("the grid {0:?} is too large: a side can be at most {max} cells", max = Grid::MAX_SIDE)]
    GridTooLarge(String),
}

impl Default for Rule {
    fn default() -> Self {
        static LIFE: LazyLock<Table> = LazyLock::new(|| Counts::LIFE.table());
        Self { table: *LIFE, grid: Grid::default() }
    }
}

impl Rule {
    pub fn on(self, grid: Grid) -> Self {
        Self { grid, ..self }
    }

    pub fn is_life(&self) -> bool {
        self.table == Self::default().table
    }

    /// Without the grid.
    pub fn transitions(&self) -> String {
        notation::write(&self.table)
    }

    /// What it is commonly called, if anything.
    pub fn name(&self) -> Option<&'static str> {
        let transitions = self.transitions();
        PRESETS.iter().find(|(_, rule, _)| *rule == transitions).map(|(name, ..)| *name)
    }

    /// Bit `i` says whether empty space is alive `i` generations after `generation`.
    pub fn backgrounds(&self, generation: &BigUint) -> u32 {
        match (self.table.lives(0), self.table.lives(table::cell::ALL)) {
            (false, _) => 0,
            (true, true) => u32::MAX,
            (true, false) => 0xaaaa_aaaa_u32.rotate_right(generation.bit(0).into()),
        }
    }
}

impl States {
    /// Splits a rule string's `History` or `Super` from what comes before it.
    fn split(transitions: &str) -> (&str, Self) {
        let before = |suffix: &str| {
            let (rule, end) =
                transitions.split_at_checked(transitions.len().checked_sub(suffix.len())?)?;
            (end.eq_ignore_ascii_case(suffix) && !rule.is_empty()).then_some(rule)
        };
        let history = before("History").map(|rule| (rule, Self::History));
        history
            .or(before("Super").map(|rule| (rule, Self::Super)))
            .unwrap_or((transitions, Self::Two))
    }

    pub fn of(rule: &str) -> Self {
        Self::split(rule.split(':').next().unwrap_or(rule).trim()).1
    }

    pub fn highest(self) -> u32 {
        match self {
            Self::Two => 1,
            Self::History => 6,
            Self::Super => 25,
        }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if text.len() > MAX_LENGTH {
            return Err(RuleError::Refused(
                text.chars().take(40).collect(),
                "goes on too long to be one".into(),
            ));
        }
        let (transitions, grid) = text.split_once(':').unwrap_or((text, ""));
        let transitions = transitions.trim();
        let table = notation::parse(States::split(transitions).0.trim_end());
        let table = table.map_err(|why| RuleError::Refused(transitions.to_owned(), why))?;
        Ok(Self { table, grid: grid.trim().parse()? })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.transitions(), self.grid)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
