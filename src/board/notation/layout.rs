//! Finds the rows in a phrase, by its words and its gaps.

use super::{error::Parsed, row::*};

/// The fewest entries that are a row even with words beside them. A shorter run is common in prose.
pub(super) const LONG_RUN: usize = 4;

fn count(entries: &[Entry], test: impl Fn(&Entry) -> bool) -> usize {
    entries.iter().filter(|entry| test(entry)).map(|entry| entry.width as usize).sum()
}

/// Which entries are a row, if any are. A word that is left among them will be named as a fault.
pub(super) fn find_row(entries: &[Entry], is_in_array: bool) -> Option<std::ops::Range<usize>> {
    let (all, words) = (0..entries.len(), count(entries, Entry::is_word));
    // In an array, a word that punctuation sets off is an item, and no prose.
    let start_at = |start: usize| if is_in_array && entries[start].gap > Gap::Tab { 0 } else { start };
    let is_title = |end: &Entry, it: &Entry| if it.is_symbol() { end.is_large() } else { end.kind == Kind::Rule };
    match entries {
        [.., last] if last.kind == Kind::Fen => return Some(start_at(all.end - 1)..all.end),
        // `--- 3 ---` and `8 x 8` are titles.
        [left, it, right] if left.value == right.value && is_title(left, it) && is_title(right, it) => return None,
        _ if words == 0 => return Some(all),
        _ => {}
    }
    let next_run = |at: &mut usize, run: &[Entry]| Some(std::mem::replace(at, *at + run.len() + 1)..*at - 1);
    let run = entries.split(Entry::is_word).scan(0, next_run).min_by_key(|run| std::cmp::Reverse(run.len()))?;
    let is_filling = |entry: &Entry| !entry.is_blank() && !matches!(entry.kind, Kind::Rule | Kind::Stray);
    if count(&entries[run.clone()], is_filling) >= LONG_RUN || count(&entries[run.clone()], Entry::is_square) > 1 {
        let has_lead = entries.iter().find(|entry| !entry.is_blank())?.is_word();
        let tail_words = count(&entries[run.end..], Entry::is_word);
        let has_tail = tail_words > 1 && 2 * tail_words > all.end - run.end;
        return Some(if has_lead { start_at(run.start) } else { 0 }..if has_tail { run.end } else { all.end });
    }
    // Shorter runs are a spoilt row if they outnumber the words, or start as a row does and match them.
    let sound = count(entries, |it| it.number().is_some() || it.is_square() || it.is_vacant() && !it.is_blank());
    let is_low = |entry: &Entry| entry.number().is_some_and(|number| number < 100);
    let starts_row = is_low(&entries[0]) && entries.get(1).is_some_and(|it| is_low(it) || it.gap == Gap::Sign(b','));
    (sound > words.max(2) && (!entries[0].is_word() || words == 1) || starts_row && sound >= words).then_some(all)
}

/// Whether this prose may be a spoilt board: one word with digits, a repeated word, or words between delimiters.
pub(super) fn is_like_board(entries: &[Entry]) -> bool {
    let is_time = |it: &Entry| it.is_word() && it.text.starts_with(char::is_numeric) || it.text.starts_with("0.");
    match entries {
        [only] => only.text.matches(char::is_numeric).count() > 2 && !is_time(only),
        [.., one, two] if one.is_word() && one.text == two.text => true,
        _ => entries.iter().skip(1).all(|entry| entry.gap >= Gap::Tab && !entry.is_blank()),
    }
}

/// Whether the first entry is the row's number, as squares after it or a delimiter of its own show.
pub(super) fn has_ordinal(entries: &[Entry]) -> bool {
    let [first, second, rest @ ..] = entries else { return false };
    let is_set_off = rest.len() > 2 && second.gap > Gap::Wide && second.gap != rest[0].gap;
    first.number().is_some() && (second.is_square() || is_set_off && rest.iter().all(|it| it.gap == rest[0].gap))
}

/// How many entries each row has, if they are several: `.Q.. ...Q Q... ..Q.`, `0,1 1,3` or `. Q / Q .`.
pub(super) fn row_length(entries: &mut [Entry], is_bare: bool) -> Parsed<Option<usize>> {
    let size = entries.len();
    let is_cells = |entry: &Entry| entry.text.len() == size && entry.text.bytes().all(|byte| b"01._".contains(&byte));
    let cells = if entries.iter().all(is_cells) && (size > 2 || entries[size - 1].gap == Gap::Link) { size } else { 0 };
    entries[..cells].iter_mut().for_each(|entry| (entry.kind, entry.width) = (Kind::Cells, size as u32));
    let [first, second, ..] = &*entries else { return Ok(None) };
    // A number beside one word of cells is its label.
    let has_runs = entries.iter().filter(|entry| entry.width > 1).count() > 1;
    let mut rows = entries.chunk_by(|_, next| next.gap == second.gap && !has_runs);
    let (top, Some([next, ..])) = (rows.next().unwrap_or_default(), rows.clone().next()) else { return Ok(None) };
    let (columns, highest) = (width(top), entries.iter().filter_map(Entry::number).max().unwrap_or(0));
    let is_parted = next.gap > Gap::Tab || has_runs && next.gap == Gap::Space;
    let is_grid = columns * top.len() == size && highest < 2 && is_parted;
    let are_rows = match top.len() {
        _ if has_runs => true,
        length if rows.any(|row| row.len() != length) => false,
        2 if first.number().is_some() && second.gap.max(next.gap) > Gap::Tab => return Ok(Some(2)),
        _ => is_grid || columns >= LONG_RUN && highest <= columns as i64,
    };
    let is_clear = !are_rows || !is_bare || is_grid || entries.iter().all(|entry| entry.kind == Kind::Rule);
    next.place.require(is_clear, "these seem to be boards side by side: put them one below another")?;
    Ok(are_rows.then_some(top.len()))
}
