//! Says what each phrase is: a row, a key's value, words that lead up to a bracket, or prose.

use super::groups;
use super::heads::Heads;
use super::labels::{self, Axis, Meaning};
use super::phrase::{Edge, Phrase};
use super::prose::{self, LONG_RUN};
use crate::board::notation::entry::{Census, Entries, Entry, Gap, Kind, Span};
use crate::board::notation::error::{Parsed, Place, ReadError};
use crate::board::notation::event::{Event, Form, Look, Origin, Row, Scope, Sink};

#[derive(Clone, Copy)]
struct Bracket {
    symbol: u8,
    place: Place,
    /// The innermost record that it is, or that it stands in.
    record: u32,
}

/// What a line has held so far.
#[derive(Default)]
struct Line {
    has_row: bool,
    has_statement: bool,
    has_prose: bool,
    has_aside: bool,
    is_spanned: bool,
    /// A number before a bracket. It is the board's number if a row follows, and otherwise a row itself.
    number: Option<Entry>,
}

#[derive(Default)]
pub(super) struct Sorter {
    brackets: Vec<Bracket>,
    records: u32,
    heads: Heads,
    line: Line,
    /// Whether a header such as `x,y` has put the columns first.
    columns_first: bool,
    /// A row whose entries did not stand together.
    made: Entries,
}

impl Sorter {
    pub(super) fn depth(&self) -> usize {
        self.brackets.len()
    }

    fn is_in(&self, symbol: u8) -> bool {
        self.brackets.last().is_some_and(|bracket| bracket.symbol == symbol)
    }

    pub(super) fn is_in_array(&self) -> bool {
        self.is_in(b'[')
    }

    pub(super) fn has_row(&self) -> bool {
        self.line.has_row || self.line.has_statement
    }

    /// The innermost record among the first `depth` brackets.
    fn record_at(&self, depth: usize) -> u32 {
        self.brackets[..depth].last().map_or(0, |bracket| bracket.record)
    }

    pub(super) fn note_aside(&mut self) {
        self.line.has_aside = true;
    }

    pub(super) fn open(&mut self, symbol: u8, place: Place) -> Parsed<()> {
        const DEEPEST: usize = 100;
        if self.depth() == DEEPEST {
            return Err(ReadError::malformed(place, "too many brackets are open here: close the earlier ones"));
        }
        self.records = self.records.saturating_add(u32::from(symbol == b'{'));
        self.brackets.push(Bracket {
            symbol,
            place,
            record: if symbol == b'{' { self.records } else { self.record_at(self.depth()) },
        });
        Ok(())
    }

    pub(super) fn close(&mut self, symbol: u8, place: Place, sink: &mut impl Sink) -> Parsed<()> {
        let is_match = |open: &Bracket| matches!((open.symbol, symbol), (b'(', b')') | (b'[', b']') | (b'{', b'}'));
        let stray = || ReadError::malformed(place, "this bracket closes nothing: remove it, or add the one that opens");
        let bracket = self.brackets.pop().filter(is_match).ok_or_else(stray)?;
        self.heads.close(self.depth(), sink)?;
        sink(Event::Close { depth: self.depth(), record: (symbol == b'}').then_some(bracket.record) })
    }

    /// Where the label at the end of a phrase starts. A long row before a mark is no label.
    pub(super) fn label_start(&self, span: Span) -> usize {
        let is_row =
            span.len() >= LONG_RUN && self.depth() == 0 && span.count(Kind::WORD) == 0 && self.heads.key.is_none();
        if is_row { span.len() } else { labels::start(span) }
    }

    pub(super) fn label(&mut self, span: Span, mark: u8, sink: &mut impl Sink) -> Parsed<()> {
        self.line.has_prose = true;
        self.heads.label(span, self.depth(), mark, sink)
    }

    pub(super) fn end_line(&mut self, line: u32, text: &str, is_continued: bool, sink: &mut impl Sink) -> Parsed<()> {
        if let Some(number) = self.line.number.filter(|_| !self.line.has_row && self.depth() == 0) {
            self.emit_made(&[number], Span::default(), 0, Form::Bare, sink)?;
        }
        let is_spanned = self.depth() > 0;
        let was = std::mem::replace(&mut self.line, Line { is_spanned, ..Line::default() });
        let is_prose = was.has_prose && !was.is_spanned && !is_spanned;
        if !was.has_row && !was.has_statement && (is_prose || was.has_aside && !was.is_spanned && !is_spanned) {
            sink(Event::Skipped { line, text, is_prose })?;
        }
        if is_spanned {
            return Ok(());
        }
        let is_blank = text.trim_ascii().is_empty() && !was.has_row;
        self.heads.end_line(is_blank, is_continued, sink)?;
        sink(Event::LineEnd { is_blank })
    }

