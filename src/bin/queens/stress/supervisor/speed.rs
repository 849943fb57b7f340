//! How fast a CPU is, against its own start and against its peers.
//!
//! Pieces differ in size, so a speed is always a ratio: the time that some pieces should have taken, over the time that
//! they took.

use std::collections::{HashMap, VecDeque};

use crate::stress::piece::Piece;

/// A CPU's time for a piece is the median of this many runs, so that one disturbed run does not move it.
const RUNS: usize = 5;

/// One CPU's first and latest times for each piece, in seconds.
#[derive(Default)]
pub(super) struct Timings {
    first: HashMap<Piece, VecDeque<f64>>,
    latest: HashMap<Piece, VecDeque<f64>>,
}

impl Timings {
    pub(super) fn record(&mut self, piece: Piece, seconds: f64) {
        let first = self.first.entry(piece).or_default();
        first.push_back(seconds);
        first.truncate(RUNS);
        let latest = self.latest.entry(piece).or_default();
        latest.push_front(seconds);
        latest.truncate(RUNS);
    }

    /// `None` until the piece has run often enough to tell.
    pub(super) fn at_start(&self, piece: Piece) -> Option<f64> {
        self.first.get(&piece).filter(|runs| runs.len() == RUNS).map(median)
    }

    pub(super) fn latest(&self, piece: Piece) -> Option<f64> {
        self.latest.get(&piece).map(median)
    }

    pub(super) fn at_present(&self) -> impl Iterator<Item = (Piece, f64)> {
        self.latest.iter().map(|(&piece, runs)| (piece, median(runs)))
    }
}

/// Of two middle times, it takes the shorter, since disturbances only ever lengthen a run.
fn median(seconds: &VecDeque<f64>) -> f64 {
    let mut sorted = Vec::from(seconds.clone());
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2]
}

/// The times of a group of CPUs that should be equally fast.
#[derive(Default)]
pub(super) struct Peers {
    at_start: HashMap<Piece, VecDeque<f64>>,
    at_present: HashMap<Piece, VecDeque<f64>>,
}

impl Peers {
    pub(super) fn add(&mut self, timings: &Timings) {
        for (runs, peers) in [(&timings.first, &mut self.at_start), (&timings.latest, &mut self.at_present)] {
            for (&piece, runs) in runs {
                let seconds = median(runs);
                let sorted = peers.entry(piece).or_default();
                sorted.insert(sorted.partition_point(|&other| other < seconds), seconds);
            }
        }
    }

    pub(super) fn typical_at_start(&self, piece: Piece) -> Option<f64> {
        self.at_start.get(&piece).map(|sorted| sorted[(sorted.len() - 1) / 2])
    }

    /// The median of the present times, leaving out that of the member `own`.
    pub(super) fn others_at_present(&self, piece: Piece, own: &Timings) -> Option<f64> {
        let sorted = self.at_present.get(&piece)?;
        let middle = sorted.len().checked_sub(2)? / 2;
        let is_own_before = own.latest(piece)? <= sorted[middle];
        Some(sorted[middle + usize::from(is_own_before)])
    }
}

/// The speed of those runs for which `usual` knows a time. For `stalled` seconds more, nothing got done.
pub(super) fn speed(runs: &[(Piece, f64)], stalled: f64, usual: impl Fn(Piece) -> Option<f64>) -> Option<f64> {
    // A second can hold a thousand runs, and `usual` sorts, so it is called only once for each piece.
    let mut by_piece: HashMap<Piece, Vec<f64>> = HashMap::new();
    for &(piece, seconds) in runs {
        by_piece.entry(piece).or_default().push(seconds);
    }
    let mut should_take = 0.0;
    let mut took = 0.0;
    for (usual, times) in by_piece.into_iter().filter_map(|(piece, times)| Some((usual(piece)?, times))) {
        should_take += usual * times.len() as f64;
        took += times.iter().sum::<f64>();
    }
    (took > 0.0 || runs.is_empty() && stalled > 0.0).then(|| should_take / (took + stalled))
}
