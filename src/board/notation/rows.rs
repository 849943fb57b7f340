//! The first stage: text to rows.
//!
//! [`tokens`] cuts a line into words and punctuation. Brackets, labels and line ends cut those into phrases, and the
//! [`Sorter`] says what each phrase is.

use super::{error::*, labels::Label, layout::LONG_RUN, lines::Lines, phrase::Edge, row::*, settings::*};
use super::{sorter::Sorter, tokens, tokens::Token};

#[derive(Default)]
pub(super) struct Rows {
    pub(super) settings: Settings,
    /// The line, and how many of its characters earlier pieces held.
    place: Place,
    in_comment: bool,
    sorter: Sorter,
}

impl Rows {
    /// The next rows of the text. Nothing may be asked for after its end or a fault.
    pub(super) fn of(&mut self, lines: &mut Lines<impl std::io::Read>) -> impl Iterator<Item = Item> {
        std::iter::from_fn(|| {
            while self.sorter.ready.is_empty() {
                let read = match lines.next() {
                    Ok(Some((text, ends_line))) => self.read(text, ends_line),
                    end => end.and_then(|_| self.finish()),
                };
                read.unwrap_or_else(|error| self.sorter.ready.push_back(Item::Fault(error)));
            }
            self.sorter.ready.pop_front()
        })
    }

