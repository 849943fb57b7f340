//! What a row's times come to. The measures are robust ones, because noise on a real machine comes in bursts.

/// Scales a median absolute deviation to the standard deviation of a normal distribution.
const DEVIATION_TO_SIGMA: f64 = 1.4826;

/// A run is an outlier when it is slower than the median by this many spreads, and by this share too.
const OUTLIER_SPREADS: f64 = 10.0;
const OUTLIER_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Summary {
    pub(super) median: f64,
    pub(super) minimum: f64,
    /// A robust standard deviation, as a share of the median.
    pub(super) spread: f64,
    pub(super) outliers: usize,
}

impl Summary {
    /// `None` if there are no times.
    pub(super) fn of(times: &[f64]) -> Option<Self> {
        let minimum = times.iter().copied().reduce(f64::min)?;
        let median = median(times.to_vec());
        let spread =
            DEVIATION_TO_SIGMA * self::median(times.iter().map(|time| (time - median).abs()).collect()) / median;
        let outliers =
            times.iter().filter(|&time| time / median - 1.0 > OUTLIER_SHARE.max(OUTLIER_SPREADS * spread)).count();
        Some(Self { median, minimum, spread, outliers })
    }
}

/// The median of the greater half of the values, of which there must be at least one.
pub(super) fn upper_quartile(values: &[f64]) -> f64 {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    median(values.split_off(values.len() / 2))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
