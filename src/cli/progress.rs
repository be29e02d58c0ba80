//! A progress bar for long runs, on standard error when that is a terminal.

use std::{
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(400);
const INTERVAL: Duration = Duration::from_millis(100);
const LENGTH: u64 = 1000;

pub struct Progress {
    next_update: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new() -> Self {
        let next_update = stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { next_update, bar: None }
    }

    /// `state` gives the share that is done, and a message.
    pub fn update(&mut self, state: impl FnOnce() -> (f64, String)) {
        if self.next_update.is_none_or(|next| Instant::now() < next) {
            return;
        }
        self.next_update = Some(Instant::now() + INTERVAL);
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(
                "{spinner} {wide_bar} {percent:>3}% {elapsed:>4}  {msg}",
            );
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(LENGTH).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        let (share, message) = state();
        bar.set_message(message);
        bar.set_position((share * LENGTH as f64) as u64);
        bar.tick();
    }
}
