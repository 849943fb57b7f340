//! How much of the time in which a CPU was meant to work went to its worker.
//!
//! The two times come from different clocks: the first from the schedule, and the second with the worker's answers.
//!
//! In a virtual machine, the host can give a CPU to another guest. Only a Linux built with
//! `CONFIG_PARAVIRT_TIME_ACCOUNTING` leaves that stolen time out of CPU time. To subtract it would count it twice on such
//! a kernel, so the share that was not stolen is a ceiling on the load.

use std::time::Duration;

use crate::hardware::processes::Demand;

/// The system hands out and counts CPU time in slices, so a share of less than this says nothing.
const SHORTEST: f64 = 0.1;

/// The CPU time of the piece in hand is not known yet, so this much of the time since the last answer is left out.
const PIECE_IN_HAND: f64 = 0.25;

/// The times so far, in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    cpu_time: f64,
    /// The time that the pieces took. It runs on past the schedule when the last piece of a shift ends late.
    took: f64,
    /// The time meant for work up to the last answer.
    answered: f64,
    /// The time meant for work since then.
    pub(super) unanswered: f64,
    /// The first and the latest reading.
    demand: Option<[Demand; 2]>,
}

impl Load {
    /// `took` is `None` if the test was suspended during the piece.
    pub(super) fn answer(&mut self, cpu_time: Duration, took: Option<Duration>) {
        self.took += took.unwrap_or(cpu_time).as_secs_f64();
        self.cpu_time += cpu_time.as_secs_f64();
        self.answered += std::mem::take(&mut self.unanswered);
    }

    pub(super) fn sensed(&mut self, demand: Demand) {
        self.demand = Some([self.demand.map_or(demand, |[first, _]| first), demand]);
    }

    fn ceiling_since(self, earlier: Self) -> f64 {
        let Some([first, latest]) = self.demand else { return 1.0 };
        latest.share_met_since(earlier.demand.map_or(first, |[_, then]| then)).unwrap_or(1.0)
    }

    pub(super) fn share(self) -> Option<f64> {
        let meant = self.answered + (self.unanswered - PIECE_IN_HAND).max(0.0);
        (meant >= SHORTEST).then(|| (self.cpu_time / meant.max(self.took)).min(self.ceiling_since(Self::default())))
    }

    /// The share during the pieces that have ended since `earlier`.
    pub(super) fn share_since(self, earlier: Self) -> Option<f64> {
        let meant = self.answered - earlier.answered;
        (meant >= SHORTEST).then(|| ((self.cpu_time - earlier.cpu_time) / meant).min(self.ceiling_since(earlier)))
    }
}
