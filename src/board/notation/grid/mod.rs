//! `.Q..` on a line for each row; also a 0/1 matrix, a spreadsheet, a ruled diagram or a printed array.

mod rows;

use self::rows::{Delimiter, RowTokens, written};
use super::choice::{Context, Draft, Fit, Reading};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::settings::{Cell, MAX_MARKED, Settings};
use super::text::{End, Kind, Span, words};
use crate::{Board, Square};

/// The largest grid that is printed or read.
pub(super) const MAX_SIZE: usize = 10_000;

/// The line that MiniZinc prints after each solution.
const MINIZINC_RULE: &str = "----------";

pub(super) fn fit(span: Span, context: Context) -> Fit {
    let settings = context.settings;
    let is_own =
        |symbol| words::QUEENS.contains(&symbol) || "·□⬜⬛".contains(symbol) || settings.is_given_symbol(symbol);
    let mut words = span.iter().filter(|token| matches!(token.kind, Kind::Cells | Kind::Stray));
    if span.starts_with(Kind::Square) || span.starts_with(Kind::Position) {
        Fit::None
    } else if words.any(|word| word.text.contains(is_own) || words::is_any_of(word.text, &["true", "false"])) {
        Fit::Tokens
    } else if span.entries().next().is_none() {
        if span.has(Kind::Open) && !span.has(Kind::Aside) && !span.has(Kind::Comma) { Fit::None } else { Fit::Layout }
    } else if is_flat_matrix(span, context) || is_matrix(span, context) {
        Fit::Layout
    } else {
        Fit::None
    }
}

/// Whether there are n² zeros and ones, or other single cells, for the given size n.
fn is_flat_matrix(span: Span, context: Context) -> bool {
    let is_cell = |text| words::cells(text, context.settings).map(|cell| cell.is_ok()).eq([true]);
    let is_square = context.size.is_some_and(|size| size > 1 && size.checked_mul(size) == Some(span.entries().count()));
    is_square
        && span.entries().all(|entry| entry.depth <= 1 && is_cell(entry.token.text))
        && span.kinds().filter(|&kind| kind == Kind::Open).count() <= 1
}

/// Whether the tokens are laid out in several wide rows, and are mostly 0, 1 and dots.
fn is_matrix(span: Span, context: Context) -> bool {
    let settings = context.settings;
    // A list fails here, before any rows are made. The labels of a matrix are two or three to a row at most.
    let blanks = span.kinds().zip(span.kinds().skip(1)).filter(|&(kind, next)| kind == next && kind.divides_cells());
    let foreign = written(span, settings).filter(Result::is_err).count();
    if 2 * foreign > written(span, settings).count() + blanks.count() || span.iter().any(|token| token.text == "-1") {
        return false;
    }
    let Ok(rows) = rows::split(span, settings) else { return false };
    // Of several matrices, the first decides.
    let before_break = rows.iter().skip(1).position(|row| row.follows_break).map(|last| last + 1);
    let mut rows = rows::without_labels(&rows[..before_break.filter(|&rows| rows > 3).unwrap_or(rows.len())], settings);
    let is_sheet = is_sheet(&rows, settings);
    if rows.iter().any(|row| row.span.has(Kind::Number)) {
        rows.retain(|row| !row.is_rule(settings));
    }

    let Some(first) = rows.first().filter(|_| rows.len() > 1 || is_sheet) else { return false };
    let width = |row: &RowTokens| {
        let before_trailing_commas = row.span.kinds().rev().skip_while(|&kind| kind == Kind::Comma);
        written(row.span, settings).count().max(before_trailing_commas.filter(|&kind| kind == Kind::Comma).count() + 1)
    };
    let has_wide_rows = is_sheet || 2 * rows.iter().filter(|row| width(row) > 1).count() > rows.len();
    // One array over several lines is a long list, unless the lines make a square.
    let is_wrapped_list = span.kinds().filter(|&kind| kind == Kind::Open).count() == 1 && width(first) != rows.len();
    let starts_with_pair = width(first) == 2 && first.words().map(|word| word.kind).eq([Kind::Number; 2]);
    let is_pairs = starts_with_pair && (rows.len() != 2 || context.size.is_some_and(|size| size != 2));
    let cells = || rows.iter().flat_map(|row| written(row.span, settings));
    has_wide_rows && !is_wrapped_list && !is_pairs && 5 * cells().filter(Result::is_err).count() <= cells().count()
}

