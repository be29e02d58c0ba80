//! What is known of one pattern in a collection.

use std::{path::PathBuf, time::SystemTime};

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Identity, Kind, Motion, Patience, Question, Streams, identify, reflector},
    engine::{Counts, Machine, Viewport, draw_pattern},
    format::Options,
    library::{Input, LoadError, built_in},
    pattern::{Document, Pattern},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    /// By name.
    BuiltIn(String),
    /// With its size and date, by which a change is noticed.
    File(PathBuf, u64, Option<SystemTime>),
}

impl Source {
    /// The library, but for the kinds that have no period and take longest to run.
    pub fn built_in() -> impl Iterator<Item = Self> {
        let is_listed = |entry: &&built_in::Entry| {
            !["Methuselah", "Showpiece"].iter().any(|kind| entry.facts.starts_with(kind))
        };
        built_in::entries().iter().filter(is_listed).map(|entry| Self::BuiltIn(entry.name.into()))
    }

    pub fn input(&self) -> Input {
        match self {
            Self::BuiltIn(name) => built_in::find(name).map_or(Input::Empty, Input::BuiltIn),
            Self::File(path, ..) => Input::File(path.clone()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub source: Source,
    pub name: String,
    /// Or why it cannot be read.
    pub findings: Result<Findings, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Findings {
    pub kind: Kind,
    pub headline: String,
    pub population: u64,
    /// On the plane.
    pub is_life: bool,
    pub motion: Option<Motion>,
    pub streams: Option<Streams>,
    pub is_trivial: bool,
    /// Its period, if it is a reflector with a glider on the way in.
    pub reflects: Option<u64>,
    pub thumbnail: Thumbnail,
}

impl Record {
    pub fn of(machine: &Machine, source: Source, patience: &Patience) -> Self {
        let input = source.input();
        let document = input.load(&Options::default()).map(|loaded| loaded.document);
        let named = document.as_ref().ok().and_then(|document| document.notes.name.clone());
        let name = named.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| match &source {
            Source::BuiltIn(name) => name.clone(),
            Source::File(path, ..) => path.file_name().unwrap_or_default().display().to_string(),
        });
        let findings =
            document.map(|document| Findings::of(machine, &document, patience)).map_err(|error| {
                match error {
                    LoadError::Io(_, cause) => cause.to_string(),
                    LoadError::Format(_, cause) => cause.to_string(),
                }
            });
        Self { source, name: name.replace(char::is_control, " "), findings }
    }
}

impl Findings {
    fn of(machine: &Machine, document: &Document, patience: &Patience) -> Self {
        let identity: Identity =
            identify(machine, document, Question::WhatIsIt, patience).unwrap_or_default();
        let reflects = identity
            .settlement
            .as_ref()
            .and_then(|end| reflector::period(machine, document, end, patience).ok()?);
        let cells = document.pattern();
        Self {
            kind: identity.kind,
            headline: reflects.map_or_else(
                || identity.headline(),
                |period| format!("a period-{period} reflector"),
            ),
            population: cells.tree().saturating_population(),
            is_life: document.rule == Default::default(),
            motion: identity.motion,
            is_trivial: identity.is_trivial() == Some(true),
            streams: identity.streams,
            reflects,
            thumbnail: Thumbnail::of(&cells),
        }
    }
}

/// Which pixels have a live cell: a word to a row, bit 0 leftmost.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thumbnail(pub Vec<u64>);

impl Thumbnail {
    pub const SIDE: u32 = 48;

    pub fn of(cells: &Pattern) -> Self {
        let Some(bounds) = cells.bounds() else { return Self::default() };
        let shift = ((bounds.width.max(bounds.height) - 1_u32) / Self::SIDE).bits() as u32;
        let image = draw_pattern(
            cells,
            &Viewport { corner: bounds.corner, shift, width: Self::SIDE, height: Self::SIDE },
        );
        let Counts::Host(counts) = image.counts else { return Self::default() };
        let row =
            |row: &[u32]| row.iter().rev().fold(0, |bits, &count| bits << 1 | u64::from(count > 0));
        let mut rows: Vec<_> = counts.chunks(image.viewport.width as usize).map(row).collect();
        rows.truncate(rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1));
        Self(rows)
    }
}
