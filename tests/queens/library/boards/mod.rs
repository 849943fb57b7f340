//! Boards, and reading and printing them.

#[cfg(all(feature = "cli", unix))]
mod fuzz;
mod properties;
mod reading;
mod rules;
mod styles;
