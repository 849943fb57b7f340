//! Gathers statements into passages, as a stream: it holds only the text that has not yet been read as boards.
//!
//! A title, a label or a change of notation ends a passage. Boards that stay together are told apart by their notation.

use std::io::Read;

use super::filler::Filler;
use super::introductions::Introductions;
use super::labels::{Key, Name, Role};
use super::lexer::Lexer;
use super::lines::Lines;
use super::passage::{End, Passage};
use super::statements::{self, Meaning, Statement, TokenCounts};
use super::tokens::{Kind, Mark, Span};
use crate::board::notation::error::{Fault, Parsed, ReadErrorKind};
use crate::board::notation::settings::{Notation, Settings};

/// The bytes of text after which a passage is handed out though it has not ended.
const LONG_PASSAGE: usize = 1 << 15;

/// The line in hand.
#[derive(Default)]
struct Line {
    marks: Vec<Mark>,
    statements: Vec<Statement>,
    /// How many of the statements have been dealt with.
    done: usize,
    number: usize,
    /// The kind under which it goes into [`Passage::skipped`], for as long as nothing on it has been used.
    skipped_as: Option<Kind>,
}

#[derive(Default)]
pub(crate) struct Splitter {
    line: Line,
    pub(crate) passage: Passage,
    filler: Filler,
    shape: Shape,
    pub(crate) introductions: Introductions,
    /// The role of a value that has no label.
    role: Role,
    /// A label that waits for its value, and its line.
    label: Option<(Mark, usize)>,
    /// The latest size that the text states.
    size: Option<usize>,
}

impl Splitter {
    /// Adds statements to the passage until it ends.
    pub(crate) fn fill(&mut self, lines: &mut Lines<impl Read>, settings: &Settings) -> Parsed<()> {
        // A board that is longer than this is handed out again each time that it has doubled.
        let longest = LONG_PASSAGE.max(2 * self.passage.last_line);
        self.passage.end = loop {
            if let Some(statement) = self.line.statements.get(self.line.done).cloned() {
                if !self.take(&statement)? {
                    break End::NextBoard;
                }
                self.line.done += 1;
            } else if !self.next_line(lines, settings)? {
                if !self.filler.is_in_object {
                    self.filler.add(&mut self.passage, self.role, &[])?;
                }
                self.drop_waiting(false);
                self.filler.require_closed(&self.passage.text).and_then(|()| self.settle_size())?;
                break End::Input;
            } else if self.passage.last_line > longest && self.role == Role::Board {
                // Blocked squares and CSPLib's lists hold for all of a passage, so one that has them is read whole.
                if self.passage.sections[1..].iter().all(|section| section.marks.is_empty()) {
                    break End::Length;
                }
            }
        };
        Ok(())
    }

    /// Drops the passage that has been read. With `rest`, the board that starts at that offset is kept.
    pub(crate) fn forget(&mut self, rest: Option<usize>) {
        let Self { passage, line, filler, shape, label, .. } = self;
        passage.clear(rest);
        *shape = if rest.is_some() { *shape } else { Shape::default() };
        let waiting = label.iter().map(|(label, _)| label).chain(filler.waiting.first()).map(|mark| mark.offset());
        let length = waiting.chain(rest).fold(passage.last_line, usize::min);
        if length > 0 {
            let (row, column) = passage.position(length);
            (passage.before, passage.last_line) = ((row - 1, column - 1), passage.last_line - length);
            passage.text.drain(..length);
            let kept = passage.sections[Role::Board as usize].marks.iter_mut().chain(&mut passage.skipped);
            let named = passage.numbers.iter_mut().flat_map(|number| [&mut number.name, &mut number.value]);
            let held = filler.waiting.iter_mut().chain(&mut filler.outermost).chain(&mut shape.title);
            let in_hand = line.marks.iter_mut().chain(label.as_mut().map(|(label, _)| label));
            kept.chain(named).chain(held).chain(in_hand).for_each(|mark| mark.shift(length));
        }
    }

