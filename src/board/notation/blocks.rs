//! The second stage: rows to blocks. A list is a block at once, and rows of other shapes wait until their block ends.

use std::{collections::VecDeque, mem::take};

use super::settings::Notation::{Fen, Grid, Index, List, Pairs, Squares};
use super::{cells, error::require_within, fen::QUEENS, row::*, settings::*, words::is_digits, words::is_short_list};
use crate::published::solutions;

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) settings: Settings,
    ready: VecDeque<Item>,
    /// A row such as `a b c d`, which labels so many columns if the next row fits under it.
    header: Option<(Row, usize)>,
    /// Under a header, how many entries a list has with its label.
    labelled_length: Option<usize>,
    /// The shape of the last block, and its number of rows.
    last: Option<(Option<Notation>, usize)>,
    /// The block that is being gathered, if it has rows.
    shape: Option<Notation>,
    rows: Vec<Row>,
    /// How many rows at the top of a grid are ruled lines, which count only if it is short without them.
    rules: usize,
    /// Whether a blank line followed the first row, so that others do not end the block.
    is_spaced: bool,
    /// The lowest and the highest row of the queens.
    span: Option<(i64, i64)>,
    /// Whether a row came twice before each had come once. To find that out afresh would take quadratic time.
    is_tangled: bool,
}

impl Blocks {
    /// The next blocks that these rows make.
    pub(super) fn of(&mut self, mut rows: impl Iterator<Item = Item>) -> impl Iterator<Item = Item> {
        std::iter::from_fn(move || {
            while self.ready.is_empty() {
                match rows.next()? {
                    Item::Row(row) => self.take_row(row),
                    note => self.take_note(note),
                }
            }
            self.ready.pop_front()
        })
    }

    fn take_note(&mut self, note: Item) {
        let Self { shape, rows, rules, is_spaced, .. } = self;
        let ends_block = match &note {
            Item::Skipped(_, text, _) if text.is_empty() => {
                let is_first = |row: &Row| row.entries.last().is_some_and(|last| last.place.line == row.place.line);
                *is_spaced |= matches!(&rows[..], [only] if is_first(only)) && shape.is_some() && *rules == 0;
                self.header.is_none() && !*is_spaced
            }
            Item::Skipped(.., is_prose) => *is_prose || shape.is_none() && rows.iter().any(|it| it.entries.len() > 3),
            Item::Close(depth, _) => rows.first().is_some_and(|first| *depth < first.depth),
            note => matches!(note, Item::End(..) | Item::Fault(_)),
        };
        self.header.take_if(|_| ends_block).into_iter().for_each(|(header, _)| self.add(header));
        self.end_block_if(ends_block);
        self.ready.push_back(note);
    }

    fn take_row(&mut self, mut row: Row) {
        let is_in_column = self.shape.is_none() && !self.rows.is_empty() && row.entries.len() == 1;
        let may_be_header = !is_in_column && self.settings.notation.is_none_or(|notation| notation == Grid);
        let own_columns = cells::labelled_columns(&row).filter(|_| may_be_header);
        if let Some((header, columns)) = self.header.take() {
            // Numbers alone may be a bad board, so they label only a grid.
            let (shape, labels) = (self.shape_of(&mut row), width(&row.entries).wrapping_sub(columns));
            let is_list = shape == Some(List) && labels <= 1 && header.entries[0].number().is_none();
            let is_grid = shape == Some(Grid) && !cells::is_rule(&row) && labels <= 2;
            let fits = (is_grid || is_list) && row.is_bare() && own_columns.is_none();
            self.labelled_length = (fits && is_list && labels == 1).then_some(columns + 1);
            if fits { self.skip(header) } else { self.add(header) }
        }
        if let Some(columns) = own_columns {
            self.end_block_if(true);
            let is_footer = self.last == Some((Some(Grid), columns)) && !row.entries[0].is_square();
            return if is_footer { self.skip(row) } else { self.header = Some((row, columns)) };
        } else if row.is_bare() && self.labelled_length == Some(row.entries.len()) {
            row.entries.remove(0);
        }
        self.add(row);
    }

