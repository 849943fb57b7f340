//! `.Q..` on a line for each row; also a 0/1 matrix, a spreadsheet, a ruled diagram or a printed array.

mod cells;
mod rows;

use std::io::{self, Write};

use self::cells::{Cell, Delimiter};
use super::error::{Fault, Parsed};
use super::print::Sink;
use super::text::{OPENERS, lines};
use super::{MAX_MARKED, too_many_marked};
use crate::{Board, Square};

/// The largest grid that is printed or read.
pub(super) const MAX_SIZE: usize = 10_000;

/// Whether the word stands for one square, as `True` does.
pub(super) fn is_cell(word: &str) -> bool {
    cells::word_cell(word).is_some()
}

/// Whether the text is nothing but squares and what may stand between them.
pub(super) fn could_be_row(text: &str) -> bool {
    text.split('/').flat_map(cells::written).all(|cell| cell.is_ok())
}

/// Whether the text has a symbol that only a grid has.
pub(super) fn has_own_symbols(text: &str) -> bool {
    let is_boolean = |word: &str| word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    text.contains(cells::QUEENS) || text.contains(['·', '□', '⬜', '⬛']) || cells::words(text).any(is_boolean)
}

/// Whether a text without such symbols is laid out as a grid: in several rows, mostly of 0, 1 and dots.
pub(super) fn is_matrix(text: &str) -> bool {
    let Ok(mut rows) = rows::split(text) else { return false };
    if rows.iter().any(|row| row.contains(|symbol: char| symbol.is_ascii_digit())) {
        rows.retain(|row| !rows::is_rule(row));
    }
    let squares = || rows.iter().flat_map(|row| cells::written(row));
    let width =
        |row: &str| cells::written(row).count().max(row.trim_end().trim_end_matches(',').matches(',').count() + 1);
    let is_blank_sheet = rows.iter().all(|row| row.contains([',', ';', '\t']))
        && squares().count() <= 2 * rows.len()
        && rows.first().is_some_and(|row| row.matches([',', ';', '\t']).count() + 1 == rows.len());
    let has_wide_rows = is_blank_sheet || 2 * rows.iter().filter(|row| width(row) > 1).count() > rows.len();
    // One array over several lines is a long list, unless the lines make a square.
    let is_wrapped = text.matches(OPENERS).count() == 1
        && lines(text).nth(1).is_some()
        && rows.first().is_some_and(|row| width(row) != rows.len());
    let has_vacant_rows = rows.iter().flat_map(|row| cells::words(row)).any(|word| word == "-1");
    rows.len() > 1
        && has_wide_rows
        && !is_wrapped
        && !has_vacant_rows
        && 5 * squares().filter(Result::is_err).count() <= squares().count()
}

pub(super) fn read(text: &str, size: Option<usize>) -> Parsed<Board> {
    let rows = rows::split(text)?;
    let Some(delimiter) = Delimiter::of(&rows) else { return Table::new(&rows, None)?.board(size) };
    let with_blanks = || Table::new(&rows, Some(delimiter))?.board(size);
    let without_blanks = || Table::new(&rows, None)?.board(size);
    // Where empty squares are written out, a delimiter may also be a border, an indent or a row's trailing comma.
    let mut squares = rows.iter().filter(|row| !rows::is_rule(row)).flat_map(|row| cells::written(row));
    match (squares.any(|cell| cell == Ok(Cell::Empty)), delimiter) {
        (true, Delimiter::Between('\t')) => without_blanks().or_else(|fault| with_blanks().map_err(|_| fault)),
        (true, _) => with_blanks().or_else(|_| without_blanks()),
        (false, Delimiter::Bars { .. }) => with_blanks().or_else(|fault| without_blanks().map_err(|_| fault)),
        (false, _) => with_blanks(),
    }
}

/// Rows of one width, each with its text.
struct Table<'a> {
    width: usize,
    rows: Vec<(&'a str, Vec<Cell>)>,
}

impl<'a> Table<'a> {
    fn new(lines: &[&'a str], delimiter: Option<Delimiter>) -> Parsed<Self> {
        let parse = |line| cells::parse(line, delimiter, MAX_SIZE);
        let (mut rows, mut rules) = (Vec::new(), Vec::new());
        for &line in lines {
            // A short comment, such as `# 1`, can be all squares too.
            let is_rule = rows::is_rule(line) || line.trim_start().starts_with("# ");
            let cells = if is_rule { parse(line).unwrap_or_default() } else { parse(line)? };
            if cells.len() > MAX_SIZE {
                return Err(Fault::at(
                    line,
                    format_args!("a grid has at most {MAX_SIZE} columns: write a larger board as a list"),
                ));
            }
            rows.push((line, cells));
            rules.push(is_rule);
        }
        let widths = |with_rules: bool| {
            rows.iter()
                .zip(&rules)
                .filter(move |(_, is_rule)| with_rules || !**is_rule)
                .map(|((_, cells), _)| cells.len())
        };
        let width = commonest(widths(false)).or(commonest(widths(true))).unwrap_or(0);
        let mut rules = rules.into_iter();
        rows.retain(|(_, cells)| !(rules.next() == Some(true) && cells.len() != width || width == 0));
        if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
            let message = format_args!(
                "the grid is ragged: this row has a width of {}, and others of {width}; give every row as many squares",
                cells.len()
            );
            return Err(Fault::at(line, message));
        }
        Ok(Self { width, rows })
    }

