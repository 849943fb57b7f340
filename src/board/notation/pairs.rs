//! `(0, 1), (1, 3), (2, 0), (3, 2)`: the row and column of each queen. Also `{0: 1}`, `1/2` and a table of two columns.

use super::choice::{Context, Fit};
use super::error::{Fault, Parsed};
use super::placed::{NO_QUEEN, Placed};
use super::text::{Entry, Gap, Kind, Span};

/// The numbers must come two by two, with one sort of punctuation within the pairs and another between them.
pub(super) fn fit(span: Span, context: Context) -> Fit {
    let start: Vec<Entry> = span.entries().take(5).collect();
    let [first, second, ..] = start[..] else { return Fit::None };
    let kinds = || start.iter().take(4).map(|entry| entry.token.kind);
    if first.token.kind != Kind::Number || kinds().any(|kind| kind == Kind::Cells) {
        return Fit::None;
    }
    let within = second.gap;
    // Only a list or a grid has blank cells.
    if within.has(Gap::BLANK_CELL) || first.depth > 0 && first.gap.has(Gap::COMMA) {
        return Fit::None;
    }
    let between = start.get(2).map(|third| third.gap);
    let brackets = || span.slice(..first.index).iter().filter(|token| token.kind == Kind::Open).map(|open| open.text);
    let is_tuple = brackets().next_back() == Some("(");
    let is_nested = brackets().filter(|&open| open != "(").count() > 1;
    let is_enclosed =
        first.depth > 0 && !within.has(Gap::CLOSE) && between.map_or(is_tuple || is_nested, |gap| gap.has(Gap::CLOSE));
    // `0: 1` maps a row to its column, but `0: . Q` is a numbered row of a grid.
    let is_mapping = within.has(Gap::COLON)
        && second.token.kind != Kind::Stray
        && !span.iter().any(|token| token.kind == Kind::Cells || token.text == ".");
    // `1-2, 2-4` and a lone `1/2` are terms, but `2-4-1-3` and a lone `1-2` are lists.
    let is_term =
        within.has(Gap::LINK) && between.map_or(span.iter().any(|token| token.text == "/"), |gap| !gap.has(Gap::LINK));

    if is_mapping || is_term || is_enclosed && is_tuple {
        Fit::Tokens
    } else if kinds().all(|kind| kind == Kind::Number) && (is_enclosed || is_table(span, &start, context)) {
        Fit::Layout
    } else {
        Fit::None
    }
}

/// Whether the pairs stand one to a line, or as in `0,1 1,3 2,0` or `[0 1; 1 3; 2 0]`. `start` is the first entries.
fn is_table(span: Span, start: &[Entry], context: Context) -> bool {
    let [first, second, third, _, ..] = start else { return false };
    let within = second.gap;
    let ends_pair = |gap: Gap| match first.depth {
        _ if gap == within => false,
        0 => gap.has(Gap::LINE) || !third.gap.has(Gap::LINE),
        _ => gap.has(Gap::SEMICOLON | Gap::CLOSE) && !gap.has(Gap::BLANK_CELL),
    };
    let mut gaps = span.entries().map(|entry| entry.gap).enumerate().skip(1);
    let alternates = gaps.all(|(index, gap)| if index % 2 == 1 { gap == within } else { ends_pair(gap) });
    let is_two_by_two_matrix = start.len() == 4
        && context.size.is_none_or(|size| size == 2)
        && start.iter().all(|entry| matches!(entry.token.number(), Some(0 | 1)));
    alternates && !within.has(Gap::LINE) && !is_two_by_two_matrix
}

pub(super) fn scan(span: Span<'_>, columns_first: bool) -> Parsed<Vec<Placed<'_>>> {
    const FORM: &str = "a pair is two whole numbers, a row and a column, as in (0, 1)";
    let refusal = |entry: Entry, cause| Fault::quoting(entry.token.text, format_args!("{cause}: {FORM}"));
    let number = |entry: Entry| entry.token.number().ok_or_else(|| refusal(entry, "is not a row or a column"));
    let mut pairs = Vec::new();
    let mut entries = span.entries();
    let mut needs_bracket = false;
    while let Some(first) = entries.next() {
        let row = number(first)?;
        if needs_bracket && !first.gap.has(Gap::CLOSE | Gap::SEMICOLON) {
            return Err(refusal(first, "is a third number"));
        }
        let ends = if first.depth > 0 { Gap::CLOSE } else { Gap::CLOSE | Gap::LINE };
        let second = entries.next().filter(|second| second.depth == first.depth && !second.gap.has(ends));
        let second = second.ok_or_else(|| refusal(first, "has no partner"))?;
        needs_bracket = first.depth > 0 && !second.gap.has(Gap::COLON | Gap::LINK);
        let (row, column) = match second.token.kind {
            Kind::Vacant if second.gap.has(Gap::COLON) => (row, NO_QUEEN),
            _ if columns_first => (number(second)?, row),
            _ => (row, number(second)?),
        };
        pairs.push(Placed { row, column, source: span.slice(first.index..=second.index).source(), gap: first.gap });
    }
    Ok(pairs)
}
