//! `.Q..`: a cell for each square.

use super::alphabet::{Alphabet, Cell};
use super::block::Block;
use super::draft::{Context, Draft};
use super::entry::{Entry, Kind, Span};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::event::Role;
use super::settings::{MAX_MARKED, Notation};
use crate::{Board, Square};

/// The most rows of a grid, read or printed.
pub(super) const MAX_SIZE: usize = 10_000;

pub(super) fn read(block: &Block, context: Context, alphabet: &Alphabet) -> Parsed<Draft> {
    let width = rows(block).next().map_or(0, Span::width);
    if let Some(row) = rows(block).find(|row| row.width() != width) {
        let cause = format_args!("the grid is ragged: this row has {} cells, and the first has {width}", row.width());
        return Err(ReadError::malformed(row.entries.first().map_or(block.origin.place, |first| first.place), cause));
    }
    let (size, margin) = size_and_margin(block, width, context)?;
    if size > MAX_SIZE {
        let cause = format_args!("a grid has at most {MAX_SIZE} rows: write a larger board as a list");
        return Err(ReadError::new(ReadErrorKind::TooLarge, cause).at(block.origin.place));
    }

    let mut marks =
        Marks { alphabet, size, queens: Vec::with_capacity(size), blocked: Vec::new(), met: Met::default() };
    for (row, span) in rows(block).enumerate() {
        let mut index = (row * size).wrapping_sub(margin);
        for &entry in span.entries {
            index = index.wrapping_add(marks.add_entry(span, entry, index)?);
        }
    }
    marks.into_board().map(|board| Draft::new(board, Notation::Grid))
}

/// The cells of each row, without its labels.
fn rows<'a>(block: &Block<'a>) -> impl Iterator<Item = Span<'a>> {
    let Block { span, ends, margins: [left, right], .. } = *block;
    let starts = [0].into_iter().chain(ends.iter().copied());
    starts.zip(ends).map(move |(start, &end)| span.slice(start + left..(end - right).max(start + left)))
}

/// The grid's size, and how many blank columns at the left are no part of it.
fn size_and_margin(block: &Block, width: usize, context: Context) -> Parsed<(usize, usize)> {
    let (height, root) = (block.ends.len(), width.isqrt());
    let may_be_flat = height == 1 && root * root == width;
    let is_sheet = block.census.kinds.has(Kind::BLANK);
    let is_blank = |columns: std::ops::Range<usize>| {
        rows(block).all(|row| row.len() == width && row.slice(columns.clone()).count(Kind::BLANK) == columns.len())
    };
    match context.size {
        _ if height == width => return Ok((height, 0)),
        size if may_be_flat && (size == Some(root) || block.origin.role == Role::Matrix) => return Ok((root, 0)),
        // A spreadsheet leaves out its last rows if they are empty.
        Some(size) if is_sheet && size == width && height < size => return Ok((size, 0)),
        Some(size) if size == height && size < width && is_blank(size..width) => return Ok((size, 0)),
        Some(size) if size == height && size < width && is_blank(0..width - size) => return Ok((size, width - size)),
        _ if width > MAX_SIZE => return Ok((width, 0)),
        _ => {}
    }
    let cause = format!("the grid is not square, but {height} × {width}: give it as many rows as columns");
    let sizes = [width, height, root].into_iter().filter(|_| context.size.is_none()).map(Setting::Size);
    let kind = if is_sheet { ReadErrorKind::Ambiguous } else { ReadErrorKind::Malformed };
    Err(ReadError::new(kind, cause).at(block.origin.place).mended_by(sizes.take(if may_be_flat && root > 2 {
        3
    } else {
        2
    })))
}

/// The squares that hold something.
struct Marks<'a> {
    alphabet: &'a Alphabet,
    size: usize,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    met: Met,
}

/// The symbols that a grid has used, with the place where each first stood.
#[derive(Default)]
struct Met {
    empty: Option<char>,
    /// A symbol without a meaning.
    other: Option<(char, Place)>,
    one: Option<Place>,
    has_queen_symbol: bool,
}

