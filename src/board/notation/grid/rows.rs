//! Cuts a text into the rows of a grid, and takes off the numbers that label them.

use super::MAX_SIZE;
use super::cells::{self, BARS};
use crate::board::notation::error::{Fault, Parsed};
use crate::board::notation::text::{CLOSERS, OPENERS, is_quote, lines, range_of};

/// Room for the largest grid with a ruled line between its rows. One more shows that a text has too many.
const MAX_LINES: usize = 2 * MAX_SIZE + 8;

/// The rows, with any ruled lines that could be rows still among them.
pub(super) fn split(text: &str) -> Parsed<Vec<&str>> {
    let strings = enclosed(text, is_quote, is_quote);
    let arrays = enclosed(text, |symbol| OPENERS.contains(&symbol), |symbol| CLOSERS.contains(&symbol));
    let holds_squares = |part: &&str| cells::written(part).nth(1).is_some() || part.contains([',', '\'', '"']);
    let parts = [strings, arrays].into_iter().find(|parts| parts.iter().any(holds_squares));
    let whole = match parts {
        Some(parts) => {
            check_nothing_outside(text, &parts)?;
            match parts[..] {
                [only] => only,
                _ => return Ok(parts),
            }
        }
        None => text,
    };
    let rows: Vec<&str> =
        lines(whole).filter(|line| !line.trim_matches(' ').is_empty() && !is_border(line)).take(MAX_LINES).collect();
    Ok(match rows[..] {
        [line] => split_line(line),
        _ => without_labels(rows),
    })
}

/// The innermost stretches between an opening and a closing mark.
fn enclosed(text: &str, opens: impl Fn(char) -> bool, closes: impl Fn(char) -> bool) -> Vec<&str> {
    let mut start = None;
    let parts = text.char_indices().filter_map(|(position, symbol)| match start {
        Some(from) if closes(symbol) => start.take().map(|_| &text[from..position]),
        _ => {
            start = if opens(symbol) { Some(position + symbol.len_utf8()) } else { start };
            None
        }
    });
    parts.take(MAX_LINES).collect()
}

fn check_nothing_outside(text: &str, parts: &[&str]) -> Parsed<()> {
    let ranges = || parts.iter().map(|part| range_of(part, text));
    let ends = ranges().map(|range| range.start).chain((parts.len() < MAX_LINES).then_some(text.len()));
    let gaps =
        std::iter::once(0).chain(ranges().map(|range| range.end)).zip(ends).map(|(start, end)| &text[start..end]);
    match gaps.flat_map(lines).filter(|line| !is_rule(line)).flat_map(cells::words).next() {
        Some(word) => Err(Fault::quoting(word, "stands outside the rows: is a bracket or a quote missing?")),
        None => Ok(()),
    }
}

/// Splits `.Q../...Q/Q.../..Q.`, MATLAB's `0 1; 1 0` and their like.
fn split_line(line: &str) -> Vec<&str> {
    let split = |mark| line.split(mark).filter(|part| !part.trim().is_empty()).take(MAX_LINES).collect::<Vec<_>>();
    let is_square = |parts: &Vec<&str>| parts.len() > 1 && cells::written(parts[0]).count() == parts.len();
    if line.contains('/') {
        split('/')
    } else {
        [';', '|', ',', ' '].into_iter().map(split).find(is_square).unwrap_or(vec![line])
    }
}

/// Whether the line is drawn with strokes alone. It is a row only if it is as wide as the others.
pub(super) fn is_rule(line: &str) -> bool {
    line.chars().all(|symbol| "-_#:–—".contains(symbol) || is_corner(symbol) || cells::is_gap(symbol))
}

/// Whether the line is a rule with a stroke that is no square.
fn is_border(line: &str) -> bool {
    line.contains(|symbol| symbol == ':' || is_corner(symbol)) && is_rule(line)
}

fn is_corner(symbol: char) -> bool {
    matches!(symbol, '+' | '=' | '*' | '~' | '‾' | '¯' | '\u{2500}'..='\u{257f}') && !BARS.contains(&symbol)
}

/// Takes off a line of column numbers above or below, and row numbers to the left or right.
fn without_labels(mut rows: Vec<&str>) -> Vec<&str> {
    // In a matrix, two rows that start with 0 and 1 are not numbered.
    let fewest = if rows.iter().any(|row| row.contains(cells::QUEENS) || row.contains("..") || row.contains(". .")) {
        2
    } else {
        3
    };
    let is_heading = |line: &&str| count_by_one(cells::words(line), fewest);
    if rows.first().is_some_and(is_heading) {
        rows.remove(0);
    }
    rows.pop_if(|line| is_heading(line));
    // The size, on a line of its own above the grid.
    if rows.len() > 2 && rows[0].trim() == (rows.len() - 1).to_string() {
        rows.remove(0);
    }
    for from_left in [true, false] {
        let label = |row| if from_left { cells::words(row).next() } else { cells::words(row).next_back() };
        if !count_by_one(rows.iter().filter(|row| !is_rule(row)).filter_map(|row| label(row)), fewest) {
            continue;
        }
        for row in rows.iter_mut().filter(|row| !is_rule(row)) {
            let Some(range) = label(row).map(|label| range_of(label, row)) else { continue };
            // A spreadsheet's label has a cell of its own.
            *row = match from_left {
                true => Some(row[range.end..].trim_start_matches('"'))
                    .map(|rest| rest.strip_prefix([',', ';', '\t']).unwrap_or(rest)),
                false => Some(row[..range.start].trim_end_matches('"'))
                    .map(|rest| rest.strip_suffix([',', ';', '\t']).unwrap_or(rest)),
            }
            .unwrap_or(row);
        }
    }
    rows
}

/// Whether the words are at least `fewest` numbers that count up from 0 or 1, or down to it.
fn count_by_one<'a>(words: impl Iterator<Item = &'a str>, fewest: usize) -> bool {
    let number = |word: &str| {
        word.trim_end_matches([':', '.'])
            .parse::<usize>()
            .ok()
            .filter(|_| word.len() == 1 || !word.starts_with('0') || word == "0:")
    };
    let Some(mut numbers) = words.take(MAX_LINES).map(number).collect::<Option<Vec<_>>>() else { return false };
    if numbers.first() > numbers.last() {
        numbers.reverse();
    }
    numbers.len() >= fewest && numbers[0] <= 1 && numbers.iter().copied().eq(numbers[0]..numbers[0] + numbers.len())
}
