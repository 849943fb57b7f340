//! A comparison in the four formats, and as a chart.

use serde_json::json;

use super::cases::{Case, Comparison, Measure, Ratio};
use super::{Run, caveats};
use crate::arguments::values::TableFormat;
use crate::bench::{distinct, notes};
use crate::output::bar_chart::{Bar, BarChart, Group};
use crate::output::chart::Titles;
use crate::output::table::Column::{Left, Right};
use crate::output::table::{Table, TableBuilder, or_blank};

const FORMAT: &str = "queens-compare";
const FORMAT_VERSION: u32 = 1;

pub(super) fn render(comparison: &Comparison, caveats: &[String], format: TableFormat) -> String {
    let heading = heading(comparison);
    let warnings = notes::warning_lines(caveats);
    match format {
        TableFormat::Text => notes::around_text(&heading, &readable(comparison).text(), &warnings),
        TableFormat::Markdown => notes::below_markdown(&readable(comparison).markdown(), &[heading, warnings].concat()),
        TableFormat::Csv => csv(comparison, caveats).csv(),
        TableFormat::Json => format!("{:#}\n", json(comparison, caveats)),
    }
}

fn heading(comparison: &Comparison) -> Vec<String> {
    let describe = |Run { name, record, .. }: &Run| {
        let date = record.date.as_ref().map(|date| format!("; {date}")).unwrap_or_default();
        format!("{name}: {}; {}{date}", notes::machine(record), notes::program(record))
    };
    let mut lines: Vec<String> = comparison.runs.iter().map(describe).collect();
    if comparison.cases.iter().any(|case| case.n.is_none()) {
        lines.push("Scores are in millions of solutions a second".to_owned());
    }
    if let [first, _, ..] = &comparison.runs[..] {
        lines.push(format!("In brackets: how many times as fast as {}, with the uncertainty", first.name));
    }
    lines
}

/// A ratio as in `2.04× ± 0.11`.
pub(super) fn show_ratio(ratio: Ratio) -> String {
    // Three figures, and the uncertainty to the same place.
    let decimals = (2.0 - ratio.value.log10().floor()).max(0.0) as usize;
    let uncertainty = ratio.uncertainty.map(|uncertainty| format!(" ± {uncertainty:.decimals$}"));
    format!("{:.decimals$}×{}", ratio.value, uncertainty.unwrap_or_default())
}

/// A row for each case, and a column for each run.
fn readable(comparison: &Comparison) -> Table<String> {
    let mut columns = vec![Right("n".to_owned()), Left("work".to_owned()), Right("threads".to_owned())];
    columns.extend(comparison.runs.iter().map(|run| Left(run.name.clone())));
    let row = |case: &Case| {
        let cell = |(run, measure): (usize, &Option<Measure>)| {
            let ratio = case.ratio(run).filter(|_| run > 0).map(|ratio| format!(" ({})", show_ratio(ratio)));
            or_blank(measure.as_ref().map(|measure| format!("{:>7}{}", case.show(measure), ratio.unwrap_or_default())))
        };
        let identity = [or_blank(case.n), case.method.clone(), case.threads.cell()];
        identity.into_iter().chain(case.results.iter().enumerate().map(cell)).collect()
    };
    let mut table = Table { columns, rows: comparison.cases.iter().map(row).collect() };
    if comparison.cases.iter().all(|case| case.n.is_none()) {
        table.remove_column(0);
    }
    table
}

/// One run's result in one case.
struct Cell<'a> {
    case: &'a Case,
    run: &'a Run,
    measure: &'a Measure,
    ratio: Option<Ratio>,
}

impl Cell<'_> {
    fn seconds(&self) -> Option<f64> {
        self.case.n.map(|_| self.measure.value)
    }

    fn score(&self) -> Option<f64> {
        self.case.n.is_none().then_some(self.measure.value)
    }
}

fn cells<'a>(comparison: &'a Comparison, case: &'a Case) -> impl Iterator<Item = Option<Cell<'a>>> {
    let runs = comparison.runs.iter().zip(&case.results).enumerate();
    runs.map(move |(number, (run, measure))| {
        Some(Cell { case, run, measure: measure.as_ref()?, ratio: case.ratio(number) })
    })
}

