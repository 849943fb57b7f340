//! Hands a block to its notation, and tries the settings that an error names.

use crate::Board;
use crate::board::notation::alphabet::Alphabet;
use crate::board::notation::block::{Block, Shape};
use crate::board::notation::draft::{Context, Draft};
use crate::board::notation::entry::Kind;
use crate::board::notation::error::{Parsed, ReadError, ReadErrorKind, Setting};
use crate::board::notation::event::{Form, Role};
use crate::board::notation::settings::Notation;
use crate::board::notation::{fen, grid, list, placed};

/// The notation that a block is in.
pub(super) fn of(block: &Block, asked: Option<Notation>, size: Option<usize>) -> Notation {
    let is_flat = || {
        let cells = block.span.len();
        let fills = block.origin.role == Role::Matrix
            || cells > 1 && size.and_then(|size| size.checked_mul(size)) == Some(cells);
        fills && block.census.large == 0 && asked.is_none()
    };
    match block.shape {
        Shape::List | Shape::Lone if asked == Some(Notation::Index) => Notation::Index,
        Shape::List if is_flat() => Notation::Grid,
        Shape::Lone if block.census.kinds == Kind::SYMBOL => Notation::Grid,
        Shape::List | Shape::Lone | Shape::Decoration => Notation::List,
        Shape::Grid => Notation::Grid,
        Shape::Pairs => Notation::Pairs,
        Shape::Squares => Notation::Squares,
        Shape::Fen => Notation::Fen,
    }
}

/// Reads a block. Its error names only settings that get past it, and that change no earlier board.
pub(super) fn read(block: &Block, context: Context, is_first: bool, alphabet: &Alphabet) -> Parsed<Draft> {
    read_as(block, context, alphabet).map_err(|error| {
        let helps = |setting| {
            let mut context = context;
            match setting {
                // These two change how the text is cut into blocks, so they are named only where they are sure to help.
                Setting::Symbols | Setting::Notation(Notation::Grid | Notation::Pairs) => return true,
                Setting::Notation(other) => context.notation = Some(other),
                Setting::Base(base) => context.base = Some(base),
                Setting::Size(size) => context.size = Some(size),
                Setting::AnySize => context.size = context.size.or(Some(Board::MAX_SIZE)),
            }
            // The text may have another fault further on, or need a second setting.
            let is_past = |next: ReadError| {
                next.position() > error.position()
                    || next.kind() == ReadErrorKind::Ambiguous && next.cause() != error.cause()
            };
            let has_size = |draft: Draft| context.size.is_none_or(|size| size == draft.board.size());
            is_first && read_as(block, context, alphabet).map_or_else(is_past, has_size)
        };
        error.clone().keeping_what_helps(helps)
    })
}

fn read_as(block: &Block, context: Context, alphabet: &Alphabet) -> Parsed<Draft> {
    let (span, place, asked) = (block.span, block.origin.place, context.notation);
    let notation = of(block, asked, context.size);
    // Every notation that names squares prints `[]` for none.
    if span.is_empty() {
        return list::read(block, context);
    }
    // Rows with slashes and no empty square are a grid and a FEN alike.
    if let Some(asked) =
        asked.filter(|&asked| asked != notation && (asked, notation) != (Notation::Fen, Notation::Grid))
    {
        return Err(ReadError::malformed(
            place,
            format_args!("this is in the {notation} notation, but {asked} was asked for"),
        ));
    }
    let may_be_matrix = || {
        span.len() == 4
            && block.census.large == 0
            && block.census.kinds == Kind::NUMBER
            && block.origin.form != Form::Pair
    };
    match notation {
        Notation::List if block.shape == Shape::Lone => list::read_digits(span, context),
        Notation::List => list::read(block, context),
        Notation::Grid if block.ends.is_empty() => {
            grid::read(&Block { ends: &[span.len()], ..*block }, context, alphabet)
        }
        Notation::Grid => grid::read(block, context, alphabet),
        Notation::Fen => fen::read(span),
        Notation::Pairs if asked.is_none() && context.size.is_none_or(|size| size == 2) && may_be_matrix() => {
            let settings = [Notation::Grid, Notation::Pairs].map(Setting::Notation);
            Err(ReadError::ambiguous("this may be a matrix, or two pairs", settings).at(place))
        }
        _ => placed::read(span, notation, context),
    }
}
