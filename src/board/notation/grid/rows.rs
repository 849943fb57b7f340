//! Cuts tokens into the rows of a grid and the rows into cells, and takes off the numbers that label them.

use crate::board::notation::error::{Fault, Parsed, Setting};
use crate::board::notation::settings::{Cell, Settings};
use crate::board::notation::text::{Kind, Span, Token, words};

#[derive(Clone, Copy)]
pub(super) struct RowTokens<'a> {
    pub(super) span: Span<'a>,
    /// Whether a blank line or the end of an outer bracket comes before it, so that another board may start here.
    pub(super) follows_break: bool,
}

fn holds_cells(token: &Token) -> bool {
    token.kind.is_entry() || token.kind == Kind::Aside || token.kind == Kind::Link && token.text == "-"
}

/// The cells that are written out, whatever stands between them. An `Err` is a character that is no cell.
pub(super) fn written<'a>(span: Span<'a>, settings: &Settings) -> impl Iterator<Item = Result<Cell, &'a str>> {
    let mut previous = Kind::LineBreak;
    span.iter().flat_map(move |token| {
        // `""`, `' '` and `[ ]` are cells with nothing in them.
        let is_blank = token.kind == Kind::Vacant && token.text.starts_with(['"', '\''])
            || std::mem::replace(&mut previous, token.kind) == Kind::Open && token.kind == Kind::Close;
        let word = if holds_cells(&token) && !is_blank { token.text } else { "" };
        is_blank.then_some(Ok(Cell::Blank)).into_iter().chain(words::cells(word, settings))
    })
}

impl<'a> RowTokens<'a> {
    /// Whether it may be a ruled line or a comment. Such a line is a row only if it is as wide as the others.
    pub(super) fn is_rule(self, settings: &Settings) -> bool {
        let is_stroke = |symbol| "-_#–—".contains(symbol) && !settings.is_given_symbol(symbol);
        self.span.source().starts_with("# ") && self.span.has(Kind::Aside)
            || self.words().all(|word| word.text.chars().all(is_stroke))
    }

    pub(super) fn is_dashes(self) -> bool {
        self.span.has(Kind::Aside) && self.words().all(|word| word.text.bytes().all(|byte| byte == b'-'))
    }

    /// Whether a break or a ruled line parts the two. Dashes may also be an empty row among others that have dashes.
    pub(super) fn ends_board_before(self, next: Self) -> bool {
        let is_like_next = || next.span.source().contains('-') && next.span.source().len() == self.span.source().len();
        next.follows_break || self.is_dashes() && !next.is_dashes() && !is_like_next()
    }

    pub(super) fn words(self) -> impl DoubleEndedIterator<Item = Token<'a>> {
        self.span.iter().filter(holds_cells)
    }

    /// The cells, up to one more than `limit`. With a delimiter, a field with nothing in it is a blank cell.
    pub(super) fn cells(self, delimiter: Option<Delimiter>, limit: usize, settings: &Settings) -> Parsed<Vec<Cell>> {
        let unknown = |symbol: &str| {
            let cause =
                "is not a square of a grid: write Q or 1 for a queen, . or 0 for none, and # for a blocked square";
            Fault::quoting(symbol, cause).mended_by([Setting::Symbols])
        };
        let Some(Delimiter { kind, has_border }) = delimiter else {
            return written(self.span, settings).take(limit + 1).map(|cell| cell.map_err(unknown)).collect();
        };
        let cell = |field: Span| {
            let mut cells = written(field, settings);
            let cell = cells.next().unwrap_or(Ok(Cell::Blank)).map_err(unknown)?;
            match cells.next() {
                Some(_) => Err(Fault::quoting(field.source(), "is more than one square: put one in each cell")),
                None => Ok(cell),
            }
        };
        let is_bordered = has_border && self.span.len() > 1 && self.span.has(kind);
        let inner = if is_bordered { self.span.slice(1..self.span.len() - 1) } else { self.span };
        inner.split(|token| token.kind == kind).take(limit + 1).map(cell).collect()
    }
}

/// The punctuation between the cells of a row.
#[derive(Clone, Copy)]
pub(super) struct Delimiter {
    pub(super) kind: Kind,
    /// Whether it also stands at both ends, as in `| Q |   |`.
    has_border: bool,
}

impl Delimiter {
    pub(super) fn of(rows: &[RowTokens]) -> Option<Self> {
        let mut kinds = [Kind::Comma, Kind::Semicolon, Kind::Bar, Kind::Tab].into_iter();
        let kind = kinds.find(|&kind| rows.iter().any(|row| row.span.has(kind)))?;
        let is_bordered =
            |row: &RowTokens| row.span.kinds().next() == Some(kind) && row.span.kinds().next_back() == Some(kind);
        let has_border = kind == Kind::Bar && rows.iter().filter(|row| row.span.has(kind)).all(is_bordered);
        Some(Self { kind, has_border })
    }
}

/// The rows: strings, or else innermost brackets, or else lines, or else the equal parts of one line.
pub(super) fn split<'a>(span: Span<'a>, settings: &Settings) -> Parsed<Vec<RowTokens<'a>>> {
    let is_row = |row: &RowTokens| written(row.span, settings).nth(1).is_some() || row.span.has(Kind::Comma);
    for (open, close) in [(Kind::Quote, Kind::Quote), (Kind::Open, Kind::Close)] {
        let (rows, outside) = enclosed(span, open, close);
        match (&rows[..], outside) {
            _ if !rows.iter().any(is_row) => {}
            (_, Some(word)) => {
                return Err(Fault::quoting(word, "stands outside the rows: is a bracket or a quote missing?"));
            }
            ([only], None) => return Ok(lines(only.span, settings)),
            _ if open == Kind::Quote && rows.iter().any(|row| row.span.has(Kind::LineBreak)) => {}
            _ => return Ok(rows),
        }
    }
    Ok(lines(span, settings))
}

