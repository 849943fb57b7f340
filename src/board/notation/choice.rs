//! Hands a passage to the notation that it fits best, and defines what every notation is given and gives back.

use super::error::{Fault, Parsed, Setting};
use super::settings::{Base, Notation, Settings};
use super::text::{Kind, Name, Passage, Role, Span};
use super::{blocks, fen, grid, list, named, pairs, param, placed, squares};
use crate::Board;
use crate::board::Symmetry;

/// What is known about a passage before it is read.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) settings: &'a Settings,
    /// The size that the reader was given, or else the one that the text states.
    pub(super) size: Option<usize>,
    /// Whether a heading such as `x,y` puts the column of a pair before its row.
    pub(super) columns_first: bool,
    pub(super) earlier: Earlier,
}

impl Context<'_> {
    /// The base of pairs and indices.
    pub(super) fn base(&self) -> Base {
        self.settings.base.unwrap_or(Base::Zero)
    }
}

/// What the earlier boards of the same text have shown. It lets a bad board among good ones be read, and so be named.
#[derive(Clone, Copy, Default)]
pub(super) struct Earlier {
    pub(super) boards: u64,
    pub(super) size: Option<usize>,
    pub(super) list_base: Option<Base>,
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
    /// The slice of the text at which it starts.
    pub(super) start: &'a str,
    pub(super) base: Option<Base>,
    /// Another reading that the writer may have meant.
    pub(super) doubt: Option<Fault>,
    /// How many of its rows start with `#` or are all dashes. Outside a grid, such lines are skipped.
    pub(super) aside_rows: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(board: Board, start: &'a str, base: Option<Base>) -> Self {
        Self { board, start, base, doubt: None, aside_rows: 0 }
    }
}

/// The boards of a passage. There are none if it holds nothing that could be one.
pub(super) struct Reading<'a> {
    pub(super) drafts: Vec<(Notation, Draft<'a>)>,
    pub(super) skipped_lines: usize,
}

pub(super) fn read<'a>(passage: &'a Passage, context: Context) -> Parsed<Reading<'a>> {
    let notes = &passage.notes;
    let mut reading = Reading { drafts: Vec::new(), skipped_lines: notes.skipped_lines + notes.aside_lines };
    let named = read_named_parts(passage, context)?;
    if named.is_none() {
        reading.skipped_lines += notes.number_lines;
    }
    let Some((notation, drafts)) = named.map_or_else(|| read_values(passage, context), |named| Ok(Some(named)))? else {
        return Ok(reading);
    };
    reading.skipped_lines = reading.skipped_lines.saturating_sub(drafts.iter().map(|draft| draft.aside_rows).sum());
    reading.drafts = drafts.into_iter().map(|draft| (notation, draft)).collect();
    if blocks::are_in(passage) {
        blocks::add(passage, &mut reading.drafts, context)?;
    }
    reading.doubt_unknown_name(passage);
    reading.add_caption(passage, context)?;
    Ok(reading)
}

/// Reads the forms in which each part has a name of its own: CSPLib's lists, `row 0, column 1` and `q[0] = 1`.
fn read_named_parts<'a>(passage: &'a Passage, context: Context) -> Parsed<Option<(Notation, Vec<Draft<'a>>)>> {
    if context.settings.notation == Some(Notation::Param) || is_param(passage, context) {
        return Ok(Some((Notation::Param, vec![param::read(passage, context)?])));
    }
    let has_values = passage.has_entries(Role::Board);
    let records = named::records(passage, Role::Board);
    match (records.first(), passage.notes.skipped_block) {
        (None, _) if has_values => Ok(None),
        (None, _) => {
            let drafts = named::variables(passage, context)?;
            Ok((!drafts.is_empty()).then_some((Notation::List, drafts)))
        }
        (Some(record), _) if has_values => {
            Err(Fault::quoting(record.source, "is a square beside the board: remove it, or put # before it"))
        }
        (Some(_), Some(word)) if !blocks::are_in(passage) => {
            let cause = "stands among queens: list blocked squares apart, under this name";
            Err(Fault::quoting(word.token(&passage.text).text, cause))
        }
        (Some(_), _) => Ok(Some((Notation::Pairs, placed::boards(&records, context.base(), context)?))),
    }
}

/// Whether the passage is one of CSPLib's instances. A solution in Essence, as in `letting q be [2, 4, 1, 3]`, is not.
fn is_param(passage: &Passage, context: Context) -> bool {
    let has_blocks = blocks::are_in(passage);
    let is_in_its_syntax =
        passage.notes.has_blocks_parameter || passage.notes.is_letting && (has_blocks || context.size.is_some());
    let has_unknown_list = passage.label(Role::Board).is_some_and(|label| Name::of(label) == Name::Unknown);
    let has_no_queens = !passage.has_entries(Role::Board) || has_blocks && has_unknown_list;
    param::has_lists(passage) || is_in_its_syntax && has_no_queens
}

