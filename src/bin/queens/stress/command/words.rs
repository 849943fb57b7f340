//! A test's opening line and table.

use bytesize::ByteSize;

use super::log::STARTING;
use crate::output::table::Column::{Left, Right};
use crate::output::table::Table;
use crate::output::units::{self, percent};
use crate::stress::findings::{Status, Throttling, named};
use crate::stress::settings::Settings;

pub(super) fn opening(settings: &Settings) -> String {
    let schedule = &settings.schedule;
    let length = schedule.duration.map(|time| format!("for {}", units::time(time.as_secs_f64())));
    let length = length.unwrap_or_else(|| "until interrupted".to_owned());
    let memory = (settings.memory() > 0).then(|| format!(", {} of memory", ByteSize(settings.memory())));
    let cpus = named(&settings.cpu_numbers());
    let memory = memory.unwrap_or_default();
    format!("{STARTING} {cpus} {length} (mode {}, {}{memory})", schedule.mode, settings.simd)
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
            cpu.kind.as_deref(),
            throttled.as_deref(),
            (cpu.shared || cpu.has_light_load()).then_some("SHARED"),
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
