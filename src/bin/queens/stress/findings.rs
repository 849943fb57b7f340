//! What a test finds out, as it runs and in the end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fault::Fault;
use super::piece::{Piece, Workload};
use super::schedule::Phase;
use crate::arguments::ranges;
use crate::hardware::sensors::Temperature;
use crate::hardware::topology::Location;

/// A CPU with less load than this was shared with other work, which is worth a warning.
pub(crate) const FULL_LOAD: f64 = 0.8;

/// A CPU stays slow when it is slow in this many samples in a row. Samples in which it was idle are passed over.
pub(crate) const SLOW_SAMPLES: u32 = 3;

/// How one CPU has done so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Status {
    #[serde(flatten)]
    pub(crate) location: Location,
    /// That of its location. It is a field of its own, because a fault has a location too, and another `kind`.
    pub(crate) kind: Option<String>,
    /// Whether its worker has been pinned to it all the time.
    pub(crate) pinned: bool,
    /// The pieces that it got right.
    pub(crate) checks: u64,
    pub(crate) checks_by_workload: BTreeMap<Workload, u64>,
    pub(crate) faults: u64,
    /// The CPU time that its checks took.
    pub(crate) checked_seconds: f64,
    /// The CPU time that its worker got, as a share of the time that it was meant to work.
    pub(crate) load: Option<f64>,
    /// The pieces during which its worker was moved off it. They are not among its checks.
    pub(crate) moved_pieces: u64,
    /// The bytes of memory that it read back a whole lap after writing them.
    pub(crate) memory_bytes_checked: u64,
    /// The samples in which its speed could be judged.
    pub(crate) speed_samples: Option<u32>,
    pub(crate) speed_against_start: Option<f64>,
    /// Against the median of the other CPUs of its kind.
    pub(crate) speed_against_others: Option<f64>,
    pub(crate) megahertz: Option<f64>,
    pub(crate) celsius: Option<f64>,
    pub(crate) max_celsius: Option<f64>,
    /// Whether it has throttled at any time.
    pub(crate) throttled: bool,
    pub(crate) throttling: Option<Throttling>,
    /// Whether its load has stayed below [`FULL_LOAD`] at any time.
    pub(crate) shared: bool,
    #[serde(skip)]
    pub(crate) sample: Sample,
}

impl Status {
    pub(crate) fn has_light_load(&self) -> bool {
        self.load.is_some_and(|load| load < FULL_LOAD)
    }
}

/// When a CPU throttled, and how deeply.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Throttling {
    /// When it first began, from the start of the test.
    pub(crate) first_seconds: f64,
    /// For how long in all.
    pub(crate) seconds: f64,
    /// Against its own start.
    pub(crate) lowest_speed: Option<f64>,
    /// Whether the CPU itself said that it had slowed for heat.
    pub(crate) reported: bool,
}

/// One CPU during the last second or so.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// The one on which it spent the most time.
    pub(crate) workload: Option<Workload>,
    /// As a share of the speed at which a typical CPU of its kind started.
    pub(crate) speed: Option<f64>,
    pub(crate) speed_against_start: Option<f64>,
    pub(crate) throttled: bool,
}

/// What the supervisor tells the outside while a test runs.
pub(crate) enum Update {
    /// This phase is about to start.
    Phase(Phase),
    /// This piece is about to be retested on these CPUs, for this reason.
    Retest(Piece, Vec<usize>, String),
    /// About once a second, the status of each CPU, with a new sample.
    Progress(Vec<Status>),
    Fault(Box<Fault>),
    /// Anything else that belongs in the log.
    Remark(String),
}

/// Why a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum End {
    Duration,
    Fault,
    MaxTemp,
    Interrupted,
    /// The system would not run a worker, or a file could not be written.
    SystemError,
}

/// What the supervisor has found by the end.
#[derive(Serialize, Deserialize)]
pub(crate) struct Findings {
    pub(crate) ended_by: End,
    pub(crate) error: Option<String>,
    /// The reading that stopped the test, if one did.
    pub(crate) too_hot: Option<Temperature>,
    pub(crate) seconds: f64,
    #[serde(default)]
    pub(crate) suspended_seconds: f64,
    pub(crate) faults: Vec<Fault>,
    pub(crate) cpus: Vec<Status>,
}

impl Findings {
    pub(crate) fn cpus_where(&self, applies: impl Fn(&Status) -> bool) -> Vec<usize> {
        self.cpus.iter().filter(|cpu| applies(cpu)).map(|cpu| cpu.location.cpu).collect()
    }

    /// It includes the faults that were too many to describe.
    pub(crate) fn fault_count(&self) -> u64 {
        self.cpus.iter().map(|cpu| cpu.faults).fold(0, u64::saturating_add).max(self.faults.len() as u64)
    }

    pub(crate) fn faulty_cpus(&self) -> Vec<usize> {
        self.cpus_where(|cpu| {
            self.faults.iter().any(|fault| fault.attributed && fault.location.cpu == cpu.location.cpu)
        })
    }
}

/// As in "CPUs 0-3,8".
pub(crate) fn named(cpus: &[usize]) -> String {
    format!("CPU{} {}", if cpus.len() == 1 { "" } else { "s" }, ranges::write(cpus))
}
