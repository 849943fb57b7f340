//! The second stage: rows to blocks. A list is a block at once, and rows of other shapes wait until their block ends.

use std::collections::VecDeque;
use std::mem::take;

use super::cells::{self, cell_count, is_large, is_rule, labelled_columns, margins};
use super::error::{Place, ReadError};
use super::row::{Entry, Form, Item, Note, Role, Row, Value, is_permutation, width};
use super::settings::{MAX_BYTES, MAX_GRID_SIZE, Notation, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    Grid,
    /// Two entries for each queen.
    Pairs,
    Squares,
    Fen,
    /// One entry that has its line to itself.
    Lone,
}

/// Rows of one shape that stand together. Only a grid keeps them apart, and other shapes join them to the first.
pub(super) struct Block {
    pub(super) shape: Shape,
    pub(super) rows: Vec<Row>,
}

pub(super) struct Blocks<I> {
    rows: I,
    pub(super) settings: Settings,
    ready: VecDeque<Item<Block>>,
    /// A row such as `a b c d`, which labels so many columns if the next row fits under it.
    header: Option<(Row, usize)>,
    /// Under a header, how many entries a list has after its label.
    labelled_width: Option<usize>,
    /// The shape of the last block, and its number of rows.
    last: Option<(Shape, usize)>,
    open: Open,
}

/// The block that is being gathered.
#[derive(Default)]
struct Open {
    shape: Option<Shape>,
    rows: Vec<Row>,
    /// How many rows at the top of a grid are ruled lines, which count only if it is short without them.
    rules: usize,
    /// Whether a blank line followed the first row, so that others do not end the block.
    is_spaced: bool,
    /// The lowest and the highest row of the queens.
    span: Option<(i64, i64)>,
}

impl<I: Iterator<Item = Item<Row>>> Iterator for Blocks<I> {
    type Item = Item<Block>;

    fn next(&mut self) -> Option<Item<Block>> {
        while self.ready.is_empty() {
            match self.rows.next()? {
                Item::Made(row) => self.take_row(row),
                Item::Note(note) => self.take_note(note),
            }
        }
        self.ready.pop_front()
    }
}

impl<I> Blocks<I> {
    pub(super) fn new(rows: I, settings: Settings) -> Self {
        let (ready, header, labelled_width, last, open) = Default::default();
        Self { rows, settings, ready, header, labelled_width, last, open }
    }

    fn take_note(&mut self, note: Note) {
        let Open { shape, rows, rules, is_spaced, .. } = &mut self.open;
        let ends_block = match note {
            Note::BlankLine => {
                let is_first = |row: &Row| row.entries.last().is_some_and(|last| last.place.line == row.place.line);
                *is_spaced |=
                    matches!(&rows[..], [only] if is_first(only)) && *shape != Some(Shape::Lone) && *rules == 0;
                self.header.is_none() && !*is_spaced
            }
            Note::Close(depth) => rows.first().is_some_and(|first| depth < first.depth),
            Note::RecordEnd(start, _) => start == Place::default(),
            Note::Skipped(.., is_prose) => is_prose || *shape == Some(Shape::Lone) && rows[0].entries.len() > 3,
            Note::Statement(..) | Note::Fields(..) => false,
            Note::Fault(_) | Note::End(_) => true,
        };
        if ends_block {
            self.header.take().into_iter().for_each(|(header, _)| self.add(header));
            self.flush();
        }
        if !matches!(note, Note::BlankLine | Note::Close(_)) {
            self.ready.push_back(Item::Note(note));
        }
    }

