//! The first stage: text to rows.
//!
//! [`tokens`] cuts a line into words and punctuation. Brackets, labels and line ends cut those into phrases, and the
//! [`Sorter`] says what each phrase is.

use std::io::Read;

use super::error::{Parsed, Place, ReadError};
use super::labels::{Label, Meaning};
use super::layout::LONG_RUN;
use super::lines::Lines;
use super::phrase::Edge;
use super::row::{Entry, Form, Gap, Item, Note, Row, Value, width};
use super::settings::{MAX_BYTES, Settings};
use super::sorter::Sorter;
use super::tokens::{self, Token};

pub(super) struct Rows<R> {
    /// The input, until it has ended or failed.
    lines: Option<Lines<R>>,
    cutter: Cutter,
}

impl<R: Read> Rows<R> {
    pub(super) fn new(input: R, settings: Settings) -> Self {
        Self { lines: Some(Lines::new(input)), cutter: Cutter { settings, ..Cutter::default() } }
    }
}

impl<R: Read> Iterator for Rows<R> {
    type Item = Item<Row>;

    fn next(&mut self) -> Option<Item<Row>> {
        while self.cutter.sorter.ready.is_empty() {
            let last = match self.lines.as_mut()?.next() {
                Ok(Some((text, ends_line))) => self.cutter.read(text, ends_line).err().map(Note::Fault),
                end => Some(end.and_then(|_| self.cutter.finish()).unwrap_or_else(Note::Fault)),
            };
            if let Some(last) = last {
                self.lines = None;
                self.cutter.note(last);
            }
        }
        self.cutter.sorter.ready.pop_front()
    }
}

#[derive(Default)]
struct Cutter {
    settings: Settings,
    /// The line, and how many of its characters earlier pieces held.
    place: Place,
    in_comment: bool,
    sorter: Sorter,
}

impl Cutter {
    /// Reads a line, or a piece of one.
    fn read(&mut self, text: &str, ends_line: bool) -> Parsed<()> {
        let is_outside = self.place.column == 0 && self.sorter.nesting.depth() == 0;
        self.place.line = self.place.line.saturating_add((self.place.column == 0).into());
        let may_be_plain = is_outside && ends_line && self.settings.has_usual_symbols();
        self.sorter.offset += text.len() + 1;
        if may_be_plain && self.sorter.phrase.push_plain_line(text, self.place.further(1)) {
            self.sorter.push_phrase(0, Form::Bare);
            self.sorter.nesting.end_line(|label| label.place.line < self.place.line);
            self.sorter.has_row = false;
            return Ok(());
        } else if !(is_outside && tokens::is_frame(text)) {
            self.read_tokens(text, is_outside)?;
        }
        if self.sorter.phrase.texts.len().max(2 * self.sorter.phrase.entries.len()) > MAX_BYTES {
            return Err(ReadError::too_long());
        } else if !ends_line {
            self.place = self.place.further(text.chars().count());
            return Ok(());
        }
        // A row in brackets may go on over several lines.
        if self.sorter.nesting.depth() == 0 {
            self.end_line(text, is_outside)?;
        }
        (self.place.column, self.in_comment, self.sorter.has_row, self.sorter.has_prose) = Default::default();
        Ok(())
    }

