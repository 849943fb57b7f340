//! Hands a passage to the notation that it fits best, and gathers the boards that come back.

use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::settings::{Base, Notation, Settings};
use super::text::{End, Kind, Name, Passage, Role, Span, words};
use super::{fen, grid, list, named, pairs, param, placed, several};
use crate::Board;
use crate::board::Symmetry;

/// What is known about a board before it is read.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) settings: &'a Settings,
    pub(super) passage: &'a Passage,
    /// The size that the reader was given, or else the one that the text states.
    pub(super) size: Option<usize>,
    pub(super) base: Option<Base>,
    /// How the tokens in hand end.
    pub(super) end: End,
    pub(super) earlier: Earlier,
}

/// What the earlier boards of the same text have shown. It lets a bad board among good ones be read, and so be named.
#[derive(Clone, Copy, Default)]
pub(super) struct Earlier {
    pub(super) boards: u64,
    pub(super) size: Option<usize>,
    pub(super) list_base: Option<Base>,
    /// Whether a list without spaces had hyphens, as in `2-4-1-3`, or none.
    has_hyphens: Option<bool>,
    /// Their notation, if the passage is the rest of a long one.
    pub(super) continued: Option<Notation>,
}

/// How well a passage fits a notation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// Nothing speaks against the notation.
    Possible,
    /// The tokens are arranged as the notation arranges them.
    Layout,
    /// There are tokens that no other notation has.
    Tokens,
}

/// A board as its notation read it.
pub(super) struct Draft<'a> {
    pub(super) board: Board,
    /// A slice of the text that starts where the board does. That of a grid holds all its rows.
    pub(super) source: &'a str,
    pub(super) base: Option<Base>,
    /// Another reading that the writer may have meant.
    pub(super) doubt: Option<Fault>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(board: Board, source: &'a str, base: Option<Base>) -> Self {
        Self { board, source, base, doubt: None }
    }
}

/// The boards of a passage, as far as they have been read.
pub(super) struct Reading<'a> {
    pub(super) context: Context<'a>,
    pub(super) notation: Notation,
    pub(super) drafts: Vec<(Notation, Draft<'a>)>,
    /// In a passage that ended for its length, the start of the board that was left unread.
    pub(super) rest: Option<&'a str>,
    /// The blocked squares that they share.
    pub(super) blocked: Vec<placed::Placed<'a>>,
    /// The caption and its label, until the grid below has been read.
    caption: Option<(Span<'a>, Option<&'a str>)>,
}

/// Reads a passage. After an error, the drafts are the boards that came before it.
pub(super) fn read<'a>(passage: &'a Passage, settings: &'a Settings, earlier: Earlier) -> (Reading<'a>, Parsed<()>) {
    let size = settings.size.or(passage.notes.size);
    let mut reading = Reading::new(Context { settings, passage, size, base: settings.base, end: passage.end, earlier });
    reading.caption = passage.caption();
    let mut outcome = reading.read_passage();
    if let Some(words) = passage.notes.ended_by.filter(|_| reading.context.earlier.boards == 0) {
        let (line, column) = passage.position(words.offset());
        let remark = format_args!("the words at line {line}, column {column} end this board");
        outcome = outcome.map_err(|fault| fault.with_remark(remark));
    }
    (reading, outcome)
}

impl<'a> Reading<'a> {
    fn new(context: Context<'a>) -> Self {
        Self { context, notation: Notation::List, drafts: Vec::new(), rest: None, blocked: Vec::new(), caption: None }
    }

    /// Says in which notation the next boards are.
    pub(super) fn of(&mut self, notation: Notation) -> &mut Self {
        self.notation = notation;
        self
    }

