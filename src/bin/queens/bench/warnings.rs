//! What could make a benchmark mislead, each with its remedy.

use super::record::{BUSY, Record, Status};
use super::results::Results;
use super::row::ResultRow;
use super::{distinct, grouped};
use crate::arguments::ranges;
use crate::hardware::description::Machine;
use crate::hardware::processes;
use crate::output::table::one_line;

/// Saved records hold these words, and are searched for them.
const OUTLIERS: &str = "were outliers; close other programs, or raise --runs";
pub(super) const STOPPED: &str = "the benchmark was stopped early, so it has fewer runs than were asked for";

/// Other programs may use this many CPUs' worth of time before the machine counts as busy.
const QUIET_CPUS: f64 = 0.3;

/// Shorter runs mostly time the starting of threads.
const LEAST_SECONDS: f64 = 0.002;

/// A score whose rounds spread more than this would not repeat.
const STEADY_SPREAD: f64 = 0.1;

/// What is known before any timing.
pub(super) fn before(most_threads: usize, machine: &Machine) -> Vec<String> {
    let debug = cfg!(debug_assertions)
        .then(|| "this is a debug build, so its times mean little; build with --release".to_owned());
    let busy = processes::busy_cpus()
        .filter(|&busy| busy > QUIET_CPUS)
        .map(|busy| format!("{BUSY}: other programs are using {busy:.1} CPUs; close them for times that repeat"));
    let usable = machine.usable_threads;
    let crowded = (most_threads > usable).then(|| {
        format!(
            "{most_threads} threads are more than the {usable} usable CPUs, so they will take turns; use --threads max \
             at most"
        )
    });
    [debug, busy, crowded].into_iter().flatten().collect()
}

/// Each way in which a benchmark and its baseline were not made alike.
pub(super) fn differences(record: &Record, baseline: &Record) -> Vec<String> {
    let machine = |record: &Record| {
        let Machine { cores, usable_threads, os, .. } = &record.machine;
        format!("{cores} cores, {usable_threads} usable threads, {os}")
    };
    let governor = |record: &Record| record.machine.governor.clone().unwrap_or_else(|| "unknown".to_owned());
    let difference = |what: &str, fact: &dyn Fn(&Record) -> String| {
        let [before, now] = [baseline, record].map(fact);
        (before != now).then(|| one_line(&format!("the baseline's {what} differs: it was {before}, and is now {now}")))
    };
    let differences = [
        difference("CPU", &Record::cpu).filter(|_| !record.has_cpu_of(baseline)),
        difference("machine", &machine),
        difference("governor", &governor),
        difference("workload", &|record| format!("version {}", record.workload_version))
            .filter(|_| !record.has_workload_of(baseline)),
        difference("timing", &|record| record.what_is_timed().to_owned()),
        baseline
            .was_busy()
            .then(|| "the baseline was taken on a busy machine; take it again on a quiet one".to_owned()),
    ];
    differences.into_iter().flatten().collect()
}

/// What the results show.
pub(super) fn after(results: &Results) -> Vec<String> {
    let is_disturbed = |row: &&ResultRow| row.measure.is_some_and(|it| it.outliers > 0 && it.value >= LEAST_SECONDS);
    let disturbed = distinct(results.rows.iter().filter(is_disturbed).map(|row| row.subject.n));
    let unchecked = results.rows.iter().filter(|row| row.checked == Some(false));
    let unchecked = distinct(unchecked.map(|row| row.subject.name())).join(", ");
    let failed = results.record.rows.iter().filter_map(|row| Some((row, row.error.as_ref()?)));
    let failures = grouped(failed.map(|(row, error)| ((row.subject.name(), row.status), (row.subject.n, error))));
    let failures = failures.into_iter().map(|((name, status), failed)| {
        let verb = if status == Status::Crashed { "crashed".to_owned() } else { format!("was {status}") };
        format!("{name} {verb} at n = {}; {}", ranges::write(&distinct(failed.iter().map(|&(n, _)| n))), failed[0].1)
    });
    let has_short = results.timed().filter_map(ResultRow::seconds).any(|median| median < LEAST_SECONDS);
    let has_skipped = results.rows.iter().any(|row| row.status == Status::Skipped);
    let mut scores = results.rows.iter().filter_map(|row| row.score().and(row.measure));
    let is_unsteady = scores.any(|measure| measure.spread > Some(STEADY_SPREAD));
    let others = [
        (!unchecked.is_empty(), format!("the count is not checked for {unchecked}; its --answer is none")),
        (!results.record.complete, STOPPED.to_owned()),
        (!disturbed.is_empty(), format!("some runs at n = {} {OUTLIERS}", ranges::write(&disturbed))),
        (has_short, "rows of under 2 ms mostly time start-up; choose larger sizes".to_owned()),
        (has_skipped, "rows that would take too long were skipped; raise --max-time to time them".to_owned()),
        (is_unsteady, "the score's rounds spread by over 10 %; close other programs, and check the cooling".to_owned()),
    ];
    let others = others.into_iter().filter_map(|(applies, warning)| applies.then_some(warning));
    failures.chain(others).map(|warning| one_line(&warning)).collect()
}

/// A warning without the figures that differ from run to run, so that those of several runs can be folded.
pub(super) fn gist(warning: &str) -> String {
    match warning {
        _ if warning.starts_with(BUSY) => format!("{BUSY}; close other programs for times that repeat"),
        _ if warning.ends_with(OUTLIERS) => format!("some runs {OUTLIERS}"),
        _ => warning.to_owned(),
    }
}
