//! A comparison in the four formats, and as a chart.

use serde_json::json;

use super::cases::{Case, Comparison, Run};
use super::caveats;
use crate::arguments::values::TableFormat;
use crate::bench::gate::Gate;
use crate::bench::results::Results;
use crate::bench::row::ResultRow;
use crate::bench::{grouped, notes};
use crate::output::bar_chart::{self, Bar, Group};
use crate::output::table::{Table, TableBuilder};

const FORMAT: &str = "queens-compare";
const FORMAT_VERSION: u32 = 1;

/// One run's result in one case.
struct Cell<'a> {
    case: &'a Case,
    run: &'a Run,
    /// The run's place in the order given.
    number: usize,
    row: &'a ResultRow,
    speed_ratio: Option<f64>,
}

impl Cell<'_> {
    /// The speed ratio, as in `2.04× ± 0.11`.
    fn ratio_text(&self) -> Option<String> {
        let ratio = self.speed_ratio?;
        // Three figures, and the uncertainty to the same place.
        let decimals = (2.0 - ratio.log10().floor()).max(0.0) as usize;
        let uncertainty = self.uncertainty().map(|uncertainty| format!(" ± {uncertainty:.decimals$}"));
        Some(format!("{ratio:.decimals$}×{}", uncertainty.unwrap_or_default()))
    }

    fn uncertainty(&self) -> Option<f64> {
        self.row.change?.uncertainty
    }

    /// The text, and after it any doubt about a rival's count.
    fn marked(&self, text: &str) -> String {
        format!("{text}{}", if self.row.checked == Some(false) { " (not checked)" } else { "" })
    }
}

/// One for each run, in the order given.
fn cells<'a>(comparison: &'a Comparison, case: &'a Case) -> impl Iterator<Item = Option<Cell<'a>>> {
    comparison.runs.iter().enumerate().map(move |(number, run)| {
        Some(Cell { case, run, number, row: case.rows[number].as_ref()?, speed_ratio: case.speed_ratio(number) })
    })
}

/// The results of a case, with the fastest first.
fn ranked<'a>(comparison: &'a Comparison, case: &'a Case) -> Vec<Cell<'a>> {
    let cost = |cell: &Cell<'_>| cell.row.measure.map_or(f64::INFINITY, |measure| measure.cost());
    let mut cells: Vec<_> = cells(comparison, case).flatten().collect();
    cells.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    cells
}

pub(super) fn render(comparison: &Comparison, caveats: &[String], format: TableFormat) -> String {
    let mut tables = match format {
        TableFormat::Json => return format!("{:#}\n", json(comparison, caveats)),
        TableFormat::Csv => return csv(comparison, caveats).csv(),
        _ => vec![scores(comparison), times(comparison)],
    };
    tables.iter_mut().for_each(Table::remove_empty_columns);
    tables.retain(|table| !table.columns.is_empty());
    let changes = comparison.cases.iter().flat_map(|case| case.rows.iter().flatten()).filter_map(|row| row.change);
    let below = [comparison.tolerance.note(&changes.collect::<Vec<_>>()), comparison.gate.as_ref().map(Gate::note)];
    notes::around(&heading(comparison), &tables, below.into_iter().flatten().collect(), caveats, format)
}

fn heading(comparison: &Comparison) -> Vec<String> {
    let describe = |Run { name, results, .. }: &Run| {
        let date = results.record.date.as_ref().map(|date| format!("; {date}")).unwrap_or_default();
        format!("{name}: {}; {}{date}", notes::machine(&results.record), notes::program(&results.record))
    };
    let mut lines: Vec<String> = comparison.runs.iter().map(describe).collect();
    if comparison.cases.iter().any(|case| case.n.is_none()) {
        lines.push("Scores are in millions of solutions a second, on a single thread and on all".to_owned());
    }
    if let [first, _, ..] = &comparison.runs[..] {
        lines.push(format!("The fastest is first. Speeds and verdicts are relative to {}", first.name));
    }
    lines
}

/// A row for each run, ranked by its score on all threads.
fn scores<'a>(comparison: &'a Comparison) -> Table {
    let rows: Vec<[Cell<'_>; 2]> = match &comparison.cases[..] {
        [single, multi, ..] if multi.n.is_none() => {
            let row = |multi: Cell<'a>| Some([cells(comparison, single).nth(multi.number)??, multi]);
            ranked(comparison, multi).into_iter().filter_map(row).collect()
        }
        _ => Vec::new(),
    };
    let mut columns = TableBuilder::new(&rows);
    columns.left("run", |[single, _]| Some(&single.run.name));
    columns.right("threads", |[_, multi]| multi.row.subject.threads);
    for (place, title) in [(1, "multi"), (0, "single")] {
        columns.right(title, |cells| Some(cells[place].row.value_text()));
        columns.left("speed", |cells| cells[place].ratio_text());
        columns.left("verdict", |cells| cells[place].row.verdict());
    }
    columns.left("why", |[single, multi]| multi.row.doubt().or(single.row.doubt()));
    columns.table
}

