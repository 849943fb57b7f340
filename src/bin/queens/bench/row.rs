//! One row of a benchmark's results: a timing or a score, and what follows from it.

use super::record::{Score, Status, Timing};
use super::statistics::Measure;
use super::subject::Subject;
use super::verdict::{Change, Tolerance};
use crate::output::units;

#[derive(Clone, Default)]
pub(super) struct ResultRow {
    /// For a score, the engine is `single` or `multi`.
    pub(super) subject: Subject,
    pub(super) status: Status,
    pub(super) solutions: Option<String>,
    pub(super) checked: Option<bool>,
    /// `None` unless the row was timed.
    pub(super) measure: Option<Measure>,
    /// The median over that of the fastest row of this size.
    pub(super) relative: Option<f64>,
    /// How many times faster the row is than the same on one thread.
    pub(super) speed_up: Option<f64>,
    /// Against the baseline, or against the first run of a comparison.
    pub(super) change: Option<Change>,
}

impl ResultRow {
    pub(super) fn of_timing(timing: &Timing, was_busy: bool) -> Self {
        let Timing { subject, status, solutions, checked, times, .. } = timing.clone();
        if timing.has_wrong_count() {
            return Self { subject, status: Status::Wrong, ..Self::default() };
        }
        let measure = Measure::of(&times).map(|measure| Measure { was_busy, ..measure });
        Self { subject, status, solutions, checked, measure, ..Self::default() }
    }

    pub(super) fn of_score(score: &Score, was_busy: bool) -> [Self; 2] {
        let runs = score.single_rounds.len();
        let single = ("single", 1, score.single, score.single_spread);
        [single, ("multi", score.threads, score.multi, score.multi_spread)].map(|(kind, threads, value, spread)| {
            let simd = Some(score.simd.clone());
            let subject = Subject { engine: kind.to_owned(), threads: Some(threads), simd, ..Subject::default() };
            let measure = Some(Measure { value, best: None, spread, runs, outliers: 0, was_busy });
            Self { subject, measure, ..Self::default() }
        })
    }

    pub(super) fn change_from(&self, before: &Self, tolerance: Tolerance) -> Option<Change> {
        Some(Change::between(before.measure?, self.measure?, tolerance))
    }

    /// The median. `None` for a score.
    pub(super) fn seconds(&self) -> Option<f64> {
        self.measure.filter(|measure| measure.best.is_some()).map(|measure| measure.value)
    }

    pub(super) fn score(&self) -> Option<f64> {
        self.measure.filter(|measure| measure.best.is_none()).map(|measure| measure.value)
    }

    /// A value of this row's kind as people read it: a time with its unit, or a score.
    pub(super) fn show(&self, value: f64) -> String {
        if self.score().is_some() { units::three_figures(value) } else { units::time(value) }
    }

    /// The median or the score, or else why there is none.
    pub(super) fn value_text(&self) -> String {
        self.measure.map_or_else(|| self.status.to_string(), |measure| self.show(measure.value))
    }

    pub(super) fn runs(&self) -> usize {
        self.measure.map_or(0, |measure| measure.runs)
    }

    pub(super) fn verdict(&self) -> Option<&'static str> {
        self.change.map(|change| change.verdict.name())
    }

    pub(super) fn doubt(&self) -> Option<&'static str> {
        self.change?.doubt
    }

    pub(super) fn solutions_per_second(&self) -> Option<f64> {
        Some(self.solutions.as_ref()?.parse::<f64>().ok()? / self.seconds()?)
    }

    pub(super) fn efficiency(&self) -> Option<f64> {
        Some(self.speed_up? / self.subject.threads? as f64)
    }

    /// Karp and Flatt's measure: the share of the work that would have to be serial for Amdahl's law to give this
    /// speed-up.
    pub(super) fn serial_fraction(&self) -> Option<f64> {
        let threads = self.subject.threads.filter(|&threads| threads > 1)? as f64;
        Some((threads / self.speed_up? - 1.0) / (threads - 1.0))
    }
}
