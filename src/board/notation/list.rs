//! `1 3 0 2`: the column of each row's queen.

use super::choice::{Context, Draft, Fit, Reading};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::settings::{Base, Notation};
use super::text::{Entry, Gap, Kind, Span, Token, words};
use super::{pairs, several};
use crate::Board;

/// A row's column as it is written, or one of the two marks below.
type Column = u32;
const VACANT: Column = Column::MAX;
/// An empty cell of a spreadsheet.
const BLANK: Column = Column::MAX - 1;

fn column(token: Token) -> Parsed<Column> {
    let cause = match (token.number(), token.text) {
        (Some(column), _) => return Ok(column.min(u64::from(BLANK - 1)) as Column),
        _ if token.kind == Kind::Vacant => return Ok(VACANT),
        (_, "..." | "…") => "stands for columns that were left out: print the whole array, as with `tolist()`",
        _ => "is not a column: a list holds whole numbers, and _ for an empty row",
    };
    let may_be_cell = !token.text.starts_with(|symbol: char| symbol.is_numeric() || ".-".contains(symbol));
    Err(Fault::quoting(token.text, cause).mended_by(may_be_cell.then_some(Setting::Symbols)))
}

/// Any numbers are a list. Numbers that are laid out as pairs are just as good a list if they fill the given size.
pub(super) fn fit(span: Span, context: Context) -> Fit {
    let Some(size) = context.size.filter(|&size| size == span.entries().count()) else { return Fit::Possible };
    let bare_column = |entry: Entry| entry.token.number().filter(|&column| column <= size as u64 && entry.depth == 0);
    let columns: Option<Vec<Column>> = span.entries().map(|entry| Some(bare_column(entry)? as Column)).collect();
    let is_permutation = columns.is_some_and(|columns| are_distinct(&columns));
    if is_permutation && pairs::fit(span, context) == Fit::Layout { Fit::Layout } else { Fit::Possible }
}

pub(super) fn read<'a>(span: Span<'a>, reading: &mut Reading<'a>) -> Parsed<()> {
    let lists = several::lists(span, reading.context);
    let is_alone = lists.len() == 1;
    let read = |list: Span<'a>, context: Context| {
        let is_digits = list.source().len() >= several::FEWEST_DIGITS && words::is_digits(list.source());
        if is_alone || is_digits || list.entries().nth(2).is_some() {
            return read_one(list, context);
        }
        list.entries().try_for_each(|entry| column(entry.token).map(drop))?;
        let cause = "is too short to be one of several boards: make the lines equally long";
        Err(Fault::quoting(list.source(), cause).settled_by([Setting::Notation(Notation::List)]))
    };
    reading.add_each(lists, |list| list.source(), read)
}

/// Whether several lines can only be one long list: they share no column, and the first is too short for its columns.
pub(super) fn is_wrapped(span: Span, first_line_length: usize) -> bool {
    let columns: Vec<Column> = span.entries().map(|entry| column(entry.token).unwrap_or(BLANK)).collect();
    let is_beyond_first_line = |&column: &Column| column < BLANK && column as usize > first_line_length;
    first_line_length > 1 && are_distinct(&columns) && columns.iter().any(is_beyond_first_line)
}

/// Whether no column of the board is given twice.
fn are_distinct(columns: &[Column]) -> bool {
    let mut seen = vec![false; columns.len() + 1];
    columns.iter().all(|&column| seen.get_mut(column as usize).is_none_or(|seen| !std::mem::replace(seen, true)))
}

