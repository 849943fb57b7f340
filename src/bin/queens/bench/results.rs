//! The one table of rows that is worked out from a record. Every format and chart of both commands reads it.

use std::collections::HashMap;

use super::gate::Gate;
use super::record::Record;
use super::row::ResultRow;
use super::subject::{Shown, Subject};
use super::verdict::Tolerance;

pub(super) struct Results {
    pub(super) record: Record,
    /// One for each of the record's timings, in order, and then one for each of its scores.
    pub(super) rows: Vec<ResultRow>,
    /// Both are `None` without a baseline.
    pub(super) tolerance: Option<Tolerance>,
    pub(super) gate: Option<Gate>,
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
