//! The commands that examine a board.

pub(crate) mod check;
pub(crate) mod move_counts;
pub(crate) mod moves;
