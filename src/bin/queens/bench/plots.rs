//! A record as charts. Where its rows are too few for lines, a chart has bars.

use super::distinct;
use super::record::{Record, Timing};
use super::score::{Figure, Score};
use super::subject::Subject;
use crate::output::bar_chart::{Bar, BarChart, Group};
use crate::output::chart::Titles;
use crate::output::line_chart::{Line, LineChart, Scale};
use crate::output::units;

/// Median time against n, at the fewest and the most threads. For a single size, a bar for each row.
pub(super) fn time(record: &Record) -> String {
    let threads = || record.timed_rows().filter_map(|row| row.subject.threads);
    let ends = [None, threads().min(), threads().max()];
    let rows: Vec<&Timing> = record.timed_rows().filter(|row| ends.contains(&row.subject.threads)).collect();
    if distinct(rows.iter().map(|row| row.subject.n)).len() < 2 {
        return time_bars(record);
    }
    let shown = record.shown();
    let line = |series: Subject| {
        let of_series = rows.iter().filter(|row| Subject { n: 0, ..row.subject.clone() } == series);
        line(series.method_and_threads(shown), of_series.filter_map(|row| Some((row.subject.n, row.summary()?.median))))
    };
    LineChart {
        titles: titles(record, "Time to count all solutions".to_owned()),
        x_title: "board size n".to_owned(),
        y_title: "median time (log scale)".to_owned(),
        scale: Scale::Time,
        lines: distinct(rows.iter().map(|row| Subject { n: 0, ..row.subject.clone() })).into_iter().map(line).collect(),
    }
    .to_svg()
}

fn time_bars(record: &Record) -> String {
    let rows: Vec<&Timing> = record.timed_rows().collect();
    let (unit_seconds, unit) = units::decimal_time_unit(longest_median(&rows));
    let size = rows.first().map(|row| format!(" for n = {}", row.subject.n)).unwrap_or_default();
    BarChart {
        titles: titles(record, format!("Time to count all solutions{size}")),
        axis: format!("median time in {unit}; shorter is faster"),
        groups: bars(record, &rows, |median| (median / unit_seconds, units::time(median))),
    }
    .to_svg()
}

/// Speed-up against threads, at each method's largest size. For a single thread count, the methods against each other.
pub(super) fn speed_up(record: &Record) -> String {
    let fewest = record.timed_rows().filter_map(|row| row.subject.threads).min().unwrap_or(1);
    let gains = || {
        let has_gain =
            |row: &&Timing| row.subject.threads > Some(fewest) && record.speed_up_over(fewest, row).is_some();
        record.timed_rows().filter(has_gain)
    };
    let shown = record.shown();
    let line = |method: Subject| {
        let n = gains().filter(|row| method_of(row) == method).map(|row| row.subject.n).max()?;
        let rows = record.timed_rows().filter(|row| method_of(row) == method && row.subject.n == n);
        let points = rows.filter_map(|row| Some((row.subject.threads?, record.speed_up_over(fewest, row)?)));
        Some(line(format!("{}, n = {n}", method.method(shown)), points))
    };
    let lines: Vec<Line> = distinct(gains().map(method_of)).into_iter().filter_map(line).collect();
    if lines.is_empty() {
        return speed_up_bars(record);
    }
    LineChart {
        titles: titles(record, "Parallel speed-up".to_owned()),
        x_title: "threads".to_owned(),
        y_title: format!("speed-up over {}", units::plural(fewest, "thread")),
        scale: Scale::SpeedUp,
        lines,
    }
    .to_svg()
}

fn speed_up_bars(record: &Record) -> String {
    let rows_of = |n: usize| record.timed_rows().filter(move |row| row.subject.n == n);
    let fullest = record.timed_rows().map(|row| row.subject.n).max_by_key(|&n| (rows_of(n).count(), n));
    let rows: Vec<&Timing> = fullest.into_iter().flat_map(rows_of).collect();
    let slowest = longest_median(&rows);
    BarChart {
        titles: titles(
            record,
            format!("Speed-up over the slowest method{}", fullest.map(|n| format!(" for n = {n}")).unwrap_or_default()),
        ),
        axis: "times as fast; longer is faster".to_owned(),
        groups: bars(record, &rows, |median| (slowest / median, units::three_figures(slowest / median) + "×")),
    }
    .to_svg()
}

pub(super) fn score(record: &Record) -> String {
    let bar = |(series, figure): (usize, Figure)| Bar {
        label: format!("{}, {}", figure.name, units::plural(figure.threads, "thread")),
        series,
        length: figure.score,
        uncertainty: figure.spread.map(|spread| spread * figure.score),
        text: units::three_figures(figure.score),
    };
    let bars = record.score.iter().flat_map(Score::figures).enumerate().map(bar).collect();
    BarChart {
        titles: titles(
            record,
            format!("Score{}", record.score.as_ref().map(|it| format!(", version {}", it.version)).unwrap_or_default()),
        ),
        axis: "millions of solutions a second; longer is faster".to_owned(),
        groups: vec![Group { heading: None, bars }],
    }
    .to_svg()
}

fn titles(record: &Record, title: String) -> Titles {
    let version = format!("queens {}", record.queens_version);
    let day = record.date.as_deref().and_then(|date| date.split('T').next());
    let parts = [record.label.as_deref(), Some(&record.machine.model), Some(&version), day];
    Titles { title, notes: vec![parts.into_iter().flatten().collect::<Vec<_>>().join(", ")] }
}

/// A row's subject, without its size and threads.
fn method_of(row: &Timing) -> Subject {
    Subject { n: 0, threads: None, ..row.subject.clone() }
}

fn longest_median(rows: &[&Timing]) -> f64 {
    rows.iter().filter_map(|row| row.summary()).map(|summary| summary.median).fold(0.0, f64::max)
}

fn line(label: String, points: impl Iterator<Item = (usize, f64)>) -> Line {
    let mut points: Vec<_> = points.map(|(x, y)| (x as i32, y)).collect();
    points.sort_by_key(|&(x, _)| x);
    Line { label, points }
}

/// A bar for each row, in the colour of its method. `measure` turns a median into a length and its text.
fn bars(record: &Record, rows: &[&Timing], measure: impl Fn(f64) -> (f64, String)) -> Vec<Group> {
    let methods = distinct(record.timed_rows().map(method_of));
    let shown = record.shown();
    let bar = |row: &&Timing| {
        let (length, text) = measure(row.summary()?.median);
        Some(Bar {
            label: row.subject.method_and_threads(shown),
            series: methods.iter().position(|method| *method == method_of(row))?,
            length,
            uncertainty: row.spread().map(|spread| spread * length),
            text,
        })
    };
    vec![Group { heading: None, bars: rows.iter().filter_map(bar).collect() }]
}
