//! Says where the runs are not comparable, and why.

use super::Run;
use super::cases::{Comparison, score_version};
use crate::arguments::ranges;
use crate::bench::distinct;
use crate::bench::record::{Record, Timing};
use crate::output::table::one_line;

pub(super) fn all(comparison: &Comparison) -> Vec<String> {
    let mut caveats = Vec::new();
    for (number, run) in comparison.runs.iter().enumerate() {
        caveats.extend(of_one_run(run));
        caveats.extend(other_score_version(comparison, run));
        if number > 0 {
            caveats.extend(differences_from_the_first(comparison, number));
        }
    }
    distinct(caveats.iter().map(|caveat| one_line(caveat)))
}

/// The error for runs that cannot be compared at all.
pub(super) fn nothing_in_common(comparison: &Comparison) -> String {
    let contents: Vec<_> =
        comparison.runs.iter().map(|run| format!("{} has {}", run.path, contents(&run.record))).collect();
    one_line(&format!(
        "these runs have nothing in common with the first: {}. Run `queens bench` with the same sizes and flags for \
         each, or with --score in the same release",
        contents.join("; ")
    ))
}

fn contents(record: &Record) -> String {
    if let Some(score) = &record.score {
        return format!("a score of version {}", score.version);
    }
    let subjects = || record.timed_rows().map(|row| &row.subject);
    let list = |mut numbers: Vec<usize>| {
        numbers.sort_unstable();
        ranges::write(&numbers)
    };
    let sizes = list(distinct(subjects().map(|subject| subject.n)));
    let threads = list(distinct(subjects().filter_map(|subject| subject.threads)));
    match distinct(subjects().map(|subject| subject.name())).join(", ") {
        names if names.is_empty() => "no times".to_owned(),
        names => format!("{names} at n = {sizes} with threads {threads}"),
    }
}

fn of_one_run(Run { name, record, .. }: &Run) -> Vec<String> {
    let is_wrong = |row: &&Timing| {
        queens::published_solutions(row.subject.n).is_some_and(|count| row.solutions != Some(count.to_string()))
    };
    let wrong = record.timed_rows().find(is_wrong);
    let wrong =
        wrong.map(|row| format!("{name} holds a wrong count ({}), so it is damaged", row.subject.description()));
    let stopped = (!record.complete).then(|| format!("{name} was stopped early, so some of its rows have fewer runs"));
    let own = record.warnings.iter().map(|warning| format!("{name} warned: {warning}"));
    wrong.into_iter().chain(stopped).chain(own).collect()
}

fn other_score_version(comparison: &Comparison, run: &Run) -> Option<String> {
    let compared = score_version(comparison.runs.iter().map(|run| &run.record))?;
    let version = run.record.score.as_ref()?.version;
    (version != compared).then(|| {
        format!(
            "the score of {} is left out: its version {version} is not comparable with version {compared}",
            run.name
        )
    })
}

fn differences_from_the_first(comparison: &Comparison, number: usize) -> Vec<String> {
    let Run { name: first_name, record: first, .. } = &comparison.runs[0];
    let Run { name, record, .. } = &comparison.runs[number];
    if !comparison.has_ratio(number) {
        return vec![format!("{name} has nothing in common with {first_name}: it has {}", contents(record))];
    }

    let mut reasons = Vec::new();
    if record.whole_processes != first.whole_processes {
        reasons.push(format!("it timed {}, and not {}", record.what_is_timed(), first.what_is_timed()));
    }
    if !record.has_workload_of(first) && record.score.is_none() {
        reasons
            .push(format!("its workload has version {}, and not {}", record.workload_version, first.workload_version));
    }
    // On one machine, another release is what the user wants to measure. On two, it hides the machines' difference.
    if record.queens_version != first.queens_version && record.machine.model != first.machine.model {
        reasons.push(format!(
            "both the CPU and the release differ (queens {}, and not {})",
            record.queens_version, first.queens_version
        ));
    }
    for case in &comparison.cases {
        let (Some(theirs), Some(ours)) = (&case.results[0], &case.results[number]) else { continue };
        if let Some((their_plan, our_plan)) = theirs.plan.zip(ours.plan).filter(|(theirs, ours)| theirs != ours) {
            reasons.push(format!(
                "its {} ran plan {our_plan}, and not plan {their_plan}, which is other work",
                case.method
            ));
        }
        // Each machine at its own best level is a fair comparison.
        let are_best =
            theirs.simd.as_ref() == first.machine.simd.first() && ours.simd.as_ref() == record.machine.simd.first();
        if let Some((theirs, ours)) = theirs.simd.as_ref().zip(ours.simd.as_ref()).filter(|(a, b)| a != b && !are_best)
        {
            reasons.push(format!("it ran at the vector level {ours}, and not {theirs}"));
        }
    }
    let held_back = [(first_name, first), (name, record)].into_iter().filter_map(|(name, record)| {
        let threads = record.score.as_ref()?.threads;
        let usable = record.machine.usable_threads;
        (threads != usable)
            .then(|| format!("the score of {name} for all threads used {threads}, with {usable} usable CPUs"))
    });
    let reasons =
        reasons.into_iter().map(|reason| format!("{name} is not strictly comparable with {first_name}: {reason}"));
    reasons.chain(held_back).collect()
}
