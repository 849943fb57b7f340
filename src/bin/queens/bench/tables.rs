//! The results of a benchmark as a terminal table, as Markdown, as CSV and as JSON.

use serde_json::json;

use super::gate::Gate;
use super::notes::{self, TEXT_WIDTH};
use super::record::{Record, Status};
use super::results::Results;
use super::row::ResultRow;
use crate::arguments::values::TableFormat;
use crate::output::table::{Table, TableBuilder};
use crate::output::units;

/// A table that is too wide for a terminal loses these columns, in this order, until it fits. The last three go only
/// from a table with verdicts, which is read for those.
const LEAST_NEEDED: [&str; 9] =
    ["solutions/s", "runs", "minimum", "solutions", "serial", "checked", "relative", "efficiency", "speed-up"];

type Columns<'a> = TableBuilder<'a, ResultRow>;

pub(super) fn render(results: &Results, warnings: &[String], format: TableFormat) -> String {
    let mut heading = notes::heading(&results.record);
    let mut table = match (&results.record.score, format) {
        (_, TableFormat::Json) => return json(results),
        (Some(_), _) => score_table(results, format),
        (None, TableFormat::Csv) => csv(results),
        (None, _) => readable(results, format),
    };
    if format == TableFormat::Text {
        heading.extend(narrow(&mut table, results.tolerance.is_some()));
    }
    let changes: Vec<_> = results.rows.iter().filter_map(|row| row.change).collect();
    let below = [results.tolerance.unwrap_or_default().note(&changes), results.gate.as_ref().map(Gate::note)];
    notes::around(&heading, &[table], below.into_iter().flatten().collect(), warnings, format)
}

/// Takes out the empty columns, and as many others as must go. It returns a note of any that all rows had alike.
fn narrow(table: &mut Table, has_verdicts: bool) -> Option<String> {
    table.remove_empty_columns();
    // A study of the backtracker has further columns, and needs the room.
    let is_study = table.cells("split").is_some() || table.cells("symmetry").is_some();
    let mut shared = Vec::new();
    for title in ["engine", "symmetry"] {
        if let Some(cells) = table.cells(title).filter(|cells| is_study && cells.iter().all(|cell| *cell == cells[0])) {
            shared.push(format!("{title} {}", cells[0]));
            table.columns.retain(|column| column.title != title);
        }
    }
    for unneeded in &LEAST_NEEDED[..if has_verdicts { 9 } else { 6 }] {
        if table.text().lines().any(|line| line.chars().count() > TEXT_WIDTH) {
            table.columns.retain(|column| column.title != *unneeded || column.cells.iter().any(|cell| cell == "no"));
        }
    }
    (!shared.is_empty()).then(|| format!("In every row: {}", shared.join(", ")))
}

fn spread(row: &ResultRow) -> Option<String> {
    Some(format!("± {:.1} %", 100.0 * row.measure?.spread?))
}

fn readable(results: &Results, format: TableFormat) -> Table {
    let is_believed = |row: &ResultRow| row.checked != Some(false);
    let mut columns = Columns::new(&results.rows);
    columns.right("n", |row| Some(row.subject.n));
    columns.left("engine", |row| Some(row.subject.name()));
    columns.right("plan", |row| row.subject.plan);
    columns.left("simd", |row| row.subject.simd.as_ref());
    columns.left("symmetry", |row| row.subject.symmetry.as_ref());
    columns.right("split", |row| {
        row.subject.symmetry.as_ref().map(|_| row.subject.split_rows.map_or("auto".to_owned(), |rows| rows.to_string()))
    });
    columns.right("threads", |row| row.subject.threads);
    columns.right("solutions", |row| row.solutions.as_ref().filter(|_| is_believed(row)));
    columns.right("runs", |row| Some(row.runs()));
    columns.right("median", |row| Some(row.value_text()));
    columns.right("spread", spread);
    columns.right("minimum", |row| row.measure?.minimum().map(units::time));
    columns
        .right("solutions/s", |row| row.solutions_per_second().filter(|_| is_believed(row)).map(units::large_number));
    columns.right("relative", |row| Some(units::three_figures(row.relative?) + "×"));
    columns.number("speed-up", 2, |row| row.speed_up);
    columns.right("efficiency", |row| row.efficiency().map(units::percent));
    columns.right("serial", |row| Some(format!("{:.1} %", 100.0 * row.serial_fraction()?)));
    columns.left("checked", |row| Some(if row.checked? { "yes" } else { "no" }));
    add_readable_change(&mut columns, results);

    let shown = results.shown();
    let is_wanted = [
        ("plan", shown.plan),
        ("simd", shown.simd || format == TableFormat::Markdown),
        ("symmetry", shown.symmetry),
        ("split", results.rows.iter().any(|row| row.subject.split_rows.is_some())),
        ("checked", results.rows.iter().any(|row| row.checked.is_some())),
    ];
    columns.table.columns.retain(|column| !is_wanted.contains(&(column.title, false)));
    columns.table
}

fn add_readable_change(columns: &mut Columns<'_>, results: &Results) {
    if results.tolerance.is_some() {
        columns.right("baseline", |row| Some(row.show(row.change?.before.value)));
        columns.right("change", |row| Some(format!("{:+.1} %", 100.0 * row.change?.growth)));
        columns.left("verdict", ResultRow::verdict);
    }
    if results.rows.iter().any(|row| row.doubt().is_some()) {
        columns.left("why", ResultRow::doubt);
    }
}

