//! The notations in which boards are written down. Each has a file, which holds both its reading and its printing.
//!
//! The one rule is that every token is accounted for. A text is split into tokens once, and a line is skipped only
//! when it cannot be part of a board. Each notation then says how well the tokens fit it. The best fit must read all of
//! them, or name the one that it cannot. If two notations fit equally, the error names both.
//!
//! A text moves in one direction. [`text`] turns it into passages, each with the tokens of one board or of a few.
//! [`choice`] hands a passage to a notation, and [`reader`] returns the boards.

mod blocks;
mod choice;
mod error;
mod fen;
mod grid;
mod list;
mod named;
mod pairs;
mod param;
mod placed;
mod print;
mod reader;
mod settings;
mod squares;
mod text;

pub use self::error::{ReadError, ReadErrorKind, Setting};
pub use self::print::PrintError;
pub use self::reader::{Boards, Found, Reader};
pub use self::settings::{Base, Notation, Symbols, TooManySymbols};
