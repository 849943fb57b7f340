//! The results of a benchmark as charts. Where its rows are too few for lines, a chart has bars.

use super::gate::Gate;
use super::results::Results;
use super::row::ResultRow;
use super::subject::Subject;
use super::{distinct, grouped, notes, score};
use crate::output::bar_chart::{self, Bar, Group};
use crate::output::chart::Titles;
use crate::output::line_chart::{Line, LineChart, Scale};
use crate::output::units;

/// Median time against n, at the fewest and the most threads. For a single size, a bar for each row.
pub(super) fn time(results: &Results) -> String {
    let threads = || results.timed().filter_map(|row| row.subject.threads);
    let ends = [None, threads().min(), threads().max()];
    let rows = || results.timed().filter(|row| ends.contains(&row.subject.threads));
    let titles = titles(results, "Time to count all solutions");
    if distinct(rows().map(|row| row.subject.n)).len() < 2 {
        let longest = results.timed().filter_map(ResultRow::seconds).fold(0.0, f64::max);
        let (unit_seconds, unit) = units::decimal_time_unit(longest);
        let groups = bars(results, |median, _| (median / unit_seconds, units::time(median)));
        return bar_chart::svg(&titles, &format!("median time in {unit}; shorter is faster"), &groups);
    }
    let shown = results.shown();
    let line = |(series, rows): (Subject, Vec<&ResultRow>)| {
        let points = rows.iter().filter_map(|row| Some((row.subject.n, row.seconds()?))).collect();
        Line { label: series.method_and_threads(shown), points }
    };
    let by_series = grouped(rows().map(|row| (Subject { n: 0, ..row.subject.clone() }, row)));
    let lines = by_series.into_iter().map(line).collect();
    let (x_title, y_title) = ("board size n", "median time (log scale)");
    LineChart { titles, x_title, y_title, scale: Scale::Time, lines }.to_svg()
}

/// Speed-up against threads. For a single thread count, the methods against each other.
pub(super) fn speed_up(results: &Results) -> String {
    scaling(results, Scale::SpeedUp, "speed-up").unwrap_or_else(|| {
        let groups = bars(results, |median, slowest| (slowest / median, units::three_figures(slowest / median) + "×"));
        bar_chart::svg(&titles(results, "Speed-up over the slowest method"), "times as fast; longer is faster", &groups)
    })
}

pub(super) fn efficiency(results: &Results) -> String {
    scaling(results, Scale::Efficiency, "efficiency").unwrap_or_else(|| {
        let title = "Parallel efficiency needs two thread counts, as in --threads 1,max";
        titles(results, title).picture(0, &[], |_| Ok(()))
    })
}

/// A line for each method at each size, measured from the fewest threads. `None` if no line would have two points.
fn scaling(results: &Results, scale: Scale, quantity: &str) -> Option<String> {
    let fewest = results.timed().filter_map(|row| row.subject.threads).min()?;
    let shown = results.shown();
    let points = results.timed().filter_map(|row| {
        Some((Subject { threads: None, ..row.subject.clone() }, (row.subject.threads?, row.seconds()?)))
    });
    let line = |(series, points): (Subject, Vec<(usize, f64)>)| {
        let &(_, base) = points.iter().find(|&&(threads, _)| threads == fewest && points.len() > 1)?;
        let ideal = |threads| if scale == Scale::Efficiency { threads as f64 / fewest as f64 } else { 1.0 };
        let points = points.iter().map(|&(threads, median)| (threads, base / median / ideal(threads))).collect();
        Some((series.method(shown), Line { label: format!("{}, n = {}", series.method(shown), series.n), points }))
    };
    let by_method = grouped(grouped(points).into_iter().filter_map(line));
    let lines: Vec<_> = by_method.into_iter().flat_map(|(_, lines)| lines).collect();
    let titles = titles(results, &format!("Parallel {quantity}"));
    let y_title = &format!("{quantity}, compared with {}", units::plural(fewest, "thread"));
    (!lines.is_empty()).then(|| LineChart { titles, x_title: "threads", y_title, scale, lines }.to_svg())
}

pub(super) fn score(results: &Results) -> String {
    let titles = titles(results, &format!("Score, version {}", score::VERSION));
    let groups = bars(results, |score, _| (score, units::three_figures(score)));
    bar_chart::svg(&titles, "millions of solutions a second; longer is faster", &groups)
}

fn titles(Results { record, gate, .. }: &Results, title: &str) -> Titles {
    let version = format!("queens {}", record.queens_version);
    let day = record.date.as_deref().and_then(|date| date.split('T').next());
    let gate = gate.as_ref().map(Gate::note);
    let parts = [gate.as_deref(), record.label.as_deref(), Some(&record.machine.model), Some(&version), day];
    notes::chart_titles(title, &parts.into_iter().flatten().collect::<Vec<_>>().join(", "), &record.warnings)
}

/// A group for each size, with a bar for each row in the colour of its method. `measure` turns a median or a
/// score, and the longest median of its size, into a length and its text.
fn bars(results: &Results, measure: impl Fn(f64, f64) -> (f64, String)) -> Vec<Group> {
    let shown = results.shown();
    let methods = distinct(results.timed().map(|row| row.subject.method(shown)));
    let group = |(n, rows): (usize, Vec<&ResultRow>)| {
        let longest = rows.iter().filter_map(|row| row.seconds()).fold(0.0, f64::max);
        let bar = |row: &&ResultRow| {
            let (length, text) = measure(row.measure?.value, longest);
            let series = methods.iter().position(|method| *method == row.subject.method(shown))?;
            let uncertainty = row.measure?.spread.map(|spread| spread * length);
            Some(Bar { label: row.subject.method_and_threads(shown), series, length, uncertainty, text })
        };
        let heading = results.record.score.is_none().then(|| format!("n = {n}"));
        Group { heading, bars: rows.iter().filter_map(bar).collect() }
    };
    grouped(results.timed().map(|row| (row.subject.n, row))).into_iter().map(group).collect()
}