    fn next_line(&mut self, lines: &mut Lines<impl Read>, settings: &Settings) -> Parsed<bool> {
        let Self { line, passage, .. } = self;
        let end = passage.text.len() as u32;
        let start = std::mem::replace(&mut passage.last_line, end as usize) as u32;
        passage.skipped.extend(line.skipped_as.take().map(|kind| Mark { kind, start, end }));
        line.number += usize::from(line.number == 0 || passage.text.ends_with('\n'));
        line.marks.clear();
        line.statements.clear();
        line.done = 0;
        if !lines.append_to(&mut passage.text)? {
            return Ok(false);
        }
        let text = &passage.text[passage.last_line..];
        line.skipped_as = (!text.trim().is_empty()).then_some(Kind::Word);
        // A chess name and its space take at least four bytes on any large board.
        let size = settings.size.or(self.size).unwrap_or(text.len() / 4);
        Lexer { settings, size, text: &passage.text, marks: &mut line.marks }.line(passage.last_line)?;

        let span = Span { text: &passage.text, marks: &line.marks };
        let marks = &mut passage.sections[self.role as usize].marks;
        if let Some(first) = span.get(0) {
            passage.notes.is_letting |= first.text == "letting";
            statements::split(span, &mut line.statements);
        } else if !marks.is_empty() {
            marks.push(Mark { kind: Kind::LineBreak, start: end, end });
        }
        Ok(true)
    }

    /// Deals with a statement, unless it belongs to the next passage. Returns whether it did.
    fn take(&mut self, statement: &Statement) -> Parsed<bool> {
        let line = Span { text: &self.passage.text, marks: &self.line.marks };
        let (label, value) = (line.slice(statement.label.clone()), line.slice(statement.value.clone()));
        let counts = TokenCounts::of(value);
        let meaning = if label.len() > 0 {
            self.filler.require_closed(line.text)?;
            statements::labelled(label, value, &counts, &self.introductions)
        } else {
            statements::bare(value, &counts, self.line.statements.len() == 1, self.role, &self.filler)
        };
        if let Meaning::Value(role) = meaning {
            let fact = value.get(0).filter(|first| first.kind == Kind::Fact);
            let is_block_fact = fact.is_some_and(|fact| Name::of(fact.text).role() == Role::Blocked);
            let next = Next {
                role: if is_block_fact { Role::Blocked } else { role },
                label: (label.len() > 0).then(|| label.source()),
                counts: &counts,
                notation: counts.notation(value),
            };
            if !self.filler.is_open() && self.shape.is_ended_by(next, &self.passage) {
                self.passage.notes.ended_by = self.shape.title;
                return Ok(false);
            }
            let is_below_caption = !self.filler.is_open() && self.shape.is_caption_of(next, &self.passage);
            self.shape = if is_below_caption { Shape::default() } else { self.shape }.after(next);
            if is_below_caption {
                std::mem::swap(&mut self.passage.caption, &mut self.passage.sections[Role::Board as usize]);
            }
        }

        let marks = &self.line.marks;
        let joined = |marks: &[Mark]| marks.first().zip(marks.last()).map(|(first, last)| first.through(*last));
        let label = joined(&marks[statement.label.clone()]);
        let words = label.or(joined(&marks[statement.value.clone()]));
        // In `best: [{"row": 0, "col": 1}, …]`, the board is written in labels.
        let axis = label.and_then(|_| Key::of_axis(marks[statement.label.start].token(&self.passage.text).text));
        if let Some((above, line)) = self.label.take_if(|_| axis.is_some() && self.role == Role::Board) {
            self.introductions.board(Some(&self.passage.text[above.offset()..]), line);
        }
        if label.is_some() || matches!(meaning, Meaning::Words) {
            self.filler.is_in_object |=
                !self.filler.waiting.is_empty() || counts.opens > counts.closes && label.is_none();
            self.drop_waiting(label.is_none());
        }
        match (meaning, words) {
            (Meaning::Value(role), _) => self.take_value(role, statement, label, counts)?,
            (Meaning::Words, Some(words)) => self.take_words(statement, words),
            (Meaning::Opening, _) => self.take_opening(statement, label, &counts),
            (Meaning::Size(size), _) => {
                self.size = Some(usize::try_from(size).unwrap_or(usize::MAX));
                self.shape.title = self.shape.title.or(words);
                self.line.skipped_as = None;
            }
            // Punctuation alone on a line, such as the end of an object, is not worth a mention.
            _ => self.line.skipped_as = self.line.skipped_as.filter(|_| self.line.statements.len() > 1),
        }
        Ok(true)
    }

