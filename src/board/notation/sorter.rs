//! Says what each phrase is: the value of a key such as `n`, a row, or prose.

use super::{error::Parsed, expectations::Sign, labels::*, layout, nesting::Nesting, phrase::*, row::*, words};

#[derive(Default)]
pub(super) struct Sorter {
    pub(super) ready: std::collections::VecDeque<Item>,
    pub(super) phrase: Phrase,
    pub(super) nesting: Nesting,
    /// What the line has held so far.
    pub(super) has_row: bool,
    pub(super) has_prose: bool,
    /// The label before the phrase. It is a key if it takes one number, as `n`, `row` and `q[1]` may.
    pub(super) label: Option<Label>,
    /// The row or the column of a pair that is half read.
    pub(super) coordinates: [Option<Entry>; 2],
    /// Whether a header such as `x,y` has put the columns first.
    columns_first: bool,
    /// How many entries a row has under a header such as `id,first,second`, where the first is its label.
    labelled_length: Option<usize>,
}

impl Sorter {
    /// Ends the phrase.
    pub(super) fn cut(&mut self, end: Edge) -> Parsed<()> {
        let (is_enclosed, nesting) = (self.phrase.start == Edge::Open && end == Edge::Close, &self.nesting);
        // `[]` is a board without queens, unless it is a call or some other empty list.
        let is_plain = !self.has_prose || nesting.depth() > 1 && nesting.inner.bracket == b'[';
        let name = nesting.outer.last().and_then(|outer| outer.label.map(|label| label.meaning));
        if is_enclosed && self.phrase.entries.is_empty() && name.map_or(is_plain, |name| name != Meaning::Other) {
            self.push_row(Vec::new(), nesting.depth() - 1, Form::Enclosed);
        }
        // A number such as R's `[1]` does not take the place of a label on its line.
        let line = self.nesting.waiting().map(|earlier| earlier.place.line);
        let is_new = |label: &Label| label.meaning != Meaning::Ordinal || line != Some(label.place.line);
        let label = self.label.take().filter(|&key| self.answer(key, end).is_none()).filter(is_new);
        label.into_iter().for_each(|label| self.nesting.set_label(Some(label)));
        self.sort(end, is_enclosed)?;
        self.coordinates.iter_mut().filter(|_| matches!(end, Edge::Line | Edge::Close)).for_each(|half| *half = None);
        self.phrase.entries.clear();
        (self.phrase.start, self.phrase.delimiter, self.phrase.after_quote) = (end, None, false);
        Ok(())
    }

    /// Gives the first entry to a key, if it is that key's value.
    fn answer(&mut self, key: Label, end: Edge) -> Option<()> {
        let (entries, depth) = (&self.phrase.entries[..], self.nesting.depth());
        let is_size = matches!(key.meaning, Meaning::Size(_));
        let is_ordinal = key.meaning == Meaning::Ordinal && depth == 0;
        let is_value = match (entries.first()?.kind, entries) {
            _ if key.index.is_none() && !is_size && !matches!(key.meaning, Meaning::Axis(_)) => false,
            // `3: 2413` is the third board, and a size may have its board after it.
            (Kind::Number, [only]) => !(is_ordinal && only.is_long_number()),
            (Kind::Number, [_, next, _, _, _, ..]) => is_size && !next.is_word(),
            (Kind::Word, _) if depth == 0 || end == Edge::Open => false,
            (kind, _) => width(entries) == 1 && !is_ordinal && kind != Kind::Square,
        };
        let value = is_value.then(|| self.phrase.entries.remove(0))?;
        self.has_row = true;
        if let Some(index) = key.index {
            self.push_row(vec![Entry::new(Kind::Number, index, Gap::Space, key.place), value], depth, Form::Pair);
        } else if let Meaning::Axis(axis) = key.meaning {
            self.coordinates[usize::from(axis)] = Some(value);
            if self.coordinates.iter().all(Option::is_some) {
                let pair = std::mem::take(&mut self.coordinates).into_iter().flatten().collect();
                self.push_row(pair, depth.saturating_sub(1), Form::Pair);
            }
        } else if let Some(size @ 0..) = value.number() {
            self.nesting.state_size(size as usize);
            // `letting n = 8` is an instance by itself.
            let init = Row { list: Meaning::Init, place: key.place, ..Row::default() };
            self.ready.extend((key.meaning == Meaning::Size(true)).then_some(Item::Statement(init)));
        }
        Some(())
    }

