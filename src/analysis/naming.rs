//! What an object is called.

use std::fmt;

use super::{
    Kind,
    cycle::{Cycle, Isolator},
    lab::{Halt, Lab, Patience},
    motion::Motion,
    objects::{CONTACT, parts},
    shape::{Cell, Shape},
};
use crate::{
    engine::Machine,
    format,
    library::built_in,
    pattern::{Document, Point, Rect},
};

/// Catagolue codes only the phases that fit in a square of this side.
const MAX_CODED_SIDE: i32 = 40;
/// The longest period of an object that is named for being pointed at.
const MAX_POINTED_PERIOD: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: Option<&'static str>,
    /// If it is too large for one, Catagolue's stand-in, such as `ov_p43`.
    pub code: String,
    pub kind: Kind,
    pub period: u64,
    pub velocity: Option<String>,
}

impl Label {
    pub(super) fn of(cycle: &Cycle) -> Self {
        let Motion { period, .. } = cycle.motion;
        let kind = Kind::of_periodic(cycle.motion);
        let prefix = match kind {
            Kind::StillLife => format!("s{}", cycle.phases[0].len()),
            Kind::Oscillator => format!("p{period}"),
            _ => format!("q{period}"),
        };
        let fits = |phase: &&Shape| {
            let [low, high] = phase.corners();
            (high - low).length() < MAX_CODED_SIDE
        };
        let pictures = cycle.phases.iter().filter(fits).flat_map(Shape::orientations);
        let codes = pictures.map(|shape| {
            format::apgcode_body(shape.iter().map(|cell| [cell.x, cell.y].map(|n| n as usize)))
        });
        let code = match codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
            Some(body) => format!("x{prefix}_{body}"),
            None => format!("ov_{prefix}"),
        };
        let velocity = cycle.motion.velocity().map(|velocity| velocity.to_string());
        Self { name: name_of(kind, Some(period), &cycle.phases), code, kind, period, velocity }
    }

    pub fn apgcode(&self) -> Option<&str> {
        format::is_apgcode(&self.code).then_some(&self.code)
    }

    /// Such as "Blinker: a period-2 oscillator".
    pub fn description(&self) -> String {
        match (self.kind, &self.velocity) {
            (Kind::StillLife, _) => format!("{self}: a still life"),
            (_, None) => format!("{self}: a period-{} oscillator", self.period),
            (_, Some(velocity)) => format!("{self}: a {velocity} spaceship"),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name.unwrap_or(&self.code))
    }
}

/// The library's name for one of `phases`, turned any way.
pub(super) fn name_of(kind: Kind, period: Option<u64>, phases: &[Shape]) -> Option<&'static str> {
    let has_cells = |entry: &&built_in::Entry| {
        let cells = entry.cells();
        let population = cells.tree().saturating_population();
        let alike: Vec<_> = phases
            .iter()
            .filter(|phase| phase.len() as u64 == population)
            .map(Shape::at_origin)
            .collect();
        !alike.is_empty()
            && Shape::of(cells)
                .is_some_and(|shape| shape.orientations().any(|way| alike.contains(&way)))
    };
    let title = kind.title();
    // Reading every entry's cells would take longer than identifying did.
    let may_match = |entry: &&built_in::Entry| {
        entry.facts.starts_with(title)
            && entry.stated_period().is_none_or(|stated| Some(stated) == period)
    };
    built_in::entries().iter().filter(may_match).find(has_cells).map(|entry| entry.name)
}

/// The still life, oscillator or ship that `cell` lies on, with its bounds. `nearby` has the cells
/// round it.
pub fn object_at(
    machine: &Machine,
    nearby: &Document,
    cell: &Point,
    patience: &Patience,
) -> Result<Option<(Label, Rect)>, Halt> {
    let lab = Lab::new(machine, nearby, patience);
    let mut isolator = Isolator::new(&lab, 0, MAX_POINTED_PERIOD);
    let cells = Shape::of(&nearby.pattern().translated(&cell.map(|n| -n))).ok_or(Halt::TooLarge)?;
    let nearest =
        cells.near(Cell::ZERO, CONTACT).map(|(_, cell)| cell).min_by_key(|cell| cell.length());
    let Some(nearest) = nearest else { return Ok(None) };
    for reach in [CONTACT, 4, 8] {
        let cluster = cells.clusters(reach).into_iter().find(|cluster| cluster.contains(nearest));
        if let Some(group) = isolator.object(&cluster.unwrap_or_default())? {
            let part = parts(&mut isolator, &group)?
                .into_iter()
                .find(|part| part.cells(0).contains(nearest));
            return Ok(part.map(|part| {
                let bounds = part.cells(0).bounds();
                (Label::of(&part.cycle), Rect { corner: &bounds.corner + cell, ..bounds })
            }));
        }
    }
    Ok(None)
}
