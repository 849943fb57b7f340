//! Finds the cases: the pieces of work that several runs have timed.
//!
//! Machines differ in their vector levels and their threads, and releases in their plans. So beside the rows that match
//! exactly, a case can take from each run the best level, the newest plan or all threads, whatever those were.

use std::collections::HashMap;

use crate::bench::gate::Gate;
use crate::bench::results::Results;
use crate::bench::row::ResultRow;
use crate::bench::subject::{Shown, Subject};
use crate::bench::verdict::Tolerance;
use crate::bench::{distinct, grouped};
use crate::output::table::or_blank;
use crate::output::units;

pub(super) struct Comparison {
    pub(super) runs: Vec<Run>,
    /// Scores first, and then times by size.
    pub(super) cases: Vec<Case>,
    pub(super) tolerance: Tolerance,
    /// `None` without `--fail-if-slower`.
    pub(super) gate: Option<Gate>,
}

/// A saved benchmark under a name of its own.
pub(super) struct Run {
    pub(super) name: String,
    /// As the user gave it.
    pub(super) path: String,
    pub(super) results: Results,
}

pub(super) struct Case {
    /// `None` for a score.
    pub(super) n: Option<usize>,
    /// The engine or rival with the settings that tell it apart, or `score`.
    pub(super) method: String,
    /// `None` if a rival chose its own, or if each machine used all that it had.
    pub(super) threads: Option<usize>,
    pub(super) all_threads: bool,
    /// One for each run. Those after the first have their change from it.
    pub(super) rows: Vec<Option<ResultRow>>,
}

impl Case {
    /// A run's speed over the first run's.
    pub(super) fn speed_ratio(&self, run: usize) -> Option<f64> {
        self.rows[0].as_ref()?;
        Some(self.rows[run].as_ref()?.change.map_or(1.0, |change| change.speed_ratio))
    }

    pub(super) fn threads_cell(&self) -> String {
        if self.all_threads { "all".to_owned() } else { or_blank(self.threads) }
    }