/// A row for each run in each case, so that the table is as narrow with many runs as with two.
fn times(comparison: &Comparison) -> Table {
    let cases = comparison.cases.iter().filter(|case| case.n.is_some());
    let cells: Vec<Cell<'_>> = cases.flat_map(|case| ranked(comparison, case)).collect();
    let mut columns = TableBuilder::new(&cells);
    columns.right("n", |cell| cell.case.n);
    columns.left("work", |cell| Some(cell.marked(&cell.case.method)));
    columns.right("threads", |cell| Some(cell.case.threads_cell()));
    columns.left("run", |cell| Some(&cell.run.name));
    columns.right("median", |cell| Some(cell.row.value_text()));
    columns.left("speed", Cell::ratio_text);
    columns.left("verdict", |cell| cell.row.verdict());
    columns.left("why", |cell| cell.row.doubt());
    columns.table
}

/// A line for each result, which is the shape that plotting tools and pivot tables want.
fn csv(comparison: &Comparison, caveats: &[String]) -> Table {
    let cells: Vec<Cell<'_>> = comparison.cases.iter().flat_map(|case| cells(comparison, case)).flatten().collect();
    let mut columns = TableBuilder::new(&cells);
    columns.right("n", |cell| cell.case.n);
    columns.left("work", |cell| Some(&cell.case.method));
    columns.right("threads", |cell| Some(cell.case.threads_cell()));
    columns.left("run", |cell| Some(&cell.run.name));
    columns.number("median_seconds", 6, |cell| cell.row.seconds());
    columns.number("score", 3, |cell| cell.row.score());
    columns.number("spread", 4, |cell| cell.row.measure?.spread);
    columns.number("speed_ratio", 4, |cell| cell.speed_ratio);
    columns.number("uncertainty", 4, Cell::uncertainty);
    columns.right("threads_used", |cell| cell.row.subject.threads);
    columns.left("simd", |cell| cell.row.subject.simd.as_ref());
    columns.right("plan", |cell| cell.row.subject.plan);
    columns.left("date", |cell| cell.run.results.record.date.as_ref());
    columns.left("warnings", |_| Some(caveats.join(" | ")));
    columns.number("change", 4, |cell| Some(cell.row.change?.growth));
    columns.left("verdict", |cell| cell.row.verdict());
    columns.number("relative", 3, |cell| cell.row.relative);
    columns.left("checked", |cell| cell.row.checked);
    columns.left("gate", |_| comparison.gate.as_ref().map(Gate::name));
    columns.table
}

fn json(comparison: &Comparison, caveats: &[String]) -> serde_json::Value {
    let run = |Run { name, path, results: Results { record, .. } }: &Run| {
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
            "median_seconds": cell.row.seconds(),
            "score": cell.row.score(),
            "spread": cell.row.measure.and_then(|measure| measure.spread),
            "speed_ratio": cell.speed_ratio,
            "uncertainty": cell.uncertainty(),
            "threads_used": cell.row.subject.threads,
            "simd": cell.row.subject.simd,
            "plan": cell.row.subject.plan,
            "change": cell.row.change.map(|change| change.growth),
            "verdict": cell.row.verdict(),
            "relative": cell.row.relative,
            "checked": cell.row.checked,
        })
    };
    let case = |case: &Case| {
        let results: Vec<_> = cells(comparison, case).map(|cell| cell.map(result)).collect();
        json!({ "n": case.n, "work": case.method, "threads": case.threads_cell(), "results": results })
    };
    json!({
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "runs": comparison.runs.iter().map(run).collect::<Vec<_>>(),
        "cases": comparison.cases.iter().map(case).collect::<Vec<_>>(),
        "tolerance": comparison.tolerance,
        "gate": comparison.gate.as_ref().map(Gate::name),
        "warnings": caveats,
    })
}

/// A group of bars for each method and thread count. Of its sizes, that is the largest that the most runs have.
pub(super) fn chart(comparison: &Comparison) -> String {
    let cases = comparison.cases.iter().filter(|case| case.rows[0].is_some());
    let kinds = grouped(cases.map(|case| ((&case.method, case.threads_cell()), case)));
    let breadth = |case: &&&Case| (case.rows.iter().flatten().count(), case.n);
    let chosen = kinds.iter().filter_map(|(_, cases)| cases.iter().max_by_key(breadth));
    let bar = |cell: &Cell<'_>| {
        let mut text = cell.row.value_text();
        if let Some(verdict) = cell.row.verdict() {
            text = format!("{text} ({}) {verdict}", cell.ratio_text()?);
        }
        let label = cell.marked(&cell.run.name);
        Some(Bar { label, series: cell.number, length: cell.speed_ratio?, uncertainty: cell.uncertainty(), text })
    };
    let group = |&case| Group {
        heading: Some(Case::description(case)),
        bars: ranked(comparison, case).iter().filter_map(bar).collect(),
    };
    let title = format!("Speed compared with {}", comparison.runs[0].name);
    let gate = comparison.gate.as_ref().map(|gate| gate.note() + ". ").unwrap_or_default();
    let subtitle = gate + "Whiskers show the uncertainty of each ratio.";
    let titles = notes::chart_titles(&title, &subtitle, &caveats::all(comparison));
    bar_chart::svg(&titles, "times as fast; longer is faster", &chosen.map(group).collect::<Vec<_>>())
}