    fn read_tokens(&mut self, text: &str, is_outside: bool) -> Parsed<()> {
        let (mut next, mut place, is_ascii) = (0, self.place.further(1), text.is_ascii());
        while let Some(spaces) = text[next..].bytes().position(|byte| byte != b' ').filter(|_| !self.in_comment) {
            let (before, rest) = text.split_at(next + spaces);
            let ordinal = (is_outside && next == 0).then(|| tokens::ordinal(rest)).flatten();
            let (token, mut length) = ordinal.unwrap_or_else(|| tokens::first(before, rest, &self.settings));
            let space = if place.column == 1 { Gap::Wide } else { [Gap::Touch, Gap::Space, Gap::Wide][spaces.min(2)] };
            place = place.further(spaces);
            self.take(token, space, place)?;
            let phrase = &mut self.sorter.phrase;
            if rest.starts_with(',') && self.settings.has_usual_symbols() {
                length += phrase.push_short_numbers(&rest.as_bytes()[1..], b',', place.further(1));
            }
            place = place.further(if is_ascii { length } else { rest[..length].chars().count() });
            next += spaces + length;
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, token: Token, space: Gap, place: Place) -> Parsed<()> {
        let Sorter { phrase, nesting, has_row, .. } = &mut self.sorter;
        match token {
            // A fact's full stop.
            Token::Word(".") if phrase.start == Edge::Close && *has_row && phrase.entries.is_empty() => {}
            Token::Word("be") if phrase.texts.starts_with("letting") => self.end_label(b'=')?,
            Token::Word(word) => {
                phrase.push_word(word, space.max(Gap::Space), place, &self.settings);
                // A FEN is a whole board, as if it had brackets.
                if matches!(phrase.entries.last(), Some(Entry { value: Value::Fen(_), .. })) {
                    self.sorter.cut(Edge::Close)?;
                }
            }
            Token::Label(word) => {
                phrase.push_word(word, space.max(Gap::Space), place, &self.settings);
                self.end_label(b':')?;
            }
            Token::Delimiter(Gap::Tab) if nesting.depth() > 0 => {}
            Token::Delimiter(Gap::Semicolon | Gap::Bar) if nesting.is_in_array() => self.sorter.cut(Edge::Mark)?,
            Token::Delimiter(gap) => phrase.push_delimiter(gap, place),
            Token::Quote => phrase.after_quote = true,
            Token::Mark(mark) => self.end_label(mark)?,
            Token::Open(bracket) => self.open(bracket, space == Gap::Touch, place)?,
            Token::Close(bracket) => self.close(bracket, place)?,
            Token::Aside => {}
            Token::Comment => self.in_comment = true,
        }
        Ok(())
    }

    /// `is_outside` says that the line started outside all brackets.
    fn end_line(&mut self, text: &str, is_outside: bool) -> Parsed<()> {
        let (line, is_continued) = (self.place.line, self.sorter.phrase.delimiter == Some(Gap::Comma));
        self.sorter.phrase.settle_blanks();
        self.sorter.cut(Edge::Line)?;
        self.sorter.coordinates = [None; 2];
        let is_blank = !self.sorter.has_row && text.trim_ascii().is_empty();
        if !self.sorter.has_row && is_outside {
            self.note(if is_blank { Note::BlankLine } else { Note::Skipped(line, text.into(), self.sorter.has_prose) });
        }
        // A list goes on after a comma, or below its label up to a blank line.
        self.sorter.nesting.end_line(|label| is_continued || label.place.line < line && is_outside && !is_blank);
        Ok(())
    }

    fn end_label(&mut self, mark: u8) -> Parsed<()> {
        let Sorter { phrase, key, coordinates, .. } = &mut self.sorter;
        // The first number of `Row 0: Column 1` or `Queen 0 is in column 1` is half of a pair.
        let before = &phrase.entries[..phrase.label_start()];
        let named =
            if before.len() == 2 { Some(Label::read(phrase, before, None)) } else { key.filter(|_| before.is_empty()) };
        coordinates[0] = coordinates[0].or(named.and_then(|named| named.index));
        // A long row before a mark is no label.
        let is_row = width(&phrase.entries) >= LONG_RUN && key.is_none() && !phrase.entries.iter().any(Entry::is_word);
        let label = if is_row { None } else { self.split_label(Some(mark)) };
        if is_row || label.is_some() {
            self.sorter.cut(Edge::Mark)?;
        }
        let Some(label) = label else { return Ok(()) };
        self.sorter.nesting.note_title(label);
        if label.is_key() {
            self.sorter.key = Some(label)
        } else {
            self.sorter.nesting.set_label(Some(label))
        }
        Ok(())
    }

    fn open(&mut self, bracket: u8, touches: bool, place: Place) -> Parsed<()> {
        let phrase = &self.sorter.phrase;
        let is_call = touches && phrase.entries.last().is_some_and(|last| last.number().is_none() && !last.is_in_run());
        let has_words = phrase.entries.get(phrase.label_start()).is_some_and(Entry::is_word);
        let is_named = phrase.delimiter.is_none() && (is_call || has_words);
        let name = if is_named { self.split_label(touches.then_some(bracket)) } else { None };
        self.sorter.cut(Edge::Open)?;
        // The name of `block(3, 6)` or `board(8)` is about that bracket alone.
        let (call, words) = if is_call { (name, None) } else { (None, name) };
        words.into_iter().for_each(|words| self.sorter.nesting.lead(words));
        self.sorter.key = call.filter(|call| matches!(call.meaning, Meaning::Size(_)));
        self.sorter.nesting.open(bracket, place, call.filter(|call| call.role().is_some()))
    }

    fn close(&mut self, bracket: u8, place: Place) -> Parsed<()> {
        self.sorter.cut(Edge::Close)?;
        self.sorter.coordinates = [None; 2];
        let level = self.sorter.nesting.close(bracket, place)?;
        self.note(Note::Close(self.sorter.nesting.depth()));
        if bracket == b'}' {
            self.note(Note::RecordEnd(level.place, level.size));
        }
        Ok(())
    }

    fn finish(&mut self) -> Parsed<Note> {
        let nesting = &mut self.sorter.nesting;
        if nesting.depth() > 0 {
            return Err(nesting.innermost().place.fault("this bracket is never closed: add the one that closes it"));
        }
        nesting.set_label(None);
        self.sorter.ready.push_back(Item::Note(Note::RecordEnd(Place::default(), nesting.innermost().size)));
        Ok(Note::End(nesting.introductions.absence()))
    }

    /// Takes the label off the end of the phrase.
    fn split_label(&mut self, mark: Option<u8>) -> Option<Label> {
        let (phrase, start) = (&self.sorter.phrase, self.sorter.phrase.label_start());
        let gap = phrase.entries.get(start)?.gap;
        let label = Label::read(phrase, &phrase.entries[start..], mark);
        self.sorter.phrase.entries.truncate(start);
        (self.sorter.phrase.delimiter, self.sorter.has_prose) = ((gap > Gap::Tab).then_some(gap), true);
        Some(label)
    }

    fn note(&mut self, note: Note) {
        self.sorter.ready.push_back(Item::Note(note));
    }
}
