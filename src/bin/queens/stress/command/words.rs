//! A test's opening line, table and verdict.

use bytesize::ByteSize;

use super::log::Activity;
use crate::arguments::ranges;
use crate::output::table::Column::{Left, Right};
use crate::output::table::Table;
use crate::output::units::{self, percent};
use crate::stress::report::{End, LEAST_LOAD, Report, Status, Throttling};
use crate::stress::settings::Settings;

pub(super) fn named(cpus: &[usize]) -> String {
    format!("CPU{} {}", if cpus.len() == 1 { "" } else { "s" }, ranges::write(cpus))
}

pub(super) fn opening(settings: &Settings) -> String {
    let schedule = &settings.schedule;
    let length = schedule.duration.map(|time| format!("for {}", units::time(time.as_secs_f64())));
    let length = length.unwrap_or_else(|| "until interrupted".to_owned());
    let memory = (settings.memory() > 0).then(|| format!(", {} of memory", ByteSize(settings.memory())));
    let cpus = named(&settings.cpu_numbers());
    let memory = memory.unwrap_or_default();
    Activity::Starting.line(format_args!("{cpus} {length} (mode {}, {}{memory})", schedule.mode, settings.simd))
}

pub(super) fn table(cpus: &[Status]) -> Table {
    let titles = ["CPU", "core", "package", "checks", "checked", "load", "vs start", "vs others", "MHz", "°C"];
    let row = |cpu: &Status| {
        let cells = [
            Some(cpu.location.cpu.to_string()),
            cpu.location.core.map(|core| core.to_string()),
            cpu.location.package.map(|package| package.to_string()),
            Some(cpu.checks.to_string()),
            Some(units::time(cpu.checked_seconds)),
            cpu.load.map(percent),
            cpu.speed_against_start.map(percent),
            cpu.speed_against_others.map(percent),
            cpu.megahertz.map(|megahertz| format!("{megahertz:.0}")),
            cpu.celsius.map(|celsius| format!("{celsius:.0}")),
        ];
        let faults = (cpu.faults > 0).then(|| units::plural(cpu.faults, "fault").to_uppercase());
        let throttled = cpu.throttling.map(throttled);
        let notes = [
            faults.as_deref(),
            cpu.location.kind.as_deref(),
            throttled.as_deref(),
            (!cpu.pinned).then_some(if cpu.moved_pieces > 0 { "MOVED" } else { "not pinned" }),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        cells.into_iter().map(|cell| cell.unwrap_or_else(|| "n/a".to_owned())).chain([notes]).collect()
    };
    Table { columns: titles.map(Right).into_iter().chain([Left("")]).collect(), rows: cpus.iter().map(row).collect() }
}

fn throttled(Throttling { first_seconds, seconds, lowest_speed, reported }: Throttling) -> String {
    let depth = lowest_speed.map(|speed| format!(", down to {}", percent(speed))).unwrap_or_default();
    let cause = if reported { " by heat" } else { "" };
    let time = |seconds: f64| if seconds < 120.0 { format!("{seconds:.0} s") } else { units::time(seconds) };
    format!("THROTTLED{cause} for {} from {}{depth}", time(seconds), time(first_seconds))
}

pub(super) fn verdict(report: &Report) -> String {
    let time = units::time(report.elapsed.as_secs_f64());
    let untested = report.untested();
    let was_moved = |cpu: &Status| cpu.moved_pieces > 0 && untested.contains(&cpu.location.cpu);
    let checks = units::plural(report.cpus.iter().map(|cpu| cpu.checks).sum::<u64>(), "check");
    let is_faulty = |&cpu: &usize| report.faults.iter().any(|fault| fault.attributed && fault.location.cpu == cpu);
    let faulty: Vec<_> = report.cpus.iter().map(|cpu| cpu.location.cpu).filter(is_faulty).collect();
    let faults = units::plural(report.cpus.iter().map(|cpu| cpu.faults).sum::<u64>(), "fault");
    let starved = report.cpus.iter().filter(|cpu| cpu.has_load_below(LEAST_LOAD));
    let starved: Vec<_> = starved.map(|cpu| cpu.location.cpu).collect();
    let heat = report.too_hot.as_ref().map(|it| format!("; {} read {:.1} °C", it.sensor, it.celsius));
    let grounds = match report.end {
        _ if !faulty.is_empty() => format!(": {faults} in {time}, on {}", named(&faulty)),
        _ if !report.faults.is_empty() => format!(": {faults} in {time}, on unknown CPUs"),
        End::MaxTemp => format!(": stopped at the temperature limit after {time} and {checks}, with no fault"),
        End::SystemError => format!(": stopped by an error after {time} and {checks}, with no fault"),
        _ if report.cpus.iter().any(was_moved) => {
            format!(": {} checked too little in {time}, because workers were moved off", named(&untested))
        }
        _ if !starved.is_empty() => {
            let (cpus, least) = (named(&starved), percent(LEAST_LOAD));
            format!(": {cpus} had a load under {least} in {time}; stop other programs, or raise the priority")
        }
        _ if !untested.is_empty() => format!(": {} checked nothing in {time}; run for longer", named(&untested)),
        End::Interrupted => format!(" so far: {checks} and no fault, interrupted after {time}"),
        _ => format!(": {checks} and no fault in {time}"),
    };
    report.verdict().word().to_owned() + &grounds + &heat.unwrap_or_default()
}
