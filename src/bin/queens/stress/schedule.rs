//! Which workload runs on which CPUs, and when.

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::piece::Workload;

/// The usual length of a pulse, and of the rest after it.
const PULSE: Duration = Duration::from_millis(500);

/// A pattern of load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mode {
    /// Every CPU, all the time: heat and power
    #[default]
    All,
    /// One CPU at a time, with the others idle: boost clocks
    Cycle,
    /// Every CPU starting and stopping together: load transients
    Pulse,
    /// One CPU at a time, starting and stopping: load transients at boost clocks
    CyclePulse,
}

impl Mode {
    pub(crate) fn takes_turns(self) -> bool {
        matches!(self, Self::Cycle | Self::CyclePulse)
    }

    /// A pulse and its rest are two phases.
    fn phases_for_a_workload(self) -> usize {
        if matches!(self, Self::Pulse | Self::CyclePulse) { 2 } else { 1 }
    }

    /// The share of the time in which one of so many CPUs is meant to work.
    pub(crate) fn share_at_work(self, cpus: usize) -> f64 {
        1.0 / (self.phases_for_a_workload() * if self.takes_turns() { cpus } else { 1 }) as f64
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A stretch of time in which nothing changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Phase {
    number: usize,
    pub(crate) workload: Workload,
    /// In a cycle, the place of the one CPU whose turn it is.
    pub(crate) turn_of: Option<usize>,
    /// Whether the CPUs rest, after a pulse of the workload.
    pub(crate) is_rest: bool,
    /// From the start of the test.
    pub(crate) ends: Duration,
}

impl Phase {
    pub(crate) fn has_work_for(self, place: usize) -> bool {
        !self.is_rest && self.turn_of.is_none_or(|turn_of| turn_of == place)
    }
}

pub(crate) struct Schedule {
    pub(crate) mode: Mode,
    /// `None` for ever.
    pub(crate) duration: Option<Duration>,
    pub(crate) workloads: Vec<Workload>,
    /// The places of the CPUs under test, in the order of their turns in a cycle.
    order: Vec<usize>,
    /// The seed from which each round of a cycle gets an order of its own.
    shuffle: Option<u64>,
    phase_length: Duration,
    phases_in_a_turn: usize,
}

impl Schedule {
    /// The dwell is a workload's turn in `all`, a CPU's turn in a cycle, and a pulse or a rest in `pulse`. It shrinks so
    /// that every CPU meets every workload within the duration.
    pub(crate) fn new(
        mode: Mode,
        duration: Option<Duration>,
        dwell: Option<Duration>,
        workloads: Vec<Workload>,
        order: Vec<usize>,
        shuffle: Option<u64>,
    ) -> Self {
        let dwell_or = |usual: Duration, times_in_a_round: usize| {
            dwell.unwrap_or(usual).min(duration.map_or(Duration::MAX, |duration| duration / times_in_a_round as u32))
        };
        let turn = dwell_or(Duration::from_secs(30), order.len());
        let mut phases_in_a_turn = workloads.len() * mode.phases_for_a_workload();
        if mode == Mode::CyclePulse {
            // A long turn goes through the workloads several times, so that its pulses stay short.
            phases_in_a_turn *= (turn.div_duration_f64(PULSE * phases_in_a_turn as u32).ceil() as usize).max(1);
        }
        let phase_length = match mode {
            Mode::All => dwell_or(Duration::from_secs(5), phases_in_a_turn),
            Mode::Pulse => dwell_or(PULSE, phases_in_a_turn),
            Mode::Cycle | Mode::CyclePulse => turn.div_f64(phases_in_a_turn as f64),
        };
        let phase_length = phase_length.max(Duration::from_millis(1));
        Self { mode, duration, workloads, order, shuffle, phase_length, phases_in_a_turn }
    }

    /// About how long each of so many CPUs spends on one workload. It is infinite in a test that runs for ever.
    pub(crate) fn seconds_for_a_workload(&self, cpus: usize) -> f64 {
        let seconds = self.duration.map_or(f64::INFINITY, |duration| duration.as_secs_f64());
        seconds * self.mode.share_at_work(cpus) / self.workloads.len() as f64
    }

    /// The place of the CPU that has this turn in a cycle.
    fn place_of_turn(&self, turn: usize) -> usize {
        let mut order = self.order.clone();
        if let Some(seed) = self.shuffle {
            let round = (turn / order.len()) as u64;
            fastrand::Rng::with_seed(seed.wrapping_add(round)).shuffle(&mut order);
        }
        order[turn % order.len()]
    }

    pub(super) fn phase(&self, number: usize) -> Phase {
        let turn_of = self.mode.takes_turns().then(|| self.place_of_turn(number / self.phases_in_a_turn));
        let phases = self.mode.phases_for_a_workload();
        let workload = self.workloads[number / phases % self.workloads.len()];
        let ends = self.phase_length.mul_f64(number as f64 + 1.0);
        let ends = self.duration.map_or(ends, |duration| ends.min(duration));
        Phase { number, workload, turn_of, is_rest: !number.is_multiple_of(phases), ends }
    }

    /// The phase after this one, at a time `now` when this is over. Those that were slept through are left out,
    /// except that a cycle's first round leaves out no CPU.
    pub(super) fn next(&self, Phase { number, .. }: Phase, now: Duration) -> Phase {
        let due = now.div_duration_f64(self.phase_length) as usize;
        let is_first_round = self.mode.takes_turns() && number < self.phases_in_a_turn * self.order.len();
        let latest = if is_first_round { (number + 1).next_multiple_of(self.phases_in_a_turn) } else { usize::MAX };
        self.phase(due.clamp(number + 1, latest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dwell_shrinks_so_that_each_of_256_cpus_meets_every_workload() {
        let (minute, workloads) = (Duration::from_secs(60), vec![Workload::Scalar, Workload::Join, Workload::Float]);
        let schedule = Schedule::new(Mode::Cycle, Some(minute), None, workloads, (0..256).collect(), None);
        let Phase { workload, turn_of, ends, .. } = schedule.phase(767);
        assert_eq!((workload, turn_of, ends), (Workload::Float, Some(255), minute));
        assert_eq!(schedule.seconds_for_a_workload(256), 60.0 / 768.0);
        assert_eq!(schedule.next(schedule.phase(3), Duration::from_secs(50)).turn_of, Some(2));
    }

    #[test]
    fn a_cpu_s_turn_in_cycle_pulse_is_half_a_minute_of_short_pulses() {
        let schedule = Schedule::new(Mode::CyclePulse, None, None, vec![Workload::Join], vec![1, 0], None);
        let at_work = |number| (0..2).find(|&place| schedule.phase(number).has_work_for(place));
        assert_eq!([0, 1, 58, 59, 60, 61, 120].map(at_work), [Some(1), None, Some(1), None, Some(0), None, Some(1)]);
        assert_eq!([0, 59].map(|number| schedule.phase(number).ends), [PULSE, Duration::from_secs(30)]);
    }

    #[test]
    fn each_shuffled_round_has_every_cpu_in_a_new_order() {
        let schedule = Schedule::new(Mode::Cycle, None, None, vec![Workload::Join], (0..16).collect(), Some(7));
        let mut rounds = [0..16, 16..32].map(|turns| Vec::from_iter(turns.map(|turn| schedule.place_of_turn(turn))));
        assert_ne!(rounds[0], rounds[1]);
        rounds.iter_mut().for_each(|round| round.sort_unstable());
        assert!(rounds.iter().all(|round| round.iter().copied().eq(0..16)));
    }
}
