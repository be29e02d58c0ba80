//! `herschel atlas`.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
};

use anyhow::Context;
use serde_json::{Value, json};

use super::{arguments::Atlas, progress::Progress};
use crate::{
    analysis::{
        Kind,
        atlas::{GAP, Record, Row, Source, Subject, Survey, Table, tables},
    },
    editor::{collection, stored::Folders},
    engine::Machine,
    numbers::grouped,
};

pub fn atlas(arguments: &Atlas, out: &mut impl Write) -> anyhow::Result<()> {
    let records = gather(arguments)?;
    let unreadable = records.iter().filter_map(|record| {
        Some((record.source.input().to_string(), record.findings.as_ref().err()?))
    });
    let unreadable: Vec<_> = unreadable.collect();
    let unknown = records
        .iter()
        .flat_map(|record| &record.findings)
        .filter(|found| found.kind == Kind::Unknown)
        .count();
    let (tables, patterns) = (tables(&records), records.len() - unreadable.len());
    if arguments.json {
        let unreadable: Vec<_> = unreadable
            .iter()
            .map(|(file, error)| json!({ "file": file, "error": error }))
            .collect();
        let tables: Vec<_> = tables.iter().map(to_json).collect();
        return Ok(writeln!(
            out,
            "{}",
            json!({ "patterns": patterns, "unidentified": unknown, "tables": tables, "unreadable": unreadable })
        )?);
    }
    tables.iter().try_for_each(|table| print(table, out))?;
    writeln!(
        out,
        "{} patterns, of which {} were not identified in time",
        grouped(patterns),
        grouped(unknown)
    )?;
    for (file, error) in unreadable {
        writeln!(out, "{}", format!("skipped {file}: {error}").replace(char::is_control, " "))?;
    }
    Ok(())
}

/// The library's, and those of the folder that is given or else of the window's folders.
fn gather(arguments: &Atlas) -> anyhow::Result<Vec<Record>> {
    let (known, files) = match (&arguments.folder, Folders::usual()) {
        (Some(folder), _) => {
            folder
                .read_dir()
                .with_context(|| format!("cannot open the folder {}", folder.display()))?;
            collection::take_stock(None, std::slice::from_ref(folder))
        }
        (None, Some(own)) => {
            collection::take_stock(Some(&own), &collection::pattern_folders(&own)?)
        }
        (None, None) => Default::default(),
    };
    let sources: Vec<_> = Source::built_in().chain(files).collect();
    let (total, found) = (sources.len() + known.len(), Mutex::new((known, Progress::new())));
    let survey = Survey {
        threads: rayon::current_num_threads(),
        time_each: arguments.seconds.unwrap_or(Survey::USUAL_TIME),
    };
    survey.run(
        &Machine::default(),
        sources,
        || true,
        |record| {
            let (records, progress) = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            records.push(record);
            progress.update(|| {
                (
                    records.len() as f64 / total as f64,
                    format!("{} of {total} patterns", records.len()),
                )
            });
        },
    )?;
    let (mut records, _) = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    // Of two that are as small, the same one must win every time.
    records.sort_by(|a, b| a.source.cmp(&b.source));
    Ok(records)
}

fn print(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", table.title)?;
    if table.rows.is_empty() {
        writeln!(out, "  {GAP}")?;
    }
    for row in &table.rows {
        let example = match row {
            Row::Gap(_) => GAP.to_owned(),
            Row::Found(example) => format!(
                "{:44} {:>9} cells  {}",
                example.name,
                grouped(example.population),
                example.source.input()
            ),
        };
        writeln!(out, "  {:20} {}", row.heading(), example.replace(char::is_control, " "))?;
    }
    writeln!(out)
}

fn to_json(table: &Table) -> Value {
    let (mut entries, mut gaps) = (Vec::new(), Vec::new());
    for row in &table.rows {
        match row {
            Row::Gap(periods) => gaps.push(periods),
            Row::Found(example) => entries.push(json!({
                "period": example.period,
                "velocity": example.velocity.map(|velocity| velocity.to_string()),
                "mark": example.mark,
                "name": example.name,
                "population": example.population,
                "input": example.source.input().to_string(),
            })),
        }
    }
    let fires =
        if let Subject::Guns(velocity) = table.subject { Some(velocity.to_string()) } else { None };
    json!({ "title": table.title, "fires": fires, "entries": entries, "gaps": gaps })
}
