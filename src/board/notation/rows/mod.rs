//! The first stage: text to rows.
//!
//! [`tokens`] and [`words`] turn the text into entries. Brackets, labels and line ends cut those into *phrases*, which
//! this file gathers. [`sorter`] then says what each phrase is, with [`labels`] and [`heads`] for what introduces it,
//! [`prose`] for the words round a row, and [`groups`] for several rows in one.

mod groups;
mod heads;
mod labels;
mod phrase;
mod prose;
mod sorter;
mod tokens;
mod words;

use self::phrase::{Edge, Phrase};
use self::sorter::Sorter;
use self::tokens::{Token, Tokens};
use self::words::{Reading, Words};
use super::alphabet::Alphabet;
use super::entry::{Entries, Entry, Gap, Kind};
use super::error::{Parsed, Place};
use super::event::{Event, Form, Sink};
use super::lines::Piece;

#[derive(Default)]
pub(super) struct Rows {
    /// The size that the caller gave.
    size: Option<usize>,
    phrase: Entries,
    /// What the phrase started after.
    start: Edge,
    /// What has stood since the last entry.
    delimiter: Option<Gap>,
    after_quote: bool,
    /// The line, and how many of its characters earlier pieces held.
    place: Place,
    in_comment: bool,
    sorter: Sorter,
}

impl Rows {
    pub(super) fn new(size: Option<usize>) -> Self {
        Self { size, ..Self::default() }
    }

    pub(super) fn feed(&mut self, piece: Piece, alphabet: &Alphabet, sink: &mut impl Sink) -> Parsed<()> {
        let Piece { text, ends_line } = piece;
        let starts_line = self.place.column == 0;
        self.place.line = self.place.line.saturating_add(starts_line.into());
        let is_outside = starts_line && self.sorter.depth() == 0;
        if is_outside && ends_line && words::is_plain_row(text, alphabet) {
            self.read_plain_row(text, sink)?;
        } else if is_outside && tokens::is_frame(text) {
            self.sorter.note_aside();
        } else if !self.in_comment {
            self.read(text, Tokens::new(text, alphabet, is_outside), &Words { alphabet, size: self.size }, sink)?;
        }
        self.phrase.require_room()?;
        if !ends_line {
            self.place.column += text.chars().count() as u32;
            return Ok(());
        }
        // A row in brackets may go on over several lines.
        let is_continued = self.delimiter == Some(Gap::Comma);
        if self.sorter.depth() == 0 && self.phrase.list.is_empty() && self.delimiter.is_none() {
            self.restart(Edge::Line);
        } else if self.sorter.depth() == 0 {
            self.cut(Edge::Line, sink)?;
        }
        (self.place.column, self.in_comment) = (0, false);
        self.sorter.end_line(self.place.line, text, is_continued, sink)
    }

    pub(super) fn finish(&mut self, sink: &mut impl Sink) -> Parsed<()> {
        self.sorter.finish(sink)?;
        sink(Event::End)
    }

