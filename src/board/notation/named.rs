//! Lists and pairs in which every number has a name, as constraint solvers and JSON have them.

use super::error::{Fault, Parsed};
use super::pairs::{self, Pair};
use super::text::{Kind, Token, Tokens, range_of};
use super::{Reader, list};
use crate::Board;

/// The board, if the text is in one of these forms.
pub(super) fn read(text: &str, reader: &Reader) -> Option<Parsed<Board>> {
    let entries: Vec<Token> = Tokens::new(text).filter(Token::is_entry).collect();
    let as_pairs = || records(text, &entries).map(|pairs| pairs::build(&pairs, reader));
    as_pairs().or_else(|| variables(text, &entries).map(|variables| read_variables(variables, reader)))
}

/// `{"row": 0, "col": 1}` or `row 0, column 1`, again and again.
fn records<'a>(text: &'a str, entries: &[Token<'a>]) -> Option<Vec<Pair<'a>>> {
    let is_row = |token: Token| match token.text.to_ascii_lowercase().as_str() {
        "row" | "r" | "y" => Some(true),
        "col" | "column" | "c" | "x" => Some(false),
        _ => None,
    };
    let fields: Vec<(bool, Token, Token)> =
        entries.windows(2).filter_map(|field| Some((is_row(field[0])?, field[0], field[1]))).collect();
    let record = |record: &[(bool, Token, Token)]| {
        let &[(row_is_first, name, first), (row_is_second, _, second)] = record else { return None };
        let (Kind::Number(one), Kind::Number(other)) = (first.kind, second.kind) else { return None };
        let (row, column) = if row_is_first { (one, other) } else { (other, one) };
        let source = &text[range_of(name.text, text).start..range_of(second.text, text).end];
        (row_is_first != row_is_second).then_some(Pair { row, column, source })
    };
    fields.chunks(2).map(record).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
}

/// `q[0] = 1`, `Q_1 = 2` or `"row1": 2`, for each row and in any order: each row's number, and its column.
fn variables<'a>(text: &str, entries: &[Token<'a>]) -> Option<Vec<(u64, Token<'a>)>> {
    let (mut variables, mut shared_name) = (Vec::new(), None);
    for (position, pair) in entries.windows(2).enumerate() {
        let (key, value) = (pair[0], pair[1]);
        let gap = &text[range_of(key.text, text).end..range_of(value.text, text).start];
        let stem = key.text.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
        if !gap.contains([':', '=']) || gap.contains('\n') || stem.len() == key.text.len() {
            continue;
        }
        let name = if stem.is_empty() { entries[position.checked_sub(1)?].text } else { stem };
        if *shared_name.get_or_insert(name) != name || list::entry(value).is_none() {
            return None;
        }
        variables.push((key.text[stem.len()..].parse().ok()?, value));
    }
    Some(variables).filter(|variables| variables.len() > 1)
}

fn read_variables(mut variables: Vec<(u64, Token)>, reader: &Reader) -> Parsed<Board> {
    variables.sort_by_key(|&(row, _)| row);
    let first_row = variables[0].0.min(1);
    if let Some((expected, (row, value))) = (first_row..).zip(&variables).find(|(expected, (row, _))| row != expected) {
        let cause =
            if *row < expected { format!("row {row} is given twice") } else { format!("row {expected} is missing") };
        return Err(Fault::at(value.text, format_args!("{cause}: give every row once, with _ for an empty one")));
    }
    let entries: Vec<_> = variables.iter().filter_map(|&(_, value)| list::entry(value)).collect();
    list::build(&entries, reader, |row| variables[row].1.text)
}
