//! `queens estimate`

use std::time::Duration;

use queens::Engine;
use serde::Serialize;

use crate::arguments::counting::Counting;
use crate::arguments::values::{self, ReportFormat};
use crate::failure::Outcome;
use crate::output::console::{Console, print, print_json};
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens estimate 22
  queens estimate 22-24 --format json
  queens estimate 19 --engine backtrack --threads 1";

/// From this size on, a unit of the join takes about a second or more.
const LONG_UNITS_FROM: usize = 26;

/// Estimate the time and memory that a count would take here, from a sample of its units
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How long to sample each size; it takes longer where a single unit does
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = values::duration)]
    sample_time: Duration,

    /// How to print the estimates
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    counting: Counting,
}

#[derive(Serialize)]
struct Forecast {
    n: usize,
    engine: String,
    simd: String,
    threads: usize,
    seconds: f64,
    seconds_low: f64,
    seconds_high: f64,
    core_seconds: f64,
    memory_bytes: u64,
    units: String,
    samples: u64,
    plan: u32,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        for counter in self.counting.counters(console, |counter| counter)? {
            let settings = counter.settings()?;
            if settings.engine == Engine::Join && settings.n >= LONG_UNITS_FROM {
                console.note(format_args!("n = {}: units are large, so sampling may overrun", settings.n));
            }
            let estimate = counter.estimate(self.sample_time)?;
            let forecast = Forecast {
                n: settings.n,
                engine: settings.engine.to_string(),
                simd: settings.simd.to_string(),
                threads: settings.threads,
                seconds: estimate.seconds,
                seconds_low: estimate.seconds / (1.0 + estimate.error),
                seconds_high: estimate.seconds * (1.0 + estimate.error),
                core_seconds: estimate.core_seconds,
                memory_bytes: estimate.memory,
                units: estimate.units.to_string(),
                samples: estimate.samples,
                plan: settings.plan,
            };
            match self.format {
                ReportFormat::Text => print(forecast.text()),
                ReportFormat::Json => print_json(&forecast),
            }?;
        }
        Ok(())
    }
}

impl Forecast {
    fn text(&self) -> String {
        let Self { n, engine, simd, .. } = self;
        let [time, low, high, core_time] =
            [self.seconds, self.seconds_low, self.seconds_high, self.core_seconds].map(units::time);
        let threads = units::plural(self.threads, "thread");
        let memory = self.memory_bytes.div_ceil(1 << 20);
        // This sums wall-clock times. It is CPU time only where nothing else runs, so it is not called that.
        let sum = if self.threads > 1 { format!("; {core_time} summed over the threads") } else { String::new() };
        format!(
            "n = {n}: about {time} ({low} to {high}) and up to {memory} MiB on {threads}{sum} ({engine} engine, {simd})"
        )
    }
}
