//! A word for each queen: its chess name, as in `b4 d3 a2 c1`, or its index, as in `1 7 8 14`.

use std::io::{self, Write};

use super::choice::{Context, Draft, Fit};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::placed::{self, Placed};
use super::print::Sink;
use super::settings::Base;
use super::text::{Entry, Kind, Span, words};
use crate::board::square::file_column;
use crate::{Board, Square};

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
    Board::new(size)?;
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

/// Numbers look like a list, so they are read as squares only when that is asked for.
pub(super) fn read_index<'a>(span: Span<'a>, context: Context) -> Parsed<Vec<Draft<'a>>> {
    let base = context.base();
    let size = Board::new(context.size.unwrap_or_else(|| span.entries().count()))?.size() as u64;
    let unknown_size = || {
        let cause = "these squares do not fill a board, so they fit boards of several sizes";
        Fault::new(ReadErrorKind::Ambiguous, cause).mended_by([Setting::AnySize])
    };
    let square = |Entry { token, gap, .. }: Entry<'a>| {
        let Some(number) = token.number() else {
            return Err(Fault::quoting(
                token.text,
                "is not the number of a square: write whole numbers, as in 1 7 8 14",
            ));
        };
        match number.checked_sub(base.first()).filter(|&index| index < size * size) {
            Some(index) => Ok(Placed { row: index / size, column: index % size, source: token.text, gap }),
            None if context.size.is_none() => Err(unknown_size()),
            None => {
                let cause =
                    format!("is off the {size} × {size} board, whose {} squares count from {base}", size * size);
                Err(Fault::quoting(token.text, cause + ": correct it, the size or the base")
                    .of_kind(ReadErrorKind::OffBoard))
            }
        }
    };
    let queens = span.entries().map(square).collect::<Parsed<Vec<_>>>()?;
    if context.size.is_none() && !placed::fill_every_row(&queens, Base::Zero) {
        return Err(unknown_size());
    }
    let drafts = placed::boards(&queens, Base::Zero, context)?;
    Ok(drafts.into_iter().map(|draft| Draft { base: Some(base), ..draft }).collect())
}

pub(super) fn write_index(
    sink: &mut Sink<impl Write>,
    size: usize,
    queens: impl Iterator<Item = Square>,
) -> io::Result<()> {
    sink.joined(" ", queens, |sink, queen| sink.number(queen.index(size)))
}