fn read_one<'a>(span: Span<'a>, context: Context) -> Parsed<Draft<'a>> {
    let mut tokens = span.entries().map(|entry| entry.token);
    let is_digits = |text: &str| text.bytes().all(|byte| b"0123456789_.".contains(&byte));
    let is_whole = |token: Token| token.kind == Kind::Number && !token.text.contains('.');
    match (tokens.next(), tokens.next()) {
        (Some(only), None) if is_digits(only.text) && !span.kinds().any(Kind::divides_cells) => {
            return read_digits(only.text, context);
        }
        // An array of floats has a full stop after every number.
        (Some(first), Some(second)) if first.text.len() > 1 && first.text.ends_with('.') && is_whole(second) => {
            let cause = "may be a column or the number of the line: remove it, or its full stop";
            return Err(Fault::quoting(first.text, cause));
        }
        _ => {}
    }
    let mut columns = cells(span, context.size)?;
    let source = |wanted| span.iter().find(|&it| it.number() == Some(u64::from(wanted))).map_or("", |it| it.text);
    let rows = columns.len();
    if rows == 0 {
        return Ok(Draft::new(empty_board(context.size.or(context.earlier.size))?, span.source(), None));
    }
    let is_flat_matrix = rows > 8 && rows.isqrt().pow(2) == rows && columns.iter().all(|&column| column <= 1);
    let margin = columns.iter().take_while(|&&column| column == BLANK).count();
    let mut doubt =
        is_flat_matrix.then(|| ("these zeros and ones were read as a list, but they may be a matrix", rows.isqrt()));
    match context.size {
        Some(size) if (rows - margin..rows).contains(&size) => drop(columns.drain(..rows - size)),
        None if (1..rows).contains(&margin) && build(&columns[margin..], context, source).is_ok() => {
            doubt =
                Some(("each empty cell at the start was read as an empty row, but it may be a margin", rows - margin));
        }
        _ => {}
    }
    let doubt = doubt.filter(|_| context.size.is_none()).map(|(it, size)| Fault::ambiguous(it, [Setting::Size(size)]));
    Ok(Draft { doubt, source: span.source(), ..build(&columns, context, source)? })
}

/// The board that `[]` stands for.
pub(super) fn empty_board(size: Option<usize>) -> Parsed<Board> {
    let cause = "an empty list has no queens, and does not show the size of its board";
    Ok(Board::new(size.ok_or_else(|| Fault::ambiguous(cause, [Setting::AnySize]))?)?)
}

/// Reads `2413`.
pub(super) fn read_digits<'a>(digits: &'a str, context: Context) -> Parsed<Draft<'a>> {
    if digits.len() > 9 && digits.contains(|symbol: char| symbol.is_ascii_digit()) {
        let cause = "is too long for a list without spaces, which has at most 9 rows: separate the columns";
        return Err(Fault::quoting(digits, cause));
    }
    let columns: Vec<Column> = digits.chars().map(|symbol| symbol.to_digit(10).unwrap_or(VACANT)).collect();
    let source = |wanted| char::from_digit(wanted, 10).and_then(|digit| digits.matches(digit).next()).unwrap_or(digits);
    match (build(&columns, context, source), digits.parse()) {
        (Err(_), Ok(size @ 2..100)) if context.earlier.boards == 0 => {
            let fault = Fault::quoting(digits, "is not a list of columns, but it may be the size of an empty board");
            context.size.filter(|&given| given == size).ok_or(fault.mended_by([Setting::Size(size)]))?;
            Ok(Draft::new(Board::new(size)?, digits, None))
        }
        (draft, _) => Ok(Draft { source: digits, ..draft? }),
    }
}

/// Reads a token for each row, where there is no punctuation to heed.
pub(super) fn read_tokens<'a>(tokens: &[Token<'a>], context: Context) -> Parsed<Draft<'a>> {
    let columns = tokens.iter().map(|&token| column(token)).collect::<Parsed<Vec<_>>>()?;
    let source = |wanted| tokens.iter().find(|it| it.number() == Some(u64::from(wanted))).map_or("", |it| it.text);
    Ok(Draft { source: tokens[0].text, ..build(&columns, context, source)? })
}

