//! What a pattern is.

use serde::{Deserialize, Serialize};

use super::{
    cycle::Cycle,
    growth::Streams,
    lab::{Halt, Lab, Landmark, Patience},
    motion::Motion,
    naming::{Label, name_of},
    search::{Finding, confirm, search},
    settlement::{Outlook, Settlement},
    shape::Shape,
    vitals::Vitals,
};
use crate::{
    engine::Machine,
    numbers::grouped,
    pattern::{Document, Pattern, Point},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Empty,
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    /// Leaves debris.
    Puffer,
    /// Leaves only ships.
    Rake,
    /// Lengthens a line of cells that touch.
    Wickstretcher,
    /// Settles or dies later.
    Methuselah,
    #[default]
    Unknown,
}

impl Kind {
    pub(super) fn of_periodic(motion: Motion) -> Self {
        match motion.period {
            _ if motion.is_moving() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::StillLife => "Still life",
            Self::Oscillator => "Oscillator",
            Self::Spaceship => "Spaceship",
            Self::Gun => "Gun",
            Self::Puffer => "Puffer",
            Self::Rake => "Rake",
            Self::Wickstretcher => "Wickstretcher",
            Self::Methuselah => "Methuselah",
            Self::Unknown => "Unknown",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    WhatIsIt,
    /// The same, with a census also of what has settled already.
    HowDoesItEnd,
    /// Is this its period, or a multiple of it?
    Period(u64),
    /// As the first, but it soon gives up if there is no period of up to this.
    HasPeriodWithin(u64),
}

/// Each field is there if it applies, and the pattern is not too large to find it.
#[derive(Clone, Default)]
pub struct Identity {
    pub kind: Kind,
    pub name: Option<&'static str>,
    pub apgcode: Option<String>,
    pub motion: Option<Motion>,
    pub streams: Option<Streams>,
    pub vitals: Option<Vitals>,
    pub settlement: Option<Settlement>,
    /// How many generations were run, and why no more if that was not enough.
    pub generations_seen: u64,
    pub given_up: Option<String>,
}

/// The only error is [`Halt::WrongPeriod`]: the others make it unknown.
pub fn identify(
    machine: &Machine,
    document: &Document,
    question: Question,
    patience: &Patience,
) -> Result<Identity, Halt> {
    let (lab, cells) = (Lab::new(machine, document, patience), document.pattern());
    let Some(bounds) = cells.bounds() else {
        return Ok(Identity { kind: Kind::Empty, ..Identity::default() });
    };
    let origin = if document.rule.grid.is_plane() { bounds.corner } else { Point::default() };
    let mut identity = match answer(&lab, &cells.translated(&origin.map(|n| -n)), question) {
        Ok(identity) => identity,
        Err(wrong @ Halt::WrongPeriod(_)) => return Err(wrong),
        Err(halt) => Identity { given_up: Some(halt.to_string()), ..Identity::default() },
    };
    identity.settlement.iter_mut().for_each(|settlement| settlement.move_by(&origin));
    Ok(Identity { generations_seen: lab.seen(), ..identity })
}

fn answer(lab: &Lab, cells: &Pattern, question: Question) -> Result<Identity, Halt> {
    let finding = match question {
        Question::Period(period) => confirm(lab, cells, period)?,
        Question::HasPeriodWithin(longest) => search(lab, cells, Some(longest))?,
        _ => search(lab, cells, None)?,
    };
    let mut identity = match finding {
        Finding::Periodic(motion) => return Ok(periodic(lab, cells, motion, question)),
        Finding::Settled(settlement) => match settlement.motion {
            // Its parts recur together, though after longer than was watched.
            Some(motion) if settlement.lifespan == 0 => {
                let settlement = (question == Question::HowDoesItEnd).then_some(settlement);
                return Ok(Identity {
                    settlement,
                    ..periodic(lab, cells, motion, Question::WhatIsIt)
                });
            }
            _ => Identity {
                kind: Kind::Methuselah,
                settlement: Some(settlement),
                ..Identity::default()
            },
        },
        Finding::Growing(growth) => Identity {
            kind: growth.kind,
            motion: Some(growth.motion),
            streams: growth.streams,
            ..Identity::default()
        },
    };
    let period = identity.motion.map(|motion| motion.period);
    identity.name = Shape::of(cells).and_then(|shape| name_of(identity.kind, period, &[shape]));
    Ok(identity)
}

/// The period stands even if there is no time left for the details.
fn periodic(lab: &Lab, cells: &Pattern, motion: Motion, question: Question) -> Identity {
    let mut identity =
        Identity { kind: Kind::of_periodic(motion), motion: Some(motion), ..Identity::default() };
    if let Some(Ok(Some(cycle))) =
        Shape::of(cells).map(|first| Cycle::record(lab, &first, 0, motion))
    {
        let label = Label::of(&cycle);
        (identity.name, identity.apgcode) = (label.name, label.apgcode().map(str::to_owned));
        identity.vitals = Some(Vitals::of(&cycle));
    }
    if question == Question::HowDoesItEnd
        && let Ok(Outlook::Settled(settlement)) =
            Settlement::find(lab, &[], Landmark::new(cells.clone(), 0), motion.period)
    {
        identity.settlement = Some(settlement);
    }
    identity
}

impl Identity {
    /// Whether it is an oscillator in which no one cell has the full period.
    pub fn is_trivial(&self) -> Option<bool> {
        let (motion, vitals) =
            self.motion.zip(self.vitals.as_ref()).filter(|_| self.kind == Kind::Oscillator)?;
        Some(vitals.cell_periods.iter().all(|(.., period)| *period < motion.period))
    }

    /// Such as "a true period-30 gun".
    pub fn headline(&self) -> String {
        let kind = self.kind.title().to_lowercase();
        match (self.kind, self.motion) {
            (Kind::Empty, _) => "no live cells".into(),
            (Kind::Unknown, _) => {
                format!("unknown after {} generations", grouped(self.generations_seen))
            }
            (Kind::StillLife, _) => "a still life".into(),
            (_, Some(motion)) => {
                let period = grouped(motion.period);
                match (&self.streams, motion.velocity()) {
                    (Some(streams), _) if streams.period < motion.period => {
                        format!("a pseudo-period-{} gun", grouped(streams.period))
                    }
                    (Some(_), _) => format!("a true period-{period} gun"),
                    (_, Some(velocity)) => format!("a {velocity} {kind} of period {period}"),
                    _ if self.is_trivial() == Some(true) => {
                        format!("a trivial period-{period} {kind}")
                    }
                    _ => format!("a period-{period} {kind}"),
                }
            }
            (_, None) => match &self.settlement {
                Some(end) if end.cells.is_empty() => {
                    format!("dies after {} generations", grouped(end.lifespan))
                }
                Some(end) if end.lifespan > 0 => {
                    format!("settles after {} generations", grouped(end.lifespan))
                }
                _ => "settled already".into(),
            },
        }
    }

    /// The figures for people to read, with their titles.
    pub fn details(&self) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
        if let Some(motion) = self.motion.filter(|_| self.kind != Kind::StillLife) {
            rows.push(("period", grouped(motion.period)));
            if let Some(velocity) = motion.velocity() {
                rows.push(("velocity", velocity.to_string()));
                rows.push(("shift", format!("x {}, y {}", grouped(motion.dx), grouped(motion.dy))));
            }
            if let Some(vitals) = &self.vitals {
                rows.extend([
                    ("mod", grouped(vitals.modulus)),
                    ("heat", format!("{:.2}", vitals.heat)),
                ]);
                if !motion.is_moving() {
                    rows.extend([
                        ("rotor", grouped(vitals.rotor())),
                        ("stator", grouped(vitals.stator())),
                    ]);
                    rows.push(("volatility", format!("{:.2}", vitals.volatility())));
                }
            }
        }
        if let Some(Streams { period, velocities }) = &self.streams {
            let velocities: Vec<_> = velocities.iter().map(ToString::to_string).collect();
            rows.push((
                "fires",
                format!("{} ships, period {}", velocities.join(" and "), grouped(period)),
            ));
        }
        if let Some(end) = self.settlement.as_ref().filter(|_| self.kind == Kind::Methuselah) {
            rows.extend([
                ("lifespan", grouped(end.lifespan)),
                ("ends with", format!("{} cells", grouped(end.cells.population()))),
            ]);
        }
        rows.extend(self.apgcode.clone().map(|code| ("apgcode", code)));
        rows.extend(self.given_up.clone().map(|why| ("stopped", why)));
        rows
    }
}
