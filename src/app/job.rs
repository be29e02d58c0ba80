//! Work on another thread, which reports as it goes and stops when nobody is waiting for it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
    mpsc::{Receiver, Sender, TryRecvError, channel},
};

use crate::{
    engine::{release_freed_memory, workers},
    pattern::STACK_BYTES,
};

pub struct Job<T> {
    reports: Receiver<T>,
    cancelled: Arc<AtomicBool>,
}

pub struct Reporter<T> {
    reports: Sender<T>,
    ctx: egui::Context,
    pub cancelled: Arc<AtomicBool>,
}

impl<T> Reporter<T> {
    pub fn send(&self, report: T) {
        _ = self.reports.send(report);
        self.ctx.request_repaint();
    }

    pub fn is_wanted(&self) -> bool {
        !self.cancelled.load(Ordering::Relaxed)
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        let ((sender, reports), cancelled) = (channel(), Arc::<AtomicBool>::default());
        let reporter = Reporter { reports: sender, ctx: ctx.clone(), cancelled: cancelled.clone() };
        // If no thread can be had, the job just ends with no report.
        _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            work(&reporter);
            let Reporter { reports, ctx, .. } = reporter;
            drop(reports);
            ctx.request_repaint();
        });
        Self { reports, cancelled }
    }

    /// For work that can keep every core busy.
    pub fn start_on_all_cores(
        ctx: &egui::Context,
        work: impl FnOnce(&Reporter<T>) + Send + 'static,
    ) -> Self {
        Self::start(ctx, |reporter| {
            _ = workers().map(|workers| workers.install(|| work(reporter)));
            release_freed_memory();
        })
    }

    pub fn cancel_and_wait(self) {
        self.cancelled.store(true, Ordering::Relaxed);
        self.reports.iter().for_each(drop);
    }

    /// The reports since the last call. A job that has ended is taken away.
    pub fn collect(job: &mut Option<Self>) -> Vec<T> {
        let mut reports = Vec::new();
        while let Some(running) = job {
            match running.reports.try_recv() {
                Ok(report) => reports.push(report),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => *job = None,
            }
        }
        reports
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
