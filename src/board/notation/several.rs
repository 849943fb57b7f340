//! Tells several boards from one. Grids do so themselves, by their width.

use super::choice::Context;
use super::list::is_wrapped;
use super::placed::Placed;
use super::settings::{Notation, Settings};
use super::text::{End, Gap, Kind, Span, words};

/// The fewest digits of a list without spaces that stands among others. A shorter number is a column or a count.
pub(super) const FEWEST_DIGITS: usize = 4;

fn length(list: &Span) -> usize {
    list.entries().count()
}

/// Parts the tokens at brackets and lines, or else as the rows of a matrix.
pub(super) fn lists<'a>(span: Span<'a>, context: Context) -> Vec<Span<'a>> {
    let lists = parts(span, |gap, depth| gap.has(Gap::CLOSE) || gap.has(Gap::LINE) && depth == 0);
    if lists.len() < 2 || lists.iter().all(|list| length(list) == 1) {
        let digit_lists = || are_digit_lists(&lists, context).then_some(lists);
        matrix_rows(span, context).or_else(digit_lists).unwrap_or_else(|| vec![span])
    } else if span.entries().any(|entry| entry.gap.has(Gap::CLOSE)) {
        lists
    } else {
        split_lines(span, lists, context)
    }
}

fn split_lines<'a>(span: Span<'a>, mut lines: Vec<Span<'a>>, context: Context) -> Vec<Span<'a>> {
    // Programs print the size on a line above their lists.
    let width = length(&lines[0]);
    let first = lines[0].entries().next().filter(|_| width == 1 && context.earlier.continued.is_none());
    if let Some(size) = first.and_then(|entry| usize::try_from(entry.token.number()?).ok()) {
        let entries = length(&span) - 1;
        if size == length(&lines[1]) {
            return lines.split_off(1);
        } else if size == entries || size > entries && context.end == End::Length {
            return vec![span.slice(span.entries().nth(1).map_or(0, |entry| entry.index)..)];
        }
    }
    // Equal lines are boards of their own, even when a list is asked for, unless only one board is wanted.
    let Settings { notation, wants_one, .. } = *context.settings;
    let are_boards = width > 3 && length(&lines[1]) == width && !wants_one || context.earlier.boards > 0;
    let is_joined = notation == Some(Notation::List) && context.size != Some(width) && !are_boards;
    if is_joined || is_wrapped(span, width) { vec![span] } else { lines }
}

/// The rows of `[2 4 1 3; 3 1 4 2]`. One long list would have few numbers that are small enough for a row.
fn matrix_rows<'a>(span: Span<'a>, context: Context) -> Option<Vec<Span<'a>>> {
    let entries = length(&span);
    let rows_ending_at = |end: Gap| parts(span, |gap, _| gap.has(end) && !(end == Gap::LINE && gap.has(Gap::COMMA)));
    let is_matrix = |rows: &Vec<Span>| {
        let width = rows.iter().map(length).max().unwrap_or(0);
        let small = span.entries().filter_map(|entry| entry.token.number()).filter(|&number| number <= width as u64);
        width > 2 && rows.iter().filter(|row| length(row) == width).nth(1).is_some() && 4 * small.count() > 3 * entries
    };
    let is_in_span = |end: &Gap| context.size != Some(entries) && span.entries().skip(1).any(|it| it.gap.has(*end));
    [Gap::SEMICOLON, Gap::LINE, Gap::BLANK_LINE].into_iter().filter(is_in_span).map(rows_ending_at).find(is_matrix)
}

/// Whether the lines are as `2413` above `3142`, and not the columns of one board with a thousand rows or more.
fn are_digit_lists(lines: &[Span], context: Context) -> bool {
    let size = lines.first().map_or(0, |line| line.source().len());
    let is_column = |byte: u8| byte.is_ascii_digit() && usize::from(byte - b'0') <= size;
    let is_list = |line: &Span| line.source().len() == size && line.source().bytes().all(is_column);
    let is_long = lines.len() >= 1000 && context.earlier.continued.is_none();
    let are_lists = if is_long { lines.iter().all(is_list) } else { lines.iter().any(is_list) };
    lines.len() > 1 && size >= FEWEST_DIGITS && are_lists
}

