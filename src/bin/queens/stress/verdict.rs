//! The one rule that turns a report into a verdict. Every format, the chart, `compare` and the exit code come from it.
//!
//! A run starts at NO PASS. Evidence of a failure moves it to FAIL, and only evidence that all was done moves it to PASS.

use std::fmt;

use bytesize::ByteSize;
use serde::Serialize;

use super::findings::{End, SLOW_SAMPLES, Status, named};
use super::piece::Workload;
use super::report::{AskedTime, FORMAT, FORMAT_VERSION, Report};
use crate::output::units::{percent, plural, time};

/// A CPU with less load than this was not tested.
const LEAST_LOAD: f64 = 0.1;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Grade {
    Pass,
    NoPass,
    Fail,
}

impl Grade {
    /// Logs are read back by these words, so they cannot change.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::NoPass => "NO PASS",
            Self::Fail => "FAIL",
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    #[serde(rename = "verdict")]
    pub(crate) grade: Grade,
    pub(crate) reason: String,
}

impl Verdict {
    pub(crate) fn of(report: &Report) -> Self {
        let (grade, grounds) = match (failure(report), proof(report)) {
            (Some(failure), _) => (Grade::Fail, failure),
            (None, Ok(proof)) => (Grade::Pass, proof),
            (None, Err(lack)) => (Grade::NoPass, lack),
        };
        let [tested, given] = [report.memory_tested_bytes(), report.memory_bytes].map(ByteSize);
        let remarks = [
            report.findings.too_hot.as_ref().map(|hot| format!("; {} read {:.1} °C", hot.sensor, hot.celsius)),
            report.share_of_cpus().map(|share| format!("; tested {share} CPUs")),
            (grade == Grade::Pass && tested < given).then(|| format!("; tested {tested} of {given} of memory")),
        ];
        Self { grade, reason: [Some(grounds)].into_iter().chain(remarks).flatten().collect() }
    }

    pub(crate) fn without_report() -> Self {
        Self { grade: Grade::NoPass, reason: "it left samples and no report, so it froze or is still going".to_owned() }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.grade.word(), self.reason)
    }
}

/// A report with what follows from it. Those fields are never read back, so an old report is judged by today's rule.
#[derive(Serialize)]
struct Judged<'a> {
    format: &'static str,
    format_version: u64,
    #[serde(flatten)]
    verdict: Verdict,
    /// The CPUs that rule out a pass.
    untested: Vec<usize>,
    memory_tested_bytes: u64,
    #[serde(flatten)]
    report: &'a Report,
}

pub(crate) fn judged(report: &Report) -> impl Serialize {
    let (verdict, memory_tested_bytes) = (Verdict::of(report), report.memory_tested_bytes());
    let untested = report.findings.cpus_where(|cpu| lack(report, cpu).is_some());
    Judged { format: FORMAT, format_version: FORMAT_VERSION, verdict, untested, memory_tested_bytes, report }
}

fn failure(Report { findings, edac, .. }: &Report) -> Option<String> {
    let (faults, faulty) = (findings.fault_count(), findings.faulty_cpus());
    let place = if faulty.is_empty() { "unknown CPUs".to_owned() } else { named(&faulty) };
    let failures = [
        (faults > 0).then(|| format!("{} on {place}", plural(faults, "fault"))),
        edac.uncorrected_errors.filter(|&errors| errors > 0).map(|errors| plural(errors, "uncorrected memory error")),
    ];
    let failures = failures.into_iter().flatten().reduce(|first, second| format!("{first} and {second}"))?;
    Some(format!("{failures}, in {}", time(findings.seconds)))
}

/// What shows that the run did all that was asked, or else the first thing that is lacking.
fn proof(report: &Report) -> Result<String, String> {
    let findings = &report.findings;
    let elapsed = time(findings.seconds);
    match (findings.ended_by, report.duration_seconds) {
        (End::Duration | End::Interrupted, AskedTime::Seconds(asked)) if findings.seconds >= asked => {}
        (End::Interrupted, AskedTime::Forever) | (End::Duration, AskedTime::NotRecorded) => {}
        (End::MaxTemp, _) => return Err(format!("stopped by --max-temp after {elapsed}, with no fault")),
        (End::SystemError, _) => return Err(format!("stopped by an error after {elapsed}, with no fault")),
        (_, AskedTime::Seconds(asked)) => return Err(format!("stopped after {elapsed} of {}", time(asked))),
        _ => return Err(format!("stopped early, after {elapsed}")),
    }
    if let Some(first) = findings.cpus.iter().find_map(|cpu| lack(report, cpu)) {
        let cpus = findings.cpus_where(|cpu| lack(report, cpu).as_ref() == Some(&first));
        return Err(format!("in {elapsed}, {} {first}", named(&cpus)));
    }
    match findings.cpus.iter().map(|cpu| cpu.checks).fold(0, u64::saturating_add) {
        _ if report.workloads.is_empty() => Err("the report does not say which workloads ran; test again".to_owned()),
        0 => Err(format!("nothing was checked in {elapsed}")),
        checks => Ok(format!("{} and no fault in {elapsed}", plural(checks, "check"))),
    }
}

/// Why a CPU does not count as tested, and the remedy.
fn lack(report: &Report, cpu: &Status) -> Option<String> {
    let missed = report.workloads.iter().filter(|workload| cpu.checks_by_workload.get(workload) < Some(&1));
    let missed = missed.map(ToString::to_string).reduce(|all, workload| format!("{all}, {workload}"));
    // Reports before version 0.4.0 do not count the samples. Each second of checked work stands for one.
    let speed_samples = cpu.speed_samples.unwrap_or(cpu.checked_seconds as u32);
    if cpu.moved_pieces >= cpu.checks.max(1) {
        Some("did too little, because workers were moved off; stop whatever moves them".to_owned())
    } else if cpu.load.or_else(|| estimated_load(report, cpu)).is_some_and(|load| load < LEAST_LOAD) {
        Some(format!("had a load under {}; stop other programs, or raise the priority", percent(LEAST_LOAD)))
    } else if let Some(missed) = missed {
        Some(format!("checked no piece of {missed}; run for longer"))
    } else if report.min_speed.is_some() && speed_samples < SLOW_SAMPLES {
        Some("gave too few samples of speed for --min-speed; run for longer".to_owned())
    } else {
        // The pieces of the first lap check only what is still in the caches, so they are no evidence about the RAM.
        let is_unread = report.workloads.contains(&Workload::Memory) && cpu.memory_bytes_checked == 0;
        is_unread.then(|| "read none of the memory back; run for longer, or lower --memory".to_owned())
    }
}

/// Version 0.2.0 recorded no load. A CPU's share of the run's time stands in for it, if that comes to a second.
fn estimated_load(report: &Report, cpu: &Status) -> Option<f64> {
    let asked = if let AskedTime::Seconds(asked) = report.duration_seconds { asked } else { f64::INFINITY };
    let meant = report.findings.seconds.min(asked) * report.mode.share_at_work(report.findings.cpus.len());
    (meant >= 1.0).then(|| cpu.checked_seconds / meant)
}