    fn take_row(&mut self, mut row: Row) {
        let is_in_column = self.open.shape == Some(Shape::Lone) && row.entries.len() == 1;
        let may_be_grid = self.settings.notation.is_none_or(|notation| notation == Notation::Grid);
        let own_columns = labelled_columns(&row).filter(|_| may_be_grid && !is_in_column);
        if let Some((header, columns)) = self.header.take() {
            // Numbers alone may be a bad board, so they label only a grid.
            let (shape, labels) = (self.shape(&row), cell_count(&row).wrapping_sub(columns));
            let is_grid = shape == Shape::Grid && !is_rule(&row) && labels <= 2;
            let is_list = shape == Shape::List && labels <= 1 && header.entries.iter().any(|it| it.number().is_none());
            let fits = (is_grid || is_list) && row.is_bare() && own_columns.is_none();
            self.labelled_width = (fits && is_list && labels == 1).then_some(columns);
            if fits { self.skip(header) } else { self.add(header) }
        }
        if let Some(columns) = own_columns {
            self.flush();
            let is_footer = self.last == Some((Shape::Grid, columns)) && !row.entries[0].is_square();
            return if is_footer { self.skip(row) } else { self.header = Some((row, columns)) };
        }
        if row.is_bare() && self.labelled_width.is_some_and(|width| width + 1 == row.entries.len()) {
            row.entries.remove(0);
        }
        self.add(row);
    }

    /// What a row is. One that may be a list or cells, such as `0 1 0 0`, is taken for cells until its block ends.
    fn shape(&self, row: &Row) -> Shape {
        let (entries, asked) = (&row.entries[..], self.settings.notation);
        let has_runs = || entries.iter().any(Entry::is_in_run);
        match entries {
            [] => Shape::List,
            _ if asked == Some(Notation::Grid) => Shape::Grid,
            [Entry { value: Value::Fen(_), .. }] => Shape::Fen,
            _ if entries.iter().any(Entry::is_square) => Shape::Squares,
            [_, _, ..] if matches!(asked, Some(Notation::List | Notation::Index)) && !has_runs() => Shape::List,
            [_, _, ..] if asked == Some(Notation::Pairs) => Shape::Pairs,
            // `0100` is a row of cells, but 1000 may stand in a column of numbers.
            [only] if only.width() == 1 => {
                let is_in_column = self.open.shape == Some(Shape::Lone) && self.open.rows[0].entries.len() > 1;
                let digits = (only.length > 1 && !is_in_column && asked.is_none()).then(|| only.spelling("?"));
                let is_cells = |digits: String| {
                    digits.trim_matches(['0', '1']).is_empty() && (only.length > 3 || digits.starts_with('0'))
                };
                if digits.is_some_and(is_cells) { Shape::Grid } else { Shape::Lone }
            }
            [_, _] if row.form == Form::Pair => Shape::Pairs,
            [first, second]
                if first.number().is_some() && !has_runs() && !second.is_symbol() && second.value != Value::Blank =>
            {
                Shape::Pairs
            }
            // Numbers above 1 may be the row's label, at one end or the same at both.
            [first, inside @ .., last]
                if inside.iter().any(is_large) || is_large(first) && is_large(last) && first.value != last.value =>
            {
                Shape::List
            }
            _ if row.text.is_empty() || entries.iter().any(Entry::is_symbol) => Shape::Grid,
            _ => Shape::List,
        }
    }

    fn add(&mut self, row: Row) {
        // A row as wide as a grid that lacks rows belongs to it, whatever it holds.
        let fits = self.open.shape == Some(Shape::Grid) && width(&self.open.rows[0].entries) == cell_count(&row);
        let is_claimed = fits && cells::is_begun(&self.open.rows[self.open.rules..]);
        let shape = if is_claimed { Shape::Grid } else { self.shape(&row) };
        let is_apart = self.open.shape != Some(shape) || self.open.rows[0].depth != row.depth;
        if is_apart || shape == Shape::Lone && row.is_labelled {
            self.flush();
        }
        // Where a list is asked for, lines are joined if one board is wanted, or if they are too short.
        let Settings { notation, size, wants_one, .. } = self.settings;
        let is_short = notation == Some(Notation::List) && Some(row.entries.len()) < size.or(row.size);
        let is_part = is_short || wants_one && matches!(notation, Some(Notation::List | Notation::Index));
        match shape {
            Shape::Grid => self.add_cells(row),
            Shape::Pairs | Shape::Squares => self.add_queens(shape, row),
            Shape::Lone => self.join(shape, row),
            Shape::List if is_part && row.is_bare() => self.join(shape, row),
            _ => {
                self.flush();
                self.push(shape, vec![row]);
            }
        }
    }

