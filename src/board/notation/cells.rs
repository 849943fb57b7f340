//! What shows that rows are a grid, and which of their lines and columns are only its frame.

use super::{row::*, words::is_short_list};

/// Whether a row of cells may be something else: `----`, `,,,`, `* * *`, or a comment such as `# 1`.
pub(super) fn is_rule(row: &Row) -> bool {
    let first = &*row.entries[0].text;
    let is_remark = |it: &Entry| first == "#" && it.kind == Kind::Number && it.gap < Gap::Tab;
    let is_repeat = |it: &Entry| matches!(first, "-" | "#" | "*" | "~") && (it.text == first || is_remark(it));
    row.is_bare() && row.entries.iter().all(|it| it.kind == Kind::Rule || it.is_blank() || is_repeat(it))
}

/// The ends at which the rows have numbers that count up or down, which are their labels: 0 for the left end.
pub(super) fn margins(rows: &[Row]) -> Vec<usize> {
    let has_dots = || has(rows, |entry| entry.is_vacant() && !entry.is_blank());
    let is_margin = |&end: &usize| {
        let number = |row: &Row| row.entries[end * (row.entries.len() - 1)].number().filter(|_| row.entries.len() > 1);
        let counts = |by| rows.windows(2).map(|it| Some(number(&it[1])? - number(&it[0])?)).all(|it| it == Some(by));
        // Rising numbers before empty cells are more likely the first columns of several lists.
        rows.len() > 2 && (counts(-1) || counts(1) && (has(rows, Entry::is_symbol) || !has_dots()))
    };
    (0..2).filter(is_margin).collect()
}

/// How many columns the row labels, if it counts up as `a b c d`, `,0,1,2,3`, `1234` and `q1,q2,q3` do.
pub(super) fn labelled_columns(row: &Row) -> Option<usize> {
    let position = |entry: &Entry| match entry.kind {
        Kind::Number | Kind::Square => Some((entry.text.bytes().next().filter(u8::is_ascii_alphabetic), entry.value)),
        _ => Some((Some(0), i64::from(entry.text.parse::<char>().ok()?.to_digit(36)?) - 10)),
    };
    let entries = match &row.entries[..] {
        _ if !row.is_bare() || row.is_labelled => return None,
        [only] if only.is_long_number() => return ("0123456789".find(&*only.text)? < 2).then_some(only.text.len()),
        entries => &entries[entries.first()?.is_blank().into()..],
    };
    let (series, start @ 0..=1) = position(entries.first().filter(|_| entries.len() > 2)?)? else { return None };
    entries.iter().zip(start..).all(|(entry, at)| position(entry) == Some((series, at))).then_some(entries.len())
}

/// Whether some rows can be nothing but a grid, as far as their first two show.
pub(super) fn is_begun(rows: &[Row]) -> bool {
    let rows = &rows[..rows.len().min(2)];
    has(rows, Entry::is_symbol) || rows.len() > 1 && !has(rows, |entry| !matches!(entry.number(), Some(0 | 1)))
}

/// Whether rows that could be cells are a grid of so many columns, and not each a list.
pub(super) fn is_grid(rows: &[Row], columns: usize) -> bool {
    match rows {
        // `.1..` alone is a list without spaces.
        [only] if columns > 3 && is_short_list(&only.entries[0].text) && only.entries.len() == 1 => false,
        [_] => has(rows, Entry::is_symbol) && !has(rows, Entry::is_large),
        _ if has(rows, Entry::is_symbol) => true,
        // No grid has both zeros and other empty cells.
        _ if has(rows, Entry::is_vacant) && has(rows, |entry| entry.number() == Some(0)) => false,
        _ => rows.len() == columns || !has(rows, |it| it.is_large() || it.is_vacant() && !it.is_blank()),
    }
}

fn has(rows: &[Row], test: fn(&Entry) -> bool) -> bool {
    rows.iter().any(|row| row.entries.iter().any(test))
}
