//! Finds the cases: the pieces of work that several runs have timed.
//!
//! Machines differ in their vector levels and their threads, and releases in their plans. So beside the rows that match
//! exactly, a case can take from each run the best level, the newest plan or all threads, whatever those were.

use std::collections::HashSet;

use super::Run;
use crate::bench::record::{Record, Timing};
use crate::bench::score::Score;
use crate::bench::subject::{Shown, Subject};
use crate::output::units;

pub(super) struct Comparison {
    pub(super) runs: Vec<Run>,
    /// Scores first, and then times by size.
    pub(super) cases: Vec<Case>,
}

pub(super) struct Case {
    /// `None` for a score.
    pub(super) n: Option<usize>,
    /// The engine or rival with the settings that tell it apart, or `score`.
    pub(super) method: String,
    pub(super) threads: Threads,
    /// One for each run.
    pub(super) results: Vec<Option<Measure>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Threads {
    /// A rival chose its own.
    Unknown,
    Exactly(usize),
    /// All that each machine had.
    All,
}

/// What one run measured in one case.
#[derive(Clone)]
pub(super) struct Measure {
    /// The median seconds, or the score.
    pub(super) value: f64,
    pub(super) spread: Option<f64>,
    pub(super) threads: Option<usize>,
    pub(super) simd: Option<String>,
    pub(super) plan: Option<u32>,
}

/// How many times as fast a run is as another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Ratio {
    pub(super) value: f64,
    /// `None` if either run has no spread.
    pub(super) uncertainty: Option<f64>,
}

impl Threads {
    pub(super) fn cell(self) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::Exactly(threads) => threads.to_string(),
            Self::All => "all".to_owned(),
        }
    }
}

impl Case {
    /// A run's speed over the first run's.
    pub(super) fn ratio(&self, run: usize) -> Option<Ratio> {
        let first = self.results[0].as_ref()?;
        let this = self.results[run].as_ref()?;
        let value = if self.n.is_some() { first.value / this.value } else { this.value / first.value };
        // The relative errors of a quotient add in quadrature.
        let uncertainty = first.spread.zip(this.spread).map(|(first, this)| value * first.hypot(this));
        Some(Ratio { value, uncertainty: uncertainty.filter(|_| run > 0) })
    }

    /// A time with its unit, or a score.
    pub(super) fn show(&self, measure: &Measure) -> String {
        if self.n.is_some() { units::time(measure.value) } else { units::three_figures(measure.value) }
    }

    pub(super) fn description(&self) -> String {
        let threads = match self.threads {
            Threads::Unknown => None,
            Threads::Exactly(threads) => Some(units::plural(threads, "thread")),
            Threads::All => Some("all threads".to_owned()),
        };
        let parts = [self.n.map(|n| format!("n = {n}")), Some(self.method.clone()), threads];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Comparison {
    pub(super) fn new(runs: Vec<Run>) -> Self {
        let records: Vec<&Record> = runs.iter().map(|run| &run.record).collect();
        let mut cases: Vec<Case> = score_cases(&records).into_iter().chain(time_cases(&records)).collect();
        cases.retain(|case| case.results.iter().flatten().count() >= records.len().min(2));
        Self { runs, cases }
    }

    /// Whether any case has this run and the first.
    pub(super) fn has_ratio(&self, run: usize) -> bool {
        self.cases.iter().any(|case| case.ratio(run).is_some())
    }

    pub(super) fn has_anything_in_common(&self) -> bool {
        match self.runs.len() {
            1 => self.has_ratio(0),
            runs => (1..runs).any(|run| self.has_ratio(run)),
        }
    }
}

/// The version of the first score. Only those of that version are compared.
pub(super) fn score_version<'a>(mut records: impl Iterator<Item = &'a Record>) -> Option<u32> {
    records.find_map(|record| record.score.as_ref()).map(|score| score.version)
}

fn score_cases(records: &[&Record]) -> [Case; 2] {
    let version = score_version(records.iter().copied());
    [(0, Threads::Exactly(1)), (1, Threads::All)].map(|(place, threads)| {
        let measure = |score: &Score| {
            let figure = score.figures()[place];
            let simd = Some(score.simd.clone());
            Measure { value: figure.score, spread: figure.spread, threads: Some(figure.threads), simd, plan: None }
        };
        let scores = records.iter().map(|record| record.score.as_ref().filter(|score| Some(score.version) == version));
        Case { n: None, method: "score".to_owned(), threads, results: scores.map(|score| score.map(measure)).collect() }
    })
}

/// Picks one row from each record. A setting that is left open takes the best that the record has.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern {
    /// With `None` for each open setting.
    subject: Subject,
    all_threads: bool,
}

