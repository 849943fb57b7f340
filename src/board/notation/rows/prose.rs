//! Tells a row from the words round it, and prose from a spoilt row.

use std::ops::Range;

use super::words::is_measure;
use crate::board::notation::entry::{Census, Entries, Entry, Gap, Kind, Span};
use crate::board::notation::event::Look;

/// The fewest entries that are a row even with words beside them. A shorter run is common in prose.
pub(super) const LONG_RUN: usize = 4;

fn sound_entries(span: Span) -> usize {
    span.count(Kind::NUMBER | Kind::VACANT | Kind::DOT | Kind::SYMBOL | Kind::CELLS | Kind::SQUARE)
}

/// No sentence has one word three times running, so such words are entries that have gone wrong.
pub(super) fn mark_repeated_words(phrase: &mut Entries) {
    let Some(first) = phrase.list.iter().position(|entry| entry.kind == Kind::WORD) else { return };
    for index in first..phrase.list.len().saturating_sub(2) {
        let (span, three) = (phrase.span(), &phrase.list[index..index + 3]);
        if three[2].kind == Kind::WORD && three.iter().all(|&entry| span.text(entry) == span.text(three[2])) {
            phrase.list[index..index + 3].iter_mut().for_each(|entry| entry.kind = Kind::STRAY);
        }
    }
}

/// Which entries of a phrase are a row, if any are. A word that is left among them will be named as a fault.
pub(super) fn row_in(span: Span, Census { kinds, .. }: Census, is_enclosed: bool) -> Option<Range<usize>> {
    let (entries, all) = (span.entries, 0..span.len());
    if !kinds.has(Kind::WORD) {
        let is_prose = match entries {
            _ if !kinds.has(Kind::ODD | Kind::NAME | Kind::RULE) || span.len() == 1 => false,
            // `8 x 8`, `--- 3 ---` and `utf8 x86`.
            [rows, times, columns] if times.kind == Kind::ODD => {
                rows.number().is_some() && rows.number() == columns.number()
            }
            _ if kinds.has(Kind::NAME) => span.len() < LONG_RUN && kinds.has_only(Kind::NAME | Kind::NUMBER),
            _ => kinds == Kind::RULE | Kind::NUMBER && span.count(Kind::RULE) > 1,
        };
        return (!is_prose).then_some(all);
    }

    let Range { start, end } = longest_run(entries);
    let (run, tail) = (span.slice(start..end), span.slice(end..));
    if is_row_among_words(run) {
        let first = entries.iter().find(|entry| entry.kind != Kind::BLANK);
        let is_item = is_enclosed && entries[start].gap.is_punctuation();
        let is_lead_prose = first.is_some_and(|first| first.kind == Kind::WORD) && !is_item;
        let is_tail_prose = tail.count(Kind::WORD) > 1 && 2 * tail.count(Kind::WORD) > tail.len();
        return Some(if is_lead_prose { start } else { 0 }..if is_tail_prose { end } else { span.len() });
    }
    let (sound, words) = (sound_entries(span), span.count(Kind::WORD));
    let is_short = |entry: &Entry| entry.kind == Kind::NUMBER && entry.length < 3;
    match entries {
        [first, ..] if sound > words.max(2) && (first.kind != Kind::WORD || words == 1) => Some(all),
        [first, second, third, ..]
            if is_short(first) && is_short(second) && second.gap == third.gap && sound >= words =>
        {
            Some(all)
        }
        [first, second] if is_short(first) && second.gap == Gap::Comma => Some(all),
        // `Queen at 0,1`.
        [.., row, column] if run.len() == 2 && is_short(row) && is_short(column) && column.gap == Gap::Comma => {
            Some(if is_enclosed { 0 } else { span.len() - 2 }..span.len())
        }
        _ => None,
    }
}

fn longest_run(entries: &[Entry]) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for run in entries.split(|entry| entry.kind == Kind::WORD) {
        if run.len() > longest.len() {
            longest = start..start + run.len();
        }
        start += run.len() + 1;
    }
    longest
}

fn is_row_among_words(run: Span) -> bool {
    let is_cells = |entry: &Entry| entry.kind == Kind::CELLS && usize::from(entry.length) >= LONG_RUN;
    let is_long = run.len() - run.count(Kind::BLANK) >= LONG_RUN;
    is_long && (sound_entries(run) > 2 || run.count(Kind::SYMBOL | Kind::STRAY | Kind::ODD) > 2)
        || run.count(Kind::SQUARE) > 1
        || run.entries.iter().any(is_cells)
}

/// The layout of some prose, if boards may be laid out in the same way.
pub(super) fn look(span: Span) -> Option<Look> {
    if let Some(word) = span.only().map(|only| span.text(only)) {
        return (word.bytes().filter(u8::is_ascii_digit).count() > 2
            && !is_measure(word)
            && !word.contains(['/', ':']))
        .then_some(Look::Word);
    }
    let is_fields = span.entries[1..].iter().all(|entry| entry.gap >= Gap::Tab && entry.kind != Kind::BLANK);
    is_fields.then_some(Look::Fields(span.len()))
}
