//! Shows a count's progress: a bar on a terminal, and a plain line now and then in a log.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use queens::Progress;

use crate::output::console::Console;
use crate::output::units;

/// Shorter work is over before anyone could read a bar.
const BAR_AFTER: Duration = Duration::from_millis(500);
const LINE_EVERY: Duration = Duration::from_secs(30);
const BAR_STEPS: u64 = 1000;

/// The display of one count, and of the second count that may verify it.
pub(crate) struct ProgressDisplay {
    console: Console,
    label: String,
    started: Instant,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    /// Dropping a bar clears it from the screen.
    bar: Option<ProgressBar>,
    last_line: Duration,
    latest: Option<Progress>,
}

impl ProgressDisplay {
    pub(crate) fn new(console: Console, label: String) -> Self {
        Self { console, label, started: Instant::now(), shown: Mutex::default() }
    }

    /// For work that began with this display, and goes on at an even pace.
    pub(crate) fn advance(&self, fraction: f64) {
        self.update(Progress::at(fraction, self.started.elapsed()));
    }

    pub(crate) fn update(&self, progress: Progress) {
        let mut shown = self.shown();
        // A second count starts afresh.
        if shown.latest.is_some_and(|latest| latest.verifying != progress.verifying) {
            *shown = Shown::default();
        }
        shown.latest = Some(progress);
        if progress.fraction >= 1.0 {
            shown.bar = None;
        } else if progress.elapsed >= BAR_AFTER && self.console.is_live() {
            let bar = shown.bar.get_or_insert_with(|| new_bar().with_prefix(self.label(Some(progress))));
            bar.set_position((progress.fraction * BAR_STEPS as f64) as u64);
            bar.set_message(status(progress));
        } else if progress.elapsed >= shown.last_line + LINE_EVERY {
            shown.last_line = progress.elapsed;
            self.console.note(format_args!("{}: {}", self.label(Some(progress)), status(progress)));
        }
    }

    /// Prints a line of progress now, and `suffix` after it. Before the first update, `fraction_at_start` is shown.
    pub(crate) fn report(&self, fraction_at_start: f64, suffix: &str) {
        let latest = self.shown().latest;
        let status = latest.map_or_else(|| format!("{:.1} %", 100.0 * fraction_at_start), status);
        self.note(&format!("{}: {status}{suffix}", self.label(latest)));
    }

    /// Prints a note without tearing the bar.
    pub(crate) fn note(&self, message: &str) {
        self.suspend(|| self.console.note(message));
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.shown().bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn label(&self, progress: Option<Progress>) -> String {
        let is_verifying = progress.is_some_and(|progress| progress.verifying.is_some());
        format!("{}{}", self.label, if is_verifying { ", verifying" } else { "" })
    }

    fn shown(&self) -> MutexGuard<'_, Shown> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar:.cyan/blue} {msg:<44}");
    ProgressBar::new(BAR_STEPS).with_style(style.expect("the template is valid"))
}

fn status(progress: Progress) -> String {
    let done = format!("{:.1} % in {}", 100.0 * progress.fraction, units::time(progress.elapsed.as_secs_f64()));
    match progress.remaining {
        Some(remaining) => format!("{done}, about {} left", units::time(remaining.as_secs_f64())),
        None => done,
    }
}
