//! From bytes to passages, in four steps that know nothing of the notations' rules.
//!
//! | Step | Gives |
//! |---|---|
//! | [`lines`] | Lines of text |
//! | [`lexer`] | The [`tokens`] of a line, each of a kind that [`words`] decides |
//! | [`statements`] | The labels and values of a line, and whether each value is a board's |
//! | [`splitter`] | A [`passage`]: the tokens of one board or of several, sorted by their [`labels`] |
//!
//! The splitter copies values through the [`filler`], which follows their brackets. It tells [`introductions`] what it
//! skips, so that no failed board passes as a title.

mod filler;
mod introductions;
mod labels;
mod lexer;
mod lines;
mod passage;
mod splitter;
mod statements;
mod tokens;
pub(super) mod words;

pub(super) use self::labels::{Key, Name, Role};
pub(super) use self::lines::Lines;
pub(super) use self::passage::{End, NamedNumber, Passage};
pub(super) use self::splitter::Splitter;
pub(super) use self::tokens::{Entry, Gap, Kind, Span, Token};
