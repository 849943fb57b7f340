//! A record as a terminal table, as Markdown and as CSV.

use super::baseline::{Comparison, compare};
use super::notes::{self, TEXT_WIDTH};
use super::record::{Record, Row};
use super::score::{Figure, Score};
use super::statistics::Summary;
use crate::arguments::values::TableFormat;
use crate::output::table::Column::{self, Left, Right};
use crate::output::table::{Field, Table, or_blank, with_decimals};
use crate::output::units;

/// A table that is too wide for a terminal loses these columns, in this order, until it fits.
const LEAST_NEEDED: [&str; 6] = ["solutions/s", "runs", "minimum", "solutions", "efficiency", "serial"];

pub(super) fn render(record: &Record, baseline: Option<&Record>, format: TableFormat) -> String {
    let heading = notes::heading(record);
    let warnings = notes::warning_lines(&record.warnings);
    let table = match (&record.score, format) {
        (Some(score), TableFormat::Csv) => score_csv(record, score),
        (Some(score), _) => readable_score(score),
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

fn statistic<'a>(column: Column, show: fn(Summary) -> String) -> Field<'a, Row> {
    Field::new(column, move |row: &Row| row.summary().map(show).unwrap_or_default())
}

fn change<'a>(column: Column, baseline: &'a Record, show: fn(Comparison) -> String) -> Field<'a, Row> {
    Field::new(column, move |row| compare(row, baseline).map(show).unwrap_or_default())
}

fn readable(record: &Record, baseline: Option<&Record>, with_simd: bool) -> Table {
    let shown = record.shown();
    let mut fields: Vec<Field<'_, Row>> = vec![
        Field::new(Right("n"), |row: &Row| row.subject.n.to_string()),
        Field::new(Left("engine"), |row: &Row| row.subject.name().to_owned()),
    ];
    if shown.plan {
        fields.push(Field::new(Right("plan"), |row: &Row| or_blank(row.subject.plan)));
    }
    if with_simd {
        fields.push(Field::new(Left("simd"), |row: &Row| or_blank(row.subject.simd.as_ref())));
    }
    if shown.symmetry {
        fields.push(Field::new(Left("symmetry"), |row: &Row| or_blank(row.subject.symmetry.as_ref())));
    }
    if record.rows.iter().any(|row| row.subject.split_rows.is_some()) {
        fields.push(Field::new(Right("split"), |row: &Row| match row.subject.split_rows {
            None if row.subject.symmetry.is_some() => "auto".to_owned(),
            rows => or_blank(rows),
        }));
    }
    fields.extend([
        Field::new(Right("threads"), |row: &Row| or_blank(row.subject.threads)),
        Field::new(Right("solutions"), |row: &Row| or_blank(row.solutions.as_ref())),
        Field::new(Right("runs"), |row: &Row| row.times.len().to_string()),
        Field::new(Right("median"), |row: &Row| {
            row.summary().map_or("skipped".to_owned(), |it| units::time(it.median))
        }),
        Field::new(Right("spread"), |row: &Row| or_blank(row.spread().map(spread))),
        statistic(Right("minimum"), |summary| units::time(summary.minimum)),
        Field::new(Right("solutions/s"), |row: &Row| or_blank(row.solutions_per_second().map(units::large_number))),
        Field::new(Right("speed-up"), |row| or_blank(record.speed_up(row).map(|it| format!("{it:.2}")))),
        Field::new(Right("efficiency"), |row| {
            or_blank(record.efficiency(row).map(|it| format!("{:.0} %", 100.0 * it)))
        }),
        Field::new(Right("serial"), |row| {
            or_blank(record.serial_fraction(row).map(|it| format!("{:.1} %", 100.0 * it)))
        }),
    ]);
    if let Some(baseline) = baseline {
        fields.extend([
            change(Right("baseline"), baseline, |it| units::time(it.seconds)),
            change(Right("change"), baseline, |it| format!("{:+.1} %", 100.0 * it.change)),
            change(Left("verdict"), baseline, |it| it.verdict.name().to_owned()),
        ]);
    }
    Table::of(&fields, &record.rows)
}

