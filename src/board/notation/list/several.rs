//! Tells several lists from one long one.

use super::{BLANK, Column, are_distinct, column};
use crate::board::notation::choice::Context;
use crate::board::notation::error::{Fault, Parsed, Setting};
use crate::board::notation::settings::Notation;
use crate::board::notation::text::{Gap, Kind, Span};

/// The tokens of each list.
pub(super) struct Lists<'a> {
    pub(super) spans: Vec<Span<'a>>,
    /// A doubt about lines that were joined on request.
    pub(super) doubt: Option<Fault>,
}

impl<'a> From<Vec<Span<'a>>> for Lists<'a> {
    fn from(spans: Vec<Span<'a>>) -> Self {
        Self { spans, doubt: None }
    }
}

fn length(list: &Span) -> usize {
    list.entries().count()
}

fn are_several(parts: &[Span]) -> bool {
    parts.len() > 1 && parts.iter().any(|part| length(part) > 1)
}

/// Parts the tokens at brackets, or else at lines, or else as the rows of a matrix.
pub(super) fn split<'a>(span: Span<'a>, context: Context) -> Parsed<Lists<'a>> {
    let bracketed = parts(span, |gap, _| gap.has(Gap::CLOSE));
    if are_several(&bracketed) {
        return require_boards(bracketed);
    }
    let lines = parts(span, |gap, depth| gap.has(Gap::LINE) && depth == 0);
    if are_several(&lines) {
        return split_lines(span, lines, context);
    }
    let several = matrix_rows(span, context).or_else(|| are_digit_lists(&lines).then_some(lines));
    Ok(several.unwrap_or_else(|| vec![span]).into())
}

fn split_lines<'a>(span: Span<'a>, mut lines: Vec<Span<'a>>, context: Context) -> Parsed<Lists<'a>> {
    // Programs print the size on a line above their lists, and their number on a line below.
    let lone_number = |line: &Span| line.entries().next().filter(|_| length(line) == 1)?.token.number();
    let [next_line, all_other_lines] = [length(&lines[1]), length(&span) - 1].map(|length| Some(length as u64));
    let stated_size = lone_number(&lines[0]);
    let is_size_above = stated_size == next_line || stated_size == all_other_lines;
    let boards = context.earlier.boards + lines.len() as u64 - 1 - u64::from(is_size_above);
    lines.pop_if(|last| boards > 1 && lone_number(last) == Some(boards));
    if stated_size == next_line {
        return Ok(lines.split_off(1).into());
    }
    if is_size_above {
        return Ok(vec![span.slice(span.entries().nth(1).map_or(0, |entry| entry.index)..)].into());
    }

    let width = length(&lines[0]);
    if is_wrapped(span, width)? {
        return Ok(vec![span].into());
    }
    if context.settings.notation == Some(Notation::List) && context.size != Some(width) {
        let may_be_boards = width > 3 && lines.iter().all(|line| length(line) == width);
        let cause = "these lines were joined into one list, but each may be a board";
        let doubt = may_be_boards.then(|| Fault::at(span.source(), cause).settled_by([Setting::Size(width)]));
        return Ok(Lists { spans: vec![span], doubt });
    }
    if lines.len() > 1 { require_boards(lines) } else { Ok(lines.into()) }
}

/// The rows of `[2 4 1 3; 3 1 4 2]`: they are equally long, and most of their numbers are too small for one long list.
fn matrix_rows<'a>(span: Span<'a>, context: Context) -> Option<Vec<Span<'a>>> {
    let entries = length(&span);
    let rows_ending_at = |end: Gap| parts(span, |gap, _| gap.has(end) && !(end == Gap::LINE && gap.has(Gap::COMMA)));
    let is_matrix = |rows: &Vec<Span>| {
        let width = rows.first().map_or(0, length);
        let small = span.entries().filter_map(|entry| entry.token.number()).filter(|&number| number <= width as u64);
        rows.len() > 1 && width > 2 && rows.iter().all(|row| length(row) == width) && 4 * small.count() > 3 * entries
    };
    let candidates = [Gap::SEMICOLON, Gap::LINE, Gap::BLANK_LINE].into_iter().filter(|_| context.size != Some(entries));
    candidates.map(rows_ending_at).find(is_matrix)
}

/// Whether the lines are as `2413` above `3142`.
fn are_digit_lists(lines: &[Span]) -> bool {
    let size = lines.first().map_or(0, |line| line.source().len());
    let is_column = |byte: u8| byte.is_ascii_digit() && usize::from(byte - b'0') <= size;
    size > 3 && lines.iter().all(|line| line.source().len() == size && line.source().bytes().all(is_column))
}

/// Cuts the span before each entry for whose gap and depth `is_end` holds. A part keeps the separators at its ends.
fn parts<'a>(span: Span<'a>, is_end: impl Fn(Gap, usize) -> bool) -> Vec<Span<'a>> {
    let is_separator = |kind: &Kind| kind.is_separator() || matches!(kind, Kind::Tab | Kind::Quote);
    let mut ranges: Vec<(usize, usize)> = Vec::new();
    for entry in span.entries() {
        match ranges.last_mut() {
            Some((_, end)) if !is_end(entry.gap, entry.depth) => *end = entry.index + 1,
            _ => ranges.push((entry.index, entry.index + 1)),
        }
    }
    let widen = |(start, end): (usize, usize)| {
        let before = span.slice(..start).kinds().rev().take_while(is_separator).count();
        let after = span.slice(end..).kinds().take_while(is_separator).count();
        // The separator between two parts belongs to neither.
        let is_edge =
            |index: Option<usize>| index.and_then(|index| span.get(index)).is_none_or(|token| !token.kind.is_entry());
        let start = if is_edge((start - before).checked_sub(1)) { start - before } else { start };
        span.slice(start..if is_edge(Some(end + after)) { end + after } else { end })
    };
    ranges.into_iter().map(widen).collect()
}

/// One or two numbers beside a list are more likely a part of it, or of something else, than a board.
fn require_boards(parts: Vec<Span<'_>>) -> Parsed<Lists<'_>> {
    parts.iter().flat_map(|part| part.entries()).try_for_each(|entry| column(entry.token).map(drop))?;
    match parts.iter().position(|part| part.entries().nth(2).is_none()) {
        Some(short) => {
            let cause = "a second board may start here: give one board at a time, or make the lines equally long";
            Err(Fault::at(parts[short.max(1)].source(), cause).settled_by([Setting::Notation(Notation::List)]))
        }
        None => Ok(parts.into()),
    }
}

/// Whether several lines can only be one long list: they share no column, and the first is too short for its columns.
fn is_wrapped(span: Span, first_line_length: usize) -> Parsed<bool> {
    let columns = span.entries().map(|entry| column(entry.token)).collect::<Parsed<Vec<_>>>()?;
    let is_beyond_first_line = |&column: &Column| column < BLANK && column as usize > first_line_length;
    Ok(first_line_length > 1 && columns.iter().any(is_beyond_first_line) && are_distinct(&columns))
}