/// Reads the tokens that stand bare, or under a label for the whole board.
fn read_values<'a>(passage: &'a Passage, context: Context) -> Parsed<Option<(Notation, Vec<Draft<'a>>)>> {
    let span = passage.span(Role::Board);
    let notation = context.settings.notation;
    // Without entries, a board is an empty list, or a grid of nothing but `#`, dashes or blank cells.
    let may_be_empty_board = span.has(Kind::Open) || span.len() > 0 && notation.is_none_or(|it| it == Notation::Grid);
    if passage.notes.is_plain_list && notation.is_none_or(|notation| notation == Notation::List) {
        let draft = list::read_tokens(span.entries().map(|entry| entry.token), context)?;
        Ok(Some((Notation::List, vec![draft])))
    } else if passage.has_entries(Role::Board) {
        read_span(span, context).map(Some)
    } else if blocks::are_in(passage) {
        blocks::empty_board(passage, context).map(Some)
    } else if may_be_empty_board && context.earlier.boards == 0 {
        read_span(span, context).map(Some)
    } else {
        Ok(None)
    }
}

impl<'a> Reading<'a> {
    /// Squares under a name such as `holes2` are taken as queens, but not in silence.
    fn doubt_unknown_name(&mut self, passage: &Passage) {
        let name = passage.notes.fact.map(|fact| fact.token(&passage.text).text).or(passage.label(Role::Board));
        if let Some(name) = name
            && let [(Notation::Pairs | Notation::Squares, first), ..] = &mut self.drafts[..]
            && Name::of(name) == Name::Unknown
        {
            let cause = "was taken to name queens: if its squares are blocked, call it `blocked`";
            first.doubt = Some(Fault::quoting(name, cause));
        }
    }

    /// A board on one line above a grid is a board of its own, unless it says the same as the grid.
    fn add_caption(&mut self, passage: &'a Passage, context: Context) -> Parsed<()> {
        let Some((caption, has_label)) = passage.caption() else { return Ok(()) };
        let Some((_, Draft { board: grid, .. })) = self.drafts.first() else { return Ok(()) };
        match read_span(caption, context) {
            Ok((_, drafts)) if matches!(&drafts[..], [only] if only.board == *grid) => {}
            Ok((notation, drafts)) if !has_label || drafts.len() > 1 || is_another_board(&drafts[0].board, grid) => {
                self.drafts.splice(..0, drafts.into_iter().map(|draft| (notation, draft)));
            }
            Err(fault) if !has_label => return Err(fault),
            _ => self.skipped_lines += 1,
        }
        Ok(())
    }
}

/// A program may print its list by columns, or from the bottom, and then draw the same board.
fn is_another_board(caption: &Board, grid: &Board) -> bool {
    let is_image = |&symmetry: &Symmetry| caption.transformed(symmetry).queens().eq(grid.queens());
    caption.size() == grid.size() && !Symmetry::ALL.iter().any(is_image)
}

fn read_span<'a>(span: Span<'a>, context: Context) -> Parsed<(Notation, Vec<Draft<'a>>)> {
    let notation = context.settings.notation.map_or_else(|| best_fit(span, context), Ok)?;
    let drafts = match notation {
        Notation::Grid => grid::read(span, context),
        Notation::Pairs => pairs::read(span, context),
        Notation::Squares => squares::read(span, context),
        Notation::Fen => fen::read(span),
        Notation::Index => squares::read_index(span, context),
        Notation::List | Notation::Param => list::read(span, context),
    }?;
    Ok((notation, drafts))
}

fn best_fit(span: Span, context: Context) -> Parsed<Notation> {
    let fits = [
        (Notation::List, list::fit(span, context)),
        (Notation::Grid, grid::fit(span, context)),
        (Notation::Pairs, pairs::fit(span, context)),
        (Notation::Squares, squares::fit(span)),
        (Notation::Fen, fen::fit(span)),
    ];
    let best = fits.iter().map(|&(_, fit)| fit).max().unwrap_or(Fit::Possible);
    let notations: Vec<Notation> =
        fits.into_iter().filter(|&(_, fit)| fit == best).map(|(notation, _)| notation).collect();
    if let [only] = notations[..] {
        return Ok(only);
    }
    let names: Vec<String> = notations.iter().map(Notation::to_string).collect();
    let cause = format_args!("this could be in the notation {}", names.join(" or "));
    Err(Fault::at(span.source(), cause).settled_by(notations.into_iter().map(Setting::Notation)))
}
