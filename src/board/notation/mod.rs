//! The notations in which boards are written down.
//!
//! A text passes through three stages. Each keeps a small state of its own, and hands what it makes to the next:
//!
//! | Stage | Takes | Gives | Its rule |
//! |---|---|---|---|
//! | [`rows`] | [`lines`] | An [`event`], such as a row of [`entry`]s | Words before and after a row are prose |
//! | [`blocks`] | Events | A [`block`] of rows that stand together | A row's own entries say what it is |
//! | [`boards`] | Blocks | A board, or an error | A block is never skipped |
//!
//! A stage lends the next a view of its own buffer, so reading allocates nothing but the boards. Each notation is a
//! function from a block to a [`draft`] of a board: [`list`], [`grid`], [`placed`], [`fen`] and [`param`].

mod alphabet;
mod block;
mod blocks;
mod boards;
mod draft;
mod entry;
mod error;
mod event;
mod fen;
mod grid;
mod lines;
mod list;
mod param;
mod placed;
mod print;
mod reader;
mod rows;
mod settings;
#[cfg(test)]
mod tests;

pub use self::boards::{Found, Skipped};
pub use self::error::{ReadError, ReadErrorKind, Setting};
pub use self::print::PrintError;
pub use self::reader::{Boards, Reader};
pub use self::settings::{Base, Notation, Symbols, TooManySymbols};