    /// Lets go of the label and the brackets that have waited in vain. `has_words` is whether words came instead.
    fn drop_waiting(&mut self, has_words: bool) {
        let has_brackets = !std::mem::take(&mut self.filler.waiting).is_empty();
        // Brackets round other labels are an object's, which is no board and no failure.
        if let Some((label, line)) = self.label.take().filter(|_| !has_brackets || has_words) {
            self.introductions.skip(&self.passage.text[label.offset()..], has_brackets, line);
        }
    }

    fn take_opening(&mut self, statement: &Statement, label: Option<Mark>, counts: &TokenCounts) {
        let value = &self.line.marks[statement.value.clone()];
        self.filler.waiting.extend(value.iter().filter(|mark| mark.kind == Kind::Open));
        self.label = label.map(|label| (label, self.line.number)).or(self.label);
        let name = self.label.map_or("", |(label, _)| label.token(&self.passage.text).text);
        let is_array = self.filler.waiting.last().is_some_and(|open| open.token(&self.passage.text).text == "[");
        self.filler.expects_board = is_array && Name::of(name) == Name::Of(Role::Board);
        // `Found:` is as much a part of the board below it as a bracket is, but `Solution 3:` is a title.
        self.line.skipped_as.take_if(|_| counts.opens > 0 || !name.contains(char::is_numeric));
        if label.is_some() {
            self.role = Name::of(name).role();
            self.shape.title = self.shape.title.or(label);
            if counts.opens > 0 && self.role == Role::Blocked {
                self.passage.sections[Role::Blocked as usize].label = label;
            }
        }
    }

    /// `words` is the statement's label, or all of it.
    fn take_words(&mut self, statement: &Statement, words: Mark) {
        let start = if statement.label.is_empty() { statement.value.start } else { statement.label.start };
        let marks = &self.line.marks[start..statement.value.end];
        let numbers = self.passage.numbers.len();
        self.passage.note_prose(marks, statement.label.len(), self.role);
        let text = words.token(&self.passage.text).text;
        if self.passage.numbers.len() > numbers {
            self.line.skipped_as = self.line.skipped_as.and(Some(Kind::Number));
        } else if statement.label.is_empty() && (self.role != Role::Blocked || self.passage.is_filled(Role::Blocked)) {
            // `Blocked` heads blocked squares, and so does the `row,col` below it.
            self.role = if Name::of(text).role() == Role::Blocked { Role::Blocked } else { Role::Board };
        }
        // `Solutions:` may introduce the boards, and then their total.
        if !text.trim_matches('"').eq_ignore_ascii_case("solutions") {
            self.introductions.skip(&self.passage.text[words.offset()..], true, self.line.number);
        }
        self.shape.title = self.shape.title.or(Some(words));
    }

    fn take_value(&mut self, role: Role, at: &Statement, label: Option<Mark>, counts: TokenCounts) -> Parsed<()> {
        let is_continued = label.is_some() || self.filler.is_open();
        let above = self.label.map(|(label, _)| label);
        if let Some(label) = label.or(above.filter(|_| !self.filler.waiting.is_empty() || role != Role::Board)) {
            self.passage.set_label(role, label)?;
        }
        if role == Role::Board && counts.entries + counts.opens + self.filler.waiting.len() == 0 {
            self.drop_waiting(false);
        } else if role == Role::Board {
            let words = label.or(above).map(|label| &self.passage.text[label.offset()..]);
            self.introductions.board(words, self.label.map_or(self.line.number, |(_, line)| line));
        }
        self.label = None;

        let mut value = &self.line.marks[at.value.clone()];
        let is_line_whole = self.passage.text.ends_with('\n') || at.value.end < self.line.marks.len();
        let line_break = value.last().filter(|_| is_line_whole).map(|last| last.followed_by(Kind::LineBreak));
        // The separator that ends `q = 1 3 0 2;` or `"q": [1, 3, 0, 2],` is no part of the value.
        if let Some((last, rest)) = value.split_last().filter(|_| label.is_some() && counts.opens <= counts.closes) {
            let ends_statement = counts.closes > 0 || rest.iter().all(|mark| mark.kind != last.kind);
            value = if matches!(last.kind, Kind::Comma | Kind::Semicolon) && ends_statement { rest } else { value };
        }
        let size = self.filler.add(&mut self.passage, role, value)?;
        self.size = size.map(|size| usize::try_from(size).unwrap_or(usize::MAX)).or(self.size);
        self.passage.sections[role as usize].marks.extend(line_break);

        let value = Span { text: &self.passage.text, marks: value };
        // A list in square brackets is complete, but more pairs may follow `blocked: (1, 2)` on the next line.
        let is_complete = is_continued && !self.filler.is_open() && value.iter().any(|token| token.text == "]");
        self.role = if is_complete { Role::Board } else { role };
        let first = value.kinds().find(|&kind| kind.is_entry() || kind == Kind::Aside);
        self.line.skipped_as = self.line.skipped_as.and(first.filter(|&kind| kind == Kind::Aside));
        self.settle_size()
    }

