//! From bytes to passages, in four steps that know nothing of the notations' rules.
//!
//! | Step | Gives |
//! |---|---|
//! | [`lines`] | Lines of text |
//! | [`lexer`] | The [`tokens`] of a line, each of a kind that [`words`] decides |
//! | [`statements`] | The labels and values of a line, and whether a value could be part of a board |
//! | [`splitter`] | A [`passage`]: the tokens of one board or of a few, sorted by the [`labels`] that they stood under |
//!
//! The splitter asks the [`shape`] of a board where it ends, and the [`filler`] whether its brackets are closed.

mod filler;
mod labels;
mod lexer;
mod lines;
mod passage;
mod shape;
mod splitter;
mod statements;
mod tokens;
pub(super) mod words;

pub(super) use self::labels::{Key, Name, Role};
pub(super) use self::passage::{NamedNumber, Passage};
pub(super) use self::splitter::Splitter;
pub(super) use self::tokens::{Entry, Gap, Kind, Span, Token};
