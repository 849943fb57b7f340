//! Gathers statements into passages, as a stream: it holds only the lines since the last sure end of a board.

use std::io::Read;

use super::filler::Filler;
use super::labels::{Name, Role};
use super::lexer::Lexer;
use super::lines::Lines;
use super::passage::{self, Passage};
use super::shape::{Next, Shape};
use super::statements::{self, Statement, TokenCounts};
use super::tokens::{Kind, Mark, Span};
use super::words;
use crate::board::notation::error::{Fault, Parsed, ReadErrorKind};
use crate::board::notation::settings::Settings;

enum Meaning {
    /// Part of a board.
    Value(Role),
    Size(u64),
    /// A label or opening brackets whose value is still to come.
    Opening,
    Prose,
    /// Punctuation between statements.
    Nothing,
}

/// The line in hand.
#[derive(Default)]
struct Line {
    marks: Vec<Mark>,
    statements: Vec<Statement>,
    /// How many of the statements have been dealt with.
    done: usize,
    start: usize,
    is_plain: bool,
    is_used: bool,
    has_named_numbers: bool,
}

pub(in crate::board) struct Splitter<R> {
    lines: Lines<R>,
    settings: Settings,
    line: Line,
    passage: Passage,
    filler: Filler,
    shape: Shape,
    /// The role of a value that has no label.
    role: Role,
    /// The label and the brackets that wait for a value.
    label: Option<Mark>,
    brackets: Vec<Mark>,
    /// The latest size that the text states.
    size: Option<usize>,
    is_handed_out: bool,
    is_finished: bool,
}

impl<R: Read> Splitter<R> {
    pub(in crate::board) fn new(input: R, settings: Settings) -> Self {
        Self {
            lines: Lines::new(input),
            settings,
            line: Line::default(),
            passage: Passage { first_line: 1, ..Passage::default() },
            filler: Filler::default(),
            shape: Shape::default(),
            role: Role::Board,
            label: None,
            brackets: Vec::new(),
            size: None,
            is_handed_out: false,
            is_finished: false,
        }
    }

    pub(in crate::board) fn passage(&self) -> &Passage {
        &self.passage
    }

    /// Moves on to the next passage. Returns whether there is one; the last may hold no board.
    pub(in crate::board) fn advance(&mut self) -> Parsed<bool> {
        if self.is_finished {
            return Ok(false);
        }
        if std::mem::replace(&mut self.is_handed_out, true) {
            self.forget_passage();
        }
        loop {
            let Some(statement) = self.line.statements.get(self.line.done).cloned() else {
                if self.next_line()? {
                    continue;
                }
                return self.finish().map(|()| true);
            };
            let counts = TokenCounts::of(self.span().slice(statement.value.clone()));
            let meaning = self.meaning(&statement, &counts);
            if let Meaning::Value(role) = meaning
                && !self.filler.is_open()
                && self.shape.is_ended_by(self.next(role, &statement, &counts), &self.passage)
            {
                self.passage.notes.ended_by = self.shape.title;
                return Ok(true);
            }
            self.take(&statement, meaning, &counts)?;
            self.line.done += 1;
        }
    }

