//! `herschel identify`.

use std::{
    cell::RefCell,
    io::Write,
    time::{Duration, Instant},
};

use serde_json::{Map, Value, json};

use super::{arguments::Identify, json_integer, progress::Progress};
use crate::{
    analysis::{self, Identity, Kind, Question},
    library::Input,
    numbers::grouped,
};

const USUAL_TIME: Duration = Duration::from_secs(30);

pub fn identify(arguments: &Identify, out: &mut impl Write) -> anyhow::Result<()> {
    let document = super::load(&Input::parse(&arguments.input)?, &arguments.reading.options()?)?;
    let usual = if arguments.period.is_some() { Duration::MAX } else { USUAL_TIME };
    let (time, started, progress) =
        (arguments.seconds.unwrap_or(usual), Instant::now(), RefCell::new(Progress::new()));
    let patience = |seen: u64| {
        progress.borrow_mut().update(|| {
            let share = arguments.period.map_or_else(
                || started.elapsed().div_duration_f64(time),
                |period| seen as f64 / period as f64,
            );
            (share, format!("generation {}", grouped(seen)))
        });
        started.elapsed() < time
    };
    let question = arguments.period.map_or(Question::WhatIsIt, Question::Period);
    let identity =
        analysis::identify(&arguments.reading.machine(), &document, question, &patience)?;
    drop(progress);
    if arguments.json {
        return Ok(writeln!(out, "{}", to_json(&identity))?);
    }
    let name = identity.name.map(|name| format!("{name}: "));
    writeln!(out, "{}{}", name.unwrap_or_default(), identity.headline())?;
    for (title, value) in identity.details() {
        writeln!(out, "{title:11} {value}")?;
    }
    for row in identity.settlement.iter().flat_map(|end| &end.census) {
        writeln!(out, "{:>9} × {}", grouped(row.count()), row.label)?;
    }
    Ok(())
}

fn to_json(identity: &Identity) -> Value {
    let Identity { kind, motion, vitals, settlement: end, .. } = identity;
    let stationary = vitals.as_ref().filter(|_| *kind != Kind::Spaceship);
    let census = |end: &analysis::Settlement| -> Map<_, _> {
        end.census.iter().map(|row| (row.label.to_string(), row.count().into())).collect()
    };
    let mut fields = json!({
        "kind": kind,
        "name": identity.name,
        "apgcode": identity.apgcode,
        "period": motion.map(|motion| motion.period),
        "dx": motion.map(|motion| motion.dx),
        "dy": motion.map(|motion| motion.dy),
        "velocity": motion.and_then(|motion| motion.velocity()).map(|velocity| velocity.to_string()),
        "stream_period": identity.streams.as_ref().map(|streams| streams.period),
        "stream_velocities": identity.streams.as_ref().map(|streams| streams.velocities.iter().map(ToString::to_string).collect::<Vec<_>>()),
        "trivial": identity.is_trivial(),
        "mod": vitals.as_ref().map(|vitals| vitals.modulus),
        "heat": vitals.as_ref().map(|vitals| vitals.heat),
        "rotor": stationary.map(|vitals| vitals.rotor()),
        "stator": stationary.map(|vitals| vitals.stator()),
        "volatility": stationary.map(|vitals| vitals.volatility()),
        "lifespan": end.as_ref().map(|end| end.lifespan),
        "final_population": end.as_ref().map(|end| json_integer(end.cells.population())),
        "census": end.as_ref().map(census),
        "generations_searched": identity.generations_seen,
        "stopped": identity.given_up,
    });
    fields
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    fields
}