    /// The notation that a row looks like, which for a lone entry is none. One that may be a list or cells, such as
    /// `0 1 0 0`, is taken for cells until its block ends.
    fn shape_of(&self, row: &mut Row) -> Option<Notation> {
        let (Self { shape, rows, rules, .. }, asked) = (self, self.settings.notation);
        // A row as wide as a grid that lacks rows belongs to it, whatever it holds.
        let wanted = (*shape == Some(Grid) && cells::is_begun(&rows[*rules..])).then(|| width(&rows[0].entries));
        if let [only @ Entry { kind: Kind::Number | Kind::Stray, .. }] = &mut row.entries[..] {
            // `0100` is a row of cells, but 1000 may stand in a column of numbers.
            let (digits, is_column) = (only.text.len(), shape.is_none() && rows.iter().any(|it| it.entries.len() > 1));
            let is_binary = only.text.trim_matches(['0', '1']).is_empty() && !is_column && asked.is_none();
            let is_cells = is_binary && (digits > 3 || digits > 1 && only.text.starts_with('0'));
            let is_wanted = asked == Some(Grid) || wanted == Some(digits);
            if is_cells || is_wanted && (is_digits(&only.text) || is_short_list(&only.text)) {
                (only.kind, only.width) = (Kind::Cells, digits as u32);
            }
        }
        let (entries, cells) = (&row.entries[..], width(&row.entries));
        Some(match entries {
            [] => List,
            _ if asked == Some(Grid) || wanted == Some(cells) => Grid,
            [only] if only.kind == Kind::Fen => Fen,
            _ if entries.iter().any(Entry::is_square) => Squares,
            _ if cells == 1 => return None,
            _ if cells > entries.len() => Grid,
            _ if matches!(asked, Some(List | Index)) => List,
            _ if asked == Some(Pairs) || row.form == Form::Pair => Pairs,
            [first, second] if first.number().is_some() && !second.is_symbol() && !second.is_blank() => Pairs,
            // Numbers above 1 may be the row's label, at one end or the same at both.
            [_, inside @ .., _] if inside.iter().any(Entry::is_large) => List,
            [first, .., last] if first.is_large() && last.is_large() && first.value != last.value => List,
            _ if entries.iter().any(Entry::is_symbol) || entries.iter().all(|it| it.kind < Kind::Stray) => Grid,
            _ => List,
        })
    }

    fn add(&mut self, mut row: Row) {
        let (shape, Settings { notation, size, wants_one, .. }) = (self.shape_of(&mut row), &self.settings);
        // Where a list is asked for, lines are joined if one board is wanted, or if they are too short.
        let is_short = *notation == Some(List) && Some(row.entries.len()) < size.or(row.size);
        let is_part = (is_short || *wants_one && matches!(notation, Some(List | Index))) && row.is_bare();
        let is_whole = shape == Some(Fen) || shape == Some(List) && !is_part;
        let is_apart = self.shape != shape || self.rows.iter().take(1).any(|first| first.depth != row.depth);
        self.end_block_if(is_apart || is_whole || shape.is_none() && row.is_labelled);
        match shape {
            _ if is_whole => self.push(shape, vec![row]),
            Some(Grid) => self.add_cells(row),
            Some(Pairs | Squares) => self.add_queens(shape, row),
            _ => self.join(shape, row),
        }
    }

    fn push(&mut self, shape: Option<Notation>, rows: Vec<Row>) {
        self.last = Some((shape, rows.len()));
        self.ready.push_back(Item::Block(shape.unwrap_or(List), rows));
    }

    fn skip(&mut self, row: Row) {
        self.ready.push_back(Item::Skipped(row.place.line, spelling(&row.entries), false));
    }

