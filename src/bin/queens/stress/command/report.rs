//! A test's table and verdict, in words and as JSON.

use serde::Serialize;

use crate::arguments::ranges;
use crate::output::table::Column::{Left, Right};
use crate::output::table::Table;
use crate::output::units;
use crate::stress::Settings;
use crate::stress::fault::Fault;
use crate::stress::health::Status;
use crate::stress::schedule::Mode;
use crate::stress::supervisor::{End, Report};

#[derive(Serialize)]
pub(super) struct Json<'a> {
    verdict: &'static str,
    ended_by: End,
    seconds: f64,
    mode: Mode,
    simd: String,
    faults: &'a [Fault],
    /// The CPUs that checked nothing, which rule out a pass.
    untested: Vec<usize>,
    cpus: &'a [Status],
}

impl<'a> Json<'a> {
    pub(super) fn new(report: &'a Report, settings: &Settings) -> Self {
        Self {
            verdict: if report.is_pass() { "pass" } else { "fail" },
            ended_by: report.end,
            seconds: report.elapsed.as_secs_f64(),
            mode: settings.schedule.mode,
            simd: settings.simd.to_string(),
            faults: &report.faults,
            untested: report.untested(),
            cpus: &report.cpus,
        }
    }
}

fn named(cpus: &[usize]) -> String {
    format!("CPU{} {}", if cpus.len() == 1 { "" } else { "s" }, ranges::write(cpus))
}

pub(super) fn cpu_list(settings: &Settings) -> String {
    named(&settings.cpus.iter().map(|(location, _)| location.cpu).collect::<Vec<_>>())
}

pub(super) fn opening(settings: &Settings) -> String {
    let schedule = &settings.schedule;
    let length = schedule
        .duration
        .map_or("until interrupted".to_owned(), |time| format!("for {}", units::time(time.as_secs_f64())));
    let mode = format!("{:?}", schedule.mode).to_lowercase();
    format!("Testing {} {length} (mode {mode}, {})", cpu_list(settings), settings.simd)
}

pub(super) fn table(cpus: &[Status]) -> String {
    let titles = ["CPU", "core", "package", "checks", "checked", "vs start", "vs others", "MHz", "°C"];
    let row = |cpu: &Status| {
        let percent = |share: f64| format!("{:.0} %", 100.0 * share);
        let cells = [
            Some(cpu.location.cpu.to_string()),
            cpu.location.core.map(|core| core.to_string()),
            cpu.location.package.map(|package| package.to_string()),
            Some(cpu.checks.to_string()),
            Some(units::time(cpu.checked_seconds)),
            cpu.speed_against_start.map(percent),
            cpu.speed_against_others.map(percent),
            cpu.megahertz.map(|megahertz| format!("{megahertz:.0}")),
            cpu.celsius.map(|celsius| format!("{celsius:.0}")),
        ];
        let faults = (cpu.faults > 0).then(|| units::plural(cpu.faults, "fault").to_uppercase());
        let notes = [
            faults.as_deref(),
            cpu.location.kind.as_deref(),
            cpu.throttled.then_some("THROTTLED"),
            (!cpu.pinned).then_some("not pinned"),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        cells.into_iter().map(|cell| cell.unwrap_or_else(|| "n/a".to_owned())).chain([notes]).collect()
    };
    Table { columns: titles.map(Right).into_iter().chain([Left("")]).collect(), rows: cpus.iter().map(row).collect() }
        .text()
}

pub(super) fn verdict(report: &Report) -> String {
    let (time, untested) = (units::time(report.elapsed.as_secs_f64()), report.untested());
    let checks = units::plural(report.cpus.iter().map(|cpu| cpu.checks).sum::<u64>(), "check");
    let faulty: Vec<_> = report.cpus.iter().filter(|cpu| cpu.faults > 0).map(|cpu| cpu.location.cpu).collect();
    let faults = units::plural(report.cpus.iter().map(|cpu| cpu.faults).sum::<u64>(), "fault");
    match report.end {
        _ if report.faults.iter().any(|fault| !fault.attributed) => {
            format!("FAIL: {faults} in {time}, on unknown CPUs")
        }
        _ if !faulty.is_empty() => format!("FAIL: {faults} in {time}, on {}", named(&faulty)),
        End::MaxTemp => format!("NO PASS: stopped at the temperature limit after {time} and {checks}, with no fault"),
        End::SystemError => format!("NO PASS: stopped by an error after {time} and {checks}, with no fault"),
        _ if !untested.is_empty() => format!("NO PASS: {} checked nothing in {time}; run for longer", named(&untested)),
        End::Interrupted => format!("PASS so far: {checks} and no fault, interrupted after {time}"),
        _ => format!("PASS: {checks} and no fault in {time}"),
    }
}

pub(super) fn text(report: &Report) -> String {
    let faults: String = report.faults.iter().map(|fault| format!("{fault}\n\n")).collect();
    format!("{faults}{}\n\n{}", table(&report.cpus), verdict(report))
}
