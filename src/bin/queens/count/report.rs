//! Prints counts, each as soon as it is known.

use queens::Count;
use serde::Serialize;

use super::stats::StatsRow;
use crate::arguments::values::TableFormat;
use crate::failure::Outcome;
use crate::output::console::{print, print_json};
use crate::output::units;

/// Counts are strings, because they outgrow the doubles of most JSON readers.
#[derive(Serialize)]
struct Row {
    n: usize,
    solutions: String,
    engine: String,
    simd: String,
    threads: usize,
    seconds: f64,
    #[serde(flatten)]
    unique: Option<UniqueRow>,
    plan: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<StatsRow>,
}

#[derive(Serialize)]
struct UniqueRow {
    unique: String,
    unique_with_8_images: String,
    unique_with_4_images: String,
    unique_with_2_images: String,
}

impl Row {
    fn new(count: &Count) -> Self {
        Self {
            n: count.n,
            solutions: count.solutions.to_string(),
            engine: count.engine.to_string(),
            simd: count.simd.to_string(),
            threads: count.threads,
            seconds: count.elapsed.as_micros() as f64 / 1e6,
            unique: count.unique.map(|unique| UniqueRow {
                unique: unique.total.to_string(),
                unique_with_8_images: unique.with_8_images.to_string(),
                unique_with_4_images: unique.with_4_images.to_string(),
                unique_with_2_images: unique.with_2_images.to_string(),
            }),
            plan: count.plan,
            stats: count.stats.as_ref().map(StatsRow::new),
        }
    }

    /// The names and values of a table's columns. None can hold a character that needs quoting.
    fn columns(self) -> (Vec<&'static str>, Vec<String>) {
        let always = [
            ("n", self.n.to_string()),
            ("solutions", self.solutions),
            ("engine", self.engine),
            ("simd", self.simd),
            ("threads", self.threads.to_string()),
            ("seconds", format!("{:.6}", self.seconds)),
        ];
        always.into_iter().chain(self.unique.map(|row| ("unique", row.unique))).unzip()
    }
}

pub(super) struct Report {
    format: TableFormat,
    sizes: usize,
    has_header: bool,
}

impl Report {
    pub(super) fn new(format: TableFormat, sizes: usize) -> Self {
        Self { format, sizes, has_header: false }
    }

    pub(super) fn print(&mut self, count: &Count) -> Outcome {
        let answer = count.unique.map_or(count.solutions, |unique| unique.total);
        let (open, separator, close) = match self.format {
            TableFormat::Text if self.sizes == 1 => return print(answer),
            TableFormat::Text => return print(format_args!("{} {answer}", count.n)),
            TableFormat::Json => return print_json(&Row::new(count)),
            TableFormat::Csv => ("", ",", ""),
            TableFormat::Markdown => ("| ", " | ", " |"),
        };
        let (names, values) = Row::new(count).columns();
        if !std::mem::replace(&mut self.has_header, true) {
            print(format_args!("{open}{}{close}", names.join(separator)))?;
            if self.format == TableFormat::Markdown {
                print(format_args!("|--:|--:|---|---|{}", "--:|".repeat(names.len() - 4)))?;
            }
        }
        print(format_args!("{open}{}{close}", values.join(separator)))
    }
}

/// The line on stderr that says what ran.
pub(super) fn summary(count: &Count, noun: &str) -> String {
    let Count { n, engine, simd, .. } = count;
    let (solutions, threads) = (units::plural(count.solutions, noun), units::plural(count.threads, "thread"));
    let unique = count.unique.map(|unique| format!(", {} unique,", unique.total)).unwrap_or_default();
    let time = units::time(count.elapsed.as_secs_f64());
    format!("n = {n}: {solutions}{unique} in {time} ({engine} engine, {simd}, {threads})")
}
