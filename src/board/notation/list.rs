//! `1 3 0 2`: the column of each row's queen.

use std::io::{self, Write};

use super::error::{Fault, Parsed};
use super::placed::Brackets;
use super::print::Sink;
use super::text::{Kind, Token, Tokens, lines};
use super::{Base, Notation, Reader};
use crate::board::BoardError;
use crate::{Board, Square};

/// A row's column as it is written, or one of the two marks below.
pub(super) type Entry = u32;
const VACANT: Entry = Entry::MAX;
/// An empty cell of a spreadsheet.
const BLANK: Entry = Entry::MAX - 1;

pub(super) fn entry(token: Token) -> Option<Entry> {
    match token.kind {
        Kind::Number(column) => Some(column.min(u64::from(BLANK - 1)) as Entry),
        Kind::Vacant => Some(VACANT),
        _ => None,
    }
}

pub(super) fn read(text: &str, reader: &Reader) -> Parsed<Board> {
    let mut words = Tokens::new(text).filter(Token::is_entry);
    let (first, second) = (words.next(), words.next());
    let is_alone = second.is_none() && !text.contains([',', ';', '\t']);
    let is_run = |word: &Token| word.text.bytes().all(|byte| b"0123456789_.".contains(&byte));
    if let Some(run) = first.filter(|word| is_alone && is_run(word)) {
        return read_run(run.text, reader);
    }
    if let Some((number, _)) = first.zip(second).filter(|(first, second)| is_ordinal(first.text, second.text)) {
        return Err(Fault::quoting(
            number.text,
            "may be a column or the number of the line: remove it, or its full stop",
        ));
    }
    let entries = Scan::new(text, reader)?.entries(reader)?;
    if entries.is_empty() {
        let size = reader.size.ok_or_else(|| Fault::new("the list is empty: for an empty board, add --size"))?;
        return Ok(Board::new(size)?);
    }
    let find = |column| Tokens::new(text).find(|&token| entry(token) == Some(column)).map(|token| token.text);
    build(&entries, reader, |row| find(entries[row]).unwrap_or(text))
}

/// Whether a list starts as `1. 0 4 7` does, which an array of floats does not.
fn is_ordinal(first: &str, second: &str) -> bool {
    first.len() > 1 && first.ends_with('.') && second.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `2413`.
fn read_run(run: &str, reader: &Reader) -> Parsed<Board> {
    if run.len() > 9 && run.contains(|symbol: char| symbol.is_ascii_digit()) {
        return Err(Fault::quoting(
            run,
            "is too long for a list without spaces, which has at most 9 rows: separate the columns",
        ));
    }
    let entries: Vec<Entry> = run.chars().map(|symbol| symbol.to_digit(10).unwrap_or(VACANT)).collect();
    build(&entries, reader, |row| &run[row..=row]).map_err(|fault| match run.parse::<u8>() {
        Ok(size @ 2..100) => {
            Fault::quoting(run, format_args!("is not a list of columns: for an empty board, use --size {size}"))
        }
        _ => fault,
    })
}

/// Settles the base, and makes the board. `source` finds a row's entry in the text.
pub(super) fn build<'a>(entries: &[Entry], reader: &Reader, source: impl Fn(usize) -> &'a str) -> Parsed<Board> {
    let size = entries.len();
    let columns = || entries.iter().map(|&entry| (entry < BLANK).then_some(entry as usize));
    let is_one_to_size =
        || columns().all(|column| column.is_some_and(|column| (1..=size).contains(&column))) && are_distinct(entries);
    let first = match reader.base {
        Some(base) => usize::from(base == Base::One),
        None => usize::from(is_one_to_size()),
    };
    let Some(row) = columns().position(|column| column.is_some_and(|column| column < first || column >= first + size))
    else {
        return Ok(Board::from_columns(columns().map(|column| column.map(|column| column - first)))?);
    };
    let is_short = reader.size.is_some_and(|given| given > size);
    let remedy = match entries[row] as usize {
        0 => "write _ for an empty row, or leave out --base 1",
        column if column == size && !is_short => "if they count from 1, add --base 1",
        _ => "write _ for each empty row; for numbered squares, add --read-as index",
    };
    let last = first + size - 1;
    Err(Fault::quoting(
        source(row),
        format_args!("is off the {size} × {size} board, whose columns are {first} to {last}: {remedy}"),
    ))
}

/// Whether no column of the board is given twice.
fn are_distinct(entries: &[Entry]) -> bool {
    let mut seen = vec![false; entries.len() + 1];
    entries.iter().all(|&entry| seen.get_mut(entry as usize).is_none_or(|seen| !std::mem::replace(seen, true)))
}

/// A list's entries, and what its layout says about them.
#[derive(Default)]
struct Scan<'a> {
    entries: Vec<Entry>,
    /// The separator that follows the last entry, outside any brackets.
    trailing: Option<&'a str>,
    /// The start of the second line, unless brackets join it to the first.
    second_line: Option<&'a str>,
    first_line_length: usize,
    longest_line: usize,
    /// Whether two entries have only space between them, as in no spreadsheet.
    is_spaced: bool,
}

