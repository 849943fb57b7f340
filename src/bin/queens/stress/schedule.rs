//! Which workload runs on which CPUs, and when.

use std::fmt;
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

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Who is at work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crew {
    Everyone,
    /// By place in the list of CPUs under test.
    Only(usize),
    Nobody,
}

impl Crew {
    pub(crate) fn includes(self, place: usize) -> bool {
        self == Self::Everyone || self == Self::Only(place)
    }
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
    pub(crate) workloads: Vec<Workload>,
    /// The places of the CPUs under test, in the order of their turns in a cycle.
    order: Vec<usize>,
    /// The seed from which each round of a cycle gets an order of its own.
    shuffle: Option<u64>,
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
        order: Vec<usize>,
    ) -> Self {
        let kinds = workloads.len() as u32;
        let (phase_length, phases_in_a_round) = match mode {
            Mode::All => (dwell.unwrap_or(Duration::from_secs(5)), kinds),
            Mode::Cycle => (dwell.unwrap_or(Duration::from_secs(30)) / kinds, kinds * order.len() as u32),
            Mode::Pulse => (dwell.unwrap_or(Duration::from_millis(500)), 2 * kinds),
        };
        let phase_length = duration.map_or(phase_length, |duration| phase_length.min(duration / phases_in_a_round));
        let phase_length = phase_length.max(Duration::from_millis(1));
        Self { mode, duration, workloads, order, shuffle: None, phase_length }
    }

    pub(crate) fn shuffled(self, seed: u64) -> Self {
        Self { shuffle: Some(seed), ..self }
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
        let (turn, crew) = match self.mode {
            Mode::All => (number, Crew::Everyone),
            Mode::Cycle => (number, Crew::Only(self.place_of_turn(number / self.workloads.len()))),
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
        let is_first_round = self.mode == Mode::Cycle && number < self.workloads.len() * self.order.len();
        let latest = if is_first_round { (number + 1).next_multiple_of(self.workloads.len()) } else { usize::MAX };
        due.clamp(number + 1, latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycle(duration: Option<Duration>, order: Vec<usize>) -> Schedule {
        Schedule::new(Mode::Cycle, duration, None, vec![Workload::Scalar, Workload::Join, Workload::Float], order)
    }

    #[test]
    fn the_dwell_shrinks_so_that_each_of_256_cpus_meets_every_workload() {
        let minute = Duration::from_secs(60);
        let schedule = cycle(Some(minute), (0..256).collect());
        assert_eq!(schedule.phase(767), Phase { workload: Workload::Float, crew: Crew::Only(255), ends: minute });
        assert_eq!(schedule.phase(schedule.next(3, Duration::from_secs(50))).crew, Crew::Only(2));
    }

    #[test]
    fn a_cycle_follows_the_order_given() {
        let schedule = cycle(None, vec![2, 0, 1]);
        assert_eq!([0, 2, 3, 6, 9].map(|number| schedule.phase(number).crew), [2, 2, 0, 1, 2].map(Crew::Only));
    }

    #[test]
    fn each_shuffled_round_has_every_cpu_in_a_new_order() {
        let schedule = cycle(None, (0..16).collect()).shuffled(7);
        let mut rounds =
            [0, 16].map(|first| (first..first + 16).map(|turn| schedule.place_of_turn(turn)).collect::<Vec<_>>());
        assert_ne!(rounds[0], rounds[1]);
        rounds.iter_mut().for_each(|round| round.sort_unstable());
        assert!(rounds.iter().all(|round| round.iter().copied().eq(0..16)));
    }
}