    /// Reads a line, or a piece of one.
    fn read(&mut self, text: &str, ends_line: bool) -> Parsed<()> {
        let is_outside = self.place.column == 0 && self.sorter.nesting.depth() == 0;
        self.place.line = self.place.line.saturating_add((self.place.column == 0).into());
        let may_be_plain = is_outside && ends_line && self.settings.has_usual_symbols();
        if may_be_plain && self.sorter.phrase.push_plain_line(text, self.place.further(1)) {
            self.sorter.push_phrase(0, Form::Bare);
        } else if !(is_outside && tokens::is_frame(text)) {
            self.read_tokens(text, is_outside)?;
        }
        require_within(2 * self.sorter.phrase.entries.len(), MAX_BYTES)?;
        if !ends_line {
            self.place = self.place.further(text.chars().count());
            return Ok(());
        } else if self.sorter.nesting.depth() == 0 {
            // Only a row in brackets may go on over several lines.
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
            let space = if place.column == 1 || spaces > 1 { Gap::Wide } else { Gap::Space };
            place = place.further(spaces);
            self.take(token, space, spaces == 0, place)?;
            if length == 1 && rest.starts_with(['[', '(', ',']) && self.settings.has_usual_symbols() {
                length += self.sorter.phrase.push_short_numbers(&rest.as_bytes()[1..], b',', place.further(1));
            }
            place = place.further(if is_ascii { length } else { rest[..length].chars().count() });
            next += spaces + length;
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, token: Token, space: Gap, touches: bool, place: Place) -> Parsed<()> {
        let Sorter { phrase, nesting, has_row, .. } = &mut self.sorter;
        let (first, is_in_array) = (phrase.entries.first(), nesting.inner.bracket == b'[');
        match token {
            // A fact's full stop.
            Token::Word(".") if phrase.start == Edge::Close && *has_row && first.is_none() => {}
            Token::Word("be") if first.is_some_and(|first| first.text == "letting") => self.end_label(b'=')?,
            Token::Word(it) | Token::Label(it) => match (token, phrase.push_word(it, space, place, &self.settings)) {
                (Token::Label(_), _) => self.end_label(b':')?,
                // A FEN is a whole board, as if it had brackets.
                (_, Kind::Fen) => self.sorter.cut(Edge::Close)?,
                _ => {}
            },
            Token::Delimiter(Gap::Tab) if nesting.depth() > 0 => {}
            Token::Delimiter(Gap::Sign(b';' | b'|')) if is_in_array => self.sorter.cut(Edge::Mark)?,
            Token::Delimiter(gap) => phrase.push_delimiter(gap, place),
            Token::Quote => phrase.after_quote = true,
            Token::Mark(mark) => self.end_label(mark)?,
            Token::Open(bracket) => self.open(bracket, touches, place)?,
            Token::Close(bracket) => {
                self.sorter.cut(Edge::Close)?;
                let level = self.sorter.nesting.close(bracket, place)?;
                let record = (bracket == b'}').then_some((level.place, level.size));
                self.sorter.ready.push_back(Item::Close(self.sorter.nesting.depth(), record));
            }
            Token::Aside => {}
            Token::Comment => self.in_comment = true,
        }
        Ok(())
    }

    /// `is_outside` says that the line started outside all brackets.
    fn end_line(&mut self, text: &str, is_outside: bool) -> Parsed<()> {
        let (sorter, line) = (&mut self.sorter, self.place.line);
        let is_continued = sorter.phrase.delimiter == Some(Gap::Sign(b','));
        sorter.phrase.settle_blanks(self.settings.size.filter(|_| self.settings.notation.is_none()));
        sorter.cut(Edge::Line)?;
        if !sorter.has_row && is_outside {
            sorter.ready.push_back(Item::Skipped(line, text.trim().into(), sorter.has_prose));
        }
        // A label ends with the line of its row. A named list goes on after a comma, or from below its label to a gap.
        let goes_on = |it: Label| is_continued || it.place.line < line && is_outside && !text.trim().is_empty();
        if sorter.nesting.inner.label.is_some_and(|it| it.has_row && (it.meaning < Meaning::Queens || !goes_on(it))) {
            sorter.nesting.set_label(None);
        }
        Ok(())
    }

    fn end_label(&mut self, mark: u8) -> Parsed<()> {
        let Sorter { phrase, label: key, coordinates, .. } = &mut self.sorter;
        // The first number of `Row 0: Column 1` or `Queen 0 is in column 1` is half of a pair.
        let before = &phrase.entries[..phrase.label_start()];
        let named = if before.len() == 2 { Some(Label::read(before, None)) } else { key.filter(|_| before.is_empty()) };
        let row = named.and_then(|named| Some(Entry::new(Kind::Number, named.index?, Gap::Space, named.place)));
        coordinates[0] = coordinates[0].take().or(row);
        // A long row before a mark is no label.
        let is_row = width(&phrase.entries) >= LONG_RUN && key.is_none() && !phrase.entries.iter().any(Entry::is_word);
        let label = if is_row { None } else { self.split_label(Some(mark)) };
        if is_row || label.is_some() {
            self.sorter.cut(Edge::Mark)?;
            self.sorter.label = label;
        }
        Ok(())
    }

    fn open(&mut self, bracket: u8, touches: bool, place: Place) -> Parsed<()> {
        let phrase = &self.sorter.phrase;
        let is_call = touches && phrase.entries.last().is_some_and(|last| last.number().is_none() && last.width == 1);
        let has_words = phrase.entries.get(phrase.label_start()).is_some_and(Entry::is_word);
        let is_named = phrase.delimiter.is_none() && (is_call || has_words);
        let name = if is_named { self.split_label(touches.then_some(bracket)) } else { None };
        self.sorter.cut(Edge::Open)?;
        // The name of `block(3, 6)` or `board(8)` is about that bracket alone.
        name.filter(|_| !is_call).into_iter().for_each(|words| self.sorter.nesting.lead(words));
        self.sorter.label = name.filter(|call| is_call && matches!(call.meaning, Meaning::Size(_)));
        self.sorter.nesting.open(bracket, place, name.filter(|call| is_call && call.meaning >= Meaning::Queens))
    }

    fn finish(&mut self) -> Parsed<()> {
        let Sorter { nesting, ready, .. } = &mut self.sorter;
        nesting.set_label(None);
        ready.extend(nesting.outer.is_empty().then(|| Item::End(nesting.inner.size, nesting.expectations.absence())));
        nesting.inner.place.require(nesting.outer.is_empty(), "this bracket is never closed: close it")
    }

    /// Takes the label off the end of the phrase.
    fn split_label(&mut self, mark: Option<u8>) -> Option<Label> {
        let (start, phrase) = (self.sorter.phrase.label_start(), &mut self.sorter.phrase);
        phrase.delimiter = Some(phrase.entries.get(start)?.gap).filter(|&gap| gap > Gap::Tab);
        self.sorter.has_prose = true;
        Some(self.sorter.nesting.read_words(phrase.entries.drain(start..).as_slice(), mark, false))
    }
}
