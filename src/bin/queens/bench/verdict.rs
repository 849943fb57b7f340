//! The one rule by which `bench --baseline` and `compare` decide whether a difference is real.

/// The noise of a measure is this many of its spreads, if it has the usual number of runs or fewer. A median of more
/// runs is steadier, by the square root of their number.
const SPREADS: f64 = 3.0;
const USUAL_RUNS: f64 = 5.0;

/// The noise has a ceiling, so that a noisy baseline cannot excuse everything. A single run has no spread, and gets it.
const MOST_NOISE: f64 = 0.5;

/// A program that shares the CPUs can double every run's time, which no spread would show.
const BUSY_NOISE: f64 = 1.0;

/// A difference of fewer seconds than this is the scheduler's doing.
const LEAST_SECONDS: f64 = 0.005;

/// The share by which two medians may differ and still count as the same.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(super) struct Tolerance(f64);

impl Default for Tolerance {
    /// A machine drifts more from one benchmark to the next than the runs within one show.
    fn default() -> Self {
        Self(0.2)
    }
}

impl Tolerance {
    /// Reads `10%` or `10`. A bare `0.1` could mean two things, and is refused.
    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        let percent = match text.trim().strip_suffix('%') {
            Some(number) => number.trim().parse().ok(),
            None => text.trim().parse::<u16>().ok().map(f64::from),
        };
        let percent = percent.filter(|percent| (0.0..=1000.0).contains(percent));
        percent.map(|percent| Self(percent / 100.0)).ok_or("a tolerance is a percentage from 0% to 1000%, as in 10%")
    }

    /// The lines under a table: how many there are of each verdict, and the rule.
    pub(super) fn notes(self, changes: impl Iterator<Item = Change> + Clone) -> Vec<String> {
        let counts = [Verdict::Slower, Verdict::Faster, Verdict::Same, Verdict::Unclear].map(|verdict| {
            let count = changes.clone().filter(|change| change.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", verdict.name()))
        });
        let counts: Vec<String> = counts.into_iter().flatten().collect();
        let rule = format!(
            "Same means within {} %. A greater difference is unclear unless it exceeds the noise: three spreads (less \
             after more than five runs), at most 50 %, and 100 % if the machine was busy. Times must also differ by \
             5 ms, and in their best runs too",
            (self.0 * 1e6).round() / 1e4
        );
        if counts.is_empty() { Vec::new() } else { vec![format!("Verdicts: {}", counts.join(", ")), rule] }
    }
}

/// What the runs of one row, or the rounds of one score, came to.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    /// The median seconds, or the score.
    pub(super) value: f64,
    /// The seconds of the fastest run. `None` for a score, which is already taken from the faster rounds.
    pub(super) minimum: Option<f64>,
    /// `None` after only one run.
    pub(super) spread: Option<f64>,
    pub(super) runs: usize,
    pub(super) was_busy: bool,
}

impl Measure {
    /// The share by which chance alone could have moved the value.
    fn noise(self) -> f64 {
        let steadier = (USUAL_RUNS / self.runs as f64).min(1.0).sqrt();
        let shown = self.spread.map_or(MOST_NOISE, |spread| (SPREADS * spread * steadier).min(MOST_NOISE));
        if self.was_busy { BUSY_NOISE } else { shown }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Slower,
    Faster,
    Same,
    /// The difference is beyond the tolerance, but the runs cannot settle it.
    Unclear,
}

impl Verdict {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Same => "same",
            Self::Unclear => "unclear",
        }
    }
}

/// How a measure compares with an earlier one of the same work.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// The earlier value.
    pub(super) before: f64,
    /// How much the value has grown, as a share of the earlier one.
    pub(super) growth: f64,
    /// How many times as fast the work has become.
    pub(super) speed_ratio: f64,
    /// That of the ratio. `None` if either measure has no spread.
    pub(super) uncertainty: Option<f64>,
    pub(super) verdict: Verdict,
}

impl Change {
    pub(super) fn between(before: Measure, now: Measure, tolerance: Tolerance) -> Self {
        let speed_ratio = if now.minimum.is_some() { before.value / now.value } else { now.value / before.value };
        let (slow, fast) = if speed_ratio < 1.0 { (now, before) } else { (before, now) };
        // Without this, rounding would put a difference of exactly the tolerance on either side of it.
        let excess = speed_ratio.max(speed_ratio.recip()) - 1.0 - 1e-12;
        let margin = tolerance.0.max(before.noise()).max(now.noise());
        let is_longer = |(slow, fast): (f64, f64)| slow - fast >= (margin * fast).max(LEAST_SECONDS);
        let is_settled = match slow.minimum.zip(fast.minimum) {
            // Noise only ever adds time, so a real change shows in the best run as well as in the median.
            Some(minimums) => is_longer((slow.value, fast.value)) && is_longer(minimums),
            None => fast.value - slow.value >= margin * slow.value,
        };
        let direction = if speed_ratio < 1.0 { Verdict::Slower } else { Verdict::Faster };
        let beyond_tolerance = if is_settled { direction } else { Verdict::Unclear };
        let verdict = if excess <= tolerance.0 { Verdict::Same } else { beyond_tolerance };
        // The relative errors of a quotient add in quadrature.
        let uncertainty = before.spread.zip(now.spread).map(|(before, now)| speed_ratio * before.hypot(now));
        Self { before: before.value, growth: now.value / before.value - 1.0, speed_ratio, uncertainty, verdict }
    }

    /// Whether this change of a time is a slowdown, or more runs could show it to be one.
    pub(super) fn may_be_slowdown(self) -> bool {
        self.verdict != Verdict::Same && self.growth * self.before >= LEAST_SECONDS
    }
}
