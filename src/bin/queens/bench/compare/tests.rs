//! Comparisons of made-up records.

use super::cases::Comparison;
use super::{caveats, named, report};
use crate::arguments::values::TableFormat;
use crate::bench::record::Record;
use crate::bench::tests::sample;
use crate::bench::verdict::Tolerance;

/// A score as its first version saved it. Every later release must read it.
fn score() -> Record {
    Record::from_json(include_str!("../../../../../tests/fixtures/bench-score-v1.json")).unwrap()
}

fn compare(records: impl IntoIterator<Item = Record>) -> Comparison {
    let paths = (1..).map(|number| format!("run-{number}.json"));
    Comparison::new(named(paths.zip(records).collect(), &[]), Tolerance::default())
}

/// The sample, on a machine that takes half the time.
fn faster() -> Record {
    let mut record = sample();
    record.machine.model = "Other CPU".to_owned();
    record.rows.iter_mut().flat_map(|row| &mut row.times).for_each(|time| *time /= 2.0);
    record
}

#[test]
fn a_ratio_is_a_speed_and_its_uncertainty_comes_from_both_spreads() {
    let comparison = compare([sample(), faster()]);
    let row = comparison.cases[0].rows[1].clone().unwrap();
    let change = row.change.unwrap();
    assert_eq!((comparison.cases.len(), change.speed_ratio), (3, 2.0));
    assert!((change.uncertainty.unwrap() - 2.0 * row.measure.unwrap().spread.unwrap() * 2_f64.sqrt()).abs() < 1e-9);
    assert!(report::render(&comparison, &[], TableFormat::Text).contains("2.00× ± 0.21  faster"));
    assert!(caveats::all(&comparison).is_empty());
}

#[test]
fn a_run_goes_by_its_label_or_else_its_cpu_or_else_its_path() {
    let mut labelled = faster();
    labelled.label = Some("tuned".to_owned());
    let mut third = sample();
    third.machine.model = "Third CPU".to_owned();
    let names: Vec<_> = compare([sample(), sample(), labelled, third]).runs.into_iter().map(|run| run.name).collect();
    assert_eq!(names, ["run-1.json", "run-2.json", "tuned", "Third CPU"]);
}

#[test]
fn machines_are_compared_at_their_own_best_level_and_on_all_their_threads() {
    let mut large = faster();
    large.machine.simd.insert(0, "avx512".to_owned());
    large.machine.usable_threads = 64;
    large.rows.truncate(2);
    large.rows.iter_mut().for_each(|row| row.subject.simd = Some("avx512".to_owned()));
    large.rows[1].subject.threads = Some(64);
    let comparison = compare([sample(), large]);
    let cases: Vec<_> = comparison.cases.iter().map(|case| case.description()).collect();
    assert_eq!(cases, ["n = 16, join, 1 thread", "n = 16, join, all threads"]);
    assert!(caveats::all(&comparison).is_empty());
}

#[test]
fn each_reason_why_runs_are_not_comparable_is_given() {
    let check = |change: fn(&mut Record), facts: &[&str]| {
        let mut other = faster();
        change(&mut other);
        let caveats = caveats::all(&compare([sample(), other]));
        assert!(caveats.iter().any(|caveat| facts.iter().all(|fact| caveat.contains(fact))), "{caveats:?}");
    };
    check(|other| other.whole_processes = false, &["count alone", "whole processes"]);
    check(|other| other.workload_version = 9, &["workload", "version 9"]);
    check(|other| other.queens_version = "9.0.0".to_owned(), &["CPU", "9.0.0", "0.1.0"]);
    check(|other| other.rows[0].subject.plan = Some(2), &["plan 2", "plan 1"]);
    check(|other| other.rows[0].subject.simd = Some("portable".to_owned()), &["portable", "avx2"]);
    check(|other| other.rows[0].solutions = Some("7".to_owned()), &["wrong", "n = 16"]);
    check(|other| other.complete = false, &["stopped"]);
}

#[test]
fn scores_compare_only_within_a_version() {
    let mut doubled = score();
    doubled.score.as_mut().unwrap().multi *= 2.0;
    let mut newer = score();
    newer.score.as_mut().unwrap().version += 1;
    let comparison = compare([score(), doubled, newer.clone()]);
    let ratios = |run| comparison.cases.iter().map(|case| case.speed_ratio(run)).collect::<Vec<_>>();
    assert_eq!([ratios(1), ratios(2)], [[Some(1.0), Some(2.0)], [None, None]]);
    assert!(caveats::all(&comparison).iter().any(|it| it.contains("version 2") && it.contains("version 1")));
    assert!(!compare([score(), newer]).has_anything_in_common());
    assert!(!compare([score(), sample()]).has_anything_in_common());
}