impl<'a> Scan<'a> {
    fn new(text: &'a str, reader: &Reader) -> Parsed<Self> {
        let (mut scan, mut brackets) = (Self::default(), Brackets::default());
        let (mut previous, mut blanks, mut line_length) = (Kind::LineBreak, 0, 0);
        let (mut is_joined, mut group_start, mut is_closed) = (false, 0, false);
        let is_table = lines(text).next().is_some_and(|line| line.trim_start().starts_with('|'));
        for token in Tokens::new(text).tabs_separate(has_blank_tab_cells(text, reader.size)?) {
            brackets.follow(token)?;
            match token.kind {
                Kind::Number(_) | Kind::Vacant => {
                    if is_closed || scan.entries.len() >= Board::MAX_SIZE {
                        let too_large = BoardError::TooLarge(scan.entries.len() + 1);
                        return Err(if is_closed { Fault::at(token.text, SECOND_LIST) } else { too_large.into() });
                    }
                    if line_length == 0 && !scan.entries.is_empty() && !is_joined && scan.second_line.is_none() {
                        (scan.second_line, scan.first_line_length) = (Some(token.text), scan.entries.len());
                    }
                    scan.entries.extend(std::iter::repeat_n(BLANK, std::mem::take(&mut blanks)).chain(entry(token)));
                    scan.is_spaced |= matches!(previous, Kind::Number(_) | Kind::Vacant);
                    line_length += 1;
                    scan.longest_line = scan.longest_line.max(line_length);
                    scan.trailing = None;
                }
                Kind::Separator if is_table && token.text == "|" => {}
                Kind::Separator if !is_closed => {
                    let starts_list = scan.entries.is_empty() && matches!(previous, Kind::LineBreak | Kind::Open);
                    blanks += usize::from(previous == Kind::Separator || starts_list);
                    if line_length > 0 && brackets.depth() == 0 {
                        scan.trailing = Some(token.text);
                    }
                }
                Kind::LineBreak => {
                    if line_length > 0 {
                        is_joined = brackets.depth() > 0;
                        scan.entries.extend(std::iter::repeat_n(BLANK, blanks));
                    }
                    // A line of nothing but separators is a spreadsheet's blank line.
                    (blanks, line_length) = (0, 0);
                }
                Kind::Open => group_start = scan.entries.len(),
                Kind::Close if scan.entries.len() > group_start + 1 => {
                    if group_start > 0 && !is_closed {
                        return Err(Fault::at(token.text, SECOND_LIST));
                    }
                    is_closed = true;
                }
                Kind::Word | Kind::Colon => return Err(not_a_column(token.text)),
                Kind::Close | Kind::Separator => {}
            }
            previous = token.kind;
        }
        brackets.finish()?;
        scan.entries.extend(std::iter::repeat_n(BLANK, if line_length > 0 { blanks } else { 0 }));
        Ok(scan)
    }

    /// Whether several lines can only be one long list: they share no column, and the first is no board by itself.
    fn is_wrapped(&self) -> bool {
        let is_beyond_first_line = |&entry: &Entry| entry < BLANK && entry as usize > self.first_line_length;
        self.first_line_length > 1
            && self.entries.iter().any(is_beyond_first_line)
            && are_distinct(&self.entries)
            && !self.entries.contains(&BLANK)
    }

    fn entries(mut self, reader: &Reader) -> Parsed<Vec<Entry>> {
        if let Some(second_line) = self.second_line.filter(|_| self.longest_line > 1) {
            if self.first_line_length == 1 && self.entries[0] as usize == self.entries.len() - 1 {
                // The size, on a line of its own above the list.
                self.entries.remove(0);
            } else if reader.notation != Some(Notation::List) && !self.is_wrapped() {
                let message =
                    "a second board may start here: give one at a time, or add --read-as list to join the lines";
                return Err(Fault::at(second_line, message));
            }
        }
        let Some(separator) = self.trailing.filter(|_| !self.is_spaced) else { return Ok(self.entries) };
        let (rows, filled) =
            (self.entries.len(), self.entries.iter().rposition(|&entry| entry != BLANK).map_or(0, |last| last + 1));
        match reader.size {
            Some(size) if (filled..=rows + 1).contains(&size) => self.entries.resize(size, BLANK),
            None if self.entries.contains(&BLANK) => {
                let message = format_args!(
                    "this separator may end the list, or start an empty row: add --size {rows} or --size {}",
                    rows + 1
                );
                return Err(Fault::at(separator, message));
            }
            _ => {}
        }
        Ok(self.entries)
    }
}

const SECOND_LIST: &str = "there is more than one list here: give one board at a time";

/// Whether the text is a spreadsheet's row with empty cells, as opposed to a list that is spaced with tabs.
fn has_blank_tab_cells(text: &str, size: Option<usize>) -> Parsed<bool> {
    let mut rows = lines(text).filter(|line| !line.trim().is_empty());
    let Some(row) = rows.next().filter(|row| row.contains('\t') && rows.next().is_none()) else { return Ok(false) };
    let (cells, entries) = (row.split('\t').count(), Tokens::new(row).filter(Token::is_entry).count());
    let has_uneven_gaps =
        row.trim().contains("\t\t") && row.trim().split("\t\t").any(|part| part.trim().contains('\t'));
    match size {
        None if has_uneven_gaps => Err(Fault::at(
            row,
            format_args!(
                "two tabs in a row may be an empty cell, or only space: add --size {cells} or --size {entries}"
            ),
        )),
        _ => Ok(size == Some(cells) && cells > entries),
    }
}

fn not_a_column(word: &str) -> Fault {
    match word {
        "..." | "…" => {
            Fault::quoting(word, "stands for columns that were left out: print the whole array, as with `tolist()`")
        }
        _ => Fault::quoting(word, "is not a column: a list holds whole numbers, and _ for an empty row"),
    }
}

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    let mut queens = queens.peekable();
    for row in 0..size {
        if row > 0 {
            sink.byte(b' ')?;
        }
        match queens.next_if(|queen| queen.row == row) {
            Some(queen) => sink.number(queen.column as u64)?,
            None => sink.byte(b'_')?,
        }
    }
    Ok(())
}
