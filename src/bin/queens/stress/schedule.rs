//! Which workload runs on which CPUs, and when.

use std::time::Duration;

use serde::Serialize;

use super::piece::Workload;

/// A pattern of load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Every CPU, all the time: heat and power
    #[default]
    All,
    /// One CPU at a time, with the others idle: boost clocks
    Cycle,
    /// Every CPU starting and stopping together: load transients
    Pulse,
}

/// Who is at work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crew {
    Everyone,
    /// By place in the list of CPUs under test.
    Only(usize),
    Nobody,
}

/// A stretch of time in which nothing changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Phase {
    pub(crate) workload: Workload,
    pub(crate) crew: Crew,
    /// From the start of the test.
    pub(crate) ends: Duration,
}

pub(crate) struct Schedule {
    pub(crate) mode: Mode,
    /// `None` for ever.
    pub(crate) duration: Option<Duration>,
    workloads: Vec<Workload>,
    cpus: usize,
    phase_length: Duration,
}

impl Schedule {
    /// The dwell is a workload's turn in `all`, a CPU's turn in `cycle`, and a pulse or a rest in `pulse`. It shrinks so
    /// that every CPU meets every workload within the duration.
    pub(crate) fn new(
        mode: Mode,
        duration: Option<Duration>,
        dwell: Option<Duration>,
        workloads: Vec<Workload>,
        cpus: usize,
    ) -> Self {
        let kinds = workloads.len() as u32;
        let (phase_length, phases_in_a_round) = match mode {
            Mode::All => (dwell.unwrap_or(Duration::from_secs(5)), kinds),
            Mode::Cycle => (dwell.unwrap_or(Duration::from_secs(30)) / kinds, kinds * cpus as u32),
            Mode::Pulse => (dwell.unwrap_or(Duration::from_millis(500)), 2 * kinds),
        };
        let phase_length = duration.map_or(phase_length, |duration| phase_length.min(duration / phases_in_a_round));
        Self { mode, duration, workloads, cpus, phase_length: phase_length.max(Duration::from_millis(1)) }
    }

    pub(super) fn phase(&self, number: usize) -> Phase {
        let (turn, crew) = match self.mode {
            Mode::All => (number, Crew::Everyone),
            Mode::Cycle => (number, Crew::Only(number / self.workloads.len() % self.cpus)),
            Mode::Pulse => (number / 2, if number.is_multiple_of(2) { Crew::Everyone } else { Crew::Nobody }),
        };
        let ends = self.phase_length.mul_f64(number as f64 + 1.0);
        let ends = self.duration.map_or(ends, |duration| ends.min(duration));
        Phase { workload: self.workloads[turn % self.workloads.len()], crew, ends }
    }

    /// The phase after `number`, at a time `now` when that one is over. Those that were slept through are left out,
    /// except that a cycle's first round leaves out no CPU.
    pub(super) fn next(&self, number: usize, now: Duration) -> usize {
        let due = now.div_duration_f64(self.phase_length) as usize;
        let is_first_round = self.mode == Mode::Cycle && number < self.workloads.len() * self.cpus;
        due.min(if is_first_round { (number + 1).next_multiple_of(self.workloads.len()) } else { usize::MAX })
            .max(number + 1)
    }
}
