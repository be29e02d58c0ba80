//! The engines by name.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gpu,
    Cpu,
    HashLife,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Gpu, Self::Cpu, Self::HashLife];

    pub fn title(self) -> &'static str {
        match self {
            Self::Gpu => "GPU",
            Self::Cpu => "CPU",
            Self::HashLife => "HashLife",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title().to_lowercase())
    }
}

/// Which engine the user wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Auto,
    Pinned(Kind),
}

impl Choice {
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        Kind::ALL
            .into_iter()
            .filter(move |&kind| matches!(self, Self::Auto) || self == Self::Pinned(kind))
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = Kind::ALL.map(|kind| kind.to_string());
        match names.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(Self::Pinned(Kind::ALL[index])),
            None if text.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            None => Err(format!("the engines are auto, {}", names.join(", "))),
        }
    }
}