/// A line for each result, which is the shape that plotting tools and pivot tables want.
fn csv(comparison: &Comparison, caveats: &[String]) -> Table {
    let cells: Vec<Cell<'_>> = comparison.cases.iter().flat_map(|case| cells(comparison, case)).flatten().collect();
    let mut columns = TableBuilder::new(&cells);
    columns.right("n", |cell| cell.case.n);
    columns.left("work", |cell| Some(&cell.case.method));
    columns.right("threads", |cell| Some(cell.case.threads.cell()));
    columns.left("run", |cell| Some(&cell.run.name));
    columns.number("median_seconds", 6, Cell::seconds);
    columns.number("score", 3, Cell::score);
    columns.number("spread", 4, |cell| cell.measure.spread);
    columns.number("speed_ratio", 4, |cell| Some(cell.ratio?.value));
    columns.number("uncertainty", 4, |cell| cell.ratio?.uncertainty);
    columns.right("threads_used", |cell| cell.measure.threads);
    columns.left("simd", |cell| cell.measure.simd.as_ref());
    columns.right("plan", |cell| cell.measure.plan);
    columns.left("date", |cell| cell.run.record.date.as_ref());
    columns.left("warnings", |_| Some(caveats.join(" | ")));
    columns.table
}

fn json(comparison: &Comparison, caveats: &[String]) -> serde_json::Value {
    let run = |Run { name, path, record }: &Run| {
        json!({
            "name": name,
            "path": path,
            "label": record.label,
            "date": record.date,
            "queens_version": record.queens_version,
            "machine": record.machine,
        })
    };
    let result = |cell: Cell<'_>| {
        json!({
            "run": cell.run.name,
            "median_seconds": cell.seconds(),
            "score": cell.score(),
            "spread": cell.measure.spread,
            "speed_ratio": cell.ratio.map(|ratio| ratio.value),
            "uncertainty": cell.ratio.and_then(|ratio| ratio.uncertainty),
            "threads_used": cell.measure.threads,
            "simd": cell.measure.simd,
            "plan": cell.measure.plan,
        })
    };
    let case = |case: &Case| {
        let results: Vec<_> = cells(comparison, case).map(|cell| cell.map(result)).collect();
        json!({ "n": case.n, "work": case.method, "threads": case.threads.cell(), "results": results })
    };
    json!({
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "runs": comparison.runs.iter().map(run).collect::<Vec<_>>(),
        "cases": comparison.cases.iter().map(case).collect::<Vec<_>>(),
        "warnings": caveats,
    })
}

/// A group of bars for each method and thread count. Of its sizes, that is the largest that the most runs have.
pub(super) fn chart(comparison: &Comparison) -> String {
    let cases = || comparison.cases.iter().filter(|case| case.ratio(0).is_some());
    let chosen = distinct(cases().map(|case| (&case.method, case.threads))).into_iter().filter_map(|kind| {
        let of_kind = cases().filter(|case| (&case.method, case.threads) == kind);
        of_kind.max_by_key(|case| (case.results.iter().flatten().count(), case.n))
    });
    let group = |case: &Case| {
        let bar = |(series, run): (usize, &Run)| {
            let ratio = case.ratio(series)?;
            let value = case.show(case.results[series].as_ref()?);
            let text = if series == 0 { value } else { format!("{value} ({})", show_ratio(ratio)) };
            Some(Bar { label: run.name.clone(), series, length: ratio.value, uncertainty: ratio.uncertainty, text })
        };
        Group { heading: Some(case.description()), bars: comparison.runs.iter().enumerate().filter_map(bar).collect() }
    };
    let subtitle = match caveats::all(comparison).len() {
        0 => "Whiskers show the uncertainty of each ratio.",
        _ => "Whiskers show the uncertainty of each ratio. See the warnings under the table.",
    };
    BarChart {
        titles: Titles {
            title: format!("Speed compared with {}", comparison.runs[0].name),
            notes: vec![subtitle.to_owned()],
        },
        axis: "times as fast; longer is faster".to_owned(),
        groups: chosen.map(group).collect(),
    }
    .to_svg()
}
