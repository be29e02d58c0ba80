//! `herschel run`.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use num_bigint::BigUint;
use serde_json::json;

use super::{arguments::Run, json_integer, progress::Progress};
use crate::{
    engine::{Choice, Engine, EngineError, Extent, Kind, Machine},
    format,
    library::Input,
    numbers::{brief, fraction, grouped},
    pattern::{Cells, Document, Pattern},
};

pub fn run(arguments: &Run, out: &mut impl Write) -> anyhow::Result<()> {
    let to_stdout = arguments.output.as_deref() == Some(Path::new("-"));
    ensure!(!(to_stdout && arguments.json), "--json and --output - would both use standard output");
    let file = arguments.output.as_deref().filter(|_| !to_stdout);
    let cannot_save = |path: &Path| format!("cannot save {}", path.display());
    let mut document =
        super::load(&Input::parse(&arguments.input)?, &arguments.setup.reading.options()?)?;
    if let Some(path) = file {
        format::check_destination(path, document.rule).with_context(|| cannot_save(path))?;
    }

    let (machine, choice) = (arguments.setup.reading.machine(), arguments.setup.engine);
    let target = &document.generation + &arguments.generations;
    let (mut engine, seconds) = match advance(&machine, choice, &mut document, &target) {
        Err(error)
            if choice == Choice::Auto
                && matches!(error.downcast_ref(), Some(EngineError::Device(_))) =>
        {
            eprintln!("warning: {error:#}. Starting again without it");
            advance(&machine.without_gpu(), choice, &mut document, &target)?
        }
        outcome => outcome?,
    };

    document.generation = target;
    if arguments.output.is_some() {
        document.cells = Cells::Pattern(engine.pattern()?);
    }
    if arguments.output.is_some() && !document.marks.is_empty() {
        eprintln!("warning: only the live cells are written, and not the marks or the envelope");
    }
    if to_stdout {
        return Ok(format::Format::Rle.write(&document, out)?);
    } else if let Some(path) = file {
        format::save(&document, path).with_context(|| cannot_save(path))?;
    }
    let report = if arguments.json { report_json } else { report_text };
    report(out, &document, &engine.extent()?, engine.kind(), seconds)?;
    if !engine.involves_gpu() {
        // Freeing them can be a tenth of a run, and the process is about to end.
        std::mem::forget((engine, document));
    }
    Ok(out.flush()?)
}

/// Gives the engine at `target`, and the seconds that getting there took.
fn advance(
    machine: &Machine,
    choice: Choice,
    document: &mut Document,
    target: &BigUint,
) -> anyhow::Result<(Box<dyn Engine>, f64)> {
    let mut engine = machine.start(choice, document)?;
    if choice != Choice::Auto {
        // Only `auto` may have to start again.
        document.cells = Cells::Pattern(Pattern::default());
    }
    let (started, mut progress) = (Instant::now(), Progress::new());
    let advanced = engine.advance(target, Duration::MAX, &mut |scene| {
        let now = scene.generation();
        progress.update(|| {
            (fraction(&document.generation, now, target), format!("generation {}", brief(now, 19)))
        });
        ControlFlow::Continue(())
    });
    advanced.with_context(|| format!("stopped at generation {}", grouped(engine.generation())))?;
    Ok((engine, started.elapsed().as_secs_f64()))
}

fn report_json(
    out: &mut impl Write,
    document: &Document,
    extent: &Extent,
    engine: Kind,
    seconds: f64,
) -> io::Result<()> {
    let bounds = extent.bounds.as_ref().map(|rect| {
        json!({
            "x": json_integer(&rect.corner.x),
            "y": json_integer(&rect.corner.y),
            "width": json_integer(&rect.width),
            "height": json_integer(&rect.height),
        })
    });
    let report = json!({
        "rule": document.rule.to_string(),
        "generation": json_integer(&document.generation),
        "population": json_integer(&extent.population),
        "bounds": bounds,
        "engine": engine.to_string(),
        "seconds": seconds,
    });
    writeln!(out, "{report}")
}

fn report_text(
    out: &mut impl Write,
    document: &Document,
    extent: &Extent,
    engine: Kind,
    seconds: f64,
) -> io::Result<()> {
    writeln!(out, "rule        {}", document.rule)?;
    writeln!(out, "generation  {}", grouped(&document.generation))?;
    writeln!(out, "population  {}", grouped(&extent.population))?;
    if let Some(rect) = &extent.bounds {
        let (width, height) = (grouped(&rect.width), grouped(&rect.height));
        writeln!(
            out,
            "bounds      {width} × {height} from ({}, {})",
            rect.corner.x, rect.corner.y
        )?;
    }
    writeln!(out, "engine      {engine}, {seconds:.3} s")
}