    fn push(&mut self, shape: Shape, rows: Vec<Row>) {
        self.last = if shape == Shape::Lone { self.last } else { Some((shape, rows.len())) };
        self.ready.push_back(Item::Made(Block { shape, rows }));
    }

    fn skip(&mut self, row: Row) {
        let text = row.entries.iter().map(|entry| entry.spelling(&row.text)).collect::<Vec<_>>().join(" ");
        // Among lists without spaces, `____` is one without queens.
        self.ready.extend(text.starts_with("____").then_some(Item::Note(Note::Fields(1, row.place, true))));
        self.ready.push_back(Item::Note(Note::Skipped(row.place.line, text, false)));
    }

    fn join(&mut self, shape: Shape, row: Row) {
        self.open.shape = Some(shape);
        let Some(first) = self.open.rows.first_mut() else { return self.open.rows.push(row) };
        first.entries.extend(row.entries);
        first.text.extend(first.text.is_empty().then_some(row.text));
        // No column of one board starts with so many numbers that could each be a list.
        let could_be_list = |it: &Entry| {
            it.is_long_number() && it.spelt_out("").iter().all(|digit| digit.number() <= Some(it.length.into()))
        };
        if 2 * first.entries.len() > MAX_BYTES {
            self.ready.push_back(Item::Note(Note::Fault(ReadError::too_long())));
        } else if shape == Shape::Lone && first.entries.len() == 64 && first.entries[1..].iter().all(could_be_list) {
            self.flush();
        }
    }

    /// Ends the block that is being gathered.
    fn flush(&mut self) {
        let Some(shape) = self.open.shape else { return };
        let Open { mut rows, rules, .. } = take(&mut self.open);
        let (row, asked) = (&rows[0], self.settings.notation);
        let (count, short) = (row.entries.len(), row.entries.iter().filter(|entry| !entry.is_long_number()).count());
        let is_whole =
            row.form == Form::Enclosed || row.depth > 0 && count > 1 || self.settings.size.or(row.size) == Some(count);
        let is_column = short > 0 && is_whole || short > 2 && count > 3 || asked == Some(Notation::Index);
        // `1 0` and `[1, 0]` alone are lists.
        let is_list = count == 2 && row.depth == 0 && row.form != Form::Pair && asked != Some(Notation::Pairs);
        match shape {
            Shape::Grid => self.flush_cells(rows, rules),
            Shape::Lone if !is_column => take(&mut rows[0].entries).into_iter().for_each(|entry| {
                self.push(shape, vec![rows[0].part(vec![entry])]);
            }),
            Shape::Lone => self.push(Shape::List, rows),
            _ => self.push(if shape == Shape::Pairs && is_list { Shape::List } else { shape }, rows),
        }
    }

