//! The flags of `queens stress`, and the settings that they come to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use queens::{Counter, Exercise, Simd};

use super::memory_size::{self, MemorySize};
use crate::arguments::values::{self, ReportFormat};
use crate::arguments::{choices, ranges};
use crate::failure::{Failure, Outcome};
use crate::hardware::affinity;
use crate::hardware::description::Machine;
use crate::hardware::sensors::Sensors;
use crate::hardware::topology::{self, Location};
use crate::output::console::Console;
use crate::stress::piece::{UNITS, Workload};
use crate::stress::process;
use crate::stress::schedule::{Mode, Schedule};
use crate::stress::settings::Settings;

const EXAMPLES: &str = "\
Examples:
  queens stress
  queens stress --duration 1h --max-temp 95 --label node7 --output-dir node7
  queens stress --mode cycle --cpus 6,2,0 --duration forever --log stress.log
  queens stress --workload memory --memory 80%
  queens stress --workload float --min-speed 85%";

/// A piece takes a tenth of a second or so. One that takes this long, with a whole CPU to itself, has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Load the CPUs with checked work, and name the core that gets any of it wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How long to run, as in 90s, 10m or forever
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = length, allow_hyphen_values = true)]
    duration: Length,

    /// The logical CPUs to test, as in 0-3,8; a cycle takes this order, with repeats [default: all in the affinity]
    #[arg(long, value_name = "LIST", value_parser = cpu_list)]
    cpus: Option<CpuList>,

    /// Stop, with exit 4, when any core, die or cluster reaches this many degrees Celsius
    #[arg(long, value_name = "C", value_parser = celsius)]
    max_temp: Option<f64>,

    /// Fail when a CPU stays below this share of its own starting speed, or of the others of its kind, as in 85%
    #[arg(long, value_name = "P%", value_parser = share, allow_hyphen_values = true)]
    min_speed: Option<f64>,

    /// Go on after a fault, with a new worker, and exit 1 at the end
    #[arg(long)]
    keep_going: bool,

    /// The pattern of load
    #[arg(long, help_heading = "Load", value_enum, default_value_t)]
    mode: Mode,

    /// The workloads, with commas between them
    #[arg(long, value_enum, value_delimiter = ',', default_value = "scalar,vector,join,float,memory")]
    #[arg(help_heading = "Load")]
    workload: Vec<Workload>,

    /// The memory to test, for all CPUs together, as in 512M, 8G or 80% of what is free [default: 16 times the caches]
    #[arg(long, value_name = "SIZE", value_parser = memory_size::parse, allow_hyphen_values = true)]
    #[arg(help_heading = "Load")]
    memory: Option<MemorySize>,

    /// A workload's turn in all (5s), a CPU's turn in a cycle (30s), or a pulse and a rest in pulse (500ms each)
    #[arg(long, help_heading = "Load", value_name = "TIME", value_parser = values::duration)]
    dwell: Option<Duration>,

    /// In a cycle, take the CPUs in a new random order in each round
    #[arg(long, help_heading = "Load")]
    shuffle: bool,

    /// The level of vector instructions
    #[arg(long, help_heading = "Load", value_parser = choices::simd(), default_value_t)]
    pub(super) simd: Simd,

    /// Run only this size of piece, from 0 to 3, to replay a fault
    #[arg(long, value_name = "ID", value_parser = values::whole(0..=UNITS as u8 - 1))]
    #[arg(help_heading = "Load")]
    unit: Option<u8>,

    /// Write stress.md, stress.json, samples.csv and stress.svg to this folder
    #[arg(long, help_heading = "Output", value_name = "DIR")]
    pub(super) output_dir: Option<PathBuf>,

    /// A name for this run, in its report and chart
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    #[arg(help_heading = "Output")]
    pub(super) label: Option<String>,

    /// Append to this file what is running, synced line by line, so that it survives a freeze
    #[arg(long, help_heading = "Output", value_name = "FILE")]
    pub(super) log: Option<PathBuf>,

    /// How to print the final report
    #[arg(long, help_heading = "Output", value_enum, default_value_t)]
    pub(super) format: ReportFormat,

    /// Be the worker for this CPU
    #[arg(long, hide = true)]
    pub(super) worker: Option<usize>,

    /// The bytes that the worker tests
    #[arg(long, hide = true, default_value_t)]
    pub(super) worker_memory: u64,
}

/// `None` for ever. Clap takes a plain `Option` for a flag without a default.
type Length = Option<Duration>;

fn length(text: &str) -> Result<Length, String> {
    (text != "forever").then(|| values::duration(text)).transpose().map_err(|rule| rule + "; or forever")
}

/// In the order given, with any repeats. Clap takes a plain `Vec` for several values.
type CpuList = Vec<usize>;

