//! What several commands print or write: notes and results, progress, tables, quantities and files.

pub(crate) mod console;
pub(crate) mod files;
pub(crate) mod palette;
pub(crate) mod progress;
pub(crate) mod table;
pub(crate) mod units;
