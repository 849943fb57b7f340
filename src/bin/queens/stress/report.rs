//! A run's report: all the evidence about it, in the one type that is written as JSON and read back.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::findings::Findings;
use super::piece::Workload;
use super::schedule::Mode;
use crate::failure::{Failure, Outcome};
use crate::hardware::description::Machine;
use crate::hardware::sensors::MemoryErrors;

pub(super) const FORMAT: &str = "queens-stress";
pub(super) const FORMAT_VERSION: u64 = 1;

/// Releases have stored this, so a new field needs a default that claims no evidence. A changed meaning needs a new
/// format version.
#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    #[serde(default)]
    pub(crate) queens_version: String,
    pub(crate) label: Option<String>,
    #[serde(default)]
    pub(crate) command: String,
    /// When the test started.
    #[serde(default)]
    pub(crate) date: String,
    pub(crate) machine: Option<Machine>,
    #[serde(default)]
    pub(crate) duration_seconds: AskedTime,
    pub(crate) mode: Mode,
    pub(crate) simd: String,
    #[serde(default)]
    pub(crate) workloads: Vec<Workload>,
    /// The memory that the workers were given, however little of it they reached.
    #[serde(default)]
    pub(crate) memory_bytes: u64,
    pub(crate) max_temp: Option<f64>,
    pub(crate) min_speed: Option<f64>,
    /// What the last run in the log was doing, if it never ended.
    pub(crate) unfinished_run: Option<String>,
    /// How far the system's counts of memory errors rose during the test.
    #[serde(flatten)]
    pub(crate) edac: MemoryErrors,
    #[serde(default)]
    pub(crate) warnings: Vec<String>,
    #[serde(flatten)]
    pub(crate) findings: Findings,
}

/// In JSON, these are a number, null, and a missing field.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum AskedTime {
    Seconds(f64),
    Forever,
    #[default]
    NotRecorded,
}

impl Report {
    /// `None` if the file does not even claim to be a stress report.
    pub(crate) fn read(path: &Path) -> Option<Outcome<Self>> {
        // A pipe can be read only once, and may hold a benchmark. PowerShell saves output as UTF-16.
        let text = DecodeReaderBytes::new(path.is_file().then(|| File::open(path))?.ok()?);
        // Old reports give a fault's `kind` twice. A `Value` keeps the second, which is the right one.
        let json: Value = serde_json::from_reader(BufReader::new(text)).ok()?;
        let is_report = json.get("format").map_or(json["verdict"].is_string(), |format| format == FORMAT);
        let report = match json.get("format_version") {
            Some(version) if version != FORMAT_VERSION => {
                Err(format!("it has format version {version}; upgrade queens"))
            }
            _ => serde_json::from_value(json).map_err(|error| format!("it is damaged ({error}); leave it out")),
        };
        let refusal = |why| Failure::usage(format_args!("cannot read the stress report {}: {why}", path.display()));
        is_report.then(|| report.map_err(refusal))
    }

    /// The memory that was written, and read back a lap later. Further laps go over the same bytes.
    pub(crate) fn memory_tested_bytes(&self) -> u64 {
        let cpus = &self.findings.cpus;
        cpus.iter().map(|cpu| cpu.memory_bytes_checked.min(self.memory_bytes / cpus.len() as u64)).sum()
    }

    /// Says as in "3 of 4" how many of the machine's CPUs did any work, unless all did.
    pub(crate) fn share_of_cpus(&self) -> Option<String> {
        let tested = self.findings.cpus_where(|cpu| cpu.checks > 0 || cpu.faults > 0).len();
        let all = self.machine.as_ref()?.threads;
        (tested < all).then(|| format!("{tested} of {all}"))
    }
}