    fn span(&self) -> Span<'_> {
        Span { text: &self.passage.text, marks: &self.line.marks }
    }

    fn known_size(&self) -> Option<usize> {
        self.settings.size.or(self.size)
    }

    /// Drops the passage that was handed out, and the lines that only it needed.
    fn forget_passage(&mut self) {
        let text = &mut self.passage.text;
        let waiting = self.label.iter().chain(self.brackets.first()).map(|mark| mark.start as usize).min();
        let length = match waiting.filter(|&start| start < self.line.start) {
            Some(start) => text[..start].rfind('\n').map_or(0, |end| end + 1),
            None => self.line.start,
        };
        if length > 0 {
            self.passage.first_line += text.bytes().take(length).filter(|&byte| byte == b'\n').count();
            text.drain(..length);
            self.line.start -= length;
            for mark in self.line.marks.iter_mut().chain(&mut self.brackets).chain(&mut self.label) {
                mark.start -= length as u32;
                mark.end -= length as u32;
            }
        }
        self.passage.clear();
        self.shape = Shape::default();
    }

    fn next_line(&mut self) -> Parsed<bool> {
        let line = &mut self.line;
        let passage = &mut self.passage;
        if !line.is_used && !passage.text[line.start..].trim().is_empty() {
            *if line.has_named_numbers { &mut passage.notes.number_lines } else { &mut passage.notes.skipped_lines } +=
                1;
        }
        line.marks.clear();
        line.statements.clear();
        (line.done, line.start, line.is_used, line.has_named_numbers) = (0, passage.text.len(), false, false);
        if !self.lines.append_to(&mut passage.text)? {
            return Ok(false);
        }
        let size = self.settings.size.or(self.size);
        let lexer = Lexer { settings: &self.settings, size, text: &passage.text, marks: &mut line.marks };
        line.is_plain = lexer.line(line.start)?;
        if line.is_plain && !line.marks.is_empty() {
            line.statements.push(Statement { label: 0..0, value: 0..line.marks.len() });
        } else if !self.take_ruled_line() {
            let span = Span { text: &self.passage.text, marks: &self.line.marks };
            self.passage.notes.is_letting |= span.get(0).is_some_and(|first| first.text == "letting");
            statements::split(span, &mut self.line.statements);
        }
        Ok(true)
    }

    /// Deals with a line that is blank or only draws a frame, and returns whether it is one. Dashes become an aside.
    fn take_ruled_line(&mut self) -> bool {
        let is_stroke =
            |symbol| !self.settings.is_given_symbol(symbol) && (words::is_frame(symbol) || "-_#–—".contains(symbol));
        let mut drawn = self.span().iter().filter(|token| token.kind.is_entry() || token.kind == Kind::Colon);
        if !drawn.clone().all(|token| token.text.chars().all(is_stroke)) {
            return false;
        }
        // A lone `*` is more likely a slip in a board than a frame.
        let is_frame =
            drawn.clone().any(|token| token.text.contains(words::is_frame)) && self.span().source().len() > 2;
        let is_dashes = drawn.any(|token| token.text.starts_with("---"));
        drop(drawn);
        let is_blank = self.line.marks.is_empty();
        self.shape.is_after_blank_line |= is_blank || is_frame || is_dashes;
        if is_blank || is_frame {
            let end = self.passage.text.len() as u32 - 1;
            let marks = &mut self.passage.sections[self.role as usize].marks;
            if !marks.is_empty() {
                marks.push(Mark { kind: Kind::LineBreak, start: end, end });
            }
        } else if is_dashes {
            self.line.marks.iter_mut().filter(|mark| mark.kind.is_entry()).for_each(|mark| mark.kind = Kind::Aside);
        }
        is_blank || is_frame
    }

    fn meaning(&self, statement: &Statement, counts: &TokenCounts) -> Meaning {
        let value = self.span().slice(statement.value.clone());
        let has_no_entries = counts.entries() + counts.asides == 0;
        if !statement.label.is_empty() {
            let label = self.span().slice(statement.label.clone()).source();
            let name = Name::of(label);
            let number = passage::single_value(value).map(|mark| mark.token(value.text));
            return match number.and_then(|token| token.number().zip(Some(token.text))) {
                Some((size, _)) if name == Name::Size => Meaning::Size(size),
                Some((_, digits)) if passage::is_digit_list(label, digits) && is_permutation(digits) => {
                    Meaning::Value(Role::Board)
                }
                _ if has_no_entries && (counts.closes == 0 || counts.opens > counts.closes) => Meaning::Opening,
                _ if has_no_entries && (matches!(name, Name::Of(_)) || value.kinds().any(Kind::is_separator)) => {
                    Meaning::Value(name.role())
                }
                _ if label.starts_with("letting") && value.kinds().next() == Some(Kind::Open) => {
                    Meaning::Value(name.role())
                }
                // CSPLib's lists, and blocked squares, are never skipped for a slip in them.
                _ if name.role() != Role::Board && (counts.opens > 0 || counts.readable() > 1) => {
                    Meaning::Value(name.role())
                }
                _ if counts.could_be_labelled_board(value) => Meaning::Value(name.role()),
                _ => Meaning::Prose,
            };
        }
        let is_whole_line = self.line.statements.len() == 1;
        if value.len() == 0 {
            Meaning::Nothing
        } else if self.filler.is_open() {
            Meaning::Value(self.role)
        } else if has_no_entries && counts.opens > 0 && (counts.closes == 0 || self.filler.is_in_object) {
            Meaning::Opening
        } else if has_no_entries && self.brackets.is_empty() && (!is_whole_line || self.filler.is_in_object) {
            Meaning::Nothing
        } else if !is_whole_line && counts.readable() < 2 && !has_no_entries || !counts.could_be_bare_board(value) {
            Meaning::Prose
        } else {
            // A grid under the title `Blocked` holds its own blocked squares.
            Meaning::Value(if counts.cell_words + counts.asides > 0 { Role::Board } else { self.role })
        }
    }

    fn next<'a>(&'a self, role: Role, statement: &Statement, counts: &'a TokenCounts) -> Next<'a> {
        let label = Some(self.span().slice(statement.label.clone())).filter(|label| label.len() > 0);
        let value = self.span().slice(statement.value.clone());
        Next { role, label: label.map(Span::source), value, counts, settings: &self.settings, size: self.known_size() }
    }

    fn take(&mut self, statement: &Statement, meaning: Meaning, counts: &TokenCounts) -> Parsed<()> {
        let marks = &self.line.marks;
        let joined = |marks: &[Mark]| marks.first().zip(marks.last()).map(|(first, last)| first.through(*last));
        let label = joined(&marks[statement.label.clone()]);
        if label.is_some() {
            self.filler.require_closed(&self.passage.text)?;
        }
        if label.is_some() || matches!(meaning, Meaning::Prose) {
            self.filler.is_in_object |= !self.brackets.is_empty() || counts.opens > counts.closes && label.is_none();
            self.brackets.clear();
            self.label = None;
        }
        let words = label.or(joined(&marks[statement.value.clone()]));
        let name = || Name::of(words.map_or("", |words| words.token(&self.passage.text).text));
        match meaning {
            Meaning::Value(role) => return self.take_value(role, statement, label, counts),
            Meaning::Nothing => self.line.is_used = true,
            Meaning::Size(size) => {
                self.size = Some(usize::try_from(size).unwrap_or(usize::MAX));
                self.line.is_used = true;
                self.shape.title = self.shape.title.or(words);
            }
            Meaning::Opening => {
                let opens = marks[statement.value.clone()].iter().filter(|mark| mark.kind == Kind::Open);
                self.brackets.extend(opens);
                self.line.is_used |= counts.opens > 0;
                if label.is_some() {
                    self.role = name().role();
                    self.label = label;
                    self.shape.title = self.shape.title.or(label);
                    if self.role == Role::Blocked && counts.opens > 0 {
                        self.passage.sections[Role::Blocked as usize].label = label;
                    }
                }
            }
            Meaning::Prose => {
                let heading_role = name().role();
                let start = label.map_or(statement.value.start, |_| statement.label.start);
                let numbers = self.passage.numbers.len();
                self.passage.note_prose(&marks[start..statement.value.end], statement.label.len(), self.role);
                self.line.has_named_numbers |= self.passage.numbers.len() > numbers;
                // `Blocked` heads blocked squares, and so does the `row,col` below it.
                if label.is_none()
                    && !self.line.has_named_numbers
                    && (self.role != Role::Blocked || self.passage.has_entries(Role::Blocked))
                {
                    self.role = if heading_role == Role::Blocked { Role::Blocked } else { Role::Board };
                }
                self.shape.title = self.shape.title.or(words);
            }
        }
        Ok(())
    }

    fn take_value(
        &mut self,
        role: Role,
        statement: &Statement,
        label: Option<Mark>,
        counts: &TokenCounts,
    ) -> Parsed<()> {
        let continues_line = self.filler.is_open();
        if !continues_line && self.shape.is_caption_of(self.next(role, statement, counts), &self.passage) {
            std::mem::swap(&mut self.passage.caption, &mut self.passage.sections[Role::Board as usize]);
            self.shape = Shape::default();
        }
        self.shape = self.shape.after(self.next(role, statement, counts));
        if let Some(label) = label.or(self.label.take().filter(|_| !self.brackets.is_empty() || role != Role::Board)) {
            self.passage.set_label(role, label)?;
        }
        let is_first = self.passage.sections[role as usize].marks.is_empty();
        self.copy_tokens(role, statement, label.is_some(), counts)?;

        let value = Span { text: &self.passage.text, marks: &self.line.marks[statement.value.clone()] };
        // A list in square brackets is complete, but more pairs may follow `blocked: (1, 2)` on the next line.
        let is_complete = !self.filler.is_open() && value.iter().any(|token| token.text == "]");
        self.role = if is_complete && (label.is_some() || continues_line) { Role::Board } else { role };
        let is_aside = value.kinds().find(|&kind| kind.is_entry() || kind == Kind::Aside) == Some(Kind::Aside);
        let is_only_numbers = self.line.is_plain && value.len() == counts.columns;
        let is_plain_list = is_only_numbers && counts.stands_alone(&self.settings, self.known_size());
        self.passage.notes.aside_lines += usize::from(is_aside);
        self.passage.notes.is_plain_list = is_first && role == Role::Board && is_plain_list;
        self.line.is_used = true;
        self.settle_size()
    }

    /// Adds the waiting brackets, the value and a line break to the passage.
    fn copy_tokens(&mut self, role: Role, statement: &Statement, has_label: bool, counts: &TokenCounts) -> Parsed<()> {
        let mut value = &self.line.marks[statement.value.clone()];
        let line_break = value.last().map(|last| last.followed_by(Kind::LineBreak));
        // The separator that ends `q = 1 3 0 2;` or `"q": [1, 3, 0, 2],` is no part of the value.
        if let Some((last, rest)) = value.split_last().filter(|_| has_label && counts.opens <= counts.closes) {
            let ends_statement = counts.closes > 0 || rest.iter().all(|mark| mark.kind != last.kind);
            value = if matches!(last.kind, Kind::Comma | Kind::Semicolon) && ends_statement { rest } else { value };
        }
        if self.line.is_plain && self.brackets.is_empty() && !self.filler.is_open() {
            let section = &mut self.passage.sections[role as usize];
            section.marks.extend_from_slice(value);
            section.has_entries |= counts.columns > 0;
        } else {
            self.filler.add(&mut self.passage, role, &std::mem::take(&mut self.brackets), &TokenCounts::default())?;
            let size = self.filler.add(&mut self.passage, role, value, counts)?;
            self.size = size.map(|size| usize::try_from(size).unwrap_or(usize::MAX)).or(self.size);
        }
        self.passage.sections[role as usize].marks.extend(line_break);
        Ok(())
    }

    /// Gives the passage the size that the text has stated.
    fn settle_size(&mut self) -> Parsed<()> {
        match (std::mem::replace(&mut self.passage.notes.size, self.size), self.size) {
            (Some(first), Some(second))
                if first != second && (0..Role::COUNT).any(|role| self.passage.sections[role].has_entries) =>
            {
                let cause = format_args!("the size is given twice, as {first} and as {second}: remove one of them");
                Err(Fault::new(ReadErrorKind::WrongSize, cause))
            }
            _ => Ok(()),
        }
    }

    fn finish(&mut self) -> Parsed<()> {
        self.is_finished = true;
        if !self.filler.is_in_object {
            self.filler.add(&mut self.passage, self.role, &self.brackets, &TokenCounts::default())?;
        }
        self.filler.require_closed(&self.passage.text)?;
        self.settle_size()
    }
}

/// Whether the digits are those from 0 or from 1 upwards, in any order.
fn is_permutation(digits: &str) -> bool {
    let mut digits = digits.as_bytes().to_vec();
    digits.sort_unstable();
    digits[0] <= b'1' && digits.windows(2).all(|pair| pair[0] + 1 == pair[1])
}
