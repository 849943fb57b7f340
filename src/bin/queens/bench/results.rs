//! The one table of rows that is worked out from a record. Every format and chart of both commands reads it.

use std::collections::HashMap;

use super::gate::Gate;
use super::record::{Record, Score, Status, Timing};
use super::statistics::Measure;
use super::subject::{Shown, Subject};
use super::verdict::{Change, Tolerance};
use crate::output::units;

pub(super) struct Results {
    pub(super) record: Record,
    /// One for each of the record's timings, in order, and then one for each of its scores.
    pub(super) rows: Vec<ResultRow>,
    /// Both are `None` without a baseline.
    pub(super) tolerance: Option<Tolerance>,
    pub(super) gate: Option<Gate>,
}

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

impl Results {
    pub(super) fn of(record: Record) -> Self {
        let was_busy = record.was_busy();
        let mut rows: Vec<_> = record.rows.iter().map(|timing| ResultRow::of_timing(timing, was_busy)).collect();
        let mut fastest = HashMap::new();
        let mut medians = HashMap::new();
        for (row, median) in rows.iter().filter_map(|row| Some((row, row.seconds()?))) {
            fastest.entry(row.subject.n).and_modify(|least| *least = median.min(*least)).or_insert(median);
            medians.insert(row.subject.clone(), median);
        }
        for row in &mut rows {
            let Some(median) = row.seconds() else { continue };
            row.relative = Some(median / fastest[&row.subject.n]);
            row.speed_up = medians.get(&Subject { threads: Some(1), ..row.subject.clone() }).map(|one| one / median);
        }
        rows.extend(record.score.iter().flat_map(|score| ResultRow::of_score(score, was_busy)));
        Self { record, rows, tolerance: None, gate: None }
    }

    /// Gives a verdict to each row that the baseline has measured too, and to the whole. `is_wanted` picks the
    /// baseline's rows that should have been timed again.
    pub(super) fn against(
        mut self,
        baseline: &Self,
        is_wanted: impl Fn(&Subject) -> bool,
        tolerance: Tolerance,
    ) -> Self {
        // A score stands for the machine, whatever its threads and its vector level were.
        let work = |row: &ResultRow| match row.score() {
            Some(_) => Subject { threads: None, simd: None, ..row.subject.clone() },
            None => row.subject.clone(),
        };
        let saved: HashMap<_, _> = baseline.rows.iter().map(|row| (work(row), row)).collect();
        let mut verdicts = Vec::new();
        for row in &mut self.rows {
            let before = saved.get(&work(row)).copied();
            row.change = before.and_then(|before| row.change_from(before, tolerance));
            verdicts.extend(Gate::of_row(before, Some(row)));
        }
        let is_missing = |before: &&ResultRow| self.rows.iter().all(|row| row.subject != before.subject);
        let missing = baseline.timed().filter(|before| is_wanted(&before.subject)).filter(is_missing);
        verdicts.extend(missing.filter_map(|before| Gate::of_row(Some(before), None)));
        let gate = Some(Gate::judge(&baseline.record, &[&self.record], verdicts));
        Self { tolerance: Some(tolerance), gate, ..self }
    }

    pub(super) fn timed(&self) -> impl Iterator<Item = &ResultRow> + Clone {
        self.rows.iter().filter(|row| row.measure.is_some())
    }

    pub(super) fn shown(&self) -> Shown {
        Shown::among(self.record.rows.iter().map(|row| &row.subject))
    }
}

impl ResultRow {
    fn of_timing(timing: &Timing, was_busy: bool) -> Self {
        let Timing { subject, status, solutions, checked, times, .. } = timing.clone();
        if timing.has_wrong_count() {
            return Self { subject, status: Status::Wrong, ..Self::default() };
        }
        let measure = Measure::of(&times).map(|measure| Measure { was_busy, ..measure });
        Self { subject, status, solutions, checked, measure, ..Self::default() }
    }

    fn of_score(score: &Score, was_busy: bool) -> [Self; 2] {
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