/// Whether the rows have about as many cells as there are rows, and most of those are blank.
fn is_sheet(rows: &[RowTokens], settings: &Settings) -> bool {
    let rows: Vec<&RowTokens> =
        rows.iter().filter(|row| row.span.kinds().any(Kind::divides_cells) || !row.is_rule(settings)).collect();
    let cells = |row: &RowTokens| row.span.kinds().filter(|kind| kind.divides_cells()).count() + 1;
    let filled: usize = rows.iter().map(|row| written(row.span, settings).count()).sum();
    // A border adds a blank cell at each end.
    let is_square = rows.len() > 1 && [rows.len(), rows.len() + 2].contains(&cells(rows[0]));
    is_square && rows.iter().all(|row| cells(row) > 1) && filled <= 2 * rows.len()
}

pub(super) fn read<'a>(span: Span<'a>, reading: &mut Reading<'a>) -> Parsed<()> {
    let context = reading.context;
    let settings = context.settings;
    if let Some(size) = context.size.filter(|_| is_flat_matrix(span, context) && !span.has(Kind::Aside)) {
        let cells: Vec<Cell> = written(span, settings).flatten().collect();
        let row = RowTokens { span, follows_break: false };
        let table = Table { width: size, rows: cells.chunks(size).map(|cells| (row, cells.to_vec())).collect() };
        check_one_kind_of_queen([span].into_iter(), settings)?;
        return reading.add_each(vec![table], Table::source, Table::draft);
    }
    let rows = rows::split(span, settings)?;
    let is_board = |block: &[RowTokens<'a>]| block.len() > 2 && tables(block, context).is_ok();
    // One or two ruled lines are no board, and neither are comments unless they make a square.
    let is_drawn = |block: &&[RowTokens<'a>]| {
        let is_tall = block.len() > 2 && !block[0].span.source().starts_with('#');
        is_tall || !block.iter().all(|row| row.is_rule(settings)) || is_board(block)
    };
    let mut blocks: Vec<_> = rows.chunk_by(|row, next| !row.ends_board_before(*next)).filter(is_drawn).collect();
    // The rows are one board if they can be. If they are not, and one of the first blocks is, then each block is.
    let is_one = || context.end != End::Length && tables(&rows, context).is_ok_and(|tables| tables.len() == 1);
    if blocks.len() < 2 || !blocks.iter().take(2).any(|block| is_board(block)) || is_one() {
        blocks = vec![&rows];
    }
    let longest = context.earlier.continued.and(context.earlier.size).map_or(usize::MAX, |size| 2 * size);
    let mut parts = Vec::new();
    for block in blocks {
        // The first table starts where the block does, since its labels have been taken off.
        let mut start = block.first().map(|row| row.span.source());
        match tables(block, context) {
            Ok(tables) => parts.extend(tables.into_iter().map(|it| (start.take().unwrap_or(it.source()), Ok(it)))),
            Err(fault) if parts.is_empty() && block.len() > longest => return Err(fault),
            // A short block may only be cut short.
            Err(fault) => parts.push((start.unwrap_or_default(), Err(fault))),
        }
    }
    reading.add_each(parts, |&(source, _)| source, |(_, table), context| table?.draft(context))
}

