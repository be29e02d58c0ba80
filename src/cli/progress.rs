//! A progress bar for long runs, on standard error when that is a terminal.

use std::{
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use num_bigint::BigUint;

use crate::numbers::{brief, fraction};

const DELAY: Duration = Duration::from_millis(400);
const INTERVAL: Duration = Duration::from_millis(100);
const LENGTH: u64 = 1000;

pub struct Progress<'a> {
    from: &'a BigUint,
    to: &'a BigUint,
    next_update: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl<'a> Progress<'a> {
    pub fn new(from: &'a BigUint, to: &'a BigUint) -> Self {
        let next_update = stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { from, to, next_update, bar: None }
    }

    pub fn update(&mut self, generation: &BigUint) {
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
        bar.set_message(format!("generation {}", brief(generation, 19)));
        bar.set_position((fraction(self.from, generation, self.to) * LENGTH as f64) as u64);
        bar.tick();
    }
}
