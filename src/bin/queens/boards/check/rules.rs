//! The flags that say which boards pass, and how the verdict is printed.

use crate::arguments::values::{self, ReportFormat};

#[derive(clap::Args, Clone, Copy)]
pub(super) struct Rules {
    /// Also exit with 0 if rows are empty, so long as no queen attacks another
    #[arg(long)]
    pub(super) partial: bool,

    /// Exit with 0 only if the boards are all the solutions of their size, each once
    #[arg(long, conflicts_with = "partial")]
    pub(super) all: bool,

    /// Name at most this many faults [default: 100 attacking pairs of one board, or every bad board of several]
    #[arg(long, value_name = "K", value_parser = values::whole(0..=1_000_000_usize))]
    pub(super) limit: Option<usize>,

    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: ReportFormat,
}