    pub(super) fn finish(&mut self, sink: &mut impl Sink) -> Parsed<()> {
        match self.brackets.last() {
            Some(open) => {
                Err(ReadError::malformed(open.place, "this bracket is never closed: add the one that closes it"))
            }
            None => self.heads.finish(sink),
        }
    }

    pub(super) fn sort(&mut self, mut phrase: Phrase, sink: &mut impl Sink) -> Parsed<()> {
        if phrase.span.is_empty() {
            if matches!(phrase.end, Edge::Open | Edge::Call) {
                self.heads.promote_key(sink)?;
            }
            return if phrase.is_enclosed() { self.empty_brackets(phrase, sink) } else { Ok(()) };
        }
        phrase.span = phrase.span.slice(self.take_key_value(phrase, sink)?..);
        let (span, census) = (phrase.span, phrase.span.census());
        if span.is_empty() || census.kinds.has(Kind::WORD | Kind::ODD) && self.take_axes(span, sink)? {
            return Ok(());
        }
        self.heads.promote_key(sink)?;
        let row = prose::row_in(span, census, phrase.is_enclosed());
        if matches!(phrase.end, Edge::Open | Edge::Call) {
            let has_cells = census.kinds.has(Kind::CELLS | Kind::SQUARE) && phrase.end == Edge::Open;
            if row.as_ref().is_none_or(|row| row.len() < LONG_RUN && !has_cells) {
                return self.lead(phrase, sink);
            }
        }
        // Whatever stands in an array beside other arrays is an item of it, however little it looks like a board.
        let is_item = phrase.start == Edge::Close && span.entries[0].gap.is_punctuation() && self.is_in_array();
        match row {
            _ if is_item => self.emit(phrase, census, Form::Bare, sink),
            Some(row) if row.len() == span.len() && self.stands_as_row(phrase, census) => {
                self.emit(phrase, census, Form::Bare, sink)
            }
            Some(row) if row.len() < span.len() => {
                let lead = span.slice(..row.start);
                if !lead.is_empty() {
                    self.heads.lead(lead, self.depth(), false, sink)?;
                }
                let is_title = !lead.is_empty()
                    && self.heads.pending.is_some_and(|it| it.meaning == Meaning::Title && !it.heading.is_marked);
                let (span, form) = (
                    span.slice(row),
                    if is_title && lead.count(Kind::NUMBER) == 0 { Form::AfterTitle } else { Form::Bare },
                );
                self.emit(Phrase { span, ..phrase }, span.census(), form, sink)
            }
            _ => self.prose(phrase, sink),
        }
    }

    /// `[]` is a board without queens, unless it is a call or some other empty list.
    fn empty_brackets(&mut self, phrase: Phrase, sink: &mut impl Sink) -> Parsed<()> {
        let is_board = match self.heads.pending {
            Some(label) if !label.heading.is_marked => self.is_in_array() && self.depth() > 1,
            Some(label) => label.meaning != Meaning::Other || label.index.is_some(),
            None => true,
        };
        if is_board { self.emit(phrase, Census::default(), Form::Bare, sink) } else { Ok(()) }
    }

    /// Gives the first entry to a key that waits for one. Returns how many entries it took.
    fn take_key_value(&mut self, phrase: Phrase, sink: &mut impl Sink) -> Parsed<usize> {
        let (span, first) = (phrase.span, phrase.span.entries[0]);
        // `board(8)` is a fact that gives the size.
        let is_fact = phrase.is_enclosed() && self.is_in(b'(') && span.only().is_some_and(|it| it.kind == Kind::NUMBER);
        let fact = self.heads.pending.take_if(|label| is_fact && label.meaning == Meaning::Size);
        let Some(key) = self.heads.key.or(fact) else { return Ok(0) };
        let is_before_bracket = matches!(phrase.end, Edge::Open | Edge::Call);
        let is_value = match first.kind {
            // `3: 2413` is the third board.
            Kind::NUMBER if first.is_long_number() && key.meaning == Meaning::Ordinal && key.depth == 0 => false,
            Kind::NUMBER if key.meaning == Meaning::Size => {
                span.len() == 1 || span.len() > LONG_RUN && span.entries[1].kind != Kind::WORD || is_before_bracket
            }
            Kind::NUMBER => {
                span.len() == 1 || is_before_bracket && span.len() == 2 && span.entries[1].kind == Kind::WORD
            }
            Kind::WORD => span.len() == 1 && key.depth > 0 && !is_before_bracket,
            _ if key.meaning == Meaning::Ordinal && key.depth == 0 => false,
            kind => span.len() == 1 && kind.has(Kind::VACANT | Kind::DOT | Kind::ODD | Kind::STRAY | Kind::DECIMAL),
        };
        if !is_value {
            return Ok(0);
        }
        self.line.has_statement |= key.index.is_none();
        if let Some(pair) = self.heads.answer(key, first, self.record_at(self.depth()), sink)? {
            let depth = self.depth().saturating_sub(key.index.is_none().into());
            self.emit_made(&pair, span, depth, Form::Pair, sink)?;
        }
        Ok(1)
    }

