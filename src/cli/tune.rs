//! `herschel tune`.

use std::io::Write;

use anyhow::{Context, ensure};
use serde_json::json;

use super::arguments::Tune;
use crate::{
    analysis::calibration::{Calibration, Trial, fastest},
    editor::{kernels, stored::Folders},
    engine::{Kind, Machine},
    numbers::{grouped, metric},
};

pub fn tune(arguments: &Tune, out: &mut impl Write) -> anyhow::Result<()> {
    let machine = Machine::default();
    let (hardware, calibration) = (machine.hardware(Kind::Gpu)?, Calibration::new(&machine)?);
    if !arguments.json {
        writeln!(
            out,
            "{hardware}\ncell updates a second on a torus of {}²",
            grouped(calibration.side)
        )?;
    }
    let mut trials = Vec::new();
    for trial in calibration.trials() {
        if !arguments.json {
            let outcome = trial
                .rate
                .as_ref()
                .map_or_else(Clone::clone, |rate| format!("{:>8}  cells checked", metric(*rate)));
            writeln!(out, "  {:16} {outcome}", trial.kernel.to_string())?;
            out.flush()?;
        }
        trials.push(trial);
    }
    let best = fastest(&trials).context("no kernel works on this adapter")?;
    if let Some(folders) = Folders::usual() {
        kernels::remember(&folders, machine.gpu()?, best)
            .context("cannot remember the fastest kernel")?;
    }
    if arguments.json {
        let entry = |Trial { kernel, rate }: &Trial| json!({ "kernel": kernel.to_string(), "cell_updates_per_second": rate.as_ref().ok(), "error": rate.as_ref().err() });
        let kernels: Vec<_> = trials.iter().map(entry).collect();
        writeln!(
            out,
            "{}",
            json!({ "adapter": hardware.name, "software": hardware.software, "side": calibration.side, "kernels": kernels, "fastest": best.to_string() })
        )?;
    } else {
        writeln!(out, "{best} is the fastest, and will be used from now on")?;
    }
    out.flush()?;
    ensure!(trials.iter().all(|trial| trial.rate.is_ok()), "some kernels failed on this adapter");
    Ok(())
}