/// Cuts the span where `is_end` holds for a gap and the depth before it. A part keeps the separators at its ends.
fn parts<'a>(span: Span<'a>, is_end: impl Fn(Gap, usize) -> bool) -> Vec<Span<'a>> {
    let is_separator = |kind: &Kind| kind.is_separator() || matches!(kind, Kind::Tab | Kind::Quote);
    let mut ranges: Vec<(usize, usize)> = Vec::new();
    let mut depth = 0;
    for entry in span.entries() {
        let depth = std::mem::replace(&mut depth, entry.depth);
        match ranges.last_mut() {
            Some((_, end)) if !is_end(entry.gap, depth) => *end = entry.index + 1,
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

/// The tokens before a number that has the last line to itself, and that number, unless it ends a column of them.
pub(super) fn last_number(span: Span<'_>) -> Option<(Span<'_>, &str)> {
    let is_used = |line: &Span| line.entries().next().is_some() || line.has(Kind::Close);
    let mut lines = span.split(|token| token.kind == Kind::LineBreak).rev().filter(is_used);
    let number = lines.next().map(|line| line.source()).filter(|line| words::is_digits(line))?;
    let is_column = |line: Span| length(&line) == 1 && line.source().len() < FEWEST_DIGITS && !line.has(Kind::Square);
    let index = span.kinds().rposition(|kind| kind == Kind::Number).filter(|_| !lines.next().is_some_and(is_column))?;
    Some((span.slice(..index), number))
}

/// Parts the queens into boards, if there are more than one board holds and the punctuation or the rows say where.
/// `filled` gives the size of the board that a group fills.
pub(super) fn groups<'a, 'b, Filled>(queens: &'b [Placed<'a>], size: usize, filled: Filled) -> Vec<&'b [Placed<'a>]>
where
    Filled: Fn(&[Placed]) -> Option<usize>,
{
    if size < 3 || queens.len() <= size {
        return vec![queens];
    }
    let is_board =
        |it: &[Placed]| it.len() < queens.len() && (it.len() >= size || it.len() > 3 && filled(it).is_some());
    let ends = [Gap::CLOSE | Gap::LINE, Gap::CLOSE, Gap::LINE | Gap::OUTER_CLOSE, Gap::OUTER_CLOSE, Gap::BLANK_LINE];
    let ending_at = |end: Gap| queens.chunk_by(move |_, next| !next.gap.has(end));
    let end = ends.into_iter().find(|&end| ending_at(end).any(is_board)).unwrap_or(Gap::NONE);
    let is_run = |group: &[Placed]| group.len() >= 2 * size && group.chunks(size).any(|it| filled(it) == Some(size));
    ending_at(end).flat_map(|group| group.chunks(if is_run(group) { size } else { group.len() })).collect()
}

/// Parts the tokens into each `[]` and what lies between. In a grid, brackets that touch others are blank cells.
pub(super) fn between_empty_boards(span: Span<'_>, notation: Notation) -> Vec<Span<'_>> {
    let kind = |index: usize| span.get(index).map(|token| token.kind);
    let is_cell = |place: &std::ops::Range<usize>| {
        kind(place.start.wrapping_sub(1)) == Some(Kind::Close) || kind(place.end) == Some(Kind::Open)
    };
    let mut parts = Vec::new();
    let mut start = 0;
    let has_entries = |part: &Span| part.entries().next().is_some();
    for place in span.empty_brackets().filter(|place| notation != Notation::Grid || !is_cell(place)) {
        parts.extend(Some(span.slice(start..place.start)).filter(has_entries));
        parts.push(span.slice(place.clone()));
        start = place.end + usize::from(kind(place.end).is_some_and(Kind::is_separator));
    }
    parts.extend(Some(span.slice(start..)).filter(|part| start == 0 || has_entries(part)));
    parts
}

/// The gap that cuts the first line into equal parts, each long enough for a board or a row of one.
pub(super) fn gap_between_boards<'a>(span: Span<'a>, notation: Notation, settings: &Settings) -> Option<&'a str> {
    const LONGEST_LINE: usize = 10_000;
    let mut lines = span.split(|token| token.kind == Kind::LineBreak).map(Span::source).filter(|line| !line.is_empty());
    let line = lines.next().filter(|line| line.len() < LONGEST_LINE && !line.contains(['[', '(', '"', '\'']))?;
    // A grid on one line has gaps between its rows.
    if notation == Notation::Grid && lines.next().is_none() {
        return None;
    }
    let length = |part: &str| -> usize {
        let words = part.split(|symbol: char| symbol.is_whitespace() || ",;|".contains(symbol));
        let most = if notation == Notation::Grid { usize::MAX } else { 1 };
        words.map(|word| words::cells(word, settings).take(most).count()).sum()
    };
    let spaces = line.split(|symbol: char| !symbol.is_whitespace()).filter(|spaces| !spaces.is_empty());
    let widest = spaces.max_by_key(|spaces| (spaces.contains('\t'), spaces.len()));
    widest.into_iter().chain(["|", ",,", ";;"]).find_map(|gap| {
        let place = line.find(gap)?;
        let mut lengths = line.split(gap).map(length).filter(|&length| length > 0).peekable();
        let first = lengths.next().filter(|&first| first > 3 && lengths.peek().is_some())?;
        lengths.all(|length| length == first).then(|| &line[place..])
    })
}