    /// A board of pairs or squares ends once its rows come again: after a line of several queens, or else when a
    /// second set of rows is whole.
    fn add_queens(&mut self, shape: Shape, mut row: Row) {
        let each = if shape == Shape::Pairs { 2 } else { 1 };
        let rank = |queen: &[Entry]| {
            if let Value::Square(_, rank) = queen[0].value { Some(rank.into()) } else { queen[0].number() }
        };
        for queen in take(&mut row.entries).chunks(each) {
            let (place, rank_now) = (queen[0].place, rank(queen).unwrap_or(1));
            let entries = self.open.rows.first().map_or(&[][..], |first| &first.entries);
            let (low, high) = self.open.span.unwrap_or((rank_now, rank_now));
            let is_full = entries.len() / each > (high - low).max(3) as usize && (low..=high).contains(&rank_now);
            let mut lines = entries.iter().rev().step_by(each).map(|entry| entry.place.line);
            let ends_line = lines.next().is_some_and(|line| line < place.line && lines.next() == Some(line));
            if ends_line && (is_full || row.is_labelled) {
                self.flush();
            }
            self.join(shape, row.part(queen.to_vec()));
            let (low, high) =
                self.open.span.map_or((rank_now, rank_now), |(low, high)| (low.min(rank_now), high.max(rank_now)));
            let (first, half) = (&mut self.open.rows[0], each * (high - low + 1).min(1 << 40) as usize);
            self.open.span = Some((low, high));
            if half > 3 * each
                && first.entries.len() == 2 * half
                && is_permutation(first.entries[..half].chunks(each).map(rank), low)
            {
                let done = first.entries.drain(..half).collect();
                let done = first.part(done);
                (first.place, first.offset) = (first.entries[0].place, row.offset);
                self.push(shape, vec![done]);
            }
        }
    }

    /// A grid ends after as many rows as it is wide.
    fn add_cells(&mut self, mut row: Row) {
        if let [only @ Entry { value: Value::Number(_), .. }] = row.entries[..] {
            row.entries = only.spelt_out("");
        }
        let (columns, is_rule) = (width(&row.entries), is_rule(&row));
        let wanted = self.open.rows.first().map_or(columns, |first| width(&first.entries));
        let (is_ragged, is_blank) = (columns != wanted, |row: &Row| row.entries[0].value == Value::Blank);
        let is_begun = is_ragged && cells::is_begun(&self.open.rows[self.open.rules..]);
        // A longer line may be ruled between the rows, also between those that are blank.
        if columns > wanted && is_rule && !is_blank(&row) && (is_begun || is_blank(&self.open.rows[0])) {
            return self.skip(row);
        }
        let is_fault = is_begun && !(is_rule && is_blank(&row)) || columns > MAX_GRID_SIZE + 2;
        if is_ragged && !is_fault {
            self.flush();
        }
        let is_flat = row.role == Role::Matrix
            || self.settings.size.or(row.size).and_then(|it| it.checked_mul(it)) == Some(columns);
        let Open { shape, rows, rules, .. } = &mut self.open;
        (*shape, *rules) = (Some(Shape::Grid), *rules + usize::from(is_rule && *rules == rows.len()));
        rows.reserve(columns.min(32).saturating_sub(rows.len()));
        rows.push(row);
        let height = rows.len() - *rules;
        let is_whole = height + 2 >= columns && height + margins(&rows[*rules..]).len() >= columns;
        if is_whole || is_flat && !is_rule || is_fault || *rules == columns {
            self.flush();
        }
    }

    fn flush_cells(&mut self, mut rows: Vec<Row>, rules: usize) {
        let (margins, is_asked) = (margins(&rows[rules..]), self.settings.notation == Some(Notation::Grid));
        let columns = width(&rows[0].entries) - margins.len();
        // Ruled lines alone are a grid only where other boards are. With one at the end too, all of them count.
        let skipped = match rules == rows.len() {
            true if rules != columns || self.last.is_some_and(|(shape, _)| shape != Shape::Grid) => rules,
            _ if is_rule(&rows[rows.len() - 1]) => 0,
            _ => rows.len().saturating_sub(columns).min(rules),
        };
        rows.drain(..skipped).for_each(|rule| self.skip(rule));
        if rows.is_empty() || !is_asked && margins.is_empty() && !cells::is_grid(&rows, columns) {
            return rows.into_iter().for_each(|row| self.push(Shape::List, vec![row]));
        }
        for row in &mut rows {
            for end in margins.iter().rev() {
                row.entries.remove(end * (row.entries.len() - 1));
            }
        }
        self.push(Shape::Grid, rows);
    }
}