    fn read(&mut self, text: &str, mut tokens: Tokens, words: &Words, sink: &mut impl Sink) -> Parsed<()> {
        let is_ascii = text.is_ascii();
        let (mut counted, mut place) = (0, Place { column: self.place.column + 1, ..self.place });
        while let Some(token) = tokens.next() {
            let passed = if is_ascii { tokens.start - counted } else { text[counted..tokens.start].chars().count() };
            (counted, place.column) = (tokens.start, place.column + passed as u32);
            let spaces = if tokens.spaces > 1 { Gap::Wide } else { Gap::Space };
            let entry = Entry { kind: Kind::NUMBER, gap: spaces, length: 0, value: 0, place };
            match token {
                Token::Number { value, length } => {
                    self.push(Entry { value, length, ..entry }, "");
                    while let Some((gap, value, length)) = tokens.next_short_number() {
                        let place = Place { column: place.column + (tokens.start - counted) as u32, ..place };
                        self.phrase.list.push(Entry { gap, value, length, place, ..entry });
                    }
                }
                Token::Delimiter(gap) => self.delimit(gap, place, sink)?,
                Token::Blank => self.push(Entry { kind: Kind::BLANK, ..entry }, ""),
                Token::Quote => self.after_quote = true,
                Token::Ordinal(value) => {
                    self.push(Entry { value, ..entry }, "");
                    self.end_label(b':', sink)?;
                }
                // A fact's full stop.
                Token::Word(".")
                    if self.start == Edge::Close && self.sorter.has_row() && self.phrase.list.is_empty() => {}
                Token::Word("be") if self.starts_with("letting") => self.end_label(b'=', sink)?,
                Token::Word(word) => {
                    if self.push_word(word, entry, words, sink)? {
                        tokens.skip_fen_fields();
                    }
                }
                Token::Mark(mark) => self.end_label(mark, sink)?,
                // As in `3) 1 3 0 2`.
                Token::Close(b')') if self.sorter.depth() == 0 => self.end_label(b')', sink)?,
                Token::Open(bracket) => {
                    self.cut(if tokens.spaces == 0 { Edge::Call } else { Edge::Open }, sink)?;
                    self.sorter.open(bracket, place)?;
                    self.start = Edge::Open;
                }
                Token::Close(bracket) => {
                    self.cut(Edge::Close, sink)?;
                    self.sorter.close(bracket, place, sink)?;
                }
                Token::Aside { ends_line } => {
                    self.sorter.note_aside();
                    self.in_comment = ends_line;
                }
            }
        }
        Ok(())
    }

    /// Most lines of a large input are rows of grids, such as `.Q..`, for which there is nothing to cut or to sort.
    fn read_plain_row(&mut self, text: &str, sink: &mut impl Sink) -> Parsed<()> {
        let (length, place) = (text.len().try_into().unwrap_or(u8::MAX), Place { column: 1, ..self.place });
        self.phrase.push(Entry { kind: Kind::CELLS, gap: Gap::Space, length, value: 0, place }, text);
        let span = self.phrase.span();
        self.sorter.emit_row(span, span.census(), 0, Form::Bare, false, sink)?;
        self.phrase.clear();
        Ok(())
    }

    fn starts_with(&self, word: &str) -> bool {
        self.phrase.list.first().is_some_and(|&first| self.phrase.span().text(first) == word)
    }

    #[inline(always)]
    fn push(&mut self, mut entry: Entry, text: &str) {
        if let Some(delimiter) = self.delimiter.take() {
            entry.gap = if self.after_quote { Gap::Quoted } else { delimiter };
        }
        self.after_quote = false;
        self.phrase.push(entry, text);
    }

