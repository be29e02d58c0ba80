//! Rule strings, such as `B3/S23:T512,512`.

mod grid;

use std::{fmt, str::FromStr};

pub use grid::{Axis, Grid};

/// Conway's rule, B3/S23, and the surface it runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub grid: Grid,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    #[error("the rule {0:?} is not supported: Herschel runs Conway's Life, B3/S23")]
    Unsupported(String),
    #[error("the grid {0:?} is {1}, which is not supported: use a torus (:T) or a board (:P)")]
    UnsupportedGrid(String, &'static str),
    #[error("the grid {0:?} is not of the form :Twidth,height or :Pwidth,height")]
    MalformedGrid(String),
    #[error("the grid {0:?} is too large: a side can be at most {max} cells", max = grid::MAX_SIDE)]
    GridTooLarge(String),
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (transitions, grid) = text.split_once(':').unwrap_or((text, ""));
        let transitions = transitions.trim();
        if !is_life(&transitions.to_ascii_lowercase()) {
            return Err(RuleError::Unsupported(transitions.to_owned()));
        }
        Ok(Self { grid: grid.trim().parse()? })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "B3/S23{}", self.grid)
    }
}

fn is_life(text: &str) -> bool {
    matches!(text, "life" | "conway") || birth_and_survival(text) == Some((1 << 3, 1 << 2 | 1 << 3))
}

/// The neighbour counts of a lower-case Life-like rule, as bit sets.
fn birth_and_survival(text: &str) -> Option<(u16, u16)> {
    let (first, second) = text
        .split_once(['/', '_'])
        .or_else(|| text.rfind(['b', 's']).map(|letter| text.split_at(letter)))?;
    // Without letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let counts = |list: &str, letter| {
        let digits = list.strip_prefix(letter).unwrap_or(list);
        digits.chars().try_fold(0, |set, digit| Some(set | 1 << digit.to_digit(9)?))
    };
    Some((counts(birth, 'b')?, counts(survival, 's')?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn life_is_read_in_every_spelling() {
        for text in
            ["B3/S23", "b3s23", "S23/B3", "s23b3", "B3/23", "B33/S32", "23/3", "Life", "conway"]
        {
            assert_eq!(text.parse(), Ok(Rule::default()), "{text}");
        }
    }

    #[test]
    fn other_rules_are_refused_by_name() {
        for text in ["3/23", "B36/S23", "B39/S23", "23/3/3", "B3/S23H", "B3/S2-i3", "WireWorld", ""]
        {
            assert_eq!(text.parse::<Rule>(), Err(RuleError::Unsupported(text.to_owned())));
        }
    }

    #[test]
    fn grids_are_written_in_golly_s_form() {
        for (text, written) in [
            ("life:t8", "B3/S23:T8,8"),
            ("23/3:P30, 20", "B3/S23:P30,20"),
            ("B3/S23:T0,9", "B3/S23:T0,9"),
            ("B3/S23:T0,0", "B3/S23"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), written);
        }
    }

    #[test]
    fn other_surfaces_are_refused_with_the_cause() {
        for (grid, cause) in [
            ("K8*,6", "Klein bottle"),
            ("C8,6", "cross-surface"),
            ("S8", "sphere"),
            ("T8+1,6", "shifted torus"),
            ("T8,6,4", "not of the form"),
            ("é", "not of the form"),
            ("T99999999999999999999999", "too large"),
        ] {
            let message = format!("B3/S23:{grid}").parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
