//! Boards, and reading and printing them.

// The fuzzer reads Unix's clock of a thread's CPU time.
#[cfg(all(feature = "cli", unix))]
mod fuzz;
mod properties;
mod reading;
mod rules;
mod styles;
