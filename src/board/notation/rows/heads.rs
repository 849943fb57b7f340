//! Keeps each label until its value comes, and reports those for which no row does.

use super::labels::{self, Axis, Label, Meaning, Name};
use crate::board::notation::entry::{Entry, Gap, Kind, Span};
use crate::board::notation::error::{Parsed, ReadError};
use crate::board::notation::event::{Event, Heading, Role, Scope, Sink};

/// The labels that are in force.
#[derive(Default)]
pub(super) struct Heads {
    name: Name,
    /// The label that the next row will have.
    pub(super) pending: Option<Label>,
    /// A label that wants one number, as `n`, `row` and `q[1]` do. It is an ordinary label if anything else follows.
    pub(super) key: Option<Label>,
    /// What the rows under the latest label hold, and the depth of that label.
    role: (Role, usize),
    /// Whether the role lasts beyond this line.
    role_goes_on: bool,
    pub(super) is_parameter: bool,
    /// A row or a column that waits for the other.
    coordinates: [Option<Entry>; 2],
}

impl Heads {
    pub(super) fn role(&self) -> Role {
        self.role.0
    }

    pub(super) fn role_depth(&self) -> usize {
        self.role.1
    }

    /// The pending label, if it has a mark and the next phrase at this depth is its value.
    pub(super) fn marked_at(&self, depth: usize) -> Option<Label> {
        self.pending.filter(|label| label.heading.is_marked && label.depth == depth)
    }

    fn read(&mut self, span: Span, depth: usize, is_marked: bool, sink: &mut impl Sink) -> Parsed<Label> {
        let label = self.name.read(span, depth, is_marked);
        if depth == 0 && label.meaning == Meaning::Title {
            // A title is the same with a mark or without one, and never the same as a label.
            let words = self.name.as_str().bytes().fold(u64::MAX, |words, byte| words << 8 | u64::from(byte));
            sink(Event::Title { heading: Heading { words, ..label.heading }, names_board: true })?;
        }
        Ok(label)
    }

    /// Takes the words before a mark.
    pub(super) fn label(&mut self, span: Span, depth: usize, mark: u8, sink: &mut impl Sink) -> Parsed<()> {
        if span.is_empty() {
            self.pending.iter_mut().for_each(|label| label.heading.is_marked = true);
            return Ok(());
        }
        self.promote_key(sink)?;
        let label = self.read(span, depth, true, sink)?;
        let name = self.name.as_str();
        self.is_parameter = name.starts_with("letting ") || name == "blocks" && mark == b'=';
        if label.index.is_some() || matches!(label.meaning, Meaning::Size | Meaning::Axis(_) | Meaning::Length(_)) {
            self.key = Some(label);
            return Ok(());
        }
        self.replace(label, sink)
    }

    /// Takes the words that lead up to a row or a bracket. `is_call` says that a bracket touches them.
    pub(super) fn lead(&mut self, span: Span, depth: usize, is_call: bool, sink: &mut impl Sink) -> Parsed<()> {
        if is_call && span.len() > 1 {
            self.read(span.slice(..span.len() - 1), depth, false, sink)?;
        }
        let last = span.slice(if is_call { span.len() - 1 } else { 0 }..);
        let mut label = match last.only().map(|only| last.text(only)) {
            Some("board") if is_call => Label { meaning: Meaning::Size, ..self.name.read(last, depth, false) },
            _ if is_call => self.name.read(last, depth, false),
            _ => self.read(last, depth, false, sink)?,
        };
        if label.meaning == Meaning::List(Role::Matrix) && last.only().is_none_or(|it| last.text(it) != "array2d") {
            label.meaning = Meaning::Other;
        }
        match (self.pending, label.meaning) {
            (Some(pending), Meaning::List(role)) if pending.heading.is_marked && !self.role().is_statement() => {
                self.role = (role, depth)
            }
            (Some(pending), _) if pending.heading.is_marked => {}
            _ => self.replace(label, sink)?,
        }
        Ok(())
    }

    /// Takes a phrase that holds no row.
    pub(super) fn prose(&mut self, span: Span, depth: usize, is_whole_line: bool, sink: &mut impl Sink) -> Parsed<()> {
        if let Some(label) = self.marked_at(depth) {
            if label.meaning == Meaning::List(Role::Blocked) && span.count(Kind::WORD | Kind::STRAY) > 0 {
                let cause = "is no blocked square: write pairs, as in [[0, 1], [2, 3]]";
                return Err(span.fault(span.entries[0], cause));
            }
            self.pending.take_if(|_| label.meaning == Meaning::Plural);
            self.abandon(sink)?;
        }
        if depth > 0 || span.count(Kind::WORD) == 0 {
            return Ok(());
        }
        let label = self.read(span, depth, false, sink)?;
        let last = span.entries.iter().rfind(|entry| !entry.kind.has(Kind::RULE | Kind::BLANK));
        let is_numbered = span.count(Kind::NUMBER) == 1 && last.is_some_and(|last| last.kind == Kind::NUMBER);
        if is_whole_line && is_numbered && label.meaning != Meaning::Title {
            sink(Event::Title {
                heading: Heading { words: !label.heading.words, ..label.heading },
                names_board: false,
            })?;
        }
        if is_whole_line && label.meaning == Meaning::List(Role::Blocked) {
            return self.replace(Label { heading: Heading { is_marked: true, ..label.heading }, ..label }, sink);
        }
        (self.pending, self.role) = (Some(label).filter(|_| span.entries[0].kind != Kind::NUMBER), Default::default());
        Ok(())
    }

