//! What a count says on stderr while it runs: its progress, and a forecast if it is long.

use std::sync::Once;
use std::time::Duration;

use queens::{Counter, Engine, Error, Estimate, Progress, Settings};

use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::units;

/// A count that will take longer than this says so.
const LONG_COUNT: Duration = Duration::from_secs(600);

/// A second count that will take longer than this is announced before the first starts.
const LONG_VERIFICATION: Duration = Duration::from_secs(5);

pub(super) struct Commentary {
    n: usize,
    is_saved: bool,
    pub(super) display: ProgressDisplay,
    forecast: Once,
    first_result: Once,
}

impl Commentary {
    pub(super) fn new(console: Console, n: usize, is_saved: bool) -> Self {
        let display = ProgressDisplay::new(console, format!("n = {n}"));
        Self { n, is_saved, display, forecast: Once::new(), first_result: Once::new() }
    }

    pub(super) fn update(&self, progress: Progress) {
        let Self { n, display, .. } = self;
        match (progress.verifying, progress.remaining) {
            (Some(first), _) if progress.elapsed >= Duration::from_secs(1) => {
                self.first_result
                    .call_once(|| display.note(&format!("n = {n}: the first count gave {first}; verifying it")));
            }
            (None, Some(remaining)) if remaining > LONG_COUNT => self.forecast.call_once(|| {
                let time = units::time(remaining.as_secs_f64());
                let advice =
                    if self.is_saved { "" } else { "; with --checkpoint FILE it could be stopped and resumed" };
                display.note(&format!("This count will take about {time} more{advice}"));
            }),
            _ => {}
        }
        display.update(progress);
    }

    /// Says how long the second count will take, if there is one and it is long.
    pub(super) fn announce_verification(
        &self,
        settings: Settings,
        estimate: impl FnOnce() -> Result<Option<Estimate>, Error>,
    ) -> Result<(), Error> {
        let Some(engine) = settings.verify_with.filter(|&engine| may_be_long(engine, self.n)) else { return Ok(()) };
        if let Some(estimate) = estimate()?.filter(|estimate| estimate.seconds > LONG_VERIFICATION.as_secs_f64()) {
            let time = units::time(estimate.seconds);
            let could_join = engine != Engine::Join && join_can_verify(settings);
            let advice = if could_join { "; --verify-with join would be much quicker" } else { "" };
            self.display.note(&format!("Verifying with the {engine} engine will take roughly {time} more{advice}"));
        }
        Ok(())
    }
}

/// Whether the join has two plans for the board, so that it can make the second count whichever engine makes the first.
fn join_can_verify(settings: Settings) -> bool {
    settings.is_empty_board
        && Counter::new(settings.n).engine(Engine::Join).verify_with(Engine::Join).settings().is_ok()
}

/// Smaller boards take no CPU long enough to be worth a forecast or a report.
pub(super) fn may_be_long(engine: Engine, n: usize) -> bool {
    match engine {
        Engine::Join => n >= 18,
        Engine::Backtrack => n >= 17,
        _ => n >= 12,
    }
}