    fn join(&mut self, shape: Option<Notation>, row: Row) {
        self.shape = shape;
        let Some(Row { entries, .. }) = self.rows.first_mut() else { return self.rows.push(row) };
        entries.extend(row.entries);
        self.ready.extend(require_within(2 * entries.len(), MAX_BYTES).err().map(Item::Fault));
        // No column of one board starts with so many numbers that could each be a list.
        let fits = |it: &Entry| it.text.bytes().all(|digit| usize::from(digit - b'0') <= it.text.len());
        let are_lists = entries.len() == 64 && entries[1..].iter().all(|it| it.is_long_number() && fits(it));
        self.end_block_if(are_lists && shape.is_none());
    }

    fn end_block_if(&mut self, is_ended: bool) {
        let Some(row) = self.rows.first().filter(|_| is_ended) else { return };
        let short = row.entries.iter().filter(|it| !it.is_long_number() && !it.is_symbol()).count();
        let (count, asked, size) = (row.entries.len(), self.settings.notation, self.settings.size.or(row.size));
        let is_whole = row.form == Form::Enclosed || row.depth > 0 && count > 1 || size == Some(count);
        let is_column = short > 0 && is_whole || short > 2 && count > 3 || asked == Some(Index);
        // `1 0` and `[1, 0]` alone are lists.
        let is_list = count == 2 && row.depth == 0 && row.form != Form::Pair && asked != Some(Pairs);
        let (shape, rows, rules) = (self.shape.take(), take(&mut self.rows), take(&mut self.rules));
        (self.is_spaced, self.span, self.is_tangled) = (false, None, false);
        match shape {
            Some(Grid) => self.push_cells(rows, rules),
            None if !is_column => rows[0].entries.chunks(1).for_each(|entry| self.lone(rows[0].part(entry))),
            _ => self.push(shape.filter(|&shape| shape != Pairs || !is_list).or(Some(List)), rows),
        }
    }

    /// A lone number is a board if the size calls for it, or as digits that are no total and stand among their kind.
    fn lone(&mut self, row: Row) {
        let (entry, size, length) = (&row.entries[0], self.settings.size, row.entries[0].text.len().max(1));
        let is_among_digits = self.last.is_none_or(|(shape, _)| shape.is_none()) || row.is_labelled;
        let (is_first, is_total) = (self.last.is_none(), (0..30).any(|n| solutions(n) == Some(entry.value as u128)));
        let symbol = entry.text.parse::<char>().ok().filter(|_| entry.kind == Kind::Cells);
        let is_board = |symbol| size.or(row.size) == Some(1) || is_first && QUEENS.contains(&symbol);
        match (entry.number(), symbol) {
            (Some(0..), _) if size == Some(length) && (length > 3 || is_first) => self.push(None, vec![row]),
            _ if entry.is_long_number() && is_among_digits && !is_total => self.push(None, vec![row]),
            (Some(number), _) if is_digits(&entry.text) => self.ready.push_back(Item::Number(number, entry.place)),
            (None, Some('_')) | (None, None) if is_short_list(&entry.text) => self.push(None, vec![row]),
            (_, Some(symbol)) if is_board(symbol) => self.push(Some(Grid), vec![row]),
            (Some(0..), _) => self.skip(row),
            (_, Some(symbol)) if !symbol.is_alphabetic() && !"?♛♕👑".contains(symbol) => self.skip(row),
            _ => self.ready.push_back(Item::Fault(entry.fault("stands where a board may, and is none: correct it"))),
        }
    }