    /// Reads each part as a board. The last one of a long passage may be cut short, so it is left for later.
    pub(super) fn add_each<Part>(
        &mut self,
        mut parts: Vec<Part>,
        source: impl Fn(&Part) -> &'a str,
        read: impl Fn(Part, Context<'a>) -> Parsed<Draft<'a>>,
    ) -> Parsed<()> {
        if self.context.end == End::Length {
            self.rest = parts.pop().map(|last| source(&last));
        }
        parts.into_iter().try_for_each(|part| self.add(read(part, self.context)?))
    }

    /// Completes a board with what stands beside it, and checks it against the settings and the earlier boards.
    pub(super) fn add(&mut self, mut draft: Draft<'a>) -> Parsed<()> {
        let (Context { passage, settings, .. }, notation) = (self.context, self.notation);
        if passage.has_blocks() {
            named::add_blocks(&mut draft, self)?;
        }
        if let Some((caption, label)) = self.caption.take() {
            self.add_caption(caption, label, &draft.board)?;
        }
        let name = passage.notes.fact.map(|fact| fact.token(&passage.text).text).or(passage.label(Role::Board));
        let is_placed = matches!(notation, Notation::Pairs | Notation::Squares) && self.drafts.is_empty();
        if let Some(name) = name.filter(|name| is_placed && Name::of(name) == Name::Unknown) {
            let cause = "was taken to name queens: if its squares are blocked, call it `blocked`";
            draft.doubt = Some(Fault::quoting(name, cause));
        }
        let earlier = &mut self.context.earlier;
        let place = |fault: Fault| if earlier.boards > 0 { fault.moved_to(draft.source) } else { fault };
        check_size(&draft.board, notation, settings.size, passage.notes.size).map_err(place)?;
        if notation == Notation::List {
            if settings.wants_one && !self.drafts.is_empty() {
                let (line, _) = passage.position(passage.offset_of(draft.source.as_ptr().addr()).unwrap_or(0));
                return Err(Fault::several_boards(line).mended_by([Setting::Notation(Notation::List)]));
            }
            let (has_hyphens, is_unspaced) =
                (draft.source.contains('-'), draft.source.split('-').all(words::is_digits));
            if is_unspaced && *earlier.has_hyphens.get_or_insert(has_hyphens) != has_hyphens {
                let cause = "is joined unlike a list above it, so the hyphens may be minus signs: write all alike";
                return Err(Fault::quoting(draft.source, cause));
            }
            earlier.list_base = earlier.list_base.or(draft.base);
        }
        (earlier.boards, earlier.size) = (earlier.boards + 1, Some(draft.board.size()));
        self.drafts.push((notation, draft));
        Ok(())
    }

    fn read_passage(&mut self) -> Parsed<()> {
        let context @ Context { passage, settings, earlier, size, end, .. } = self.context;
        let span = passage.span(Role::Board);
        if settings.notation == Some(Notation::Param) || param::fits(context) {
            return self.of(Notation::Param).add_each(vec![passage], |_| "", param::read);
        }
        named::read(self)?;
        let may_be_grid = span.len() > 0 && settings.notation.is_none_or(|notation| notation == Notation::Grid);
        // The board of no rows prints as nothing.
        let is_no_rows = size == Some(0) && span.len() == 0 && passage.notes.first_word.is_none();
        if !self.drafts.is_empty() {
            Ok(())
        } else if passage.is_filled(Role::Board) || earlier.continued.is_some() && may_be_grid {
            self.read_with_total(span)
        } else if passage.has_blocks() {
            named::read_only_blocks(self)
        } else if earlier.continued.is_some() && end != End::Length {
            Err(Fault::at(&passage.text, "the boards from here on are named unlike those above: write all alike"))
        } else if earlier.boards > 0 {
            // Dashes or `#` after other boards are ruled lines, unless they make a square.
            let is_large_enough = span.kinds().filter(|&kind| kind == Kind::Aside).count() > 2;
            if is_large_enough { self.read_span(span).or(Ok(())) } else { Ok(()) }
        } else if end == End::Input && (passage.notes.empty_list.is_some() || is_no_rows) {
            self.add(Draft::new(list::empty_board(size)?, &passage.text, None))
        } else if span.has(Kind::Open) || may_be_grid {
            self.read_span(span)
        } else if end != End::Input {
            Ok(())
        } else {
            Err(Fault::no_board(passage.notes.first_word.map(|word| word.token(&passage.text).text)))
        }
    }

    /// Reads boards, and the number on a line of its own that may end the input as their total.
    fn read_with_total(&mut self, span: Span<'a>) -> Parsed<()> {
        let Some((boards, total)) = several::last_number(span).filter(|_| self.context.end == End::Input) else {
            return self.read_span(span);
        };
        let mut without = Self { caption: self.caption, ..Self::new(self.context) };
        let is_read = boards.entries().next().is_none() && !boards.has(Kind::Open) || without.read_span(boards).is_ok();
        let Earlier { boards: count, size, .. } = without.context.earlier;
        let is_right = total.parse() == Ok(count);
        // The number may also be a board without spaces, or the end of one list that is wrapped.
        let is_total = count > 1 || count == 1 && is_right && self.context.settings.notation.is_none();
        if !is_read || !is_total || size == Some(total.len()) {
            return self.read_span(span);
        }
        *self = without;
        let cause = format_args!("is not the number of boards above it, which is {count}: correct it, or remove it");
        if is_right { Ok(()) } else { Err(Fault::quoting(total, cause)) }
    }

    /// Reads tokens in the notation that they fit, and each `[]` among them as a board without queens.
    fn read_span(&mut self, mut span: Span<'a>) -> Parsed<()> {
        let Context { settings, passage, size, earlier, end, .. } = self.context;
        // A long passage may stop in the middle of a pair or a row.
        if end == End::Length && span.entries().last().is_some_and(|last| last.depth > 1) {
            span = span.slice(..span.kinds().rposition(|kind| kind == Kind::Close).map_or(span.len(), |last| last + 1));
        }
        let notation = settings.notation.or(earlier.continued).map_or_else(|| best_fit(span, self.context), Ok)?;
        let columns_first = passage.notes.columns_first;
        let parts = several::between_empty_boards(span, notation);
        for (number, &part) in (1..).zip(&parts) {
            self.of(notation).context.end = if number == parts.len() { end } else { End::NextBoard };
            let first = self.drafts.len();
            let outcome = match notation {
                _ if parts.len() > 1 && part.entries().next().is_none() => list::read(part, self),
                Notation::List | Notation::Param => list::read(part, self),
                Notation::Grid => grid::read(part, self),
                Notation::Fen => fen::read(part, self),
                Notation::Pairs => pairs::scan(part, columns_first).and_then(|queens| placed::read(&queens, self)),
                _ => placed::scan(part, notation).and_then(|queens| placed::read(&queens, self)),
            };
            // One board may have a wider gap in the middle too, so this is said only of what fails as one.
            let board = self.drafts.get(first).map(|(_, draft)| &draft.board);
            let is_meant = |board: &Board| board.is_valid() || size.is_some() && board.queen_count() <= board.size();
            if let Some(gap) = several::gap_between_boards(part, notation, settings)
                && !board.map_or(outcome.is_ok(), is_meant)
            {
                let fault = Fault::at(gap, "boards seem to stand side by side here: print them one below another");
                let fault = fault.settled_by(board.map(|board| Setting::Size(board.size())));
                self.drafts.truncate(first);
                return Err(fault);
            }
            outcome?;
        }
        Ok(())
    }

    /// A board on one line above a grid is a board of its own, unless it says the same as the grid.
    fn add_caption(&mut self, caption: Span<'a>, label: Option<&str>, grid: &Board) -> Parsed<()> {
        let read = |size, base| {
            let mut reading = Self::new(Context { size, base, end: End::NextBoard, ..self.context });
            reading.read_span(caption).map(|()| reading)
        };
        // Under a label, a program may print its list by columns or from the bottom, and then draw the same board.
        let symmetries = &Symmetry::ALL[..if label.is_some() { Symmetry::ALL.len() } else { 1 }];
        let is_image = |board: &Board| symmetries.iter().any(|&it| board.transformed(it).queens().eq(grid.queens()));
        let is_same = |above: Self| matches!(&above.drafts[..], [(_, only)] if is_image(&only.board));
        if [Base::Zero, Base::One].into_iter().any(|base| read(Some(grid.size()), Some(base)).is_ok_and(is_same)) {
            return Ok(());
        }
        // Under a name such as `conflicts`, it is a board only if it could be one of this size.
        let is_named_board = label.is_none_or(|label| Name::of(label) != Name::Unknown);
        let above = read(self.context.size, self.context.base);
        if is_named_board || above.as_ref().is_ok_and(|above| above.context.earlier.size == Some(grid.size())) {
            (self.drafts, self.context.earlier) = above.map(|above| (above.drafts, above.context.earlier))?;
        }
        Ok(())
    }
}

fn best_fit(span: Span, context: Context) -> Parsed<Notation> {
    let fits = [
        (Notation::List, list::fit(span, context)),
        (Notation::Grid, grid::fit(span, context)),
        (Notation::Pairs, pairs::fit(span, context)),
        (Notation::Squares, if span.starts_with(Kind::Square) { Fit::Tokens } else { Fit::None }),
        (Notation::Fen, if span.has(Kind::Position) { Fit::Tokens } else { Fit::None }),
    ];
    let best = fits.iter().map(|&(_, fit)| fit).max().unwrap_or(Fit::Possible);
    let notations: Vec<_> = fits.into_iter().filter(|&(_, fit)| fit == best).map(|(notation, _)| notation).collect();
    if let [only] = notations[..] {
        return Ok(only);
    }
    let names: Vec<String> = notations.iter().map(Notation::to_string).collect();
    let cause = format_args!("this could be in the notation {}", names.join(" or "));
    Err(Fault::at(span.source(), cause).settled_by(notations.into_iter().map(Setting::Notation)))
}

fn check_size(board: &Board, notation: Notation, given: Option<usize>, stated: Option<usize>) -> Parsed<()> {
    // A board that has the given size by itself shows that a `size:` beside it is the size of something else.
    let is_confirmed = given.is_some() && matches!(notation, Notation::List | Notation::Grid | Notation::Fen);
    let (size, source) = match (given, stated) {
        (Some(given), _) if given != board.size() => (given, "given"),
        (_, Some(stated)) if stated != board.size() && !is_confirmed => (stated, "stated in the text"),
        _ => return Ok(()),
    };
    let cause = format!("the board is {0} × {0}, but the size {source} is {size}", board.size());
    Err(Fault::new(ReadErrorKind::WrongSize, cause + ": leave the size out, or correct one of them"))
}
