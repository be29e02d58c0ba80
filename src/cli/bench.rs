//! `herschel bench`.

use std::{io::Write, sync::atomic::AtomicBool};

use anyhow::{Context, ensure};
use serde_json::json;

use super::{arguments::Bench, json_integer};
use crate::{
    analysis::benchmark::{self, BenchmarkError, Measurement, Workload},
    editor::{kernels, stored::Folders},
    engine::{Choice, Kind},
    library::Input,
    numbers::{bytes, grouped, metric},
};

pub fn bench(arguments: &Bench, out: &mut impl Write) -> anyhow::Result<()> {
    let (machine, choice) = (arguments.setup.reading.machine(), arguments.setup.engine);
    let mut jobs = match &arguments.input {
        Some(input) => {
            let input = Input::parse(input)?;
            let document = super::load(&input, &arguments.setup.reading.options()?)?;
            let workload = Workload::new(&input.to_string(), document, 1000_u32.into());
            benchmark::jobs_for(choice, &workload)
        }
        None => {
            ensure!(
                arguments.setup.reading.options()?.rule.is_none(),
                "--rule needs an INPUT to apply to"
            );
            benchmark::standard_jobs(&machine, choice)
        }
    };
    if let Some(generations) = &arguments.generations {
        ensure!(generations.bits() > 0, "a benchmark needs at least one generation");
        for (_, workload) in jobs.iter_mut().filter(|(_, w)| w.generations != *generations) {
            (workload.generations, workload.known_population) = (generations.clone(), None);
        }
    }

    if let Some(folders) =
        Folders::usual().filter(|_| jobs.iter().any(|(engine, _)| *engine == Kind::Gpu))
        && let Err(error) = kernels::calibrate_if_new(&machine, &folders, || true)
    {
        eprintln!("warning: the GPU's kernels were not compared: {error}");
    }

    let width = jobs.iter().map(|(_, workload)| workload.name.chars().count()).max().unwrap_or(0);
    let mut results: Vec<Measurement> = Vec::new();
    let (optional, count) = (choice == Choice::Auto || arguments.input.is_none(), jobs.len());
    for (index, (engine, workload)) in jobs.into_iter().enumerate() {
        let label = || format!("{} on the {engine} engine", workload.name);
        let result = match benchmark::measure(&machine, engine, &workload, &AtomicBool::new(false))
        {
            Err(BenchmarkError::Engine(error))
                if optional && (index + 1 < count || !results.is_empty()) =>
            {
                eprintln!("warning: left out {}: {error}", label());
                continue;
            }
            result => result.with_context(label)?,
        };
        if !arguments.json {
            if results.last().is_none_or(|last| last.engine != result.engine) {
                let gap = if results.is_empty() { "" } else { "\n" };
                writeln!(out, "{gap}{engine} engine on {}", result.hardware)?;
                let titles = [
                    "generations",
                    "seconds",
                    "gen/s",
                    "cells/s",
                    "population",
                    "memory",
                    "bits/cell",
                ];
                writeln!(out, "{}", row("workload", width, titles.map(Into::into)))?;
            }
            writeln!(out, "{}", row(&result.workload, width, columns(&result)))?;
            out.flush()?;
        }
        results.push(result);
    }
    if arguments.json {
        writeln!(out, "{}", json!({ "results": results.iter().map(to_json).collect::<Vec<_>>() }))?;
    }
    Ok(())
}

fn columns(result: &Measurement) -> [String; 7] {
    [
        grouped(&result.generations),
        format!("{:.4}", result.seconds),
        metric(result.generations_per_second()),
        result.cell_updates_per_second().map_or("-".into(), metric),
        grouped(&result.population),
        bytes(result.memory),
        result.bits_per_cell.map_or("-".into(), metric),
    ]
}

fn row(name: &str, width: usize, columns: [String; 7]) -> String {
    columns.iter().fold(format!("{name:width$}"), |row, column| format!("{row} {column:>11}"))
}

fn to_json(result: &Measurement) -> serde_json::Value {
    json!({
        "workload": result.workload,
        "engine": result.engine.to_string(),
        "adapter": result.hardware.name,
        "software": result.hardware.software,
        "generations": json_integer(&result.generations),
        "seconds": result.seconds,
        "generations_per_second": result.generations_per_second(),
        "cell_updates_per_second": result.cell_updates_per_second(),
        "population": json_integer(&result.population),
        "memory_bytes": result.memory,
        "bits_per_cell": result.bits_per_cell,
    })
}
