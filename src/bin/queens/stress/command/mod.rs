//! `queens stress`

mod log;
mod report;
mod view;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use queens::{Counter, Simd};

use self::log::Log;
use self::view::View;
use crate::arguments::choices;
use crate::arguments::ranges;
use crate::arguments::values::{self, ReportFormat};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::machine::sensors::Sensors;
use crate::machine::topology::Location;
use crate::machine::{Machine, affinity};
use crate::output::console::{Console, print, print_json};
use crate::stress::Settings;
use crate::stress::piece::{Piece, RealCpus, UNITS, Workload};
use crate::stress::schedule::{Mode, Schedule};
use crate::stress::supervisor::{self, End, Report};

const EXAMPLES: &str = "\
Examples:
  queens stress
  queens stress --duration 1m --format json
  queens stress --mode cycle --duration forever --log stress.log
  queens stress --cpus 0-3,8 --workload join --max-temp 95";

/// A piece takes a tenth of a second or so. One that takes this long, with a whole CPU to itself, has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Load the CPUs with checked work, and name the core that gets any of it wrong
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How long to run, as in 90s, 10m or forever
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = length, allow_hyphen_values = true)]
    duration: Length,

    /// The logical CPUs to test, as in 0-3,8 [default: every CPU in the affinity]
    #[arg(long, value_name = "LIST", value_parser = cpu_list)]
    cpus: Option<CpuList>,

    /// The pattern of load
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,

    /// A workload's turn in all (5s), a CPU's turn in cycle (30s), or a pulse and a rest (500ms each)
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    dwell: Option<Duration>,

    /// The workloads, with commas between them
    #[arg(long, value_enum, value_delimiter = ',', default_value = "scalar,vector,join")]
    workload: Vec<Workload>,

    /// The level of vector instructions
    #[arg(long, value_parser = choices::simd(), default_value_t)]
    simd: Simd,

    /// Run only this unit of each workload, from 0 to 3, to replay a fault
    #[arg(long, value_name = "ID", value_parser = clap::value_parser!(u8).range(0..=UNITS as i64 - 1))]
    unit: Option<u8>,

    /// Stop, with exit 4, when a CPU reaches this many degrees Celsius
    #[arg(long, value_name = "C", value_parser = celsius)]
    max_temp: Option<f64>,

    /// Append to this file what is running, synced line by line, so that it survives a freeze
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Go on after a fault, and exit 1 at the end
    #[arg(long)]
    keep_going: bool,

    /// How to print the final report
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

/// `None` for ever.
#[derive(Clone, Copy)]
struct Length(Option<Duration>);

fn length(text: &str) -> Result<Length, String> {
    let duration = (text != "forever").then(|| values::duration(text)).transpose();
    duration.map(Length).map_err(|rule| rule + "; or forever")
}

#[derive(Clone)]
struct CpuList(Vec<usize>);

fn cpu_list(text: &str) -> Result<CpuList, &'static str> {
    ranges::read(text, affinity::MAX_CPUS - 1).map(CpuList).ok_or("CPUs are numbers and rising ranges, as in 0-3,8")
}

fn celsius(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|celsius| (1.0..=150.0).contains(celsius))
        .ok_or("a temperature is from 1 to 150 degrees Celsius")
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let settings = self.settings(console)?;
        let interrupt = interrupt::catch();
        let log = self.log.as_deref().map(|path| Log::open(path, &settings)).transpose()?;
        let mut view = View::new(console, &settings, log);
        let report = supervisor::run(&settings, &mut view, &interrupt);
        let logged = view.finish(&report);
        let printed = match self.format {
            ReportFormat::Text => print(report::text(&report)),
            ReportFormat::Json => print_json(&report::Json::new(&report, &settings)),
        };
        exit(report).and(logged).and(printed)
    }

    fn settings(&self, console: Console) -> Outcome<Settings> {
        let simd = Counter::new(0).simd(self.simd).settings()?.simd;
        let allowed_cpus = affinity::allowed_cpus();
        let cpus = self.cpus.as_ref().map_or(&allowed_cpus, |list| &list.0);
        if let Some(cpu) = cpus.iter().find(|cpu| !allowed_cpus.contains(cpu)) {
            let allowed = ranges::write(&allowed_cpus);
            return Err(Failure::usage(format_args!(
                "CPU {cpu} is outside this process's affinity; choose from {allowed}"
            )));
        }
        let root = Path::new("/");
        let locations: Vec<_> = cpus.iter().map(|&cpu| Location::read(root, cpu)).collect();
        let sensors = Sensors::find(root, &locations);
        if let Some((cpu, _)) =
            cpus.iter().zip(&sensors).find(|(_, sensors)| self.max_temp.is_some() && sensors.read().celsius.is_none())
        {
            return Err(Failure::usage(format_args!(
                "CPU {cpu} has no temperature sensor, so --max-temp could not protect it; leave it out"
            )));
        }

        let at_once = if self.mode == Mode::Cycle { 1.0 } else { cpus.len() as f64 };
        let quota = Machine::detect().quota.filter(|&quota| quota < at_once);
        if let Some(quota) = quota {
            console.warn(format_args!(
                "the container's quota of {quota:.2} CPUs is below the {at_once} in use, so the load will not be full; \
                 raise it, or choose fewer with --cpus"
            ));
        }
        let units = self.unit.map_or(0..UNITS, |unit| unit.into()..usize::from(unit) + 1);
        let workloads = [Workload::Scalar, Workload::Vector, Workload::Join]
            .into_iter()
            .filter(|kind| self.workload.contains(kind));
        let pieces =
            workloads.clone().flat_map(|workload| units.clone().map(move |unit| Piece::new(workload, unit, simd)));
        Ok(Settings {
            schedule: Schedule::new(self.mode, self.duration.0, self.dwell, workloads.collect(), cpus.len()),
            cpus: locations.into_iter().zip(sensors).collect(),
            allowed_cpus: allowed_cpus.clone(),
            pieces: pieces.collect(),
            simd: simd,
            max_celsius: self.max_temp,
            keep_going: self.keep_going,
            patience: PATIENCE.mul_f64(at_once / quota.unwrap_or(at_once)),
            rig: Arc::new(RealCpus(simd)),
        })
    }
}

/// A fault outranks every other way of ending.
fn exit(report: Report) -> Outcome {
    match (report.end, &report.error) {
        _ if !report.faults.is_empty() => Err(Failure::no()),
        (_, Some(error)) => Err(Failure::system(error)),
        (End::Interrupted, _) => Err(Failure::interrupted()),
        (End::MaxTemp, _) => Err(Failure::limit("stopped, because a CPU reached --max-temp")),
        _ if !report.is_pass() => Err(Failure::no()),
        _ => Ok(()),
    }
}
