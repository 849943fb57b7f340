//! How each CPU is doing: what it has checked, how fast it is, and what its sensors say.

use std::collections::HashMap;
use std::time::Duration;

use serde::Serialize;

use super::piece::Piece;
use crate::machine::sensors::Reading;
use crate::machine::topology::Location;

/// A CPU's speed at a piece is that of its best run among the first so many, and among the latest so many. Noise only
/// ever slows a run, so the best is the steadiest measure.
const RUNS: usize = 6;

/// A CPU below this share of its starting speed is taken to be throttling.
const THROTTLED_SPEED: f64 = 0.8;

/// One CPU's line in the table and in the report.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Status {
    #[serde(flatten)]
    pub(crate) location: Location,
    pub(crate) pinned: bool,
    /// The pieces that it got right.
    pub(crate) checks: u64,
    pub(crate) faults: u64,
    /// The time that those pieces took.
    pub(crate) checked_seconds: f64,
    pub(crate) speed_against_start: Option<f64>,
    /// Against the median of the other CPUs of its kind.
    pub(crate) speed_against_others: Option<f64>,
    pub(crate) megahertz: Option<f64>,
    pub(crate) celsius: Option<f64>,
    pub(crate) max_celsius: Option<f64>,
    /// Whether it has throttled at any time.
    pub(crate) throttled: bool,
}

#[derive(Default)]
struct Timings {
    runs: usize,
    first: [f64; RUNS],
    latest: [f64; RUNS],
}

fn best(seconds: &[f64]) -> f64 {
    seconds.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(super) struct Health {
    pub(super) status: Status,
    timings: HashMap<Piece, Timings>,
    throttle_events_at_start: Option<u64>,
}

impl Health {
    pub(super) fn new(location: Location, reading: Reading) -> Self {
        let status = Status {
            location,
            pinned: true,
            checks: 0,
            faults: 0,
            checked_seconds: 0.0,
            speed_against_start: None,
            speed_against_others: None,
            megahertz: None,
            celsius: None,
            max_celsius: None,
            throttled: false,
        };
        Self { status, timings: HashMap::new(), throttle_events_at_start: reading.throttle_events }
    }

    pub(super) fn passed(&mut self, piece: Piece, took: Duration) {
        let (timings, seconds) = (self.timings.entry(piece).or_default(), took.as_secs_f64());
        if timings.runs < RUNS {
            timings.first[timings.runs] = seconds;
        }
        timings.latest[timings.runs % RUNS] = seconds;
        timings.runs += 1;
        self.status.checks += 1;
        self.status.checked_seconds += seconds;
    }

    pub(super) fn sensed(&mut self, reading: Reading) {
        let status = &mut self.status;
        (status.megahertz, status.celsius) = (reading.megahertz, reading.celsius);
        status.max_celsius = status.max_celsius.into_iter().chain(reading.celsius).reduce(f64::max);
        status.throttled |= reading.throttle_events > self.throttle_events_at_start;
    }

    /// The pieces that have run often enough to tell, each with its starting and its present seconds.
    fn seconds(&self) -> impl Iterator<Item = (Piece, f64, f64)> {
        let known = self.timings.iter().filter(|(_, timings)| timings.runs >= RUNS);
        known.map(|(&piece, timings)| (piece, best(&timings.first), best(&timings.latest)))
    }
}

/// Brings every CPU's speeds up to date.
pub(super) fn compare_speeds(cpus: &mut [Health]) {
    let mut peers: HashMap<_, Vec<f64>> = HashMap::new();
    for cpu in &*cpus {
        cpu.seconds()
            .for_each(|(piece, _, now)| peers.entry((cpu.status.location.kind.clone(), piece)).or_default().push(now));
    }
    peers.values_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    let ratio = |pairs: Vec<(f64, f64)>| {
        let (theirs, ours) = pairs.iter().fold((0.0, 0.0), |sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
        (ours > 0.0).then(|| theirs / ours)
    };
    for cpu in cpus {
        let others = |piece, own: f64| {
            let mut others = peers[&(cpu.status.location.kind.clone(), piece)].clone();
            others.remove(others.partition_point(|&seconds| seconds < own));
            others.get(others.len() / 2).copied()
        };
        let against_others =
            ratio(cpu.seconds().filter_map(|(piece, _, now)| Some((others(piece, now)?, now))).collect());
        let against_start = ratio(cpu.seconds().map(|(_, start, now)| (start, now)).collect());
        cpu.status.throttled |= against_start.is_some_and(|speed| speed < THROTTLED_SPEED);
        (cpu.status.speed_against_start, cpu.status.speed_against_others) = (against_start, against_others);
    }
}
