//! `b4 d3 a2 c1`: chess names, with `a1` at the bottom left.

use std::io::{self, Write};

use super::draft::{Context, Draft, Fit};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::placed::{self, Placed};
use super::settings::Base;
use super::sink::Sink;
use super::text::{Entry, Kind, Span, words};
use crate::Square;
use crate::board::square::file_column;

/// The size of a board of chess names, unless another is given.
pub(super) const CHESSBOARD: usize = 8;

pub(super) fn fit(span: Span) -> Fit {
    if span.entries().next().is_some_and(|first| first.token.kind == Kind::Square) { Fit::Tokens } else { Fit::None }
}

pub(super) fn read<'a>(span: Span<'a>, context: Context) -> Parsed<Vec<Draft<'a>>> {
    let size = context.size.unwrap_or(CHESSBOARD);
    let queens =
        scan(span, size).map_err(|fault| fault.mended_by(context.size.is_none().then_some(Setting::AnySize)))?;
    let drafts = placed::boards(&queens, Base::Zero, Context { size: Some(size), ..context })?;
    Ok(drafts.into_iter().map(|draft| Draft { base: None, ..draft }).collect())
}

/// The squares, with rows and columns from 0.
pub(super) fn scan<'a>(span: Span<'a>, size: usize) -> Parsed<Vec<Placed<'a>>> {
    crate::Board::new(size)?;
    let square = |Entry { token, gap, .. }: Entry<'a>| {
        let (file, rank) = words::square_name(token.text)
            .ok_or_else(|| Fault::quoting(token.text, "is not a square: write a file and a rank, as in b4"))?;
        let column = file_column(file).filter(|&column| column < size);
        let row = rank.parse().ok().and_then(|rank| size.checked_sub(rank)).filter(|&row| row < size);
        row.zip(column).map(|(row, column)| Placed::at(Square { row, column }, token.text, gap)).ok_or_else(|| {
            let cause = format_args!("is off the {size} × {size} board: correct it");
            Fault::quoting(token.text, cause).of_kind(ReadErrorKind::OffBoard)
        })
    };
    span.entries().map(square).collect()
}

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    sink.joined(" ", queens, |sink, queen| write!(sink, "{}", queen.name(size)))
}