/// The rows of one grid, or of several that have nothing between them.
fn tables<'a>(rows: &[RowTokens<'a>], context: Context) -> Parsed<Vec<Table<'a>>> {
    let settings = context.settings;
    let rows = rows::without_labels(rows, settings);
    let read = |delimiter| Table::new(&rows, delimiter, settings)?.unstack(context);
    let Some(delimiter) = Delimiter::of(&rows) else { return read(None) };
    // Where empty squares are written out, a delimiter may also be a border, an indent or a row's trailing comma.
    let mut cells = rows.iter().filter(|row| !row.is_rule(settings)).flat_map(|row| written(row.span, settings));
    match (cells.any(|cell| cell == Ok(Cell::Empty)), delimiter.kind) {
        (true, Kind::Tab) => read(None).or_else(|fault| read(Some(delimiter)).map_err(|_| fault)),
        (true, _) => read(Some(delimiter)).or_else(|_| read(None)),
        (false, Kind::Bar) => read(Some(delimiter)).or_else(|fault| read(None).map_err(|_| fault)),
        (false, _) => read(Some(delimiter)),
    }
}

/// Beside a `Q`, a `1` means something else, such as the number of attackers in a heat map.
fn check_one_kind_of_queen<'a>(rows: impl Iterator<Item = Span<'a>> + Clone, settings: &Settings) -> Parsed<()> {
    let words = rows.flat_map(Span::iter).map(|token| token.text);
    let is_letter = |symbol| symbol != '1' && settings.cell(symbol) == Some(Cell::Queen);
    match words.clone().find_map(|word| word.matches('1').next()).filter(|_| !settings.is_given_symbol('1')) {
        Some(one) if words.into_iter().any(|word| word.contains(is_letter)) => {
            let cause = "may or may not be a queen, since others are written as Q: write Q or .";
            Err(Fault::quoting(one, cause).settled_by([Setting::Symbols]))
        }
        _ => Ok(()),
    }
}

/// Rows of one width, each with its cells.
struct Table<'a> {
    width: usize,
    rows: Vec<(RowTokens<'a>, Vec<Cell>)>,
}

impl<'a> Table<'a> {
    fn new(lines: &[RowTokens<'a>], delimiter: Option<Delimiter>, settings: &Settings) -> Parsed<Self> {
        let mut rows = Vec::new();
        for &row in lines {
            let cells = row.cells(delimiter, MAX_SIZE, settings);
            let cells = if row.is_rule(settings) { cells.unwrap_or_default() } else { cells? };
            if cells.len() > MAX_SIZE {
                let cause = format_args!("a grid has at most {MAX_SIZE} columns: write a larger board as a list");
                return Err(Fault::at(row.span.source(), cause).of_kind(ReadErrorKind::TooLarge));
            }
            rows.push((row, cells));
        }
        let drawn = || rows.iter().filter(|(row, _)| !row.is_rule(settings));
        let width = commonest(drawn().map(|(_, cells)| cells.len()));
        // Dashes are empty squares if the other rows have them too. If not, they are a row only where one is needed.
        let are_dashes_foreign = width.is_some() && !drawn().any(|(row, _)| row.span.source().contains('-'));
        let width = width.or(commonest(rows.iter().map(|(_, cells)| cells.len()))).unwrap_or(0);
        rows.retain(|(row, cells)| width > 0 && (cells.len() == width || !row.is_rule(settings)));
        let is_too_high = rows.len() > width;
        rows.pop_if(|(row, _)| row.span.source() == MINIZINC_RULE && (is_too_high || are_dashes_foreign));
        if are_dashes_foreign && rows.len() > width {
            rows.retain(|(row, _)| !row.is_dashes());
        }
        if let Some((row, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
            let cause = format!("the grid is ragged: this row has a width of {}, and others of {width}", cells.len());
            return Err(Fault::at(row.span.source(), cause + "; give every row as many squares"));
        }
        check_one_kind_of_queen(rows.iter().map(|(row, _)| row.span), settings)?;
        Ok(Self { width, rows })
    }

    /// Cuts a table that holds two squares or more into those. Otherwise it must be one square itself.
    fn unstack(mut self, context: Context) -> Parsed<Vec<Self>> {
        let (height, width) = (self.rows.len(), self.width);
        let has_blanks = self.rows.iter().any(|(_, cells)| cells.contains(&Cell::Blank));
        let is_stack = width > 2
            && height >= 2 * width
            && context.size.is_none_or(|size| size == width)
            && (!has_blanks || self.rows.iter().all(|(_, cells)| cells.contains(&Cell::Queen)));
        if !is_stack {
            self.width = self.size(context.size)?;
            self.rows.resize(self.width, (self.rows[height - 1].0, Vec::new()));
            return Ok(vec![self]);
        }
        let mut rows = self.rows.into_iter();
        Ok((0..height.div_ceil(width)).map(|_| Self { width, rows: rows.by_ref().take(width).collect() }).collect())
    }

    fn source(&self) -> &'a str {
        self.rows[0].0.span.source_through(self.rows[self.rows.len() - 1].0.span)
    }

    fn draft(mut self, context: Context) -> Parsed<Draft<'a>> {
        let size = self.size(context.size)?;
        let holding = |wanted| {
            self.rows.iter().enumerate().flat_map(move |(row, (_, cells))| {
                let columns = cells.iter().enumerate().filter(move |&(_, &cell)| cell == wanted);
                columns.map(move |(column, _)| Square { row, column })
            })
        };
        if holding(Cell::Queen).chain(holding(Cell::Blocked)).nth(MAX_MARKED).is_some() {
            return Err(Fault::too_many_marked());
        }
        let mut board = Board::from_queens(size, holding(Cell::Queen))?;
        holding(Cell::Blocked).try_for_each(|square| board.block(square).map(drop))?;
        Ok(Draft::new(board, self.source(), None))
    }

