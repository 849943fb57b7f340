//! The lines beside a table that say what ran where and when, so that the table can stand alone.

use super::distinct;
use super::record::Record;
use crate::output::table::{markdown_text, one_line};
use crate::output::units;

/// Text is kept within the width of a plain terminal.
pub(super) const TEXT_WIDTH: usize = 80;

pub(super) fn machine(record: &Record) -> String {
    let machine = &record.machine;
    let mut facts = vec![
        machine.model.clone(),
        units::plural(machine.cores, "core"),
        format!("{} ({} usable)", units::plural(machine.threads, "thread"), machine.usable_threads),
    ];
    facts.extend(machine.quota.map(|quota| format!("a quota of {quota:.2} CPUs")));
    facts.extend(machine.governor.iter().map(|governor| format!("{governor} governor")));
    facts.push(machine.os.clone());
    facts.join(", ")
}

/// The build of the program, the vector levels that ran, and their plan if they share one other than the first.
pub(super) fn program(record: &Record) -> String {
    let subjects = || record.rows.iter().map(|row| &row.subject);
    let levels = subjects().filter_map(|subject| subject.simd.clone());
    let later_plan = subjects().find_map(|subject| subject.plan).filter(|&plan| plan > 1 && !record.shown().plan);
    let mut facts = vec![
        format!("queens {}", record.queens_version),
        format!("workload {}", record.workload_version),
        record.compiler.clone(),
    ];
    facts.extend(distinct(levels.chain(record.score.iter().map(|score| score.simd.clone()))));
    facts.extend(later_plan.map(|plan| format!("plan {plan}")));
    facts.join(", ")
}

/// Everything but the warnings.
pub(super) fn heading(record: &Record) -> Vec<String> {
    let title: Vec<&str> = [&record.label, &record.date].into_iter().flatten().map(String::as_str).collect();
    let mut lines: Vec<String> = (!title.is_empty()).then(|| title.join(", ")).into_iter().collect();
    lines.extend([machine(record), program(record)]);
    lines.push(match &record.score {
        Some(score) => format!("Score version {}, in millions of solutions a second; higher is faster", score.version),
        None => format!(
            "Wall time of {}, in interleaved runs after a warm-up, with every count checked{}",
            record.what_is_timed(),
            if record.complete { "" } else { "; stopped early" }
        ),
    });
    let rivals = record.rows.iter().filter_map(|row| Some((row.subject.name.as_ref()?, row.subject.command.as_ref()?)));
    lines.extend(distinct(rivals).into_iter().map(|(name, command)| format!("{name} is the command: {command}")));
    lines
}

pub(super) fn warning_lines(warnings: &[String]) -> Vec<String> {
    warnings.iter().map(|warning| format!("Warning: {warning}")).collect()
}

/// Notes above a table, and notes below it.
pub(super) fn around_text(above: &[String], table: &str, below: &[String]) -> String {
    let wrap = |notes: &[String]| notes.iter().map(|note| wrapped(note)).collect::<String>();
    let gap = if below.is_empty() { "" } else { "\n" };
    format!("{}\n{table}\n{gap}{}", wrap(above), wrap(below))
}

/// A table, and a list of notes below it.
pub(super) fn below_markdown(table: &str, notes: &[String]) -> String {
    let items: String = notes.iter().map(|note| format!("- {}\n", list_item(note))).collect();
    format!("{table}\n{items}")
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