fn cpu_list(text: &str) -> Result<CpuList, &'static str> {
    let cpus = ranges::expand(text, values::whole(0..=affinity::MAX_CPUS - 1));
    cpus.or(Err("CPUs are numbers and rising ranges, as in 0-3,8"))
}

fn celsius(text: &str) -> Result<f64, &'static str> {
    let celsius = text.parse().ok().filter(|celsius| (1.0..=150.0).contains(celsius));
    celsius.ok_or("a temperature is from 1 to 150 degrees Celsius")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
    let percent = percent.filter(|percent| (1.0..=100.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("a share is from 1% to 100%, as in 85%")
}

impl Args {
    pub(super) fn settings(&self, machine: &Machine, console: Console) -> Outcome<Settings> {
        let simd = Counter::new(0).simd(self.simd).settings()?.simd;
        let root = Path::new("/");
        let inherited = affinity::allowed_cpus();
        let order = self.cpus.as_ref().unwrap_or(&inherited);
        if let Some(cpu) = order.iter().find(|&&cpu| !inherited.contains(&cpu) && !affinity::can_pin_to(cpu)) {
            return Err(Failure::usage(format_args!(
                "CPU {cpu} is missing, offline or closed to this process; choose others, such as {} from its affinity",
                ranges::write(&inherited)
            )));
        }
        let allowed: BTreeSet<_> = inherited.iter().chain(order).copied().collect();
        let allowed_cpus = Location::read_all(root, &Vec::from_iter(allowed));
        let cpus: Vec<_> = allowed_cpus.iter().filter(|location| order.contains(&location.cpu)).cloned().collect();
        let sensors = Sensors::find(root, &cpus);
        let unprotected = cpus.iter().zip(sensors.read().cpus).find(|(_, reading)| reading.celsius.is_none());
        if let Some((Location { cpu, .. }, _)) = unprotected.filter(|_| self.max_temp.is_some()) {
            return Err(Failure::usage(format_args!(
                "CPU {cpu} has no temperature sensor, so --max-temp could not protect it; leave it out"
            )));
        }
        let schedule = self.schedule(order, &cpus)?;
        let memory_per_cpu = self.memory_per_cpu(root, &cpus, &schedule, console)?;

        let at_once = if self.mode.takes_turns() { 1 } else { cpus.len() };
        if let Some(quota) = machine.quota.filter(|&quota| quota < at_once as f64) {
            console.warn(format_args!(
                "the container's quota of {quota:.2} CPUs is below the {at_once} in use, so the load will not be full; \
                 raise it, or choose fewer with --cpus"
            ));
        }
        Ok(Settings {
            cpus,
            sensors,
            allowed_cpus,
            schedule,
            units: self.unit.map_or(0..UNITS, |unit| unit.into()..usize::from(unit) + 1),
            simd,
            memory_per_cpu,
            max_celsius: self.max_temp,
            min_speed: self.min_speed,
            keep_going: self.keep_going,
            patience: PATIENCE,
            launcher: process::launcher(simd, memory_per_cpu),
        })
    }

    fn schedule(&self, order: &[usize], cpus: &[Location]) -> Outcome<Schedule> {
        let workloads = Vec::from_iter(BTreeSet::from_iter(self.workload.iter().copied()));
        if self.shuffle && !self.mode.takes_turns() {
            return Err(Failure::usage("--shuffle orders the turns of a cycle; add --mode cycle or cycle-pulse"));
        }
        if self.min_speed.is_some() && workloads == [Workload::Memory] {
            return Err(Failure::usage(
                "--min-speed does not judge the memory workload, whose bandwidth the CPUs share; add another workload",
            ));
        }
        let places = order.iter().map(|&cpu| cpus.partition_point(|location| location.cpu < cpu)).collect();
        let shuffle = self.shuffle.then(|| fastrand::u64(..));
        Ok(Schedule::new(self.mode, self.duration, self.dwell, workloads, places, shuffle))
    }

    fn memory_per_cpu(&self, root: &Path, cpus: &[Location], schedule: &Schedule, console: Console) -> Outcome<u64> {
        if !self.workload.contains(&Workload::Memory) {
            if self.memory.is_some() {
                console.warn("--memory has no effect without the memory workload");
            }
            return Ok(0);
        }
        // A CPU that runs alone has the shared caches to itself.
        let at_once = if self.mode.takes_turns() { 1 } else { cpus.len() };
        let caches = cpus.chunks(at_once).map(|cpus| topology::cache_bytes(root, cpus)).sum();
        let seconds = schedule.seconds_for_a_workload(cpus.len());
        let bytes = memory_size::per_cpu(self.memory, cpus.len() as u64, seconds, caches, Exercise::free_memory())?;
        if bytes * cpus.len() as u64 <= 2 * caches {
            console.warn("the memory under test is so small that much of it will stay in the caches; raise --memory");
        }
        Ok(bytes)
    }
}