/// The innermost stretches between an opening and a closing token, and the first word outside them.
fn enclosed(span: Span<'_>, open: Kind, close: Kind) -> (Vec<RowTokens<'_>>, Option<&str>) {
    let mut rows = Vec::new();
    let mut start = None;
    let mut outside = None;
    let mut last_end = 0;
    let first_word = |range: std::ops::Range<usize>| span.slice(range).entries().next().map(|entry| entry.token.text);
    for (index, kind) in span.kinds().enumerate() {
        match start {
            Some(from) if kind == close => {
                let between = span.slice(last_end..from);
                let follows_break =
                    between.has(Kind::Close) || between.kinds().filter(|&kind| kind == Kind::LineBreak).count() > 1;
                rows.push(RowTokens { span: span.slice(from..index), follows_break });
                outside = outside.or(first_word(last_end..from));
                (start, last_end) = (None, index + 1);
            }
            _ if kind == open => start = Some(index + 1),
            _ => {}
        }
    }
    (rows, outside.or(first_word(last_end..span.len())))
}

fn lines<'a>(span: Span<'a>, settings: &Settings) -> Vec<RowTokens<'a>> {
    let mut rows = Vec::new();
    let mut follows_break = false;
    for line in span.split(|token| token.kind == Kind::LineBreak) {
        if line.len() > 0 {
            let parts = line.split(|token| token.kind == Kind::Link && token.text == "/").filter(|part| part.len() > 0);
            rows.extend(parts.map(|span| RowTokens { span, follows_break: std::mem::take(&mut follows_break) }));
        }
        follows_break = line.len() == 0;
    }
    let [line] = rows[..] else { return rows };
    // `0 1; 1 0` or `.Q. Q.. ..Q`
    let row = |span| RowTokens { span, follows_break: false };
    let is_written = |part: &RowTokens| part.words().next().is_some();
    let parts = |kind| line.span.split(|token| token.kind == kind).map(row).filter(is_written).collect::<Vec<_>>();
    let words = || (0..line.span.len()).map(|at| row(line.span.slice(at..=at))).filter(is_written).collect::<Vec<_>>();
    let is_square = |parts: &Vec<RowTokens>| parts.len() > 1 && written(parts[0].span, settings).count() == parts.len();
    let first_width = line.words().next().map_or(0, |word| words::cells(word.text, settings).count());
    let by_words = || Some(first_width).filter(|&width| width > 1).map(|_| words()).filter(is_square);
    [Kind::Semicolon, Kind::Bar].into_iter().map(parts).find(is_square).or_else(by_words).unwrap_or(rows)
}

/// Takes off a line of column numbers above or below, the size above, and row numbers to the left or right.
pub(super) fn without_labels<'a>(rows: &[RowTokens<'a>], settings: &Settings) -> Vec<RowTokens<'a>> {
    // In a matrix, two rows that start with 0 and 1 are not numbered.
    let has_dots = |row: &RowTokens| row.words().any(|word| word.kind == Kind::Cells || word.text == ".");
    let fewest = if rows.iter().any(has_dots) { 2 } else { 3 };
    let is_heading = |row: &RowTokens| count_by_one(row.words().map(Some), fewest);
    let mut rows = rows.to_vec();
    if rows.len() > 1 && is_heading(&rows[0]) {
        rows.remove(0);
    }
    if rows.len() > 1 {
        rows.pop_if(|row| is_heading(row));
    }
    if rows.len() > 2 && rows[0].span.source() == (rows.len() - 1).to_string() {
        rows.remove(0);
    }
    // A label goes with its quote or colon, and in a spreadsheet with the separator after it.
    let label_length = |kinds: &mut dyn Iterator<Item = Kind>| {
        let mut kinds = kinds.peekable();
        let padding = kinds.next_if(|kind| matches!(kind, Kind::Quote | Kind::Colon));
        1 + padding.iter().count()
            + usize::from(matches!(kinds.next(), Some(Kind::Comma | Kind::Semicolon | Kind::Tab)))
    };
    let mut drawn: Vec<&mut RowTokens> = rows.iter_mut().filter(|row| !row.is_rule(settings)).collect();
    if count_by_one(drawn.iter().map(|row| row.words().next()), fewest) {
        for RowTokens { span, .. } in &mut drawn {
            let label = span.iter().position(|token| holds_cells(&token)).unwrap_or(0);
            *span = span.slice(label + label_length(&mut span.kinds().skip(label + 1))..);
        }
    }
    if count_by_one(drawn.iter().map(|row| row.words().next_back()), fewest) {
        for RowTokens { span, .. } in drawn {
            let label = span.iter().rposition(|token| holds_cells(&token)).unwrap_or(0);
            *span = span.slice(..label + 1 - label_length(&mut span.kinds().take(label).rev()));
        }
    }
    rows
}

/// Whether the words are at least `fewest` numbers that count up from 0 or 1, or down to it.
fn count_by_one<'a>(words: impl Iterator<Item = Option<Token<'a>>>, fewest: usize) -> bool {
    let number = |word: Option<Token>| {
        let digits = word?.text.trim_end_matches('.');
        digits.parse::<usize>().ok().filter(|_| digits.len() == 1 || !digits.starts_with('0'))
    };
    let Some(mut numbers) = words.map(number).collect::<Option<Vec<_>>>() else { return false };
    if numbers.first() > numbers.last() {
        numbers.reverse();
    }
    numbers.len() >= fewest && numbers[0] <= 1 && numbers.iter().copied().eq(numbers[0]..numbers[0] + numbers.len())
}
