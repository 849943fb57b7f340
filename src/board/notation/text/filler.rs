//! Copies values into a passage, and follows their brackets, so that a text that was cut short is never a smaller board.

use super::labels::{Name, Role};
use super::passage::{Notes, Passage, unsupported};
use super::tokens::{Kind, Mark, Span};
use super::words;
use crate::board::notation::error::{Fault, Parsed};

#[derive(Default)]
pub(super) struct Filler {
    /// Brackets that are opened before any value. If a label comes next, they are an object's and are dropped.
    pub(super) waiting: Vec<Mark>,
    /// Whether they open an array of boards, so that even words in it are one.
    pub(super) expects_board: bool,
    depth: usize,
    pub(super) outermost: Option<Mark>,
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
        let Some(open) = self.outermost.filter(|_| self.is_open()) else { return Ok(()) };
        Err(Fault::at(open.token(text).text, "a bracket is never closed: is the end of the board missing?"))
    }

    /// Adds the waiting brackets and a value under a role. Returns the size, if a fact such as `board(6)` states it.
    pub(super) fn add(&mut self, passage: &mut Passage, role: Role, value: &[Mark]) -> Parsed<Option<u64>> {
        if !self.waiting.is_empty() {
            let brackets = std::mem::take(&mut self.waiting);
            self.add(passage, role, &brackets)?;
        }
        let Passage { text, sections, notes, .. } = passage;
        let mut size = None;
        let has_position = |marks: &[Mark]| marks.iter().any(|mark| mark.kind == Kind::Position);
        let is_fen = has_position(value);
        // Beside a FEN position: whether it has been passed, and whether its later fields have begun.
        let mut beside_position = is_fen.then_some((false, false));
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
                _ => {}
            }
            if is_fen && matches!(mark.kind, Kind::Open | Kind::Comma) && self.is_open() {
                // An item of an array that is no position must be refused, and not skipped as the name of one.
                let item = value[index + 1..].split(|mark| matches!(mark.kind, Kind::Open | Kind::Comma)).next();
                beside_position = item.is_some_and(has_position).then_some((false, false));
            } else if let Some((is_after, is_in_fields)) = &mut beside_position {
                let is_position = mark.kind == Kind::Position;
                *is_in_fields |= *is_after && (mark.kind == Kind::Word || ["w", "b"].contains(&token.text));
                (*is_after, *is_in_fields) = (*is_after || is_position, *is_in_fields && !is_position);
                let is_name = !mark.kind.is_entry() || matches!(mark.kind, Kind::Word | Kind::Number);
                if (*is_in_fields || is_name) && !matches!(mark.kind, Kind::Open | Kind::Close) {
                    continue;
                }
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
            let last_kind = || section.marks.iter().map(|mark| mark.kind).rfind(|&kind| kind != Kind::LineBreak);
            section.is_filled |= mark.kind.is_entry() || mark.kind == Kind::Close && last_kind() == Some(Kind::Open);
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