    /// Reads a header such as `row,col`, or pairs such as `row 0, column 1`. Returns whether the phrase was either.
    fn take_axes(&mut self, span: Span, sink: &mut impl Sink) -> Parsed<bool> {
        if let [first, second] | [_, first, second] = *span.entries
            && let (Some(first), Some(second)) = (labels::axis(span, first), labels::axis(span, second))
            && first != second
        {
            (self.columns_first, self.line.has_prose) = (first == Axis::Column, true);
            return sink(Event::Header { labelled_width: (span.len() == 3).then_some(2), fields: None }).map(|()| true);
        }
        let pairs = self.heads.pairs_in(span);
        for pair in &pairs {
            self.emit_made(pair, span, self.depth().saturating_sub(1), Form::Pair, sink)?;
        }
        Ok(!pairs.is_empty())
    }

    /// Takes what stands before an opening bracket.
    fn lead(&mut self, phrase: Phrase, sink: &mut impl Sink) -> Parsed<()> {
        let span = phrase.span;
        let has_word = span.count(Kind::WORD | Kind::NAME) > 0 || phrase.end == Edge::Call && !phrase.is_trailed;
        let items = if phrase.is_trailed { span.len() } else { labels::start(span) };
        let has_items = items > 0 && self.is_in_array() && self.heads.marked_at(self.depth()).is_none();
        let is_between_rows = self.depth() == 0 && self.line.has_row && !has_word;
        if has_items || is_between_rows {
            let span = if has_items { span.slice(..items) } else { span };
            return self.emit(Phrase { span, ..phrase }, span.census(), Form::Bare, sink);
        }
        self.line.has_prose = true;
        self.line.number = self.line.number.or(span.only().filter(|it| it.is_long_number() && self.depth() == 0));
        self.heads.lead(span, self.depth(), phrase.end == Edge::Call && !phrase.is_trailed, sink)
    }

    /// Whether entries are a row where they stand. A few numbers after a label or a row are a count or a time.
    fn stands_as_row(&self, phrase: Phrase, census: Census) -> bool {
        let (span, first) = (phrase.span, phrase.span.entries[0]);
        if span.len() >= LONG_RUN || census.kinds.has(Kind::CELLS | Kind::FEN) {
            return true;
        }
        let label =
            self.heads.marked_at(self.depth()).filter(|it| it.heading.place.line == first.place.line || it.depth > 0);
        let names_board =
            label.is_none_or(|it| it.index.is_some() || !matches!(it.meaning, Meaning::Other | Meaning::Size));
        let is_digits = first.is_long_number() || first.kind == Kind::DIGITS;
        if span.len() > 1 {
            return names_board || census.kinds.has(Kind::SQUARE | Kind::SYMBOL);
        }
        match (phrase.is_enclosed(), label) {
            (true, _) if self.depth() > 1 || self.heads.role().is_statement() => {
                self.is_in_array() || first.kind == Kind::SQUARE
            }
            // In capitals, `[T1]` is more likely a log's tag than a square.
            (true, _) if first.kind == Kind::SQUARE => {
                self.is_in_array() && span.text(first).starts_with(char::is_lowercase)
            }
            (true, _) if self.is_in_array() => first.kind.has(Kind::NUMBER | Kind::VACANT | Kind::DOT),
            (true, _) => first.kind == Kind::NUMBER && !self.line.has_prose && !self.line.has_row,
            _ if first.kind.has(Kind::SQUARE)
                || first.kind == Kind::RULE && phrase.end != Edge::Mark && phrase.start != Edge::Close =>
            {
                true
            }
            (_, Some(label)) => is_digits && names_board && label.meaning != Meaning::Plural,
            _ if self.depth() > 0 => self.is_in_array(),
            _ if self.line.has_row || phrase.end == Edge::Mark => false,
            // `true` and `false` alone are a program's answer.
            _ => is_digits || phrase.start == Edge::Line && (first.kind != Kind::SYMBOL || first.length == 1),
        }
    }

