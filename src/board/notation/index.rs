//! `1 7 8 14`: squares numbered row by row.

use super::error::{Fault, Parsed};
use super::text::{Kind, Token, Tokens};
use super::{Reader, placed};
use crate::{Board, Square};

pub(super) fn read(text: &str, reader: &Reader) -> Parsed<Board> {
    let first = reader.first();
    let indices = || {
        Tokens::new(text).filter(|token| token.is_entry() || token.kind == Kind::Colon).map(|Token { kind, text }| {
            match kind {
                Kind::Number(index) => Ok((index.checked_sub(first), text)),
                _ => Err(Fault::quoting(text, "is not the number of a square: write whole numbers, as in 1 7 8 14")),
            }
        })
    };
    let size = match reader.size {
        Some(size) => size,
        None => {
            let indices = indices().map(|index| Ok(index?.0)).collect::<Parsed<Vec<_>>>()?;
            if !placed::fill_every_row(indices.iter().map(|&index| Some(index? / indices.len() as u64))) {
                return Err(Fault::new("these squares do not fill a board, so its size is unknown: add --size"));
            }
            indices.len()
        }
    };
    let width = Board::new(size)?.size() as u64;
    let queen = |(index, source): (Option<u64>, _)| match index.filter(|&index| index < width * width) {
        Some(index) => Ok((Square::new((index / width) as usize, (index % width) as usize), source)),
        None => Err(Fault::quoting(
            source,
            format_args!(
                "is off the {size} × {size} board, whose {} squares count from {first}: correct it, --size or --base",
                width * width
            ),
        )),
    };
    placed::board(size, indices().map(|index| queen(index?)))
}
