//! Everything that decides how a test runs.

use std::ops::Range;
use std::time::Duration;

use queens::Simd;

use super::fault::Kind;
use super::link::Launcher;
use super::piece::{Piece, Workload};
use super::schedule::Schedule;
use crate::arguments::ranges;
use crate::hardware::sensors::Sensors;
use crate::hardware::topology::Location;

pub(crate) struct Settings {
    /// The CPUs to test, in rising order. A CPU's index in this list is called its place.
    pub(crate) cpus: Vec<Location>,
    pub(crate) sensors: Sensors,
    /// Every CPU on which a retest may run.
    pub(crate) allowed_cpus: Vec<Location>,
    pub(crate) schedule: Schedule,
    pub(crate) units: Range<usize>,
    pub(crate) simd: Simd,
    /// The bytes that each worker tests. Zero without the memory workload.
    pub(crate) memory_per_cpu: u64,
    pub(crate) max_celsius: Option<f64>,
    /// As a share of 1.
    pub(crate) min_speed: Option<f64>,
    pub(crate) keep_going: bool,
    /// A worker that says nothing for this long, although it had the CPU, has hung.
    pub(crate) patience: Duration,
    pub(crate) launcher: Launcher,
}

impl Settings {
    pub(crate) fn cpu_numbers(&self) -> Vec<usize> {
        self.cpus.iter().map(|location| location.cpu).collect()
    }

    /// The bytes that all the workers test together.
    pub(crate) fn memory(&self) -> u64 {
        self.memory_per_cpu * self.cpus.len() as u64
    }

    /// The command that runs only this piece on this CPU. To measure a speed again takes all the CPUs.
    pub(super) fn replay(&self, cpu: usize, Piece { workload, unit }: Piece, kind: Kind) -> String {
        let Self { simd, schedule: Schedule { mode, .. }, .. } = self;
        if let (Kind::Slow, Some(min_speed)) = (kind, self.min_speed) {
            let cpus = ranges::write(&self.cpu_numbers());
            let command = format!("queens stress --cpus {cpus} --mode {mode} --workload {workload} --simd {simd}");
            return format!("{command} --min-speed {:.0}%", 100.0 * min_speed);
        }
        let memory = (workload == Workload::Memory).then(|| format!(" --memory {}K", self.memory_per_cpu >> 10));
        let memory = memory.unwrap_or_default();
        format!("queens stress --cpus {cpu} --workload {workload} --unit {unit} --simd {simd}{memory}")
    }
}
