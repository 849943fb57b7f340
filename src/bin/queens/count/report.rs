//! Prints counts, each as soon as it is known.

use queens::{Board, Count, Unique, Verification};
use serde::Serialize;

use super::stats::StatsRecord;
use crate::arguments::values::TableFormat;
use crate::failure::Outcome;
use crate::output::console::{print, print_json, with_stdout};
use crate::output::table::{self, Column};
use crate::output::units;

/// Counts are strings, because they outgrow the doubles of most JSON readers.
#[derive(Serialize)]
struct CountRecord {
    n: usize,
    solutions: String,
    engine: String,
    simd: String,
    threads: usize,
    seconds: f64,
    #[serde(flatten)]
    unique: Option<UniqueRecord>,
    plan: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    verified_by: Option<VerificationRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<StatsRecord>,
    #[serde(flatten)]
    board: Option<BoardRecord>,
}

/// What a count of completions started from.
#[derive(Clone, Copy, Serialize)]
struct BoardRecord {
    queens: usize,
    blocked: usize,
}

#[derive(Serialize)]
struct VerificationRecord {
    engine: String,
    plan: u32,
    solutions: String,
}

/// The count up to rotation and reflection, as `count` and `merge` give it in JSON.
#[derive(Serialize)]
pub(crate) struct UniqueRecord {
    pub(crate) unique: String,
    unique_with_8_images: String,
    unique_with_4_images: String,
    unique_with_2_images: String,
}

impl UniqueRecord {
    pub(crate) fn new(unique: Unique) -> Self {
        Self {
            unique: unique.total.to_string(),
            unique_with_8_images: unique.with_8_images.to_string(),
            unique_with_4_images: unique.with_4_images.to_string(),
            unique_with_2_images: unique.with_2_images.to_string(),
        }
    }
}

impl CountRecord {
    fn new(count: &Count, board: Option<BoardRecord>) -> Self {
        Self {
            board,
            n: count.n,
            solutions: count.solutions.to_string(),
            engine: count.engine.to_string(),
            simd: count.simd.to_string(),
            threads: count.threads,
            seconds: count.elapsed.as_micros() as f64 / 1e6,
            unique: count.unique.map(UniqueRecord::new),
            plan: count.plan,
            verified_by: count.verified_by.map(|second| VerificationRecord {
                engine: second.engine.to_string(),
                plan: second.plan,
                solutions: second.solutions.to_string(),
            }),
            stats: count.stats.as_ref().map(StatsRecord::new),
        }
    }

    /// A table's columns, and this row's cells in them.
    fn cells(self) -> (Vec<Column>, Vec<String>) {
        let always = [
            (Column::Right("n"), self.n.to_string()),
            (Column::Right("solutions"), self.solutions),
            (Column::Left("engine"), self.engine),
            (Column::Left("simd"), self.simd),
            (Column::Right("threads"), self.threads.to_string()),
            (Column::Right("seconds"), format!("{:.6}", self.seconds)),
        ];
        always.into_iter().chain(self.unique.map(|row| (Column::Right("unique"), row.unique))).unzip()
    }
}

pub(super) struct Report {
    format: TableFormat,
    sizes: usize,
    board: Option<BoardRecord>,
    has_header: bool,
}

impl Report {
    pub(super) fn new(format: TableFormat, sizes: usize, board: Option<&Board>) -> Self {
        let board = board.map(|board| BoardRecord { queens: board.queen_count(), blocked: board.blocked_count() });
        Self { format, sizes, board, has_header: false }
    }

    pub(super) fn print(&mut self, count: &Count) -> Outcome {
        let answer = count.unique.map_or(count.solutions, |unique| unique.total);
        let (columns, cells) = CountRecord::new(count, self.board).cells();
        let (header, row) = match self.format {
            TableFormat::Text if self.sizes == 1 => return print(answer),
            TableFormat::Text => return print(format_args!("{} {answer}", count.n)),
            TableFormat::Json => return print_json(&CountRecord::new(count, self.board)),
            TableFormat::Csv => (table::csv_header(&columns), table::csv_row(cells)),
            TableFormat::Markdown => (table::markdown_header(&columns), table::markdown_row(cells)),
        };
        let header = if std::mem::replace(&mut self.has_header, true) { "" } else { &header };
        with_stdout(|stdout| write!(stdout, "{header}{row}"))
    }
}

/// The line on stderr that says what ran.
pub(super) fn summary(count: &Count, noun: &str) -> String {
    let Count { n, engine, simd, .. } = count;
    let solutions = units::plural(count.solutions, noun);
    let threads = units::plural(count.threads, "thread");
    let unique = count.unique.map(|unique| format!(", {} unique,", unique.total)).unwrap_or_default();
    let time = units::time(count.elapsed.as_secs_f64());
    format!("n = {n}: {solutions}{unique} in {time} ({engine} engine, {simd}, {threads})")
}

/// The line on stderr that says how the count was verified.
pub(super) fn verification(count: &Count, second: &Verification, is_empty_board: bool) -> String {
    let time = units::time(second.elapsed.as_secs_f64());
    let plan = if second.engine == count.engine { format!("plan {} of ", second.plan) } else { String::new() };
    let identity = if is_empty_board && count.n >= 2 { ", and the mod-8 identity holds" } else { "" };
    format!("n = {}: verified in {time}: {plan}the {} engine agrees{identity}", count.n, second.engine)
}
