//! What a test finds out, as it runs and in the end.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use serde::Serialize;

use super::fault::Fault;
use super::piece::{Piece, Workload};
use super::schedule::Phase;
use crate::hardware::sensors::Temperature;
use crate::hardware::topology::Location;

/// A CPU with less load than this was shared with other work, which is worth a warning.
pub(crate) const FULL_LOAD: f64 = 0.8;

/// A CPU with less load than this was not tested.
pub(crate) const LEAST_LOAD: f64 = 0.1;

/// How one CPU has done so far.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Status {
    #[serde(flatten)]
    pub(crate) location: Location,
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
    pub(crate) speed_against_start: Option<f64>,
    /// Against the median of the other CPUs of its kind.
    pub(crate) speed_against_others: Option<f64>,
    pub(crate) megahertz: Option<f64>,
    pub(crate) celsius: Option<f64>,
    pub(crate) max_celsius: Option<f64>,
    /// Whether it has throttled at any time.
    pub(crate) throttled: bool,
    pub(crate) throttling: Option<Throttling>,
    #[serde(skip)]
    pub(crate) sample: Sample,
}

impl Status {
    pub(crate) fn has_load_below(&self, share: f64) -> bool {
        self.load.is_some_and(|load| load < share)
    }
}

/// When a CPU throttled, and how deeply.
#[derive(Clone, Copy, Debug, Default, Serialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum End {
    Duration,
    Fault,
    MaxTemp,
    Interrupted,
    /// The system would not run a worker, or a file could not be written.
    SystemError,
}

/// What a test comes to. Without a fault it does not fail, but it may not have shown enough to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Pass,
    NoPass,
    Fail,
}

impl Verdict {
    /// Logs are read back by these words, so they cannot change.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::NoPass => "NO PASS",
            Self::Fail => "FAIL",
        }
    }
}

pub(crate) struct Report {
    pub(crate) end: End,
    pub(crate) elapsed: Duration,
    pub(crate) suspended: Duration,
    pub(crate) faults: Vec<Fault>,
    pub(crate) cpus: Vec<Status>,
    /// The reading that stopped the test, if one did.
    pub(crate) too_hot: Option<Temperature>,
    pub(crate) error: Option<io::Error>,
}

impl Report {
    /// The CPUs that checked nothing, had next to no load, or whose workers ran mostly elsewhere.
    pub(crate) fn untested(&self) -> Vec<usize> {
        let is_untested = |cpu: &&Status| cpu.checks <= cpu.moved_pieces || cpu.has_load_below(LEAST_LOAD);
        self.cpus.iter().filter(is_untested).map(|cpu| cpu.location.cpu).collect()
    }

    pub(crate) fn verdict(&self) -> Verdict {
        match self.end {
            _ if !self.faults.is_empty() => Verdict::Fail,
            End::Duration | End::Interrupted if self.untested().is_empty() => Verdict::Pass,
            _ => Verdict::NoPass,
        }
    }

    pub(crate) fn is_pass(&self) -> bool {
        self.verdict() == Verdict::Pass
    }
}
