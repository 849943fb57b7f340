//! How fast a CPU is, against its own start and against its peers.
//!
//! Pieces differ in size, so a speed is always a ratio: the time that some pieces should have taken, over the time that
//! they took.

use std::collections::{HashMap, VecDeque};

use crate::stress::piece::Piece;

/// A CPU's time for a piece is the median of this many runs, so that one disturbed run does not move it.
const RUNS: usize = 5;

/// One CPU's times for each piece, in seconds.
#[derive(Default)]
pub(super) struct Timings {
    latest_runs: HashMap<Piece, VecDeque<f64>>,
    /// A piece is missing until it has run often enough to tell.
    pub(super) at_start: HashMap<Piece, f64>,
    pub(super) at_present: HashMap<Piece, f64>,
}

impl Timings {
    pub(super) fn record(&mut self, piece: Piece, seconds: f64) {
        let runs = self.latest_runs.entry(piece).or_default();
        runs.push_front(seconds);
        runs.truncate(RUNS);
        let mut sorted = Vec::from(runs.clone());
        sorted.sort_by(f64::total_cmp);
        self.at_present.insert(piece, median(&sorted));
        if sorted.len() == RUNS {
            self.at_start.entry(piece).or_insert(median(&sorted));
        }
    }
}

/// Of two middle times, it takes the shorter, since disturbances only ever lengthen a run.
fn median(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2]
}

/// The times of a group of CPUs that should be equally fast, with the shortest first.
#[derive(Default)]
pub(super) struct Peers {
    at_start: HashMap<Piece, Vec<f64>>,
    at_present: HashMap<Piece, Vec<f64>>,
}

impl Peers {
    pub(super) fn add(&mut self, timings: &Timings) {
        let insert = |sorted: &mut Vec<f64>, time| sorted.insert(sorted.partition_point(|&other| other < time), time);
        for (&piece, &present) in &timings.at_present {
            insert(self.at_start.entry(piece).or_default(), timings.at_start.get(&piece).copied().unwrap_or(present));
            insert(self.at_present.entry(piece).or_default(), present);
        }
    }

    pub(super) fn typical_at_start(&self, piece: Piece) -> Option<f64> {
        self.at_start.get(&piece).map(|sorted| median(sorted))
    }

    /// The median of the present times, leaving out that of the member `own`.
    pub(super) fn others_at_present(&self, piece: Piece, own: &Timings) -> Option<f64> {
        let sorted = self.at_present.get(&piece)?;
        let middle = sorted.len().checked_sub(2)? / 2;
        let is_own_before = *own.at_present.get(&piece)? <= sorted[middle];
        Some(sorted[middle + usize::from(is_own_before)])
    }
}

/// The speed of those runs for which `usual` knows a time. For `stalled` seconds more, nothing got done.
pub(super) fn speed(runs: &[(Piece, f64)], stalled: f64, usual: impl Fn(Piece) -> Option<f64>) -> Option<f64> {
    let known = runs.iter().filter_map(|&(piece, seconds)| Some((usual(piece)?, seconds)));
    let (should_take, took) = known.fold((0.0, 0.0), |sums, (usual, seconds)| (sums.0 + usual, sums.1 + seconds));
    (took > 0.0 || runs.is_empty() && stalled > 0.0).then(|| should_take / (took + stalled))
}
