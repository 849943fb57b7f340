//! A record as a terminal table, as Markdown and as CSV.

use super::baseline::compare;
use super::notes::{self, TEXT_WIDTH};
use super::record::{Record, Timing};
use super::score::Score;
use crate::arguments::values::TableFormat;
use crate::output::table::{Table, TableBuilder};
use crate::output::units;

/// A table that is too wide for a terminal loses these columns, in this order, until it fits.
const LEAST_NEEDED: [&str; 6] = ["solutions/s", "runs", "minimum", "solutions", "efficiency", "serial"];

pub(super) fn render(record: &Record, baseline: Option<&Record>, format: TableFormat) -> String {
    let heading = notes::heading(record);
    let warnings = notes::warning_lines(&record.warnings);
    let table = match (&record.score, format) {
        (Some(score), _) => score_table(record, score, format),
        (None, TableFormat::Csv) => csv(record, baseline),
        (None, TableFormat::Text) => narrowed(readable(record, baseline, record.shown().simd)),
        (None, _) => readable(record, baseline, true),
    };
    match format {
        TableFormat::Text => notes::around_text(&heading, &table.text(), &warnings),
        TableFormat::Markdown => notes::below_markdown(&table.markdown(), &[heading, warnings].concat()),
        TableFormat::Csv => table.csv(),
        TableFormat::Json => record.to_json(),
    }
}

/// The table without its empty columns, and without as many others as must go.
fn narrowed(mut table: Table) -> Table {
    table.retain_columns(|_, cells| cells.iter().any(|cell| !cell.is_empty()));
    for unneeded in LEAST_NEEDED {
        if table.text().lines().any(|line| line.chars().count() > TEXT_WIDTH) {
            table.retain_columns(|title, _| title != unneeded);
        }
    }
    table
}

fn spread(spread: f64) -> String {
    format!("± {:.1} %", 100.0 * spread)
}

fn readable(record: &Record, baseline: Option<&Record>, with_simd: bool) -> Table {
    let shown = record.shown();
    let mut columns = TableBuilder::new(&record.rows);
    columns.right("n", |row| Some(row.subject.n));
    columns.left("engine", |row| Some(row.subject.name()));
    columns.right("plan", |row| row.subject.plan);
    columns.left("simd", |row| row.subject.simd.as_ref());
    columns.left("symmetry", |row| row.subject.symmetry.as_ref());
    columns.right("split", |row| {
        row.subject.symmetry.as_ref().map(|_| row.subject.split_rows.map_or("auto".to_owned(), |rows| rows.to_string()))
    });
    columns.right("threads", |row| row.subject.threads);
    columns.right("solutions", |row| row.solutions.as_ref());
    columns.right("runs", |row| Some(row.times.len()));
    columns.right("median", |row| Some(row.summary().map_or("skipped".to_owned(), |it| units::time(it.median))));
    columns.right("spread", |row| row.spread().map(spread));
    columns.right("minimum", |row| Some(units::time(row.summary()?.minimum)));
    columns.right("solutions/s", |row| row.solutions_per_second().map(units::large_number));
    columns.number("speed-up", 2, |row| record.speed_up(row));
    columns.right("efficiency", |row| Some(format!("{:.0} %", 100.0 * record.efficiency(row)?)));
    columns.right("serial", |row| Some(format!("{:.1} %", 100.0 * record.serial_fraction(row)?)));
    if let Some(baseline) = baseline {
        columns.right("baseline", |row| Some(units::time(compare(row, baseline)?.seconds)));
        columns.right("change", |row| Some(format!("{:+.1} %", 100.0 * compare(row, baseline)?.change)));
        columns.left("verdict", |row| Some(compare(row, baseline)?.verdict.name()));
    }
    let has_split = record.rows.iter().any(|row| row.subject.split_rows.is_some());
    let settings = [("plan", shown.plan), ("simd", with_simd), ("symmetry", shown.symmetry), ("split", has_split)];
    columns.table.retain_columns(|title, _| !settings.contains(&(title, false)));
    columns.table
}

/// Plain numbers, in seconds and in shares of one. New columns go last, since scripts take columns by their place.
fn csv(record: &Record, baseline: Option<&Record>) -> Table {
    let mut columns = TableBuilder::new(&record.rows);
    columns.right("n", |row| Some(row.subject.n));
    columns.left("engine", |row| Some(row.subject.name()));
    columns.left("simd", |row| row.subject.simd.as_ref());
    columns.right("threads", |row| row.subject.threads);
    columns.right("solutions", |row| row.solutions.as_ref());
    columns.right("runs", |row| Some(row.times.len()));
    columns.number("median_seconds", 6, |row| Some(row.summary()?.median));
    columns.number("spread", 4, |row| Some(row.summary()?.spread));
    columns.number("min_seconds", 6, |row| Some(row.summary()?.minimum));
    columns.number("solutions_per_second", 0, Timing::solutions_per_second);
    columns.number("speed_up", 3, |row| record.speed_up(row));
    columns.number("efficiency", 3, |row| record.efficiency(row));
    columns.left("status", |row| Some(if row.times.is_empty() { "skipped" } else { "timed" }));
    if let Some(baseline) = baseline {
        columns.number("baseline_seconds", 6, |row| Some(compare(row, baseline)?.seconds));
        columns.number("ratio", 3, |row| Some(1.0 + compare(row, baseline)?.change));
        columns.left("verdict", |row| Some(compare(row, baseline)?.verdict.name()));
    }
    columns.number("serial_fraction", 4, |row| record.serial_fraction(row));
    columns.right("plan", |row| row.subject.plan);
    columns.right("split_rows", |row| row.subject.split_rows);
    columns.left("symmetry", |row| row.subject.symmetry.as_ref());
    add_notes(&mut columns, record);
    columns.table
}

/// CSV has no place for notes, so every line repeats them.
fn add_notes<Item>(columns: &mut TableBuilder<'_, Item>, record: &Record) {
    columns.left("label", |_| record.label.as_ref());
    columns.left("date", |_| record.date.as_ref());
    columns.left("warnings", |_| Some(record.warnings.join(" | ")));
}

fn score_table(record: &Record, score: &Score, format: TableFormat) -> Table {
    let figures = score.figures();
    let mut columns = TableBuilder::new(&figures);
    columns.left("kind", |figure| Some(figure.name));
    columns.right("threads", |figure| Some(figure.threads));
    columns.right("rounds", |figure| Some(figure.rounds));
    if format == TableFormat::Csv {
        columns.number("score", 3, |figure| Some(figure.score));
        columns.number("spread", 4, |figure| figure.spread);
        columns.right("version", |_| Some(score.version));
        columns.left("simd", |_| Some(&score.simd));
        add_notes(&mut columns, record);
    } else {
        columns.right("score", |figure| Some(units::three_figures(figure.score)));
        columns.right("spread", |figure| figure.spread.map(spread));
    }
    columns.table
}
