//! `1 7 8 14`: squares numbered row by row. It looks like a list, so it is read only when it is asked for.

use std::io::{self, Write};

use super::draft::{Context, Draft};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::placed::{self, Placed};
use super::settings::Base;
use super::sink::Sink;
use super::text::{Entry, Span};
use crate::{Board, Square};

pub(super) fn read<'a>(span: Span<'a>, context: Context) -> Parsed<Vec<Draft<'a>>> {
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

pub(super) fn write(sink: &mut Sink<impl Write>, size: usize, queens: impl Iterator<Item = Square>) -> io::Result<()> {
    sink.joined(" ", queens, |sink, queen| sink.number(queen.index(size)))
}