/// Plain numbers, in seconds and in shares of one. New columns go last, since scripts take columns by their place.
fn csv(record: &Record, baseline: Option<&Record>) -> Table {
    let mut fields: Vec<Field<'_, Row>> = vec![
        Field::new(Right("n"), |row: &Row| row.subject.n.to_string()),
        Field::new(Left("engine"), |row: &Row| row.subject.name().to_owned()),
        Field::new(Left("simd"), |row: &Row| or_blank(row.subject.simd.as_ref())),
        Field::new(Right("threads"), |row: &Row| or_blank(row.subject.threads)),
        Field::new(Right("solutions"), |row: &Row| or_blank(row.solutions.as_ref())),
        Field::new(Right("runs"), |row: &Row| row.times.len().to_string()),
        statistic(Right("median_seconds"), |summary| format!("{:.6}", summary.median)),
        statistic(Right("spread"), |summary| format!("{:.4}", summary.spread)),
        statistic(Right("min_seconds"), |summary| format!("{:.6}", summary.minimum)),
        Field::new(Right("solutions_per_second"), |row: &Row| with_decimals(row.solutions_per_second(), 0)),
        Field::new(Right("speed_up"), |row| with_decimals(record.speed_up(row), 3)),
        Field::new(Right("efficiency"), |row| with_decimals(record.efficiency(row), 3)),
        Field::new(Left("status"), |row: &Row| if row.times.is_empty() { "skipped" } else { "timed" }.to_owned()),
    ];
    if let Some(baseline) = baseline {
        fields.extend([
            change(Right("baseline_seconds"), baseline, |it| format!("{:.6}", it.seconds)),
            change(Right("ratio"), baseline, |it| format!("{:.3}", 1.0 + it.change)),
            change(Left("verdict"), baseline, |it| it.verdict.name().to_owned()),
        ]);
    }
    fields.extend([
        Field::new(Right("serial_fraction"), |row| with_decimals(record.serial_fraction(row), 4)),
        Field::new(Right("plan"), |row: &Row| or_blank(row.subject.plan)),
        Field::new(Right("split_rows"), |row: &Row| or_blank(row.subject.split_rows)),
        Field::new(Left("symmetry"), |row: &Row| or_blank(row.subject.symmetry.as_ref())),
    ]);
    fields.extend(about(record));
    Table::of(&fields, &record.rows)
}

/// CSV has no place for notes, so every line repeats them.
fn about<Item>(record: &Record) -> [Field<'_, Item>; 3] {
    [
        Field::new(Left("label"), |_| or_blank(record.label.as_ref())),
        Field::new(Left("date"), |_| or_blank(record.date.as_ref())),
        Field::new(Left("warnings"), |_| record.warnings.join(" | ")),
    ]
}

fn readable_score(score: &Score) -> Table {
    let fields = [
        Field::new(Left("kind"), |figure: &Figure| figure.name.to_owned()),
        Field::new(Right("threads"), |figure: &Figure| figure.threads.to_string()),
        Field::new(Right("rounds"), |figure: &Figure| figure.rounds.to_string()),
        Field::new(Right("score"), |figure: &Figure| units::three_figures(figure.score)),
        Field::new(Right("spread"), |figure: &Figure| or_blank(figure.spread.map(spread))),
    ];
    Table::of(&fields, &score.figures())
}

fn score_csv(record: &Record, score: &Score) -> Table {
    let mut fields = vec![
        Field::new(Left("kind"), |figure: &Figure| figure.name.to_owned()),
        Field::new(Right("threads"), |figure: &Figure| figure.threads.to_string()),
        Field::new(Right("rounds"), |figure: &Figure| figure.rounds.to_string()),
        Field::new(Right("score"), |figure: &Figure| format!("{:.3}", figure.score)),
        Field::new(Right("spread"), |figure: &Figure| with_decimals(figure.spread, 4)),
        Field::new(Right("version"), |_| score.version.to_string()),
        Field::new(Left("simd"), |_| score.simd.clone()),
    ];
    fields.extend(about(record));
    Table::of(&fields, &score.figures())
}
