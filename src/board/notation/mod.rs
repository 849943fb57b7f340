//! The notations in which boards are written down.
//!
//! A text passes through three stages. Each is an iterator over the one before it:
//!
//! | Stage | Takes | Gives | Its rule |
//! |---|---|---|---|
//! | [`rows`] | [`lines`] | A [`row`] of entries, or a note | Words before and after a row are prose |
//! | [`blocks`] | Rows | Rows that stand together | A row's own entries say what it is |
//! | [`boards`] | Blocks | A board, or an error | A block is never skipped |
//!
//! Each notation is a function from a block to a board: [`list`], [`grid`], [`placed`], [`fen`] and [`param`].
//! All of them share the names in [`row`], [`error`], [`settings`] and [`found`].

mod blocks;
mod boards;
mod cells;
mod error;
mod expectations;
mod fen;
mod found;
mod grid;
mod labels;
mod layout;
mod lines;
mod list;
mod nesting;
mod param;
mod phrase;
mod placed;
mod print;
mod reader;
mod row;
mod rows;
mod settings;
mod sorter;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

pub use self::error::{ReadError, ReadErrorKind, Setting};
pub use self::found::{Found, Skipped};
pub use self::print::PrintError;
pub use self::reader::{Boards, Reader};
pub use self::settings::{Base, Notation, Symbols, TooManySymbols};
