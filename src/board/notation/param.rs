//! CSPLib's instances of problems 079 and 080, in the parameter syntax of Essence or MiniZinc.
//!
//! `init` places queens at 0-based `[row, column]`, and `blocks` blocks squares at 1-based ones. In `diags`, `[v, 1]`
//! blocks the squares with row + column = v, and `[v, 0]` those with row − column + n − 1 = v.

use super::error::{Fault, Parsed};
use super::pairs::{self, Pair};
use super::placed::Brackets;
use super::text::{Kind, Token, Tokens, range_of};
use super::{MAX_MARKED, too_many_marked};
use crate::{Board, Square};

/// The names of the parameters that hold pairs.
pub(super) const LISTS: [&str; 3] = ["init", "blocks", "diags"];

pub(super) fn read(text: &str) -> Parsed<Board> {
    let statements = statements(text)?;
    let find = |name: &str| statements.iter().find(|statement| statement.name.eq_ignore_ascii_case(name));
    let n = find("n").ok_or_else(|| Fault::new("the size is missing: add a line such as `letting n = 8`"))?;
    let size = usize::try_from(n.number()?).unwrap_or(usize::MAX);
    let mut board = Board::new(size).map_err(|error| Fault::at(n.value, error))?;
    let [init, blocks, diagonals] = LISTS.map(|name| find(name).map_or(Ok(Vec::new()), |list| pairs::scan(list.value)));
    let (init, blocks, diagonals) = (init?, blocks?, diagonals?);
    if let Some(count) = find("numdiags").filter(|count| count.number().ok() != Some(diagonals.len() as u64)) {
        return Err(Fault::quoting(
            count.value,
            format_args!("is not the number of diags, which is {}: correct one of them", diagonals.len()),
        ));
    }
    let diagonals = diagonals.into_iter().map(|pair| diagonal(pair, size)).collect::<Parsed<Vec<_>>>()?;
    if diagonals.iter().map(|squares| squares.len() as u64).sum::<u64>() + blocks.len() as u64 > MAX_MARKED as u64 {
        return Err(too_many_marked());
    }
    let square =
        |pair: Pair, first| pair.square(first, size).ok_or_else(|| pair.off_board(first, size, "correct it, or n"));
    for square in diagonals.into_iter().flatten() {
        board.block(square)?;
    }
    for pair in blocks {
        board.block(square(pair, 1)?)?;
    }
    for pair in init {
        board
            .place(square(pair, 0)?)
            .map_err(|error| Fault::at(pair.source, format_args!("{error}: remove one of the two")))?;
    }
    Ok(board)
}

fn diagonal(pair: Pair, size: usize) -> Parsed<impl ExactSizeIterator<Item = Square> + use<>> {
    let (number, is_sum) = (usize::try_from(pair.row).unwrap_or(usize::MAX), pair.column == 1);
    if pair.column > 1 || number >= (2 * size).saturating_sub(1) {
        return Err(Fault::quoting(pair.source, "is not a diagonal: write [v, 0] or [v, 1], with v from 0 to 2n − 2"));
    }
    let rows = (number + 1).saturating_sub(size)..size.min(number + 1);
    Ok(rows.map(move |row| Square::new(row, if is_sum { number - row } else { row + size - 1 - number })))
}

/// `name = value`, or `letting name be value`.
struct Statement<'a> {
    name: &'a str,
    value: &'a str,
}

impl Statement<'_> {
    fn number(&self) -> Parsed<u64> {
        self.value.parse().map_err(|_| {
            Fault::quoting(self.value, format_args!("is not a whole number: write as in `{} = 8`", self.name))
        })
    }
}

/// The statements that describe the board. An unknown list is refused, since it may be a constraint.
fn statements(text: &str) -> Parsed<Vec<Statement<'_>>> {
    let mut statements: Vec<Statement> = Vec::new();
    let (mut tokens, mut name) = (Tokens::new(text), None::<Token>);
    while let Some(token) = tokens.next() {
        let is_sign = token.kind == Kind::Colon || token.text == "be";
        let Some(Token { text: name, .. }) = name.replace(token).filter(|name| is_sign && name.kind == Kind::Word)
        else {
            if token.text == "[" && !statements.is_empty() {
                return Err(Fault::at(token.text, "this list has no name: is a bracket closed too early?"));
            }
            continue;
        };
        let is_known = ["n", "numdiags"].iter().chain(&LISTS).any(|known| name.eq_ignore_ascii_case(known));
        if !is_known && tokens.clone().next().is_none_or(|first| first.kind != Kind::Open) {
            continue;
        }
        if !is_known {
            return Err(Fault::quoting(name, "is not a known list: the lists are init, blocks and diags"));
        }

        let value = value(text, &mut tokens)?
            .ok_or_else(|| Fault::quoting(name, "has no value: is the end of the file missing?"))?;
        match statements.iter().find(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
            None => statements.push(Statement { name, value }),
            // A title may state the size too.
            Some(earlier) if earlier.value == value => {}
            Some(_) => return Err(Fault::quoting(name, "is given twice: give one instance at a time")),
        }
    }
    Ok(statements)
}

/// The next token, or all that its brackets enclose.
fn value<'a>(text: &'a str, tokens: &mut Tokens<'a>) -> Parsed<Option<&'a str>> {
    let (mut brackets, mut start) = (Brackets::default(), None);
    for token in tokens.filter(|token| token.kind != Kind::LineBreak) {
        brackets.follow(token)?;
        let range = range_of(token.text, text);
        let start = *start.get_or_insert(range.start);
        if brackets.depth() == 0 {
            return Ok(Some(&text[start..range.end]));
        }
    }
    brackets.finish().map(|()| None)
}