impl Pattern {
    /// Every pattern that a row fits, from the most exact to the most open.
    fn all_for(subject: &Subject) -> impl Iterator<Item = Self> {
        (0..8).map(|open| {
            let all_threads = open & 4 != 0;
            let subject = Subject {
                simd: subject.simd.clone().filter(|_| open & 1 == 0),
                plan: subject.plan.filter(|_| open & 2 == 0),
                threads: subject.threads.filter(|_| !all_threads),
                ..subject.clone()
            };
            Self { subject, all_threads }
        })
    }

    fn pick<'a>(&self, record: &'a Record) -> Option<&'a Timing> {
        let wanted = &self.subject;
        let threads = if self.all_threads { Some(record.machine.usable_threads) } else { wanted.threads };
        let fits = |it: &Subject| {
            // A rival goes by its name, since its command may differ from one machine to another.
            (it.n, it.threads, &it.engine, it.name()) == (wanted.n, threads, &wanted.engine, wanted.name())
                && (it.split_rows, &it.symmetry) == (wanted.split_rows, &wanted.symmetry)
                && (wanted.simd.is_none() || it.simd == wanted.simd)
                && (wanted.plan.is_none() || it.plan == wanted.plan)
        };
        // The machine lists its levels with the best first.
        let level_rank =
            |it: &Subject| record.machine.simd.iter().rev().position(|level| Some(level) == it.simd.as_ref());
        let rows = record.timed_rows().filter(|row| fits(&row.subject));
        rows.max_by_key(|row| (row.subject.plan, level_rank(&row.subject)))
    }
}

/// The rows that a pattern picked, one for each record.
type Picked<'a> = Vec<Option<&'a Timing>>;

/// Whether `whole` has every row that `part` has.
fn covers(whole: &Picked<'_>, part: &Picked<'_>) -> bool {
    whole.iter().zip(part).all(|(whole, part)| part.is_none() || whole == part)
}

fn time_cases(records: &[&Record]) -> Vec<Case> {
    let subjects = || records.iter().flat_map(|record| record.timed_rows()).map(|row| &row.subject);
    let mut seen = HashSet::new();
    let mut kept: Vec<(Pattern, Picked<'_>)> = Vec::new();
    for pattern in subjects().flat_map(Pattern::all_for).filter(|pattern| seen.insert(pattern.clone())) {
        let picked: Picked<'_> = records.iter().map(|record| pattern.pick(record)).collect();
        // A case that another one holds whole would only repeat it.
        if !kept.iter().any(|(_, other)| covers(other, &picked)) {
            kept.retain(|(_, other)| !covers(&picked, other));
            kept.push((pattern, picked));
        }
    }
    kept.retain(|(_, picked)| picked.iter().flatten().count() >= records.len().min(2));

    let shown = Shown::among(kept.iter().map(|(pattern, _)| &pattern.subject));
    let mut cases: Vec<Case> = kept.iter().map(|(pattern, picked)| time_case(pattern, picked, shown)).collect();
    let methods: Vec<String> = cases.iter().map(|case| case.method.clone()).collect();
    cases.sort_by_cached_key(|case| (case.n, methods.iter().position(|method| *method == case.method), case.threads));
    cases
}

fn time_case(pattern: &Pattern, picked: &Picked<'_>, shown: Shown) -> Case {
    let measure = |row: &Timing| {
        let Subject { threads, simd, plan, .. } = row.subject.clone();
        Some(Measure { value: row.summary()?.median, spread: row.spread(), threads, simd, plan })
    };
    let exactly = pattern.subject.threads.map_or(Threads::Unknown, Threads::Exactly);
    Case {
        n: Some(pattern.subject.n),
        method: pattern.subject.method(shown),
        threads: if pattern.all_threads { Threads::All } else { exactly },
        results: picked.iter().map(|row| row.and_then(measure)).collect(),
    }
}