    /// Adds the entries of a word. Returns whether it was a FEN.
    fn push_word(&mut self, word: &str, entry: Entry, words: &Words, sink: &mut impl Sink) -> Parsed<bool> {
        let entry_of = |text: &str, (kind, value), offset: usize| {
            let is_spelt_out = kind == Kind::NUMBER && !tokens::is_digits(text);
            let length = if text.is_ascii() { text.len() } else { text.chars().count() };
            let length = if is_spelt_out { 0 } else { length.try_into().unwrap_or(u8::MAX) };
            Entry {
                kind,
                value,
                length,
                place: Place { column: entry.place.column + offset as u32, ..entry.place },
                ..entry
            }
        };
        let mut offset = 0;
        match words.read(word) {
            Reading::Entry(kind, value) => self.push(entry_of(word, (kind, value), 0), word),
            Reading::Slashed => {
                for part in word.split('/') {
                    self.delimiter = if offset == 0 { self.delimiter } else { Some(Gap::Link) };
                    self.push(entry_of(part, words.entry(part), offset), part);
                    offset += part.chars().count() + 1;
                }
            }
            Reading::Squares => {
                for square in words::joined_squares(word) {
                    self.push(entry_of(square, (Kind::SQUARE, 0), offset), square);
                    offset += square.len();
                }
            }
            // A FEN is a whole board, so it is parted from its neighbours as if it had brackets.
            Reading::Fen(ranks) => {
                self.cut(Edge::Open, sink)?;
                self.start = Edge::Cut;
                self.push(entry_of(&ranks, (Kind::FEN, 0), 0), &ranks);
                self.cut(Edge::Close, sink)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn delimit(&mut self, gap: Gap, place: Place, sink: &mut impl Sink) -> Parsed<()> {
        match gap {
            Gap::Tab if self.sorter.depth() > 0 => return Ok(()),
            // As in `[2 4 1 3; 3 1 4 2]`.
            Gap::Semicolon | Gap::Bar if self.sorter.is_in_array() => return self.cut(Edge::Cut, sink),
            _ => {}
        }
        let is_blank = match self.delimiter {
            _ if gap == Gap::Link => false,
            Some(before) => before == gap && (self.start != Edge::Close || !self.phrase.list.is_empty()),
            // A bar at the start is a border.
            None if self.phrase.list.is_empty() && gap != Gap::Bar => {
                matches!(self.start, Edge::Line | Edge::Open) || self.start == Edge::Mark && gap != Gap::Tab
            }
            None => false,
        };
        if is_blank {
            self.phrase.push(Entry { kind: Kind::BLANK, gap, length: 0, value: 0, place }, "");
        }
        self.delimiter = self.delimiter.max(Some(gap));
        Ok(())
    }

    /// Settles which empty cells count, at the end of a line. A tab may be only space, and a last comma only an end.
    fn settle_blanks(&mut self) {
        let span = self.phrase.span();
        let Some(&last) = span.entries.last() else { return };
        let has_blank = span.count(Kind::BLANK) > 0;
        let is_spaced = |entry: &Entry| entry.gap < Gap::Tab;
        let is_tab_space = span.count(Kind::CELLS | Kind::RULE) > 0 || span.entries[1..].iter().any(is_spaced);
        if let Some(gap @ (Gap::Tab | Gap::Comma | Gap::Semicolon)) = self.delimiter
            && (has_blank || span.count(Kind::SYMBOL) == span.len())
        {
            self.phrase.push(Entry { kind: Kind::BLANK, gap, ..last }, "");
            self.delimiter = None;
        }
        if is_tab_space {
            self.phrase.list.retain(|entry| entry.kind != Kind::BLANK || entry.gap != Gap::Tab);
        }
    }

    /// Ends the phrase.
    fn cut(&mut self, end: Edge, sink: &mut impl Sink) -> Parsed<()> {
        if end == Edge::Line
            && (self.delimiter.is_some() || self.phrase.list.first().is_some_and(|it| it.kind == Kind::BLANK))
        {
            self.settle_blanks();
        }
        prose::mark_repeated_words(&mut self.phrase);
        let (span, is_trailed) = (self.phrase.span(), self.delimiter.is_some_and(|gap| gap != Gap::Link));
        self.sorter.sort(Phrase { span, start: self.start, end, is_trailed }, sink)?;
        self.restart(end);
        Ok(())
    }

    /// Ends the phrase with a label. What stands before that is a phrase of its own.
    fn end_label(&mut self, mark: u8, sink: &mut impl Sink) -> Parsed<()> {
        let span = self.phrase.span();
        let label = self.sorter.label_start(span);
        self.sorter
            .sort(Phrase { span: span.slice(..label), start: self.start, end: Edge::Mark, is_trailed: false }, sink)?;
        self.sorter.label(span.slice(label..), mark, sink)?;
        self.restart(Edge::Mark);
        Ok(())
    }

    fn restart(&mut self, start: Edge) {
        self.phrase.clear();
        (self.start, self.delimiter, self.after_quote) = (start, None, false);
    }
}