impl Marks<'_> {
    /// Adds the cells of an entry, of which the first is the square with this index. Returns how many there are.
    fn add_entry(&mut self, row: Span, entry: Entry, index: usize) -> Parsed<usize> {
        match (entry.symbol(), entry.number()) {
            (Some(symbol), _) => self.add(symbol, index, entry.place)?,
            (_, Some(digit @ 0..=1)) if entry.length <= 1 => {
                self.add(char::from(b'0' + digit as u8), index, entry.place)?
            }
            _ if entry.kind.has(Kind::BLANK | Kind::VACANT) => {}
            _ if entry.kind.has(Kind::CELLS | Kind::RULE) => return self.add_word(row.text(entry), index, entry.place),
            _ if row.len() == 1 && entry.length > 1 && entry.kind == Kind::NUMBER => {
                return self.add_word(&row.spelling(entry), index, entry.place);
            }
            _ => return Err(row.fault(entry, "is not a cell: write Q for a queen, and . for an empty square")),
        }
        Ok(1)
    }

    fn add_word(&mut self, word: &str, index: usize, place: Place) -> Parsed<usize> {
        if let (Some(empty @ '\0'..='\x7f'), true) = (self.met.empty, word.is_ascii()) {
            // Nearly every cell is the empty symbol, and bytes are quicker to pass over than characters.
            for (at, byte) in word.bytes().enumerate().filter(|&(_, byte)| byte != empty as u8) {
                self.add(byte.into(), index.wrapping_add(at), Place { column: place.column + at as u32, ..place })?;
            }
            return Ok(word.len());
        }
        let mut count = 0;
        for symbol in word.chars() {
            self.add(symbol, index.wrapping_add(count), Place { column: place.column + count as u32, ..place })?;
            count += 1;
        }
        Ok(count)
    }

    #[inline(always)]
    fn add(&mut self, symbol: char, index: usize, place: Place) -> Parsed<()> {
        if self.met.empty == Some(symbol) { Ok(()) } else { self.add_new(symbol, index, place) }
    }

    fn add_new(&mut self, symbol: char, index: usize, place: Place) -> Parsed<()> {
        let square = Square::new(index / self.size, index % self.size);
        match self.alphabet.cell(symbol) {
            Some(Cell::Empty) => self.met.empty = Some(symbol),
            Some(Cell::Blocked) => self.blocked.push(square),
            Some(Cell::Queen) => {
                self.queens.push(square);
                if symbol == '1' && !self.alphabet.is_given(symbol) {
                    self.met.one.get_or_insert(place);
                } else {
                    self.met.has_queen_symbol = true;
                }
            }
            None => match *self.met.other.get_or_insert((symbol, place)) {
                (first, _) if first == symbol => {}
                other => return Err(unknown(other)),
            },
        }
        if self.queens.len() + self.blocked.len() > MAX_MARKED { Err(ReadError::too_many_marked()) } else { Ok(()) }
    }

    fn into_board(self) -> Parsed<Board> {
        if let Some(place) = self.met.one.filter(|_| self.met.has_queen_symbol) {
            let cause = "`1` may or may not be a queen, since the grid has another symbol for one";
            return Err(ReadError::ambiguous(cause, [Setting::Symbols]).at(place));
        }
        // Beside n queens and nothing else, any one symbol is the empty square.
        let is_other_empty = self.queens.len() == self.size && self.met.empty.is_none() && self.blocked.is_empty();
        if let Some(other) = self.met.other.filter(|_| !is_other_empty) {
            return Err(unknown(other));
        }
        let mut board = Board::from_queens(self.size, self.queens)?;
        for square in self.blocked {
            board.block(square)?;
        }
        Ok(board)
    }
}

fn unknown((symbol, place): (char, Place)) -> ReadError {
    ReadError::quoting(place, &symbol.to_string(), "is not a symbol for a cell").mended_by([Setting::Symbols])
}
