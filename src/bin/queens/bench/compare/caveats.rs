//! Says where the runs are not comparable, and why.

use super::cases::{Comparison, score_version};
use crate::arguments::ranges;
use crate::bench::record::{Record, Score};
use crate::bench::{distinct, grouped, warnings};
use crate::output::table::one_line;

/// A caveat that holds for several runs is given once, with all of their names.
pub(super) fn all(comparison: &Comparison) -> Vec<String> {
    let mut caveats = Vec::new();
    for (number, run) in comparison.runs.iter().enumerate() {
        let mut of_run = of_one_run(&run.results.record, score_version(&comparison.runs));
        if number > 0 {
            of_run.extend(differences_from_the_first(comparison, number));
        }
        caveats.extend(distinct(of_run).into_iter().map(|caveat| (caveat, run.name.as_str())));
    }
    let sentence = |(caveat, names): (String, Vec<&str>)| match &names[..] {
        [name] => format!("{name} {caveat}"),
        _ if names.len() == comparison.runs.len() => format!("every run {caveat}"),
        _ => format!("each of {} {caveat}", names.join(", ")),
    };
    grouped(caveats).into_iter().map(|caveat| one_line(&sentence(caveat))).collect()
}

/// The error for runs that cannot be compared at all.
pub(super) fn nothing_in_common(comparison: &Comparison) -> String {
    let contents: Vec<_> =
        comparison.runs.iter().map(|run| format!("{} has {}", run.path, contents(&run.results.record))).collect();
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

/// These caveats, like the differences below, are in words that go on from the run's name.
fn of_one_run(record: &Record, compared_version: Option<u32>) -> Vec<String> {
    let wrong = record.rows.iter().find(|row| row.has_wrong_count());
    let wrong = wrong.map(|row| format!("holds a wrong count ({}), so it is damaged", row.subject.description()));
    let own = record.warnings.iter().map(String::as_str).chain((!record.complete).then_some(warnings::STOPPED));
    let mut caveats: Vec<_> =
        wrong.into_iter().chain(own.map(|it| format!("warned: {}", warnings::gist(it)))).collect();
    if let Some((Score { version, threads, .. }, compared)) = record.score.as_ref().zip(compared_version) {
        let usable = record.machine.usable_threads;
        if *version != compared {
            caveats
                .push(format!("is left out: its score's version {version} is not comparable with version {compared}"));
        } else if *threads != usable {
            caveats.push(format!("used {threads} for its score on all threads, with {usable} usable CPUs"));
        }
    }
    caveats
}

fn differences_from_the_first(comparison: &Comparison, number: usize) -> Vec<String> {
    let first_name = &comparison.runs[0].name;
    let [first, record] = [0, number].map(|run| &comparison.runs[run].results.record);
    if !comparison.has_ratio(number) {
        return vec![format!("has nothing in common with {first_name}: it has {}", contents(record))];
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
    if record.queens_version != first.queens_version && !record.has_cpu_of(first) {
        reasons.push(format!(
            "both the CPU and the release differ (queens {}, and not {})",
            record.queens_version, first.queens_version
        ));
    }
    for case in &comparison.cases {
        let [Some(theirs), Some(ours)] = [0, number].map(|run| Some(&case.rows[run].as_ref()?.subject)) else {
            continue;
        };
        if let Some((their_plan, our_plan)) = theirs.plan.zip(ours.plan).filter(|(theirs, ours)| theirs != ours) {
            reasons.push(format!(
                "its {} divides up the work in another way (plan {our_plan}, and not plan {their_plan})",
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
    reasons.into_iter().map(|reason| format!("is not strictly comparable with {first_name}: {reason}")).collect()
}
