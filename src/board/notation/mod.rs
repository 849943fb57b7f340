//! The notations in which boards are written down.
//!
//! Every token is accounted for. A text is split into tokens once, and where a line stands decides whether it is a
//! board, never how good it is. Each notation then says how well the tokens fit it. The best fit must read all of them,
//! or name the one that it cannot. If two notations fit equally, the error names both.
//!
//! A text moves in one direction. [`text`] turns it into passages, each with the tokens of one board or of several.
//! [`choice`] hands a passage to a notation, which finds its boards with [`several`], and [`reader`] returns them.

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
mod several;
mod text;

pub use self::error::{ReadError, ReadErrorKind, Setting};
pub use self::print::PrintError;
pub use self::reader::{Boards, Found, Reader, Skipped};
pub use self::settings::{Base, Notation, Symbols, TooManySymbols};