    /// Makes an ordinary label of a key that has no single value.
    pub(super) fn promote_key(&mut self, sink: &mut impl Sink) -> Parsed<()> {
        self.key.take().map_or(Ok(()), |key| self.replace(key, sink))
    }

    fn replace(&mut self, label: Label, sink: &mut impl Sink) -> Parsed<()> {
        // Words without a mark are only a part of their line's words, if more follow.
        self.pending.take_if(|pending| !pending.heading.is_marked);
        self.abandon(sink)?;
        match label.meaning {
            Meaning::List(role) => self.role = (role, label.depth),
            _ if label.depth <= self.role.1 && label.index.is_none() => self.role = Default::default(),
            _ => {}
        }
        (self.pending, self.role_goes_on) = (Some(label), false);
        Ok(())
    }

    fn abandon(&mut self, sink: &mut impl Sink) -> Parsed<()> {
        self.pending.take().map_or(Ok(()), |label| sink(Event::Alone(label.heading)))
    }

    /// Gives the key its value. Returns the pair that this completes, if it does.
    pub(super) fn answer(
        &mut self,
        key: Label,
        value: Entry,
        record: u32,
        sink: &mut impl Sink,
    ) -> Parsed<Option<[Entry; 2]>> {
        self.key = None;
        let is_number = value.kind == Kind::NUMBER;
        match (key.index, key.meaning) {
            (Some(index), _) => return Ok(Some([index, value])),
            (_, Meaning::Axis(axis)) => return Ok(self.coordinate(axis, value)),
            (_, Meaning::Length(of)) => sink(Event::Length { of, length: value })?,
            _ if is_number => {
                sink(Event::Size { size: value, scope: Scope { record, is_parameter: self.is_parameter } })?
            }
            _ => {}
        }
        Ok(None)
    }

    fn coordinate(&mut self, axis: Axis, value: Entry) -> Option<[Entry; 2]> {
        // The text of a stray value would be gone before the other coordinate comes.
        let is_kept = value.kind.has(Kind::NUMBER | Kind::VACANT | Kind::DOT);
        self.coordinates[axis as usize] =
            Some(if is_kept { value } else { Entry { kind: Kind::ODD, value: '?'.into(), ..value } });
        let pair = [self.coordinates[0]?, self.coordinates[1]?];
        self.coordinates = [None; 2];
        Some(pair)
    }

    /// The pairs that prose gives, as `row 0, column 1` does, or `Column 1` after `Row 0:`.
    pub(super) fn pairs_in(&mut self, span: Span) -> Vec<[Entry; 2]> {
        let mut pairs = Vec::new();
        for words in span.entries.windows(2).filter(|it| it[0].kind == Kind::WORD && it[1].gap < Gap::Tab) {
            let is_value = !words[1].kind.has(Kind::WORD | Kind::ODD);
            let Some(axis) = labels::axis(span, words[0]).filter(|_| is_value) else { continue };
            if let Some(index) = self.key.and_then(|key| key.index).filter(|_| axis == Axis::Column) {
                self.coordinates[Axis::Row as usize].get_or_insert(index);
            }
            pairs.extend(self.coordinate(axis, words[1]));
        }
        self.key.take_if(|_| !pairs.is_empty());
        pairs
    }

    /// Ends what was labelled inside a bracket, which leaves `depth` of them open.
    pub(super) fn close(&mut self, depth: usize, sink: &mut impl Sink) -> Parsed<()> {
        self.promote_key(sink)?;
        self.coordinates = [None; 2];
        if self.role.1 > depth {
            self.role = Default::default();
        }
        if self.pending.is_some_and(|label| label.depth > depth) { self.abandon(sink) } else { Ok(()) }
    }

    /// A label that ends its line is about the lines below, up to a blank one. So is one whose line ends in a comma.
    pub(super) fn end_line(&mut self, is_blank: bool, is_continued: bool, sink: &mut impl Sink) -> Parsed<()> {
        self.promote_key(sink)?;
        self.coordinates = [None; 2];
        let is_waiting = self.marked_at(0).is_some();
        self.role_goes_on = is_waiting || is_continued || self.role_goes_on && !is_blank;
        if !self.role_goes_on {
            self.role = Default::default();
        }
        if is_waiting { Ok(()) } else { self.abandon(sink) }
    }

    pub(super) fn finish(&mut self, sink: &mut impl Sink) -> Parsed<()> {
        match self.pending {
            Some(Label { meaning: Meaning::List(Role::Blocked), heading, .. }) => {
                Err(ReadError::malformed(heading.place, "no squares follow this label: write pairs, or remove it"))
            }
            _ => self.abandon(sink),
        }
    }
}
