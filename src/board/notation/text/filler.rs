//! Copies values into a passage, and follows their brackets, so that a text that was cut short is never a smaller board.

use super::labels::{Name, Role};
use super::passage::{Notes, Passage, unsupported};
use super::statements::TokenCounts;
use super::tokens::{Kind, Mark, Span, Token};
use super::words;
use crate::board::notation::error::{Fault, Parsed};

/// Where a token stands on a line that holds a FEN position.
#[derive(Clone, Copy, PartialEq)]
enum BesidePosition {
    Before,
    After,
    /// Among the later fields, which say whose move it is and the like.
    InFields,
}

impl BesidePosition {
    /// Moves past a token, and returns whether it only names the position or is one of its fields.
    fn skips(&mut self, token: Token) -> bool {
        if token.kind == Kind::Position {
            *self = Self::After;
            return false;
        }
        if *self == Self::After && (token.kind == Kind::Word || ["w", "b"].contains(&token.text)) {
            *self = Self::InFields;
        }
        *self == Self::InFields || !token.kind.is_entry() || matches!(token.kind, Kind::Word | Kind::Number)
    }
}

#[derive(Default)]
pub(super) struct Filler {
    depth: usize,
    outermost: Option<Mark>,
    /// Whether brackets have enclosed labels, as in JSON. Those brackets belong to no value.
    pub(super) is_in_object: bool,
    /// A fact that has a role of its own, and the depth at which it ends.
    fact: Option<(Name, usize)>,
    /// In a flat two-dimensional array, the width of a row and the number of entries so far.
    rows: Option<(u64, u64)>,
}

impl Filler {
    pub(super) fn is_open(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn require_closed(&self, text: &str) -> Parsed<()> {
        match self.outermost.filter(|_| self.is_open()) {
            Some(open) => {
                Err(Fault::quoting(open.token(text).text, "is never closed: is the end of the board missing?"))
            }
            None => Ok(()),
        }
    }

    /// Adds a value under a role. Returns the size, if a fact such as `board(6)` states it.
    pub(super) fn add(
        &mut self,
        passage: &mut Passage,
        role: Role,
        value: &[Mark],
        counts: &TokenCounts,
    ) -> Parsed<Option<u64>> {
        let Passage { text, sections, notes, .. } = passage;
        let mut size = None;
        let mut beside_position = BesidePosition::Before;
        for (index, &mark) in value.iter().enumerate() {
            let token = mark.token(text);
            let name = self.fact.map(|(name, _)| name);
            match mark.kind {
                Kind::Fact => {
                    let arguments = Span { text, marks: &value[index + 1..value.len().min(index + 4)] };
                    self.start_fact(mark, arguments, notes)?;
                    continue;
                }
                Kind::Width => {
                    let ends = token.text.split_once("..");
                    let ends = ends.and_then(|(first, last)| words::whole_number(first).zip(words::whole_number(last)));
                    self.rows = ends.and_then(|(first, last)| Some((last.checked_sub(first)?.checked_add(1)?, 0)));
                    continue;
                }
                Kind::Open => {
                    self.outermost = self.outermost.filter(|_| self.is_open()).or(Some(mark));
                    self.depth += 1;
                }
                Kind::Close if self.is_open() => {
                    self.depth -= 1;
                    self.fact.take_if(|(_, depth)| *depth == self.depth);
                    self.rows = None;
                }
                Kind::Close if self.is_in_object => continue,
                Kind::Close => {
                    return Err(Fault::quoting(token.text, "closes nothing: is the start of the board missing?"));
                }
                _ if counts.positions > 0 && beside_position.skips(token) => continue,
                _ => {}
            }
            if name == Some(Name::Size) {
                size = size.or(token.number());
                continue;
            }
            let section = &mut sections[name.map_or(role, Name::role) as usize];
            if let Some((width, count)) = self.rows.as_mut().filter(|_| mark.kind.is_entry()) {
                if *count > 0 && *count % *width == 0 {
                    let before = Mark { end: mark.start, ..mark };
                    section.marks.pop_if(|last| last.kind == Kind::Comma);
                    section.marks.extend([Kind::Close, Kind::Open].map(|kind| before.followed_by(kind)));
                }
                *count += 1;
            }
            section.has_entries |= mark.kind.is_entry();
            section.marks.push(mark);
        }
        Ok(size)
    }

    fn start_fact(&mut self, fact: Mark, arguments: Span, notes: &mut Notes) -> Parsed<()> {
        let text = fact.token(arguments.text).text;
        let is = |kinds: [Kind; 3]| arguments.kinds().eq(kinds);
        let is_size =
            is([Kind::Open, Kind::Number, Kind::Close]) && words::is_any_of(text, &["board", "size", "n", "dim"]);
        let name = if is_size { Name::Size } else { Name::of(text) };
        match name {
            Name::Unsupported => return Err(unsupported(text)),
            Name::Of(Role::Blocked) => {}
            _ if is_size => {}
            // A call such as `array([…])` only wraps its value.
            _ if arguments.kinds().nth(1) != Some(Kind::Number) => return Ok(()),
            _ if notes.fact.get_or_insert(fact).token(arguments.text).text != text => {
                return Err(Fault::quoting(text, "is a second kind of fact: keep only the queens and the blocks"));
            }
            Name::Of(Role::Board) => {}
            _ => return Ok(()),
        }
        self.fact = Some((name, self.depth));
        Ok(())
    }
}