    /// Gives the passage the size that the text has stated.
    fn settle_size(&mut self) -> Parsed<()> {
        match (std::mem::replace(&mut self.passage.notes.size, self.size), self.size) {
            (Some(first), Some(second)) if first != second && self.passage.sections.iter().any(|it| it.is_filled) => {
                let cause = format_args!("the size is given twice, as {first} and as {second}: remove one of them");
                Err(Fault::new(ReadErrorKind::WrongSize, cause))
            }
            _ => Ok(()),
        }
    }
}

/// A value that is about to join a passage.
#[derive(Clone, Copy)]
struct Next<'a> {
    role: Role,
    label: Option<&'a str>,
    counts: &'a TokenCounts,
    notation: Option<Notation>,
}

/// What the passage looks like so far.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// The number of values so far.
    values: usize,
    last: TokenCounts,
    notation: Option<Notation>,
    /// Whether blocked squares have followed the queens, so that they are not those of the next board too.
    is_closed: bool,
    /// The first words that have followed the last value.
    title: Option<Mark>,
}

impl Shape {
    fn is_ended_by(&self, next: Next, passage: &Passage) -> bool {
        let Next { role, label, counts, notation } = next;
        if !passage.is_filled(role) || self.is_caption_of(next, passage) {
            false
        } else if self.title.is_some() {
            // A ruled line below a footer is no board, but in a run of grids it may be a row.
            counts.entries + counts.opens > 0 || self.last.cell_words > 0
        } else if let Some(label) = label {
            // `Row 2: . . Q .` and `Queen 2: (1, 3)` go on from the line before.
            let is_same_label = passage.label(role).is_none_or(|earlier| first_word(earlier) == first_word(label));
            let is_row = counts.is_grid_row() && self.notation.is_none_or(|shown| shown == Notation::Grid);
            let is_one_queen = counts.entries <= 2 && counts.positions == 0 && counts.columns != 1;
            !(is_same_label && (is_row || is_one_queen))
        } else {
            let is_other = |notation| self.is_closed || self.notation.is_some_and(|shown| shown != notation);
            role == Role::Board && notation.is_some_and(is_other)
        }
    }

    /// Whether the next value is the first row of a grid, and all that came before is a board on one line.
    fn is_caption_of(&self, next: Next, passage: &Passage) -> bool {
        let is_one_line = self.values == 1 && !self.last.is_grid_row() && passage.caption().is_none();
        if next.role != Role::Board || !is_one_line || !next.counts.is_grid_row() {
            return false;
        }
        match passage.label(Role::Board) {
            Some(_) => next.label.is_none() && (next.counts.cell_words > 0 || next.counts.columns > 2),
            None => next.notation == Some(Notation::Grid) && self.notation.is_some_and(|shown| shown != Notation::Grid),
        }
    }

    /// The shape once the value has joined the passage.
    fn after(self, Next { role, counts, notation, .. }: Next) -> Self {
        if counts.entries > 0 && role == Role::Board {
            let notation = notation.or(self.notation);
            return Self { values: self.values + 1, last: *counts, notation, ..Self::default() };
        }
        let is_ruled_line = counts.entries + counts.opens == 0;
        let is_closed = self.is_closed || role != Role::Board && self.values > 0;
        Self { title: self.title.filter(|_| is_ruled_line && self.values > 0), is_closed, ..self }
    }
}

fn first_word(label: &str) -> Option<&str> {
    label.split(|symbol: char| !symbol.is_alphabetic()).next()
}
