//! `queens estimate`

use std::time::Duration;

use queens::{Counter, Engine, Estimate, Settings};
use serde::Serialize;

use crate::arguments::counting::Counting;
use crate::arguments::values::{self, ReportFormat};
use crate::failure::Outcome;
use crate::output::console::{Console, print};
use crate::output::json::Object;
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens estimate 22
  queens estimate 22-24 --format json
  queens estimate 28 --cores 1000
  queens estimate 19 --engine backtrack --threads 1";

/// From this size on, a unit of the join takes about a second or more.
const LONG_UNITS_FROM: usize = 26;

/// A count has at most a million shards, and each core may need one.
const MOST_CORES: u64 = 1_000_000;

/// Estimate the time and memory that a count would take here, from a sample of its units
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// How long to sample each size; it takes longer where a single unit does
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = values::duration)]
    sample_time: Duration,

    /// Also forecast the count on this many cores like these, as on a cluster
    #[arg(long, value_name = "K", value_parser = values::whole(1..=MOST_CORES))]
    cores: Option<u64>,

    /// How to print the estimates
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    counting: Counting,
}

/// The count in shards that keep all the cores busy.
#[derive(Serialize)]
struct Cluster {
    cores: u64,
    seconds: f64,
    shards: u64,
    /// For each shard.
    threads: u64,
}

impl Cluster {
    fn new(cores: u64, estimate: &Estimate) -> Self {
        /// A shard repeats some set-up, which counts for little in this long.
        const SHORTEST_SHARD: f64 = 60.0;
        /// Schedulers favour jobs of hours.
        const USUAL_SHARD: f64 = 4.0 * 3600.0;
        /// Shards differ in length, and with several for each core that evens out.
        const LEAST_ROUNDS: u64 = 4;
        /// More than this are a burden to a scheduler, and to `merge`.
        const MANY_SHARDS: u64 = 10_000;
        let shards_of = |seconds: f64| (estimate.core_seconds / seconds) as u64;
        let wanted = shards_of(USUAL_SHARD).max(LEAST_ROUNDS * cores).min(MANY_SHARDS.max(cores));
        let shards = wanted.min(shards_of(SHORTEST_SHARD)).min(estimate.units).max(1);
        // Neither shards nor threads can divide a unit.
        let busy = cores.min(estimate.units).max(1);
        let threads = threads_per_shard(busy, shards);
        // A last round that is not full would leave cores idle.
        let rounds = (shards / busy).max(1);
        Self { cores, seconds: estimate.core_seconds / busy as f64, shards: rounds * busy / threads, threads }
    }
}

/// The fewest threads with which at most so many shards fill the cores exactly, or else the most that a count takes.
fn threads_per_shard(cores: u64, shards: u64) -> u64 {
    let divisors = (1..=Counter::MAX_THREADS as u64).filter(|&threads| cores.is_multiple_of(threads));
    divisors.clone().find(|threads| cores / threads <= shards).or(divisors.max()).unwrap_or(1)
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        for counter in self.counting.counters(console, |counter| counter)?.0 {
            let settings = counter.settings()?;
            self.counting.explain_engine(settings, console);
            let (threads, cpus) = (settings.threads, queens::usable_cpus());
            if threads > cpus {
                console.warn(format_args!(
                    "{threads} threads would share the {} here. For {threads} cores like these, use --cores {threads}",
                    units::plural(cpus, "CPU")
                ));
            }
            if settings.engine == Engine::Join && settings.n >= LONG_UNITS_FROM {
                console.note(format_args!("n = {}: units are large, so sampling may overrun", settings.n));
            }
            let estimate = counter.estimate(self.sample_time)?;
            let cluster = self.cores.map(|cores| Cluster::new(cores, &estimate));
            match self.format {
                ReportFormat::Text => print(text(settings, &estimate, cluster)),
                ReportFormat::Json => print(json(settings, &estimate, cluster)),
            }?;
        }
        Ok(())
    }
}

/// The least and the most seconds that the count is likely to take.
fn range(estimate: &Estimate) -> [f64; 2] {
    [estimate.seconds / (1.0 + estimate.error), estimate.seconds * (1.0 + estimate.error)]
}

fn json(settings: Settings, estimate: &Estimate, cluster: Option<Cluster>) -> Object {
    let [low, high] = range(estimate);
    let mut json = Object::default();
    json.add("n", settings.n);
    json.add("engine", settings.engine.to_string());
    json.add("simd", settings.simd.to_string());
    json.add("threads", settings.threads);
    json.add("seconds", estimate.seconds);
    json.add("seconds_low", low);
    json.add("seconds_high", high);
    json.add("core_seconds", estimate.core_seconds);
    json.add("memory_bytes", estimate.memory);
    json.add_count("units", estimate.units);
    json.add("samples", estimate.samples);
    json.add("plan", settings.plan);
    cluster.into_iter().for_each(|cluster| json.add("cluster", cluster));
    json
}

fn text(settings: Settings, estimate: &Estimate, cluster: Option<Cluster>) -> String {
    let Settings { n, engine, simd, .. } = settings;
    let [low, high] = range(estimate);
    let [time, low, high, core_time] = [estimate.seconds, low, high, estimate.core_seconds].map(units::time);
    let threads = units::plural(settings.threads, "thread");
    let memory = estimate.memory.div_ceil(1 << 20);
    // This sums wall-clock times. It is CPU time only where nothing else runs, so it is not called that.
    let sum = if settings.threads > 1 { format!("; {core_time} summed over the threads") } else { String::new() };
    let here = format!(
        "n = {n}: about {time} ({low} to {high}) and up to {memory} MiB on {threads}{sum} ({engine} engine, {simd})"
    );
    let Some(Cluster { cores, seconds, shards, threads }) = cluster else { return here };
    let [time, each] = [seconds, estimate.core_seconds / (shards * threads) as f64].map(units::time);
    let idle = if shards * threads < cores { "; the count has too few units to use more" } else { "" };
    let [cores, shards, threads] =
        [(cores, "core"), (shards, "shard"), (threads, "thread")].map(|(count, noun)| units::plural(count, noun));
    format!("{here}\nn = {n}: about {time} on {cores} like these, in {shards} of {each} on {threads} each{idle}")
}