    pub(super) fn description(&self) -> String {
        let threads = self.threads.map(|threads| units::plural(threads, "thread"));
        let threads = threads.or(self.all_threads.then(|| "all threads".to_owned()));
        let parts = [self.n.map(|n| format!("n = {n}")), Some(self.method.clone()), threads];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Comparison {
    pub(super) fn new(runs: Vec<Run>, tolerance: Tolerance) -> Self {
        let mut cases: Vec<Case> = score_cases(&runs).into_iter().chain(time_cases(&runs)).collect();
        cases.retain(|case| case.rows.iter().flatten().count() >= runs.len().min(2));
        for case in &mut cases {
            if let [Some(first), later @ ..] = &mut case.rows[..] {
                later.iter_mut().flatten().for_each(|row| row.change = row.change_from(first, tolerance));
            }
        }
        Self { runs, cases, tolerance, gate: None }
    }

    /// Judges every later run against the first.
    pub(super) fn judge(&self) -> Gate {
        let first = &self.runs[0].results;
        let mut verdicts = Vec::new();
        for (number, Run { name, results, .. }) in self.runs.iter().enumerate().skip(1) {
            let pairs = self.cases.iter().filter_map(|case| case.rows[0].as_ref().zip(case.rows[number].as_ref()));
            let matched = pairs.clone().map(|(before, row)| Gate::of_row(Some(before), Some(row)));
            // The cases hold only rows that were timed in both runs.
            let untimed = results.rows.iter().filter(|row| row.measure.is_none());
            let in_first = |row: &ResultRow| first.rows.iter().find(|before| before.subject == row.subject);
            let untimed = untimed.map(|row| Gate::of_row(in_first(row), Some(row)));
            let unmatched = first.rows.iter().filter(|row| pairs.clone().all(|pair| pair.0.subject != row.subject));
            let unmatched = unmatched.map(|before| Gate::of_row(Some(before), None));
            verdicts.extend(matched.chain(untimed).chain(unmatched).flatten().map(|verdict| verdict.in_run(name)));
        }
        let later: Vec<_> = self.runs[1..].iter().map(|run| &run.results.record).collect();
        Gate::judge(&first.record, &later, verdicts)
    }

    /// Whether any case has this run and the first.
    pub(super) fn has_ratio(&self, run: usize) -> bool {
        self.cases.iter().any(|case| case.speed_ratio(run).is_some())
    }

    pub(super) fn has_anything_in_common(&self) -> bool {
        (1..self.runs.len()).any(|run| self.has_ratio(run)) || self.runs.len() == 1 && self.has_ratio(0)
    }
}

/// The version of the first score. Only those of that version are compared.
pub(super) fn score_version(runs: &[Run]) -> Option<u32> {
    runs.iter().find_map(|run| run.results.record.score.as_ref()).map(|score| score.version)
}

fn score_cases(runs: &[Run]) -> [Case; 2] {
    let version = score_version(runs);
    [(0, Some(1), false), (1, None, true)].map(|(place, threads, all_threads)| {
        let row = |Run { results, .. }: &Run| {
            results.record.score.as_ref().filter(|score| Some(score.version) == version)?;
            results.rows.iter().filter(|row| row.score().is_some()).nth(place).cloned()
        };
        Case { n: None, method: "score".to_owned(), threads, all_threads, rows: runs.iter().map(row).collect() }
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
    /// A row's own pattern, and then those that leave more and more of it open.
    fn all_for(subject: &Subject) -> impl Iterator<Item = Self> {
        (0..8).map(|open| {
            let all_threads = open & 4 != 0;
            let subject = Subject {
                simd: subject.simd.clone().filter(|_| open & 1 == 0),
                plan: subject.plan.filter(|_| open & 2 == 0),
                threads: subject.threads.filter(|_| !all_threads),
                // A rival goes by its name, since its command may differ from one machine to another.
                name: Some(subject.name().to_owned()),
                command: None,
                ..subject.clone()
            };
            Self { subject, all_threads }
        })
    }

    /// The best of a run's rows that have this pattern.
    fn pick(&self, Results { record, rows, .. }: &Results, places: impl Iterator<Item = usize>) -> Option<usize> {
        let machine = &record.machine;
        let fits = |&place: &usize| !self.all_threads || rows[place].subject.threads == Some(machine.usable_threads);
        // The machine lists its levels with the best first.
        let level_rank = |it: &Subject| machine.simd.iter().rev().position(|level| Some(level) == it.simd.as_ref());
        places.filter(fits).max_by_key(|&place| (rows[place].subject.plan, level_rank(&rows[place].subject)))
    }
}

/// The rows that a pattern picked, in order, each as its run's number and its place in that run.
type Picked = Vec<(usize, usize)>;

/// Each pattern that picks rows from enough runs, in the order of the rows.
fn picks(runs: &[Run]) -> Vec<(Pattern, Picked)> {
    let mut candidates = Vec::new();
    for (number, run) in runs.iter().enumerate() {
        for (place, row) in run.results.rows.iter().enumerate().filter(|(_, row)| row.seconds().is_some()) {
            candidates.extend(Pattern::all_for(&row.subject).map(|pattern| (pattern, (number, place))));
        }
    }
    let pick = |(pattern, candidates): (Pattern, Picked)| {
        let best = candidates.chunk_by(|a, b| a.0 == b.0).filter_map(|of_run| {
            let run = of_run[0].0;
            Some((run, pattern.pick(&runs[run].results, of_run.iter().map(|&(_, place)| place))?))
        });
        let picked: Picked = best.collect();
        (picked.len() >= runs.len().min(2)).then_some((pattern, picked))
    };
    grouped(candidates).into_iter().filter_map(pick).collect()
}

fn time_cases(runs: &[Run]) -> Vec<Case> {
    let picks = picks(runs);
    let numbered = || picks.iter().enumerate();
    let pickers = grouped(numbered().flat_map(|(number, (_, picked))| picked.iter().map(move |&row| (row, number))));
    let pickers: HashMap<_, _> = pickers.into_iter().collect();
    // A case that another one holds whole would only repeat it. Of two equal ones, the earlier stays.
    let is_repeat = |number: usize, picked: &Picked| {
        pickers[&picked[0]].iter().any(|&other| {
            let whole = &picks[other].1;
            (other < number || whole.len() > picked.len()) && picked.iter().all(|row| whole.binary_search(row).is_ok())
        })
    };
    let kept: Vec<_> = numbered().filter(|(number, (_, picked))| !is_repeat(*number, picked)).map(|it| it.1).collect();

    let shown = Shown::among(kept.iter().map(|(pattern, _)| &pattern.subject));
    let case = |(Pattern { subject, all_threads }, picked): &(Pattern, Picked)| {
        let mut rows = vec![None; runs.len()];
        picked.iter().for_each(|&(run, place)| rows[run] = Some(runs[run].results.rows[place].clone()));
        let Subject { n, threads, .. } = *subject;
        Case { n: Some(n), method: subject.method(shown), threads, all_threads: *all_threads, rows }
    };
    let mut cases: Vec<_> = kept.into_iter().map(case).collect();
    let methods = distinct(cases.iter().map(|case| case.method.clone()));
    cases.sort_by_key(|it| (it.n, methods.iter().position(|method| *method == it.method), it.all_threads, it.threads));
    cases
}
