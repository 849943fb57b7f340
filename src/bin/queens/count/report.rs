//! A finished count in each format, and the notes on it.

use std::time::Duration;

use queens::{Board, Count, Stats, Unique, Verification};
use serde_json::json;

use crate::arguments::values::TableFormat;
use crate::output::json::Object;
use crate::output::table::{Table, TableBuilder};
use crate::output::units;

/// The result for stdout, of the count at this `place` among so many `sizes`. `board` is that of `--from`.
pub(super) fn result(count: &Count, board: Option<&Board>, format: TableFormat, place: usize, sizes: usize) -> String {
    let answer = count.unique.map_or(count.solutions, |unique| unique.total);
    let table = match format {
        TableFormat::Text if sizes == 1 => return answer.to_string(),
        TableFormat::Text => return format!("{} {answer}", count.n),
        TableFormat::Json => return json(count, board).to_string(),
        TableFormat::Csv => table(count).csv(),
        TableFormat::Markdown => table(count).markdown(),
    };
    // Each count is printed as soon as it is known, and only the first brings the header.
    let (header, row) = table.trim_end().rsplit_once('\n').expect("a table has a header");
    if place == 0 { format!("{header}\n{row}") } else { row.to_owned() }
}

fn seconds(count: &Count) -> f64 {
    count.elapsed.as_micros() as f64 / 1e6
}

fn table(count: &Count) -> Table {
    let mut columns = TableBuilder::new(std::slice::from_ref(count));
    columns.right("n", |count| Some(count.n));
    columns.right("solutions", |count| Some(count.solutions));
    columns.left("engine", |count| Some(count.engine));
    columns.left("simd", |count| Some(count.simd));
    columns.right("threads", |count| Some(count.threads));
    columns.number("seconds", 6, |count| Some(seconds(count)));
    columns.right("unique", |count| Some(count.unique?.total));
    columns.table.remove_empty_columns();
    columns.table
}

fn json(count: &Count, board: Option<&Board>) -> Object {
    let mut json = Object::default();
    json.add("n", count.n);
    json.add_count("solutions", count.solutions);
    json.add("engine", count.engine.to_string());
    json.add("simd", count.simd.to_string());
    json.add("threads", count.threads);
    json.add("seconds", seconds(count));
    add_unique(&mut json, count.unique);
    json.add("plan", count.plan);
    if let Some(Verification { engine, plan, solutions, .. }) = count.verified_by {
        let second = json!({ "engine": engine.to_string(), "plan": plan, "solutions": solutions.to_string() });
        json.add("verified_by", second);
    }
    if let Some(stats) = &count.stats {
        json.add_json("stats", stats_json(stats));
    }
    if let Some(board) = board {
        json.add("queens", board.queen_count());
        json.add("blocked", board.blocked_count());
    }
    json
}

fn stats_json(stats: &Stats) -> Object {
    let mut json = Object::default();
    json.add_count("units", stats.units);
    json.add("largest_unit_share", stats.largest_unit_share());
    json.add("busy_seconds", stats.busy.iter().map(Duration::as_secs_f64).collect::<Vec<_>>());
    if let Some(nodes) = stats.nodes {
        json.add_count("nodes", nodes);
    }
    json
}

/// Adds the count up to rotation and reflection, as `count` and `merge` give it.
pub(crate) fn add_unique(json: &mut Object, unique: Option<Unique>) {
    let Some(unique) = unique else { return };
    json.add_count("unique", unique.total);
    json.add_count("unique_with_8_images", unique.with_8_images);
    json.add_count("unique_with_4_images", unique.with_4_images);
    json.add_count("unique_with_2_images", unique.with_2_images);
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

/// The lines of `--stats` for stderr.
pub(super) fn stats(stats: &Stats) -> String {
    let share = 100.0 * stats.largest_unit_share();
    // Two figures, however small the share is.
    let decimals = if share > 0.0 { (1.0 - share.log10().floor()).max(1.0) as usize } else { 0 };
    let measure = if stats.nodes.is_some() { "boards visited" } else { "busy time" };
    let mut lines = vec![
        format!("  units           {}", stats.units),
        format!("  largest unit    {share:.decimals$} % of the {measure}"),
    ];
    lines.extend(stats.nodes.map(|nodes| format!("  boards visited  {nodes}")));
    for (thread, busy) in (1..).zip(&stats.busy) {
        lines.push(format!("  thread {thread:<9}busy for {}", units::time(busy.as_secs_f64())));
    }
    lines.join("\n")
}
