//! Decides whether a benchmark is slower than a saved one, its baseline.

use super::record::{Record, Timing};
use crate::output::table::one_line;

/// The tolerance for a slowdown is this many of the baseline's spreads. It has a floor, because a machine drifts more
/// from one benchmark to the next than within one, and a ceiling, so that a noisy baseline cannot excuse everything.
const SPREADS: f64 = 3.0;
const LEAST_TOLERANCE: f64 = 0.2;
const GREATEST_TOLERANCE: f64 = 0.5;

/// A difference of fewer seconds than this is the scheduler's doing.
const LEAST_DIFFERENCE: f64 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Slower,
    Same,
    Faster,
}

impl Verdict {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Same => "same",
            Self::Faster => "faster",
        }
    }
}

pub(super) struct Comparison {
    /// The baseline's median.
    pub(super) seconds: f64,
    /// The change in the median, as a share of the baseline's.
    pub(super) change: f64,
    pub(super) verdict: Verdict,
}

/// `None` unless both runs timed the row.
pub(super) fn compare(row: &Timing, baseline: &Record) -> Option<Comparison> {
    let now = row.summary()?;
    let before = baseline.summary_of(&row.subject)?;
    let tolerance = (SPREADS * before.spread).clamp(LEAST_TOLERANCE, GREATEST_TOLERANCE);
    let exceeds = |greater: f64, lesser: f64| greater - lesser > (tolerance * lesser).max(LEAST_DIFFERENCE);
    // Noise only ever adds time, so a real change shows in the best run as well as in the median.
    let verdict = if exceeds(now.median, before.median) && exceeds(now.minimum, before.minimum) {
        Verdict::Slower
    } else if exceeds(before.median, now.median) && exceeds(before.minimum, now.minimum) {
        Verdict::Faster
    } else {
        Verdict::Same
    };
    Some(Comparison { seconds: before.median, change: now.median / before.median - 1.0, verdict })
}

/// The change in a row's median, if the row is slower than in the baseline, beyond the noise.
pub(super) fn slowdown(row: &Timing, baseline: &Record) -> Option<f64> {
    compare(row, baseline).filter(|comparison| comparison.verdict == Verdict::Slower).map(|slower| slower.change)
}

/// Describes each row that has a [`slowdown`].
pub(super) fn slowdowns(record: &Record, baseline: &Record) -> Vec<String> {
    let describe = |row: &Timing| {
        slowdown(row, baseline).map(|change| format!("{} (+{:.0} %)", row.subject.description(), 100.0 * change))
    };
    record.rows.iter().filter_map(describe).collect()
}

/// Describes each way in which the two benchmarks were not made alike.
pub(super) fn differences(record: &Record, baseline: &Record) -> Vec<String> {
    let machine = |record: &Record| {
        let machine = &record.machine;
        format!("{}, {} cores, {} usable threads, {}", machine.model, machine.cores, machine.usable_threads, machine.os)
    };
    let governor = |record: &Record| record.machine.governor.clone().unwrap_or_else(|| "unknown".to_owned());
    let difference = |what: &str, fact: &dyn Fn(&Record) -> String| {
        let [before, now] = [baseline, record].map(fact);
        (before != now).then(|| one_line(&format!("the baseline's {what} differs: it was {before}, and is now {now}")))
    };
    let differences = [
        difference("machine", &machine),
        difference("governor", &governor),
        difference("workload", &|record| format!("version {}", record.workload_version))
            .filter(|_| !record.has_workload_of(baseline)),
        difference("timing", &|record| record.what_is_timed().to_owned()),
    ];
    differences.into_iter().flatten().collect()
}
