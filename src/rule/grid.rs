//! The surface that cells live on.

use std::{fmt, ops::Range, str::FromStr};

use super::RuleError;

/// The unbounded plane (the default), a torus or a board with dead edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub x: Axis,
    pub y: Axis,
}

/// How the grid ends in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    #[default]
    Unbounded,
    /// This many cells, with the ends joined.
    Wrapped(u32),
    /// This many cells, with dead ones beyond.
    Walled(u32),
}

impl Axis {
    pub fn length(self) -> Option<u32> {
        match self {
            Self::Unbounded => None,
            Self::Wrapped(length) | Self::Walled(length) => Some(length),
        }
    }

    /// The coordinates that exist. A bounded axis is centred on 0, as in Golly.
    pub fn cells(self) -> Option<Range<i64>> {
        self.length().map(i64::from).map(|length| -(length / 2)..length - length / 2)
    }
}

impl Grid {
    /// Golly's limit, so that every grid we save opens there.
    pub const MAX_SIDE: u32 = 2_000_000_000;

    pub fn torus(width: u32, height: u32) -> Self {
        Self { x: Axis::Wrapped(width), y: Axis::Wrapped(height) }
    }

    pub fn board(width: u32, height: u32) -> Self {
        Self { x: Axis::Walled(width), y: Axis::Walled(height) }
    }

    pub fn is_plane(self) -> bool {
        self == Self::default()
    }

    pub fn wraps(self) -> bool {
        matches!(self.x, Axis::Wrapped(_)) || matches!(self.y, Axis::Wrapped(_))
    }

    /// The number of cells, if it is finite.
    pub fn area(self) -> Option<u64> {
        Some(u64::from(self.x.length()?) * u64::from(self.y.length()?))
    }
}

/// Reads what follows the colon in a rule string.
impl FromStr for Grid {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let unsupported = |name| Err(RuleError::UnsupportedGrid(text.to_owned(), name));
        let malformed = || RuleError::MalformedGrid(text.to_owned());
        let mut letters = text.chars();
        let bounded: fn(u32) -> Axis = match letters.next().map(|c| c.to_ascii_uppercase()) {
            None => return Ok(Self::default()),
            Some('T') if text.contains(['+', '-']) => return unsupported("a shifted torus"),
            Some('T') => Axis::Wrapped,
            Some('P') => Axis::Walled,
            Some('K') => return unsupported("a Klein bottle"),
            Some('C') => return unsupported("a cross-surface"),
            Some('S') => return unsupported("a sphere"),
            Some(_) => return Err(malformed()),
        };
        let axis = |digits: &str| match digits.trim().parse::<u128>().map_err(|_| malformed())? {
            0 => Ok(Axis::Unbounded),
            length if length <= Self::MAX_SIDE.into() => Ok(bounded(length as u32)),
            _ => Err(RuleError::GridTooLarge(text.to_owned())),
        };
        let sizes = letters.as_str();
        let (width, height) = sizes.split_once(',').unwrap_or((sizes, sizes));
        Ok(Self { x: axis(width)?, y: axis(height)? })
    }
}

/// Writes the suffix of a rule string, which is empty for the plane.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_plane() {
            return Ok(());
        }
        let [width, height] = [self.x, self.y].map(|axis| axis.length().unwrap_or(0));
        write!(f, ":{}{width},{height}", if self.wraps() { 'T' } else { 'P' })
    }
}
