//! Which periods and velocities a collection has, found by running every pattern in it.

mod record;
mod survey;

use std::collections::BTreeMap;

pub use record::{Findings, Record, Source, Thumbnail};
pub use survey::{Survey, files_in};

use super::{Kind, Velocity};
use crate::numbers::grouped;

/// Below this, a missing period is listed as a gap.
const GAPS_BELOW: u64 = 100;
pub const GAP: &str = "none in this collection";

pub struct Table {
    pub title: String,
    /// What its rows have in common.
    pub subject: Subject,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Oscillators,
    /// By the velocity of what they fire.
    Guns(Velocity),
    Spaceships,
    Puffers,
    Rakes,
    Wickstretchers,
    Reflectors,
}

pub enum Row {
    Found(Example),
    /// The first and last of a run of periods.
    Gap([u64; 2]),
}

/// The smallest at hand.
#[derive(Clone)]
pub struct Example {
    pub velocity: Option<Velocity>,
    pub period: u64,
    /// "trivial" if all the oscillators of this period are; "true" or "pseudo" for a gun.
    pub mark: Option<&'static str>,
    pub name: String,
    pub population: u64,
    pub source: Source,
}

impl Row {
    /// Such as "p30 true", "c/2 p4" or "p62–71".
    pub fn heading(&self) -> String {
        match self {
            Self::Gap([first, last]) if first == last => format!("p{first}"),
            Self::Gap([first, last]) => format!("p{first}–{last}"),
            Self::Found(Example { velocity, period, mark, .. }) => {
                let parts = [
                    velocity.map(|v| v.to_string()),
                    Some(format!("p{}", grouped(period))),
                    mark.map(Into::into),
                ];
                parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
            }
        }
    }
}

impl Subject {
    fn title(self) -> String {
        match self {
            Self::Oscillators => "Oscillators".into(),
            Self::Guns(velocity) => format!("Guns firing {velocity} ships"),
            Self::Spaceships => "Spaceships".into(),
            Self::Puffers => "Puffers".into(),
            Self::Rakes => "Rakes".into(),
            Self::Wickstretchers => "Wickstretchers".into(),
            Self::Reflectors => "Glider reflectors".into(),
        }
    }
}

/// Of the records that are in Conway's Life on the plane.
pub fn tables<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<Table> {
    use Subject::{Oscillators, Puffers, Rakes, Reflectors, Spaceships, Wickstretchers};
    let always = [Oscillators, Spaceships, Puffers, Rakes, Wickstretchers, Reflectors];
    let mut best: BTreeMap<_, BTreeMap<_, Example>> =
        always.map(|subject| (subject, BTreeMap::new())).into();
    for (subject, example) in records.into_iter().flat_map(examples) {
        // Any other oscillator is better than a trivial one, but true and pseudo guns both count.
        let key = (example.velocity, example.period, example.mark == Some("pseudo"));
        let rank = |example: &Example| (example.mark == Some("trivial"), example.population);
        let held = best.entry(subject).or_default().entry(key).or_insert_with(|| example.clone());
        if rank(&example) < rank(held) {
            *held = example;
        }
    }
    let table = |(subject, examples): (Subject, BTreeMap<_, Example>)| {
        let (mut rows, mut next) = (Vec::new(), (subject == Oscillators).then_some(2));
        for example in examples.into_values() {
            let gap = next.map(|first| [first, example.period.min(GAPS_BELOW) - 1]);
            rows.extend(gap.filter(|[first, last]| first <= last).map(Row::Gap));
            next = example.velocity.is_none().then_some(example.period + 1);
            rows.push(Row::Found(example));
        }
        Table { title: subject.title(), subject, rows }
    };
    best.into_iter().map(table).collect()
}

fn examples(record: &Record) -> Vec<(Subject, Example)> {
    let Some(found) = record.findings.as_ref().ok().filter(|found| found.is_life) else {
        return Vec::new();
    };
    let example = |subject, velocity, period, mark| {
        let (name, source) = (record.name.clone(), record.source.clone());
        (subject, Example { velocity, period, mark, name, population: found.population, source })
    };
    let Some(motion) = found.motion else {
        return found
            .reflects
            .map(|period| example(Subject::Reflectors, None, period, None))
            .into_iter()
            .collect();
    };
    if let Some(streams) = &found.streams {
        let mark = Some(if streams.period < motion.period { "pseudo" } else { "true" });
        return streams
            .velocities
            .iter()
            .map(|&fired| example(Subject::Guns(fired), None, streams.period, mark))
            .collect();
    }
    let subject = match found.kind {
        Kind::Oscillator => Subject::Oscillators,
        Kind::Spaceship => Subject::Spaceships,
        Kind::Puffer => Subject::Puffers,
        Kind::Rake => Subject::Rakes,
        Kind::Wickstretcher => Subject::Wickstretchers,
        _ => return Vec::new(),
    };
    vec![example(subject, motion.velocity(), motion.period, found.is_trivial.then_some("trivial"))]
}
