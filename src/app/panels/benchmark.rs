//! The benchmark, run in the background and shown as bars.

use egui::{RichText, Ui};

use crate::{
    analysis::benchmark::{self, BenchmarkError, Measurement},
    app::{App, job::Job, style},
    engine::{Choice, Machine},
    numbers::{grouped, metric},
};

/// The workload's name, and how it went.
type Outcome = (String, Result<Measurement, String>);

#[derive(Default)]
pub struct BenchmarkPanel {
    outcomes: Vec<Outcome>,
    run: Option<Job<Outcome>>,
    /// How many outcomes the run will give.
    total: usize,
}

impl BenchmarkPanel {
    pub fn cancel(&mut self) {
        self.run = None;
    }

    pub fn finish(&mut self) {
        self.run.take().into_iter().for_each(Job::cancel_and_wait);
    }

    fn start(&mut self, machine: &Machine, ctx: &egui::Context) {
        let (jobs, machine) = (benchmark::standard_jobs(machine, Choice::Auto), machine.clone());
        (self.outcomes, self.total) = (Vec::new(), jobs.len());
        self.run = Some(Job::start_on_all_cores(ctx, move |reporter| {
            for (engine, workload) in jobs {
                let result = benchmark::measure(&machine, engine, &workload, &reporter.cancelled);
                if matches!(result, Err(BenchmarkError::Cancelled)) {
                    break;
                }
                reporter.send((
                    workload.name,
                    result.map_err(|error| format!("{}: {error}", engine.title())),
                ));
            }
        }));
    }
}

impl App {
    pub(super) fn show_benchmark(&mut self, ui: &mut Ui) {
        let panel = &mut self.benchmark;
        panel.outcomes.extend(Job::collect(&mut panel.run));
        ui.heading("Benchmark");
        ui.weak("Random soups, for 1000 generations. Each figure is the median of several runs, and each run's population is checked.");
        ui.horizontal(|ui| match &panel.run {
            // A spinner would take frames, and so time, from what is being measured.
            Some(_) => {
                let progress = format!(
                    "Measuring {} of {}…",
                    (panel.outcomes.len() + 1).min(panel.total),
                    panel.total
                );
                if ui.button("Stop").clicked() {
                    panel.cancel();
                }
                ui.label(progress);
            }
            None => {
                if ui.add(egui::Button::new("Start").fill(style::of(ui).selected)).clicked() {
                    self.editor.stop();
                    panel.start(&self.machine, ui.ctx());
                }
            }
        });

        let results = || panel.outcomes.iter().filter_map(|(_, result)| result.as_ref().ok());
        let mut engines: Vec<_> =
            results().map(|result| (result.engine, &result.hardware)).collect();
        engines.dedup_by_key(|(engine, _)| *engine);
        for (engine, hardware) in engines {
            let colour =
                if hardware.software { style::of(ui).warning } else { style::of(ui).faint };
            ui.label(
                RichText::new(format!("{}: {hardware}", engine.title())).small().color(colour),
            );
        }
        let mut names: Vec<&String> = Vec::new();
        for (name, _) in &panel.outcomes {
            if !names.contains(&name) {
                names.push(name);
                show_workload(
                    ui,
                    name,
                    panel.outcomes.iter().filter(|other| other.0 == *name).map(|o| &o.1),
                );
            }
        }
    }
}

/// A bar for each engine, the fastest at full width.
fn show_workload<'a>(
    ui: &mut Ui,
    name: &str,
    results: impl Iterator<Item = &'a Result<Measurement, String>> + Clone,
) {
    let measured = results.clone().flatten();
    let fastest = measured.clone().map(Measurement::generations_per_second).fold(0.0, f64::max);
    ui.add_space(6.0);
    ui.label(name);
    for result in results {
        match result {
            Ok(result) => {
                let rate = result.generations_per_second();
                let cells = result
                    .cell_updates_per_second()
                    .map(|cells| format!("  ·  {} cells/s", metric(cells)));
                let text = format!(
                    "{}   {} gen/s{}",
                    result.engine.title(),
                    metric(rate),
                    cells.unwrap_or_default()
                );
                let bar = egui::ProgressBar::new((rate / fastest) as f32)
                    .corner_radius(4)
                    .desired_height(22.0);
                ui.add(bar.text(RichText::new(text).small()));
            }
            Err(error) => _ = ui.colored_label(style::of(ui).error, error),
        }
    }
    if let Some(result) = measured.into_iter().next() {
        let checked = format!("Checked: {} cells", grouped(&result.population));
        ui.label(RichText::new(checked).small().color(style::of(ui).faint));
    }
}