    fn board(&self, given_size: Option<usize>) -> Parsed<Board> {
        let size = self.size(given_size)?;
        self.check_one_kind_of_queen()?;
        let holding = |wanted| {
            self.rows.iter().enumerate().flat_map(move |(row, (_, cells))| {
                cells
                    .iter()
                    .enumerate()
                    .filter(move |&(_, &cell)| cell == wanted)
                    .map(move |(column, _)| Square { row, column })
            })
        };
        if holding(Cell::Queen).chain(holding(Cell::Blocked)).nth(MAX_MARKED).is_some() {
            return Err(too_many_marked());
        }
        let mut board = Board::from_queens(size, holding(Cell::Queen))?;
        holding(Cell::Blocked).try_for_each(|square| board.block(square).map(drop))?;
        Ok(board)
    }

    /// Beside a `Q`, a `1` means something else, such as the number of attackers in a heat map.
    fn check_one_kind_of_queen(&self) -> Parsed<()> {
        let lines = || self.rows.iter().map(|&(line, _)| line);
        match lines().find_map(|line| line.matches('1').next()) {
            Some(one) if lines().any(|line| line.contains(cells::QUEENS)) => {
                Err(Fault::quoting(one, "may or may not be a queen, since others are written as Q: write Q or ."))
            }
            _ => Ok(()),
        }
    }

    /// A spreadsheet leaves out its last rows and columns if they are blank, or adds some. The given size settles that.
    fn size(&self, given: Option<usize>) -> Parsed<usize> {
        let (height, width) = (self.rows.len(), self.width);
        let Some(&(last_line, _)) = self.rows.get(width).or(self.rows.last()) else {
            return Err(Fault::new("there is no board here: write a row on each line, as in `.Q..`"));
        };
        if height == width {
            return Ok(width);
        }
        let cells = || self.rows.iter().flat_map(|(_, cells)| cells);
        let is_sheet = cells().any(|&cell| cell == Cell::Blank) && cells().all(|&cell| cell != Cell::Empty);
        let fits = |size: usize| {
            let beyond = self
                .rows
                .iter()
                .enumerate()
                .flat_map(|(row, (_, cells))| cells.iter().skip(if row < size { size } else { 0 }));
            beyond.into_iter().all(|&cell| cell == Cell::Blank)
        };
        let remedy = match given {
            Some(size) if is_sheet && (size == height || size == width) && fits(size) => return Ok(size),
            _ if height > MAX_SIZE => "write a larger board as a list".to_owned(),
            _ if is_sheet => {
                let sizes = [height.min(width), height.max(width)].into_iter().filter(|&size| fits(size));
                let flags: Vec<String> = sizes.map(|size| format!("--size {size}")).collect();
                format!("empty cells count, so remove any that are extra, or add {}", flags.join(" or "))
            }
            _ if width > 1 && height % width == 0 => "give one board at a time".to_owned(),
            _ => "add what is missing, or remove what is extra".to_owned(),
        };
        let height = if height > MAX_SIZE { format!("over {MAX_SIZE}") } else { height.to_string() };
        Err(Fault::at(
            last_line,
            format_args!("the grid is not square, with a height of {height} and a width of {width}: {remedy}"),
        ))
    }
}

/// The number that comes most often; of several, the largest.
fn commonest(numbers: impl Iterator<Item = usize>) -> Option<usize> {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(usize::eq).max_by_key(|run| run.len()).map(|run| run[0])
}

pub(super) fn write(
    sink: &mut Sink<impl Write>,
    size: usize,
    queens: impl Iterator<Item = Square>,
    blocked: impl Iterator<Item = Square>,
) -> io::Result<()> {
    let (mut queens, mut blocked) = (queens.peekable(), blocked.peekable());
    for row in 0..size {
        if row > 0 {
            sink.byte(b'\n')?;
        }
        for square in (0..size).map(|column| Square { row, column }) {
            let queen = queens.next_if_eq(&square).map(|_| b'Q');
            sink.byte(queen.or_else(|| blocked.next_if_eq(&square).map(|_| b'#')).unwrap_or(b'.'))?;
        }
    }
    Ok(())
}