/// The columns of one list, with a blank for each empty cell between separators.
fn cells(span: Span, size: Option<usize>) -> Parsed<Vec<Column>> {
    let tabs_separate = has_blank_tab_cells(span, size)?;
    let mut drawn = span.kinds().filter(|kind| !matches!(kind, Kind::LineBreak | Kind::Aside));
    let has_border = drawn.next() == Some(Kind::Bar) && drawn.next_back() == Some(Kind::Bar);
    let is_dashed = span.entries().skip(1).all(|entry| entry.gap.has(Gap::LINK | Gap::LINE));
    let mut columns = Vec::new();
    let mut previous = Kind::LineBreak;
    let mut blanks = 0;
    let mut is_line_filled = false;
    let mut is_spaced = false;
    let mut trailing = None;
    for token in span.iter() {
        let kind = match token.kind {
            Kind::Bar if has_border => continue,
            Kind::Semicolon | Kind::Bar => Kind::Comma,
            Kind::Tab if tabs_separate => Kind::Comma,
            Kind::Link if token.text == "-" && is_dashed => Kind::Comma,
            Kind::Tab | Kind::Quote | Kind::Aside => continue,
            kind => kind,
        };
        match kind {
            Kind::Comma if previous == Kind::Close => continue,
            Kind::Comma => {
                let is_first = columns.is_empty() && matches!(previous, Kind::LineBreak | Kind::Open);
                blanks += usize::from(previous == Kind::Comma || is_first);
                trailing = trailing.or(Some(token.text)).filter(|_| !columns.is_empty());
            }
            Kind::LineBreak | Kind::Close => {
                // A line of nothing but separators is a spreadsheet's blank line.
                columns.extend(std::iter::repeat_n(BLANK, if is_line_filled { blanks } else { 0 }));
                trailing = trailing.filter(|_| kind == Kind::LineBreak);
                (blanks, is_line_filled) = (0, false);
            }
            Kind::Open => {}
            _ => {
                columns.extend(std::iter::repeat_n(BLANK, blanks).chain([column(token)?]));
                is_spaced |= previous.is_entry();
                (blanks, is_line_filled, trailing) = (0, true, None);
            }
        }
        previous = kind;
    }
    columns.extend(std::iter::repeat_n(BLANK, if is_line_filled { blanks } else { 0 }));
    let Some(separator) = trailing.filter(|_| !is_spaced) else { return Ok(columns) };
    let rows = columns.len();
    let filled = columns.iter().rposition(|&column| column != BLANK).map_or(0, |last| last + 1);
    match size {
        Some(size) if (filled..=rows + 1).contains(&size) => columns.resize(size, BLANK),
        Some(_) => columns.truncate(filled),
        None if columns.contains(&BLANK) => {
            let fault = Fault::at(separator, "this separator may end the list, or start an empty row");
            return Err(fault.settled_by([rows, rows + 1].map(Setting::Size)));
        }
        None => {}
    }
    Ok(columns)
}

/// Whether the list is a spreadsheet's row with empty cells, as opposed to one that is spaced with tabs.
fn has_blank_tab_cells(span: Span, size: Option<usize>) -> Parsed<bool> {
    let mut rows = span.split(|token| token.kind == Kind::LineBreak).filter(|row| row.entries().next().is_some());
    let Some(row) = rows.next().filter(|row| row.has(Kind::Tab) && rows.next().is_none()) else { return Ok(false) };
    let cells = row.kinds().filter(|&kind| kind == Kind::Tab).count() + 1;
    let entries = row.entries().count();
    let inner = row.source().trim();
    match size {
        None if inner.contains("\t\t") && inner.split("\t\t").any(|part| part.trim().contains('\t')) => {
            let fault = Fault::at(inner, "two tabs in a row may be an empty cell, or only space");
            Err(fault.settled_by([cells, entries].map(Setting::Size)))
        }
        _ => Ok(size == Some(cells) && cells > entries),
    }
}

/// Settles the base, and makes the board. Its base is `None` if no column shows it. `source` finds a column's text.
fn build<'a>(columns: &[Column], context: Context, source: impl Fn(Column) -> &'a str) -> Parsed<Draft<'a>> {
    let size = columns.len();
    let is_one_to_size =
        || columns.iter().all(|&column| (1..=size).contains(&(column as usize))) && are_distinct(columns);
    let shown = || if columns.contains(&0) { Some(Base::Zero) } else { is_one_to_size().then_some(Base::One) };
    let base = context.base.or(context.earlier.list_base).or_else(shown);
    let first = usize::from(base == Some(Base::One));
    let is_off_board = |&&column: &&Column| column < BLANK && !(first..first + size).contains(&(column as usize));
    let Some(&column) = columns.iter().find(is_off_board) else {
        let columns = columns.iter().map(|&column| (column < BLANK).then(|| column as usize - first));
        return Ok(Draft::new(Board::from_columns(columns)?, "", base));
    };
    let cause = format!("is off the {size} × {size} board, whose columns are {first} to {}", first + size - 1);
    let fault = |remedy| Fault::quoting(source(column), cause + remedy).of_kind(ReadErrorKind::OffBoard);
    Err(match column as usize {
        _ if context.base.is_none() && context.earlier.list_base.is_some() => {
            fault(", as on the boards before it: correct it")
        }
        0 => fault(": write _ for an empty row"),
        column if column == size => fault("").mended_by([Setting::Base(Base::One)]),
        _ => fault(": write _ for each empty row").mended_by([Setting::Notation(Notation::Index)]),
    })
}