    /// A board of pairs or squares ends once its rows come again: after a line of several queens, or else when a
    /// second set of rows is whole.
    fn add_queens(&mut self, shape: Option<Notation>, row: Row) {
        let (each, rank) = (if shape == Some(Pairs) { 2 } else { 1 }, row.entries[0].value);
        let queens = self.rows.first().map_or(&[][..], |first| &first.entries).chunks(each);
        let (low, high) = self.span.unwrap_or((rank, rank));
        let is_full = queens.len() > (high - low).max(3) as usize && (low..=high).contains(&rank);
        let mut lines = queens.rev().map(|queen| queen[0].place.line);
        let ends_line = lines.next().is_some_and(|line| line < row.place.line && lines.next() == Some(line));
        self.end_block_if(ends_line && (is_full || row.is_labelled));
        let span = self.span.get_or_insert((rank, rank));
        row.entries.iter().step_by(each).for_each(|it| *span = (it.value.min(span.0), it.value.max(span.1)));
        let (low, length) = (span.0, each * (span.1 - span.0 + 1).min(1 << 40) as usize);
        self.join(shape, row);
        let (count, first @ Row { entries, .. }) = (self.rows[0].entries.len(), &self.rows[0]);
        let is_due = length > 3 * each && count > length && count.is_multiple_of(length) && !self.is_tangled;
        self.is_tangled |= is_due && !is_permutation(entries[..length].chunks(each).map(|it| Some(it[0].value)), low);
        if is_due && !self.is_tangled {
            let mut boards: Vec<Row> = entries.chunks(length).map(|part| first.part(part)).collect();
            self.rows[0] = boards.pop().unwrap_or_default();
            boards.into_iter().for_each(|done| self.push(shape, vec![done]));
        }
    }

    /// A grid ends after as many rows as it is wide.
    fn add_cells(&mut self, row: Row) {
        let (columns, is_rule, is_blank) = (width(&row.entries), cells::is_rule(&row), row.entries[0].is_blank());
        let wanted = self.rows.first().map_or(columns, |first| width(&first.entries));
        let is_begun = columns != wanted && cells::is_begun(&self.rows[self.rules..]);
        // A longer line may be ruled between the rows, also between those that are blank.
        if columns > wanted && is_rule && !is_blank && (is_begun || self.rows[0].entries[0].is_blank()) {
            return self.skip(row);
        }
        let is_fault = is_begun && !(is_rule && is_blank) || columns > MAX_GRID_SIZE + 2;
        let area = self.settings.size.or(row.size).filter(|&size| size > 1).and_then(|size| size.checked_mul(size));
        let is_flat = !is_rule && (row.list == Meaning::Matrix || area == Some(columns));
        self.end_block_if(is_flat || columns != wanted && !is_fault);
        if is_flat {
            return self.push(Some(Grid), vec![row]);
        }
        (self.shape, self.rules) = (Some(Grid), self.rules + usize::from(is_rule && self.rules == self.rows.len()));
        self.rows.reserve(columns.min(32).saturating_sub(self.rows.len()));
        self.rows.push(row);
        let height = self.rows.len() - self.rules;
        let is_whole = height + 2 >= columns && height + cells::margins(&self.rows[self.rules..]).len() >= columns;
        self.end_block_if(is_whole || is_fault || self.rules == columns);
    }

    fn push_cells(&mut self, mut rows: Vec<Row>, rules: usize) {
        let (margins, is_asked) = (cells::margins(&rows[rules..]), self.settings.notation == Some(Grid));
        let columns = width(&rows[0].entries) - margins.len();
        // Ruled lines alone are a grid only where other boards are. With one at the end too, all of them count.
        let skipped = match rules == rows.len() {
            true if rules != columns || self.last.is_some_and(|(shape, _)| shape != Some(Grid)) => rules,
            _ if cells::is_rule(&rows[rows.len() - 1]) => 0,
            _ => rows.len().saturating_sub(columns).min(rules),
        };
        rows.drain(..skipped).for_each(|rule| self.skip(rule));
        if rows.is_empty() || !is_asked && margins.is_empty() && !cells::is_grid(&rows, columns) {
            return rows.into_iter().for_each(|row| self.push(Some(List), vec![row]));
        }
        let strip = |end: &usize, row: &mut Row| drop(row.entries.remove(end * (row.entries.len() - 1)));
        margins.iter().rev().for_each(|end| rows.iter_mut().for_each(|row| strip(end, row)));
        self.push(Some(Grid), rows);
    }
}
