//! Shows a count's progress: a bar on a terminal, and a plain line now and then in a log.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use queens::Progress;

use crate::output::console::Console;
use crate::output::units;

/// Shorter work is over before anyone could read a bar.
const BAR_AFTER: Duration = Duration::from_millis(500);
const LINE_EVERY: Duration = Duration::from_secs(30);
const BAR_STEPS: u64 = 1000;

/// The display of one count. Dropping it clears the bar.
pub(crate) struct ProgressDisplay {
    console: Console,
    label: String,
    bar: OnceLock<ProgressBar>,
    next_line: Mutex<Duration>,
    latest: Mutex<Option<Progress>>,
}

impl ProgressDisplay {
    pub(crate) fn new(console: Console, label: String) -> Self {
        Self { console, label, bar: OnceLock::new(), next_line: Mutex::new(LINE_EVERY), latest: Mutex::new(None) }
    }

    pub(crate) fn update(&self, progress: Progress) {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        if progress.fraction >= 1.0 {
            self.clear();
        } else if progress.elapsed >= BAR_AFTER && self.console.is_live() {
            let bar = self.bar.get_or_init(|| self.new_bar());
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(status(progress));
        } else {
            let mut next_line = self.next_line.lock().unwrap_or_else(PoisonError::into_inner);
            if progress.elapsed >= *next_line {
                *next_line = progress.elapsed + LINE_EVERY;
                self.console.note(format_args!("{}: {}", self.label, status(progress)));
            }
        }
    }

    /// Prints a line of progress now, and `suffix` after it. Before the first update, `fraction_at_start` is shown.
    pub(crate) fn report(&self, fraction_at_start: f64, suffix: &str) {
        let latest = *self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let status = latest.map_or_else(|| format!("{:.1} %", 100.0 * fraction_at_start), status);
        self.note(&format!("{}: {status}{suffix}", self.label));
    }

    /// Prints a note without tearing the bar.
    pub(crate) fn note(&self, message: &str) {
        self.suspend(|| self.console.note(message));
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{prefix} {wide_bar:.cyan/blue} {msg:<44}");
        ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid")).with_prefix(self.label.clone())
    }

    fn clear(&self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}

fn status(progress: Progress) -> String {
    let done = format!("{:.1} % in {}", 100.0 * progress.fraction, units::time(progress.elapsed.as_secs_f64()));
    match progress.remaining {
        Some(remaining) => format!("{done}, about {} left", units::time(remaining.as_secs_f64())),
        None => done,
    }
}
