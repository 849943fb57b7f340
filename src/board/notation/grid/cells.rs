//! Cuts a row into its squares.

use crate::board::notation::error::{Fault, Parsed};
use crate::board::notation::text::{CLOSERS, OPENERS, is_quote, is_vacant, whole_number};

pub(super) const QUEENS: [char; 5] = ['Q', 'q', '♛', '♕', '👑'];
pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Queen,
    Empty,
    Blocked,
    /// Nothing between two delimiters.
    Blank,
}

fn symbol_cell(symbol: char) -> Option<Cell> {
    match symbol {
        '.' | '_' | '-' | '0' | '·' | '•' | '∙' | '⋅' | '–' | '—' | '□' | '⬜' | '⬛' => {
            Some(Cell::Empty)
        }
        '#' => Some(Cell::Blocked),
        _ => (symbol == '1' || QUEENS.contains(&symbol)).then_some(Cell::Queen),
    }
}

/// The square that a whole word stands for: `True`, `None`, `1.0`.
pub(super) fn word_cell(word: &str) -> Option<Cell> {
    if word.len() < 2 {
        return None;
    }
    let float = word.get(1..2).filter(|point| [".", "e", "E"].contains(point)).and_then(|_| whole_number(word));
    let is_nothing = word.starts_with(char::is_alphabetic) && is_vacant(word);
    if float == Some(1) || word.eq_ignore_ascii_case("true") {
        Some(Cell::Queen)
    } else {
        (float == Some(0) || is_nothing || word.eq_ignore_ascii_case("false")).then_some(Cell::Empty)
    }
}

pub(super) fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace()
        || matches!(symbol, ',' | ';' | '，')
        || is_quote(symbol)
        || BARS.contains(&symbol)
        || OPENERS.contains(&symbol)
        || CLOSERS.contains(&symbol)
}

pub(super) fn words(row: &str) -> impl DoubleEndedIterator<Item = &str> {
    row.split(is_gap).filter(|word| !word.is_empty())
}

/// The squares that are written out, whatever stands between them. An `Err` is a character that is no square.
pub(super) fn written(row: &str) -> impl Iterator<Item = Result<Cell, &str>> {
    words(row).flat_map(|word| {
        let whole = word_cell(word);
        let symbols = word[..if whole.is_some() { 0 } else { word.len() }].char_indices();
        let symbols = symbols.map(|(start, symbol)| symbol_cell(symbol).ok_or(&word[start..start + symbol.len_utf8()]));
        whole.map(Ok).into_iter().chain(symbols)
    })
}

/// What marks off the squares of a row, so that a blank can be one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    /// `,Q,,`
    Between(char),
    /// `|   | Q |   |   |`
    Bars { has_border: bool },
    /// `' ' 'Q' ' ' ' '` or `[ ][Q][ ][ ]`
    Around(char, char),
}

impl Delimiter {
    pub(super) fn of(rows: &[&str]) -> Option<Self> {
        let is_used = |mark: char| rows.iter().any(|row| row.contains(mark));
        if let Some(mark) = [',', ';'].into_iter().find(|&mark| is_used(mark)) {
            return Some(Self::Between(mark));
        }
        if BARS.into_iter().any(is_used) {
            let mut barred = rows.iter().map(|row| row.trim()).filter(|row| row.contains(BARS));
            return Some(Self::Bars { has_border: barred.all(|row| row.starts_with(BARS) && row.ends_with(BARS)) });
        }
        let around = [('\'', '\''), ('"', '"'), ('[', ']')].into_iter().find(|&(open, _)| is_used(open));
        is_used('\t').then_some(Self::Between('\t')).or(around.map(|(open, close)| Self::Around(open, close)))
    }

    fn fields<'a>(self, row: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        match self {
            Self::Between(mark) => Box::new(row.split(mark)),
            Self::Bars { has_border: false } => Box::new(row.split(BARS)),
            Self::Bars { has_border: true } => Box::new(row.trim().split_terminator(BARS).skip(1)),
            Self::Around(open, close) => Box::new(row.split([open, close]).skip(1).step_by(2)),
        }
    }
}

/// The squares of a row, up to one more than `limit`. Without a delimiter, there are no blanks.
pub(super) fn parse(row: &str, delimiter: Option<Delimiter>, limit: usize) -> Parsed<Vec<Cell>> {
    let unknown = |symbol| {
        Fault::quoting(
            symbol,
            "is not a square of a grid: write Q or 1 for a queen, . or 0 for none, and # for a blocked square",
        )
    };
    let Some(delimiter) = delimiter else {
        return written(row).take(limit + 1).map(|cell| cell.map_err(unknown)).collect();
    };
    let cell = |field| {
        let mut cells = written(field);
        let cell = cells.next().unwrap_or(Ok(Cell::Blank)).map_err(unknown)?;
        cells
            .next()
            .map_or(Ok(cell), |_| Err(Fault::quoting(field.trim(), "is more than one square: put one in each cell")))
    };
    let cells: Vec<Cell> = delimiter.fields(row).take(limit + 1).map(cell).collect::<Parsed<_>>()?;
    let filled = cells.iter().filter(|&&cell| cell != Cell::Blank).count();
    if cells.len() <= limit && filled != written(row).count() {
        return Err(Fault::at(row, "this row has a square outside its cells: write every row alike"));
    }
    Ok(cells)
}
