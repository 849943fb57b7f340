//! The lines beside a table that say what ran where and when, so that the table can stand alone.

use queens::Counter;

use super::distinct;
use super::record::{Record, Status};
use super::subject::{Shown, Subject};
use crate::arguments::values::TableFormat;
use crate::output::chart::Titles;
use crate::output::table::{Table, markdown_text, one_line};
use crate::output::units;

/// Text is kept within the width of a plain terminal.
pub(super) const TEXT_WIDTH: usize = 80;

pub(super) fn machine(record: &Record) -> String {
    let machine = &record.machine;
    let mut facts = vec![
        record.cpu(),
        units::plural(machine.cores, "core"),
        format!("{} ({} usable)", units::plural(machine.threads, "thread"), machine.usable_threads),
    ];
    facts.extend(machine.quota.map(|quota| format!("a quota of {quota:.2} CPUs")));
    facts.extend(machine.governor.iter().map(|governor| format!("{governor} governor")));
    facts.push(machine.os.clone());
    facts.join(", ")
}

/// The build of the program, and the vector levels that ran.
pub(super) fn program(record: &Record) -> String {
    let subjects = || record.rows.iter().map(|row| &row.subject);
    let levels = subjects().filter_map(|subject| subject.simd.clone());
    let mut facts = vec![format!("queens {}", record.queens_version), record.compiler.clone()];
    facts.extend(distinct(levels.chain(record.score.iter().map(|score| score.simd.clone()))));
    // Times of an older plan must not pass for this release's best. Which was the newest in another is not known.
    if record.queens_version == env!("CARGO_PKG_VERSION") && !Shown::among(subjects()).plan {
        facts.extend(distinct(subjects().filter_map(older_plan)));
    }
    facts.join(", ")
}

fn older_plan(subject: &Subject) -> Option<String> {
    let newest = Counter::new(subject.n).engine(subject.engine.parse().ok()?).settings().ok()?.plan;
    subject.plan.filter(|&plan| plan < newest).map(|plan| format!("{} with its older plan {plan}", subject.engine))
}

/// Everything but the warnings.
pub(super) fn heading(record: &Record) -> Vec<String> {
    let title: Vec<&str> = [&record.label, &record.date].into_iter().flatten().map(String::as_str).collect();
    let mut lines: Vec<String> = (!title.is_empty()).then(|| title.join(", ")).into_iter().collect();
    lines.extend([machine(record), program(record)]);
    let has_unchecked = record.rows.iter().any(|row| row.checked == Some(false) || row.status == Status::Ambiguous);
    lines.push(match &record.score {
        Some(score) => format!("Score version {}, in millions of solutions a second; higher is faster", score.version),
        None => format!(
            "Wall time of {}, in interleaved runs after a warm-up{}",
            record.what_is_timed(),
            if has_unchecked { "" } else { ", with every count checked" }
        ),
    });
    let rivals = record.rows.iter().filter_map(|row| Some((row.subject.name.as_ref()?, row.subject.command.as_ref()?)));
    lines.extend(distinct(rivals).into_iter().map(|(name, command)| format!("{name} is the command: {command}")));
    lines
}

/// Tables with their notes. Text has the heading above them, Markdown has it below, and CSV has no place for notes.
pub(super) fn around(
    heading: &[String],
    tables: &[Table],
    mut below: Vec<String>,
    warnings: &[String],
    format: TableFormat,
) -> String {
    below.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
    let joined = |show: fn(&Table) -> String| tables.iter().map(show).collect::<Vec<_>>().join("\n");
    match format {
        TableFormat::Csv => joined(Table::csv),
        TableFormat::Markdown => {
            let items: String = heading.iter().chain(&below).map(|note| format!("- {}\n", list_item(note))).collect();
            format!("{}\n{items}", joined(Table::markdown))
        }
        _ => {
            let wrap = |notes: &[String]| notes.iter().map(|note| wrapped(note)).collect::<String>();
            let gap = if below.is_empty() { "" } else { "\n" };
            format!("{}\n{}{gap}{}", wrap(heading), joined(|table| table.text() + "\n"), wrap(&below))
        }
    }
}

/// A chart may be shown without its table, so it has the first few warnings too, without their remedies.
pub(super) fn chart_titles(title: &str, subtitle: &str, warnings: &[String]) -> Titles {
    const MOST_WARNINGS: usize = 5;
    let fact = |warning: &String| wrapped(&format!("Warning: {}", warning.split("; ").next().unwrap_or_default()));
    let facts: String = warnings.iter().take(MOST_WARNINGS).map(fact).collect();
    let mut notes: Vec<_> = [subtitle].into_iter().chain(facts.lines()).map(str::to_owned).collect();
    if let Some(more @ 1..) = warnings.len().checked_sub(MOST_WARNINGS) {
        notes.push(format!("See the table for {}", units::plural(more, "more warning")));
    }
    Titles { title: title.to_owned(), notes }
}

/// At the start of a list item, Markdown would also take `#`, `-`, `+` or `1.` for markup.
fn list_item(note: &str) -> String {
    let text = markdown_text(note.trim_start());
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let markup: &[char] = if digits.is_empty() { &['#', '-', '+'] } else { &['.', ')'] };
    if rest.starts_with(markup) { format!("{digits}\\{rest}") } else { text }
}

/// A note broken into lines, with all but the first indented.
fn wrapped(note: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(note).split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < TEXT_WIDTH => line.extend([" ", word]),
            Some(_) => lines.push(format!("  {word}")),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}
