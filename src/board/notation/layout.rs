//! Finds the rows in a phrase, by its words and its gaps.

use std::ops::Range;

use super::error::Parsed;
use super::phrase::Phrase;
use super::row::{Entry, Gap, Value, width};
use super::words;

/// The fewest entries that are a row even with words beside them. A shorter run is common in prose.
pub(super) const LONG_RUN: usize = 4;

fn count(entries: &[Entry], test: impl Fn(&Entry) -> bool) -> usize {
    entries.iter().filter(|entry| test(entry)).map(Entry::width).sum()
}

/// Which entries are a row, if any are. A word that is left among them will be named as a fault.
pub(super) fn find_row(entries: &[Entry], is_in_array: bool) -> Option<Range<usize>> {
    let (all, words) = (0..entries.len(), count(entries, Entry::is_word));
    // In an array, a word that punctuation sets off is an item, and no prose.
    let start_at = |start: usize| if is_in_array && entries[start].gap > Gap::Tab { 0 } else { start };
    match entries {
        [.., Entry { value: Value::Fen(_), .. }] => return Some(start_at(all.end - 1)..all.end),
        // `8 x 8` and `--- 3 ---` are titles.
        [left, middle, right] if left.value == right.value && left.width() > 1 && middle.number().is_some() => {
            return None;
        }
        [left, middle, right] if left.value == right.value && left.number() > Some(1) && middle.is_symbol() => {
            return None;
        }
        _ if words == 0 => return Some(all),
        _ => {}
    }
    let (mut run, mut start) = (0..0, 0);
    for length in entries.split(Entry::is_word).map(<[Entry]>::len) {
        (run, start) = (if length > run.len() { start..start + length } else { run }, start + length + 1);
    }
    let is_filling = |entry: &Entry| !matches!(entry.value, Value::Blank | Value::Rule(_) | Value::Stray(_));
    if count(&entries[run.clone()], is_filling) >= LONG_RUN || count(&entries[run.clone()], Entry::is_square) > 1 {
        let has_lead = entries.iter().find(|entry| entry.value != Value::Blank)?.is_word();
        let tail_words = count(&entries[run.end..], Entry::is_word);
        let has_tail = tail_words > 1 && 2 * tail_words > all.end - run.end;
        return Some(if has_lead { start_at(run.start) } else { 0 }..if has_tail { run.end } else { all.end });
    }
    // Shorter runs are a spoilt row if they outnumber the words, or start as a row does and match them.
    let sound = count(entries, |it| it.number().is_some() || it.is_square() || it.is_vacant() && it.length > 0);
    let is_short = |entry: &Entry| entry.number().is_some() && entry.length < 3;
    let starts_row = is_short(&entries[0]) && entries.get(1).is_some_and(|it| is_short(it) || it.gap == Gap::Comma);
    (sound > words.max(2) && (!entries[0].is_word() || words == 1) || starts_row && sound >= words).then_some(all)
}

/// Whether a spoilt board could look as this prose does: one word with several digits, a word that is repeated, or
/// words between delimiters.
pub(super) fn is_like_board(phrase: &Phrase) -> bool {
    match &phrase.entries[..] {
        [only] => phrase.text(only).is_some_and(|word| {
            let is_time = words::is_measure(word) || word.contains(['/', ':']) || word.starts_with("0.");
            word.bytes().filter(u8::is_ascii_digit).count() > 2 && !is_time
        }),
        [.., one, two] if one.is_word() && phrase.text(one) == phrase.text(two) => true,
        entries => entries.iter().skip(1).all(|entry| entry.gap >= Gap::Tab && entry.value != Value::Blank),
    }
}

/// Whether the first entry is the row's number, as squares after it or a delimiter of its own show.
pub(super) fn has_ordinal(entries: &[Entry]) -> bool {
    let [first, second, rest @ ..] = entries else { return false };
    let is_set_off = rest.len() > 2 && second.gap > Gap::Wide && second.gap != rest[0].gap;
    first.number().is_some() && (second.is_square() || is_set_off && rest.iter().all(|it| it.gap == rest[0].gap))
}

/// Gives each character an entry, where words such as `_3_2` or `0100/0001/1000/0010` are a list or a grid.
pub(super) fn spell_out(phrase: &mut Phrase) {
    let size = phrase.entries.len();
    let is_cells = |entry: &Entry| phrase.spelling(entry).bytes().all(|byte| b"01._".contains(&byte));
    let is_spelt = match &phrase.entries[..] {
        [only] => phrase.text(only).is_some_and(words::is_short_list),
        [_, second] if second.gap != Gap::Link => false,
        entries => entries.iter().all(|entry| entry.length as usize == size && is_cells(entry)),
    };
    if is_spelt {
        phrase.entries = phrase.entries.iter().flat_map(|entry| entry.spelt_out(&phrase.spelling(entry))).collect();
    }
}

/// The gap within each row, if the entries are several: `.Q.. ...Q Q... ..Q.`, `0,1 1,3` or `. Q / Q .`.
pub(super) fn inner_gap(entries: &[Entry], is_bare: bool) -> Parsed<Option<Gap>> {
    let [first, second, ..] = entries else { return Ok(None) };
    let has_runs = entries.iter().any(Entry::is_in_run);
    let inner = if has_runs { Gap::Touch } else { second.gap };
    let Some(next) = entries[1..].iter().find(|entry| entry.gap != inner) else { return Ok(None) };
    let widths: Vec<usize> = entries.chunk_by(|_, next| next.gap == inner).map(width).collect();
    let (length, highest) = (widths[0], entries.iter().filter_map(Entry::number).max().unwrap_or(0));
    let is_parted = next.gap > Gap::Tab || has_runs && next.gap == Gap::Space;
    let is_grid = length == widths.len() && highest < 2 && is_parted;
    let are_rows = match length {
        // A number beside one word of cells is its label.
        _ if has_runs => widths.iter().filter(|&&width| width > 1).count() > 1,
        _ if widths.iter().any(|&width| width != length) => false,
        2 if first.number().is_some() && inner.max(next.gap) > Gap::Tab => return Ok(Some(inner)),
        _ => is_grid || length >= LONG_RUN && highest <= length as i64,
    };
    if are_rows && is_bare && !is_grid && !entries.iter().all(|entry| matches!(entry.value, Value::Rule(_))) {
        return Err(next.place.fault("these seem to be boards side by side: put them one below another"));
    }
    Ok(are_rows.then_some(inner))
}