    fn sort(&mut self, end: Edge, is_enclosed: bool) -> Parsed<()> {
        let (entries, is_in_array) = (&self.phrase.entries, self.nesting.inner.bracket == b'[');
        let Some(first) = entries.first() else { return Ok(()) };
        // Whatever stands in an array beside other arrays is an item of it, however little it looks like a board.
        let is_after = self.phrase.start == Edge::Close && first.gap > Gap::Tab;
        let is_before = end == Edge::Open && self.phrase.delimiter.is_some();
        let is_nested = is_enclosed && self.nesting.outer.last().is_some_and(|outer| outer.bracket == b'[');
        let row = match layout::find_row(entries, is_in_array) {
            None if is_nested && is_in_array && entries.iter().any(|it| it.kind == Kind::Number) => 0..entries.len(),
            _ if (is_after || is_before) && is_in_array && self.nesting.waiting().is_none() => 0..entries.len(),
            Some(row) if row.len() < entries.len() || self.stands_as_row(end, is_enclosed) => row,
            _ if self.has_row && self.nesting.depth() == 0 && self.nesting.waiting().is_none() => return Ok(()),
            _ => return self.prose(end, is_enclosed),
        };
        if let (lead @ [.., last], all @ [_, rest @ ..]) = (&entries[..row.start], &entries[row.clone()]) {
            let words = self.nesting.read_words(lead, None, false);
            let is_board = |row: &[Entry]| (0..2).any(|base| is_permutation(row.iter().map(Entry::number), base));
            let is_unclear = words.meaning == Meaning::Title && last.is_word() && is_board(rest) && !is_board(all);
            words.place.require(!is_unclear || rest.is_empty(), "the next number may be this title's: add a colon")?;
            self.nesting.expectations.note(Some(Sign::Lead(words.words)), words.place, true);
            self.nesting.lead(words);
        }
        self.phrase.entries.truncate(row.end);
        self.phrase.entries.drain(..row.start);
        self.emit(is_enclosed)
    }

    /// Whether entries are a row where they stand. A few numbers after a label or a row are a count or a time.
    fn stands_as_row(&self, end: Edge, is_enclosed: bool) -> bool {
        let (entries, first, depth) = (&self.phrase.entries, &self.phrase.entries[0], self.nesting.depth());
        let label = self.nesting.waiting().filter(|label| label.place.line == first.place.line || depth > 0);
        let meaning = label.map(|label| if label.index.is_some() { Meaning::Board } else { label.meaning });
        let is_digits = first.is_long_number() || first.kind == Kind::Stray && words::is_short_list(&first.text);
        let (is_in_array, is_number) = (self.nesting.inner.bracket == b'[', first.number().is_some());
        let is_plain = |it: &Entry| matches!((it.kind, it.width), (Kind::Square | Kind::Fen, _) | (Kind::Cells, 2..));
        match first.kind {
            _ if width(entries) >= layout::LONG_RUN || entries.iter().any(is_plain) => true,
            _ if end == Edge::Open => self.has_row && depth == 0,
            _ if entries.len() > 1 => meaning != Some(Meaning::Other) && first_axis(entries).is_none(),
            _ if is_enclosed && is_in_array => depth > 1 || is_number || first.is_vacant(),
            _ if is_enclosed => is_number && depth == 1 && !self.has_prose && !self.has_row,
            _ if meaning.is_some() => is_digits && !matches!(meaning, Some(Meaning::Other | Meaning::Plural)),
            _ if depth > 0 => is_in_array,
            // A time, or `true` or `false`, is no entry when it stands alone.
            Kind::Truth => false,
            Kind::Stray if first.text.parse::<f64>().is_ok_and(|time| time.fract() > 0.0) => false,
            _ => self.phrase.start == Edge::Line && end == Edge::Line || is_digits && self.phrase.start == Edge::Mark,
        }
    }

