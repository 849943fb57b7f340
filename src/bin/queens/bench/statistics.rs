//! What a row's times come to. The measures are robust ones, because noise on a real machine comes in bursts.

/// Scales a median absolute deviation to the standard deviation of a normal distribution.
const DEVIATION_TO_SIGMA: f64 = 1.4826;

/// A run is an outlier when it is slower than the median by this many spreads, and by this share too.
const OUTLIER_SPREADS: f64 = 10.0;
const OUTLIER_SHARE: f64 = 0.2;

/// How many of a row's fastest runs a verdict rests on. One could be luck.
pub(super) const BEST_RUNS: usize = 3;

/// What the runs of one row, or the rounds of one score, came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measure {
    /// The median seconds, or the score.
    pub(super) value: f64,
    /// The seconds of the fastest run, and of the last of the [`BEST_RUNS`]. `None` for a score, which is already taken
    /// from the faster rounds.
    pub(super) best: Option<[f64; 2]>,
    /// A robust standard deviation, as a share of the median. `None` after only one run.
    pub(super) spread: Option<f64>,
    pub(super) runs: usize,
    pub(super) outliers: usize,
    pub(super) was_busy: bool,
}

impl Measure {
    /// `None` if there are no times.
    pub(super) fn of(times: &[f64]) -> Option<Self> {
        let (times, runs) = (sorted(times.to_vec()), times.len());
        let best = Some([*times.first()?, times[BEST_RUNS.min(runs) - 1]]);
        let median = middle(&times);
        let deviations = sorted(times.iter().map(|time| (time - median).abs()).collect());
        let spread = DEVIATION_TO_SIGMA * middle(&deviations) / median;
        let outliers =
            times.iter().filter(|&time| time / median - 1.0 > OUTLIER_SHARE.max(OUTLIER_SPREADS * spread)).count();
        Some(Self { value: median, best, spread: (runs > 1).then_some(spread), runs, outliers, was_busy: false })
    }

    pub(super) fn minimum(self) -> Option<f64> {
        self.best.map(|[minimum, _]| minimum)
    }
}

/// The median of the greater half of the values, of which there must be at least one.
pub(super) fn upper_quartile(values: &[f64]) -> f64 {
    middle(&sorted(values.to_vec())[values.len() / 2..])
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

fn middle(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}
