//! The table with a row for each CPU, during a test and in its report.

use crate::output::table::{Table, TableBuilder};
use crate::output::units::{self, percent};
use crate::stress::findings::{Status, Throttling};

pub(super) fn of(cpus: &[Status]) -> Table {
    let mut builder = TableBuilder::new(cpus);
    let mut column = |title, cell: fn(&Status) -> Option<String>| {
        builder.right(title, |cpu| cell(cpu).or_else(|| Some("n/a".to_owned())));
    };
    column("CPU", |cpu| Some(cpu.location.cpu.to_string()));
    column("core", |cpu| Some(cpu.location.core?.to_string()));
    column("package", |cpu| Some(cpu.location.package?.to_string()));
    column("checks", |cpu| Some(cpu.checks.to_string()));
    column("checked", |cpu| Some(units::time(cpu.checked_seconds)));
    column("load", |cpu| cpu.load.map(percent));
    column("vs start", |cpu| cpu.speed_against_start.map(percent));
    column("vs others", |cpu| cpu.speed_against_others.map(percent));
    column("MHz", |cpu| Some(format!("{:.0}", cpu.megahertz?)));
    column("°C", |cpu| Some(format!("{:.0}", cpu.celsius?)));
    builder.left("", notes);
    builder.table
}

fn notes(cpu: &Status) -> Option<String> {
    let notes = [
        (cpu.faults > 0).then(|| units::plural(cpu.faults, "fault").to_uppercase()),
        cpu.kind.clone(),
        cpu.throttling.map(throttled),
        (cpu.shared || cpu.has_light_load()).then(|| "SHARED".to_owned()),
        (!cpu.pinned).then(|| if cpu.moved_pieces > 0 { "MOVED" } else { "not pinned" }.to_owned()),
    ];
    notes.into_iter().flatten().reduce(|all, note| format!("{all}, {note}"))
}

fn throttled(Throttling { first_seconds, seconds, lowest_speed, reported }: Throttling) -> String {
    let depth = lowest_speed.map(|speed| format!(", down to {}", percent(speed))).unwrap_or_default();
    let cause = if reported { " by heat" } else { "" };
    let time = |seconds: f64| if seconds < 120.0 { format!("{seconds:.0} s") } else { units::time(seconds) };
    format!("THROTTLED{cause} for {} from {}{depth}", time(seconds), time(first_seconds))
}