    fn prose(&mut self, end: Edge, is_enclosed: bool) -> Parsed<()> {
        let Self { phrase: Phrase { entries, start, .. }, nesting, .. } = self;
        let (waiting, count, is_line) = (nesting.waiting(), entries.len(), *start == Edge::Line && end == Edge::Line);
        // A line that ends in its only number may be a title, in any language.
        let mut undrawn = entries.iter().rev().filter(|entry| entry.kind != Kind::Rule && !entry.is_blank());
        let is_numbered = undrawn.next().and_then(Entry::number).is_some() && undrawn.all(|it| it.number().is_none());
        let (words, first) = (nesting.read_words(entries, None, is_line && is_numbered), &entries[0]);
        let is_like_board = layout::is_like_board(entries) && (is_line || is_enclosed && count > 1);
        // Above all the rows, a line of several fields is a sheet's header.
        let is_header = is_like_board && is_line && count > 1 && nesting.expectations.entries < 2;
        let is_corner = matches!(&*first.text.to_lowercase(), "" | "id" | "no" | "index" | "solution" | "board");
        self.labelled_length = if is_header { (is_corner && count > 2).then_some(count) } else { self.labelled_length };
        nesting.expectations.note((is_like_board && !is_header).then_some(Sign::Fields(count)), first.place, false);
        self.columns_first = first_axis(entries).map_or(self.columns_first, |axis| axis == 1);
        // Prose is a label's value, unless it leads up to a bracket.
        if let Some(label) = waiting.filter(|_| end != Edge::Open) {
            let is_lost = matches!(label.meaning, Meaning::Blocked(_)) && first.kind >= Kind::Stray;
            first.place.require(!is_lost, "this is no blocked square: write pairs, as in [[0, 1], [2, 3]]")?;
            // `solutions` may stand before their number as well.
            nesting.inner.label.take_if(|label| label.meaning == Meaning::Plural && first.number().is_some());
            nesting.set_label(None);
        }
        // Words that lead up to boards are no prose before a few numbers.
        let is_cut_short = count > 2 && entries[count - 2..].iter().all(|entry| entry.number().is_some());
        nesting.expectations.note(is_cut_short.then_some(Sign::Lead(words.words)), words.place, false);
        self.has_prose = true;
        nesting.lead(words);
        Ok(())
    }

    /// Hands on the phrase as one row, or as several.
    fn emit(&mut self, is_enclosed: bool) -> Parsed<()> {
        let (entries, depth) = (&mut self.phrase.entries, self.nesting.depth());
        entries.drain(..usize::from(depth == 0 && layout::has_ordinal(entries)));
        let is_two = |row: &[Entry]| matches!(row, [first, second] if first.number().is_some() && second.width == 1);
        if let Some(length) = layout::row_length(entries, depth == 0)? {
            for row in std::mem::take(entries).chunks(length) {
                self.push_row(row.to_vec(), depth, if is_two(row) { Form::Pair } else { Form::Bare });
            }
            return Ok(());
        }
        // Squares in one bracket are a whole board, where other rows are items of the bracket round theirs.
        let is_item = is_enclosed && !entries.get(1).is_some_and(Entry::is_square);
        let is_tuple = is_item && self.nesting.inner.bracket == b'(';
        let is_pair = is_two(entries) && (is_tuple || entries[1].gap == Gap::Link && depth > 0);
        let form = if is_pair { Form::Pair } else { [Form::Bare, Form::Enclosed][usize::from(is_item)] };
        self.push_phrase(depth - usize::from(is_item), form);
        Ok(())
    }

    /// Hands on all the phrase's entries as one row. The next phrase is likely to need as much room.
    pub(super) fn push_phrase(&mut self, depth: usize, form: Form) {
        let room = Vec::with_capacity(self.phrase.entries.len().min(32));
        let entries = std::mem::replace(&mut self.phrase.entries, room);
        self.push_row(entries, depth, form);
    }

    #[inline(always)]
    fn push_row(&mut self, mut entries: Vec<Entry>, depth: usize, form: Form) {
        match &entries[..] {
            [_, _] if self.columns_first => entries.reverse(),
            [_, ..] if self.labelled_length == Some(entries.len()) && form == Form::Bare => _ = entries.remove(0),
            _ => {}
        }
        let place = entries.first().map_or(self.nesting.inner.place, |first| first.place);
        let is_one_word = |it: &&Entry| it.is_square() || it.is_long_number() && it.text.bytes().max() > Some(b'1');
        let is_list = entries.len() > 2 && entries.iter().any(|entry| entry.is_large() || entry.is_square());
        self.nesting.expectations.note(entries.first().filter(is_one_word).and(Some(Sign::Fields(1))), place, true);
        self.nesting.expectations.note(is_list.then_some(Sign::Fields(entries.len())), place, true);
        let mut row = Row { entries, place, depth, form, ..Row::default() };
        self.nesting.describe(&mut row);
        self.ready.push_back(if row.list > Meaning::Matrix { Item::Statement(row) } else { Item::Row(row) });
        self.has_row = true;
    }
}
