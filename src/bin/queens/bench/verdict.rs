//! The one rule by which `bench --baseline` and `compare` decide whether a difference is real.
//!
//! Noise only ever adds time, so the best runs say most about the work itself. Each measure gives a range in which its
//! true cost lies. A verdict must hold over the whole of both ranges, and is otherwise unclear.

use super::statistics::{BEST_RUNS, Measure};

/// With too few runs to show their noise, the cost may be off by this factor.
const FEW_RUNS_FACTOR: f64 = 1.5;

/// A program that shares the CPUs can double every run's time, which no spread would show.
const BUSY_FACTOR: f64 = 2.0;

/// Noise can move a median by this many spreads. It has a ceiling, so that a noisy run cannot excuse everything.
const SPREADS: f64 = 3.0;
const MOST_NOISE: f64 = 0.5;

/// The share by which two costs may differ and still count as the same.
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

    /// The line under a table that says how many there are of each verdict.
    pub(super) fn note(self, changes: &[Change]) -> Option<String> {
        let counts = [Verdict::Slower, Verdict::Faster, Verdict::Same, Verdict::Unclear].map(|verdict| {
            let count = changes.iter().filter(|change| change.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", verdict.name()))
        });
        let counts = counts.into_iter().flatten().reduce(|all, count| format!("{all}, {count}"))?;
        Some(format!("Verdicts, with a tolerance of {} %: {counts}", (self.0 * 1e6).round() / 1e4))
    }
}

impl Measure {
    /// The typical time of a fixed piece of work.
    pub(super) fn cost(self) -> f64 {
        if self.best.is_some() { self.value } else { self.value.recip() }
    }

    /// The least and the most that the work may cost without noise. A score gets two standard errors on each side.
    fn range(self) -> [f64; 2] {
        let error = 1.0 + 2.0 * self.spread.unwrap_or(0.0) / (self.runs.max(1) as f64).sqrt();
        let [least, most] = self.best.unwrap_or([self.cost() / error, self.cost() * error]);
        let few_runs = if self.runs < BEST_RUNS { FEW_RUNS_FACTOR } else { 1.0 };
        [least / few_runs / if self.was_busy { BUSY_FACTOR } else { 1.0 }, most * few_runs]
    }

    /// Whether this costs more than the other by over the tolerance. `None` if the runs cannot settle that.
    fn exceeds(self, other: Self, Tolerance(tolerance): Tolerance) -> Option<bool> {
        let ([least, most], [other_least, other_most]) = (self.range(), other.range());
        // The small term keeps rounding from deciding a difference of exactly the tolerance.
        let limit = 1.0 + tolerance + 1e-12;
        // The medians must agree, or a change that spares a few runs would pass.
        let medians = self.cost() / other.cost();
        let noise = (SPREADS * self.spread.unwrap_or(0.0).max(other.spread.unwrap_or(0.0))).min(MOST_NOISE);
        if least / other_most > limit && medians > limit {
            Some(true)
        } else {
            (most / other_least <= limit && medians <= limit + noise).then_some(false)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Slower,
    Faster,
    Same,
    /// The runs cannot settle whether the difference is beyond the tolerance.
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
    pub(super) before: Measure,
    /// How much the value has grown, as a share of the earlier one.
    pub(super) growth: f64,
    /// How many times as fast the work has become.
    pub(super) speed_ratio: f64,
    /// That of the ratio. `None` if either measure has no spread.
    pub(super) uncertainty: Option<f64>,
    pub(super) verdict: Verdict,
    /// Why the verdict is unclear, if it is.
    pub(super) doubt: Option<&'static str>,
    /// False only if the runs rule out a slowdown.
    pub(super) may_be_slower: bool,
}

impl Change {
    pub(super) fn between(before: Measure, now: Measure, tolerance: Tolerance) -> Self {
        let is_slower = now.exceeds(before, tolerance);
        let (verdict, doubt) = match (is_slower, before.exceeds(now, tolerance)) {
            (Some(true), _) => (Verdict::Slower, None),
            (_, Some(true)) => (Verdict::Faster, None),
            (Some(false), Some(false)) => (Verdict::Same, None),
            _ if before.was_busy || now.was_busy => (Verdict::Unclear, Some("busy")),
            _ if before.runs.min(now.runs) < BEST_RUNS => (Verdict::Unclear, Some("few runs")),
            _ => (Verdict::Unclear, Some("noisy")),
        };
        let speed_ratio = before.cost() / now.cost();
        Self {
            before,
            growth: now.value / before.value - 1.0,
            speed_ratio,
            // The relative errors of a quotient add in quadrature.
            uncertainty: before.spread.zip(now.spread).map(|(before, now)| speed_ratio * before.hypot(now)),
            verdict,
            doubt,
            may_be_slower: is_slower != Some(false),
        }
    }
}