    fn prose(&mut self, phrase: Phrase, sink: &mut impl Sink) -> Parsed<()> {
        let (span, is_whole_line) = (phrase.span, phrase.start == Edge::Line && phrase.end == Edge::Line);
        if self.line.has_row && self.depth() == 0 && self.heads.pending.is_none() {
            return Ok(());
        }
        self.line.has_prose = true;
        match prose::look(span) {
            Some(Look::Fields(fields)) if is_whole_line => {
                let corner = span.text(span.entries[0]).to_lowercase();
                let has_labels = matches!(&*corner, "" | "id" | "no" | "index" | "solution" | "board");
                let labelled_width = has_labels.then_some(fields - 1);
                sink(Event::Header { labelled_width, fields: Some((Look::Fields(fields), span.entries[0].place)) })?;
            }
            Some(look) if is_whole_line || phrase.is_enclosed() && look != Look::Word => {
                sink(Event::Lookalike(look, span.entries[0].place))?
            }
            _ => {}
        }
        self.heads.prose(span, self.depth(), is_whole_line, sink)
    }

    /// Hands on the phrase as one row, or as several.
    fn emit(&mut self, phrase: Phrase, mut census: Census, form: Form, sink: &mut impl Sink) -> Parsed<()> {
        let (mut span, depth) = (phrase.span, self.depth());
        if depth == 0 && groups::starts_with_ordinal(span, census) {
            span = span.slice(1..);
            census = span.census();
        }
        let is_pair = |row: Span, is_sure: bool| {
            row.len() == 2
                && row.entries[0].kind == Kind::NUMBER
                && (is_sure || row.entries[1].gap == Gap::Link && depth > 0)
        };
        if let Some(length) = groups::row_length(span, census, depth == 0)? {
            return (0..span.len()).step_by(length).try_for_each(|start| {
                let row = span.slice(start..start + length);
                self.emit_row(
                    row,
                    row.census(),
                    depth,
                    if is_pair(row, true) { Form::Pair } else { Form::Bare },
                    false,
                    sink,
                )
            });
        }
        // Squares in one bracket are a whole board, where other rows are items of the bracket round theirs.
        let is_item = phrase.is_enclosed() && !(census.kinds.has(Kind::SQUARE) && span.len() > 1);
        let form = match () {
            () if is_pair(span, is_item && self.is_in(b'(')) => Form::Pair,
            () if is_item => Form::Enclosed,
            () => form,
        };
        self.emit_row(span, census, depth - usize::from(is_item), form, phrase.is_trailed, sink)
    }

    /// Hands on one row.
    pub(super) fn emit_row(
        &mut self,
        span: Span,
        census: Census,
        depth: usize,
        form: Form,
        is_trailed: bool,
        sink: &mut impl Sink,
    ) -> Parsed<()> {
        if self.columns_first
            && let [column, row] = *span.entries
            && census.kinds == Kind::NUMBER
        {
            return self.emit_made(&[row, column], span, depth, Form::Pair, sink);
        }
        sink(Event::Row(&Row { span, census, origin: self.origin(span, depth, form, is_trailed) }))
    }

    /// Hands on entries that did not stand together. Any texts that they have are in `source`.
    fn emit_made(
        &mut self,
        entries: &[Entry],
        source: Span,
        depth: usize,
        form: Form,
        sink: &mut impl Sink,
    ) -> Parsed<()> {
        self.made.clear();
        for &entry in entries {
            let entry =
                if entry.kind == Kind::VACANT { Entry { kind: Kind::DOT, value: '_'.into(), ..entry } } else { entry };
            self.made.push(entry, source.text(entry));
        }
        let origin = Origin { place: entries[0].place, ..self.origin(source, depth, form, false) };
        let span = self.made.span();
        sink(Event::Row(&Row { span, census: span.census(), origin }))
    }

    fn origin(&mut self, span: Span, depth: usize, form: Form, has_trailing_delimiter: bool) -> Origin {
        self.line.has_row = true;
        let place = span.entries.first().map(|first| first.place).or(self.brackets.last().map(|open| open.place));
        let role = self.heads.role();
        // A board is in the scope of every record that opened before it and is still open.
        let record = if role.is_statement() { self.record_at(self.heads.role_depth()) } else { self.records };
        let scope = Scope { record, is_parameter: self.heads.is_parameter };
        let label = self.heads.pending.take().map(|label| label.heading);
        Origin { place: place.unwrap_or_default(), depth, form, label, role, scope, has_trailing_delimiter }
    }
}
