//! A record as a terminal table, as Markdown and as CSV.

use super::baseline::{Verdict, compare};
use super::record::{Record, Row};
use crate::output::table::Column::{Left, Right};
use crate::output::table::{Table, markdown_text, one_line};
use crate::output::units;

pub(crate) fn text(record: &Record, baseline: Option<&Record>) -> String {
    let heading: String = heading(record).iter().map(|line| one_line(line) + "\n").collect();
    format!("{heading}\n{}\n", readable(record, baseline).text())
}

pub(crate) fn markdown(record: &Record, baseline: Option<&Record>) -> String {
    let heading: String = heading(record).iter().map(|line| format!("- {}\n", markdown_text(line))).collect();
    format!("{}\n{heading}", readable(record, baseline).markdown())
}

/// What ran where.
fn heading(record: &Record) -> Vec<String> {
    let machine = &record.machine;
    let mut facts = vec![
        machine.model.clone(),
        units::plural(machine.cores, "core"),
        format!("{} ({} usable)", units::plural(machine.threads, "thread"), machine.usable_threads),
    ];
    facts.extend(machine.quota.map(|quota| format!("a quota of {quota:.2} CPUs")));
    facts.extend(machine.governor.iter().map(|governor| format!("{governor} governor")));
    facts.push(machine.os.clone());
    let Record { queens_version, workload_version, compiler, .. } = record;
    let timed = record.what_is_timed();
    let interrupted = if record.complete { "" } else { "; stopped early" };
    vec![
        facts.join(", "),
        format!("queens {queens_version}, workload {workload_version}, {compiler}"),
        format!("Wall time of {timed}, in interleaved runs after a warm-up, with every count checked{interrupted}"),
    ]
}

fn or_blank<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

/// The cells that say what a row timed and counted.
fn identity(row: &Row) -> Vec<String> {
    let subject = &row.subject;
    vec![
        subject.n.to_string(),
        subject.name().to_owned(),
        subject.simd.clone().unwrap_or_default(),
        or_blank(subject.threads, |threads| threads.to_string()),
        row.solutions.clone().unwrap_or_default(),
        row.times.len().to_string(),
    ]
}

const IDENTITY: [crate::output::table::Column; 6] =
    [Right("n"), Left("engine"), Left("simd"), Right("threads"), Right("solutions"), Right("runs")];

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Slower => "slower",
        Verdict::Same => "same",
        Verdict::Faster => "faster",
    }
}

fn readable(record: &Record, baseline: Option<&Record>) -> Table {
    let mut columns = IDENTITY.to_vec();
    columns.extend(["median", "spread", "minimum", "solutions/s", "speed-up", "efficiency"].map(Right));
    columns.extend(baseline.iter().flat_map(|_| [Right("baseline"), Right("change"), Left("verdict")]));
    let cells = |row: &Row| {
        let (mut cells, summary) = (identity(row), row.summary());
        cells.extend([
            summary.map_or_else(|| "skipped".to_owned(), |summary| units::time(summary.median)),
            or_blank(summary.filter(|_| row.times.len() > 1), |summary| format!("± {:.1} %", 100.0 * summary.spread)),
            or_blank(summary, |summary| units::time(summary.minimum)),
            or_blank(row.solutions_per_second(), units::large_number),
            or_blank(record.speed_up(row), |speed_up| format!("{speed_up:.2}")),
            or_blank(record.efficiency(row), |efficiency| format!("{:.0} %", 100.0 * efficiency)),
        ]);
        cells.extend(baseline.iter().flat_map(|baseline| match compare(row, baseline) {
            Some(it) => {
                [units::time(it.seconds), format!("{:+.1} %", 100.0 * it.change), verdict_name(it.verdict).to_owned()]
            }
            None => Default::default(),
        }));
        cells
    };
    Table { columns, rows: record.rows.iter().map(cells).collect() }
}

/// Plain numbers, in seconds and in shares of one.
pub(crate) fn csv(record: &Record, baseline: Option<&Record>) -> String {
    let mut columns = IDENTITY.to_vec();
    columns.extend(
        ["median_seconds", "spread", "min_seconds", "solutions_per_second", "speed_up", "efficiency", "status"]
            .map(Right),
    );
    columns.extend(baseline.iter().flat_map(|_| ["baseline_seconds", "ratio", "verdict"].map(Right)));
    let cells = |row: &Row| {
        let (mut cells, summary) = (identity(row), row.summary());
        cells.extend([
            or_blank(summary, |summary| format!("{:.6}", summary.median)),
            or_blank(summary, |summary| format!("{:.4}", summary.spread)),
            or_blank(summary, |summary| format!("{:.6}", summary.minimum)),
            or_blank(row.solutions_per_second(), |rate| format!("{rate:.0}")),
            or_blank(record.speed_up(row), |speed_up| format!("{speed_up:.3}")),
            or_blank(record.efficiency(row), |efficiency| format!("{efficiency:.3}")),
            if summary.is_some() { "timed" } else { "skipped" }.to_owned(),
        ]);
        cells.extend(baseline.iter().flat_map(|baseline| match compare(row, baseline) {
            Some(it) => {
                [format!("{:.6}", it.seconds), format!("{:.3}", 1.0 + it.change), verdict_name(it.verdict).to_owned()]
            }
            None => Default::default(),
        }));
        cells
    };
    Table { columns, rows: record.rows.iter().map(cells).collect() }.csv()
}