    /// A spreadsheet leaves out its last rows and columns if they are blank, or adds some. The given size settles that.
    fn size(&mut self, given: Option<usize>) -> Parsed<usize> {
        let (height, width) = (self.rows.len(), self.width);
        let Some(&(last_row, _)) = self.rows.get(width).or(self.rows.last()) else {
            let cause = "there is no board here: write a row on each line, as in `.Q..`";
            return Err(Fault::new(ReadErrorKind::NoBoard, cause));
        };
        if height == width {
            return Ok(width);
        }
        let cells = || self.rows.iter().flat_map(|(_, cells)| cells);
        let is_sheet =
            width > 1 && cells().any(|&cell| cell == Cell::Blank) && cells().all(|&cell| cell != Cell::Empty);
        let fits = |size: usize| {
            let rows = self.rows.iter().enumerate();
            rows.flat_map(|(row, (_, cells))| cells.iter().skip(if row < size { size } else { 0 }))
                .all(|&cell| cell == Cell::Blank)
        };
        let has_margin = width > height
            && self.rows.iter().all(|(_, cells)| cells[..width - height].iter().all(|&cell| cell == Cell::Blank));
        let cause = format!("the grid is not square, with a height of {height} and a width of {width}");
        match given {
            Some(size) if is_sheet && (size == height || size == width) && fits(size) => Ok(size),
            Some(size) if is_sheet && size == height && has_margin => {
                self.rows.iter_mut().for_each(|(_, cells)| drop(cells.drain(..width - height)));
                Ok(size)
            }
            _ if is_sheet => {
                let fault = Fault::at(last_row.span.source(), cause + ": empty cells count, so remove extra ones");
                Err(fault.settled_by([height.min(width), height.max(width)].map(Setting::Size)))
            }
            _ => Err(Fault::at(last_row.span.source(), cause + ": add what is missing, or remove what is extra")),
        }
    }
}

/// The number that comes most often; of several, the largest.
fn commonest(numbers: impl Iterator<Item = usize>) -> Option<usize> {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(usize::eq).max_by_key(|run| run.len()).map(|run| run[0])
}
