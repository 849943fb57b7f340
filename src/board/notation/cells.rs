//! What shows that rows are a grid, and which of their lines and columns are only its frame.

use super::row::{Entry, Gap, Row, Value, width};

/// Whether an entry is a number that no cell can be.
pub(super) fn is_large(entry: &Entry) -> bool {
    entry.number() > Some(1)
}

/// How many cells a row would be. A number alone would be a cell for each digit.
pub(super) fn cell_count(row: &Row) -> usize {
    if let [only @ Entry { value: Value::Number(_), .. }] = row.entries[..] {
        only.length.max(1) as usize
    } else {
        width(&row.entries)
    }
}

/// Whether a row of cells may be something else: `----`, `,,,`, `* * *`, or a comment such as `# 1`.
pub(super) fn is_rule(row: &Row) -> bool {
    let is_drawn = |entry: &Entry| match (row.entries[0].value, entry.value) {
        (_, Value::Rule(_) | Value::Blank) | (Value::Cell('#'), Value::Number(_)) => true,
        (first, Value::Cell('-' | '#' | '*' | '~')) => first == entry.value && entry.gap != Gap::Touch,
        _ => false,
    };
    row.is_bare() && row.entries.iter().all(is_drawn)
}

/// The ends at which the rows have numbers that count up or down, which are their labels: 0 for the left end.
pub(super) fn margins(rows: &[Row]) -> Vec<usize> {
    let is_margin = |&end: &usize| {
        let number = |row: &Row| row.entries[end * (row.entries.len() - 1)].number().filter(|_| row.entries.len() > 1);
        let counts =
            |step| rows.windows(2).all(|two| number(&two[0]).is_some_and(|it| number(&two[1]) == Some(it + step)));
        // Rising numbers before empty cells are more likely the first columns of several lists.
        let entries = || rows.iter().flat_map(|row| &row.entries).filter(|entry| entry.value != Value::Blank);
        rows.len() > 2
            && (counts(-1) || counts(1) && (entries().any(Entry::is_symbol) || !entries().any(Entry::is_vacant)))
    };
    (0..2).filter(is_margin).collect()
}

/// How many columns the row labels, if it counts up as `a b c d`, `,0,1,2,3`, `1234` and `q1,q2,q3` do.
pub(super) fn labelled_columns(row: &Row) -> Option<usize> {
    let position = |entry: &Entry| match entry.value {
        Value::Number(number) => Some((0, number)),
        Value::Cell(letter) if entry.length == 1 => Some((1, i64::from(letter.to_digit(36)?.checked_sub(10)?))),
        Value::Square(file, rank) => Some((file.saturating_add(2), rank.into())),
        _ => None,
    };
    let counts_up = |entries: &[Entry]| {
        let (series, start) =
            position(entries.first()?).filter(|&(_, start)| matches!(start, 0 | 1) && entries.len() > 2)?;
        entries.iter().zip(start..).all(|(entry, at)| position(entry) == Some((series, at))).then_some(entries.len())
    };
    match &row.entries[..] {
        _ if !row.is_bare() || row.is_labelled => None,
        [only] if only.is_long_number() => counts_up(&only.spelt_out("")),
        [Entry { value: Value::Blank, .. }, entries @ ..] | entries => counts_up(entries),
    }
}

/// Whether some rows can be nothing but a grid, as far as their first two show.
pub(super) fn is_begun(rows: &[Row]) -> bool {
    let mut entries = rows.iter().take(2).flat_map(|row| &row.entries);
    entries.clone().any(Entry::is_symbol) || rows.len() > 1 && entries.all(|it| matches!(it.number(), Some(0 | 1)))
}

/// Whether rows that could be cells are a grid of so many columns, and not each a list.
pub(super) fn is_grid(rows: &[Row], columns: usize) -> bool {
    let has = |test: fn(&Entry) -> bool| rows.iter().any(|row| row.entries.iter().any(test));
    let has_dots = || has(|entry| entry.is_vacant() && entry.value != Value::Blank);
    match rows {
        // `....` alone is a list without spaces.
        [only] if matches!(only.entries[..], [Entry { value: Value::Cell('.'), length: 4..=9, .. }]) => false,
        [_] if has(is_large) => false,
        _ if has(Entry::is_symbol) => true,
        // No grid has both zeros and other empty cells.
        _ if has(Entry::is_vacant) && has(|entry| entry.number() == Some(0)) => false,
        _ => rows.len() > 1 && (rows.len() == columns || !has_dots() && !has(is_large)),
    }
}