/// Plain numbers, in seconds and in shares of one. New columns go last, since scripts take columns by their place.
fn csv(results: &Results) -> Table {
    let mut columns = Columns::new(&results.rows);
    columns.right("n", |row| Some(row.subject.n));
    columns.left("engine", |row| Some(row.subject.name()));
    columns.left("simd", |row| row.subject.simd.as_ref());
    columns.right("threads", |row| row.subject.threads);
    columns.right("solutions", |row| row.solutions.as_ref());
    columns.right("runs", |row| Some(row.runs()));
    columns.number("median_seconds", 6, ResultRow::seconds);
    columns.number("spread", 4, |row| Some(row.measure?.spread.unwrap_or(0.0)));
    columns.number("min_seconds", 6, |row| row.measure?.minimum());
    columns.number("solutions_per_second", 0, ResultRow::solutions_per_second);
    columns.number("speed_up", 3, |row| row.speed_up);
    columns.number("efficiency", 3, ResultRow::efficiency);
    columns.left("status", |row| Some(row.status));
    add_csv_change(&mut columns, results, "baseline_seconds");
    columns.number("serial_fraction", 4, ResultRow::serial_fraction);
    columns.right("plan", |row| row.subject.plan);
    columns.right("split_rows", |row| row.subject.split_rows);
    columns.left("symmetry", |row| row.subject.symmetry.as_ref());
    add_csv_notes(&mut columns, &results.record);
    columns.number("relative", 3, |row| row.relative);
    columns.left("checked", |row| row.checked);
    add_csv_gate(&mut columns, results);
    columns.table
}

fn add_csv_change(columns: &mut Columns<'_>, results: &Results, baseline_title: &'static str) {
    if results.tolerance.is_some() {
        columns.number(baseline_title, 6, |row| Some(row.change?.before.value));
        columns.number("ratio", 3, |row| Some(1.0 + row.change?.growth));
        columns.left("verdict", ResultRow::verdict);
    }
}

fn add_csv_gate(columns: &mut Columns<'_>, results: &Results) {
    if let Some(gate) = &results.gate {
        columns.left("gate", |_| Some(gate.name()));
    }
}

/// CSV has no place for notes, so every line repeats them.
fn add_csv_notes(columns: &mut Columns<'_>, record: &Record) {
    columns.left("label", |_| record.label.as_ref());
    columns.left("date", |_| record.date.as_ref());
    columns.left("warnings", |_| Some(record.warnings.join(" | ")));
}

fn score_table(results: &Results, format: TableFormat) -> Table {
    let mut columns = Columns::new(&results.rows);
    columns.left("kind", |row| Some(&row.subject.engine));
    columns.right("threads", |row| row.subject.threads);
    columns.right("rounds", |row| Some(row.runs()));
    if format == TableFormat::Csv {
        columns.number("score", 3, ResultRow::score);
        columns.number("spread", 4, |row| row.measure?.spread);
        columns.right("version", |_| Some(results.record.score.as_ref()?.version));
        columns.left("simd", |row| row.subject.simd.as_ref());
        add_csv_notes(&mut columns, &results.record);
        add_csv_change(&mut columns, results, "baseline_score");
        add_csv_gate(&mut columns, results);
    } else {
        columns.right("score", |row| Some(row.value_text()));
        columns.right("spread", spread);
        add_readable_change(&mut columns, results);
    }
    columns.table
}

/// The record, with what has been worked out from it beside the raw times, for the reader's convenience.
fn json(results: &Results) -> String {
    let mut json = json!(results.record);
    for (number, row) in results.rows.iter().enumerate() {
        let (fields, prefix, baseline) = if row.score().is_some() {
            (&mut json["score"], format!("{}_", row.subject.engine), "baseline")
        } else {
            let fields = &mut json["rows"][number];
            fields["median_seconds"] = row.seconds().into();
            fields["min_seconds"] = row.measure.and_then(|measure| measure.minimum()).into();
            fields["spread"] = row.measure.map(|measure| measure.spread.unwrap_or(0.0)).into();
            fields["solutions_per_second"] = row.solutions_per_second().into();
            fields["relative"] = row.relative.into();
            fields["speed_up"] = row.speed_up.into();
            fields["efficiency"] = row.efficiency().into();
            fields["serial_fraction"] = row.serial_fraction().into();
            fields["outliers"] = row.measure.map(|measure| measure.outliers).into();
            fields["skipped"] = (row.status == Status::Skipped).into();
            (fields, String::new(), "baseline_median_seconds")
        };
        if results.tolerance.is_some() {
            fields[format!("{prefix}{baseline}")] = row.change.map(|change| change.before.value).into();
            fields[format!("{prefix}change")] = row.change.map(|change| change.growth).into();
            fields[format!("{prefix}verdict")] = row.verdict().into();
        }
    }
    if let Some(tolerance) = results.tolerance {
        json["tolerance"] = json!(tolerance);
        json["gate"] = results.gate.as_ref().map(Gate::name).into();
    }
    format!("{json:#}\n")
}
