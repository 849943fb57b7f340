//! What several commands print or write: notes and results, progress, tables, JSON, charts, quantities and files.

pub(crate) mod bar_chart;
pub(crate) mod chart;
pub(crate) mod console;
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod line_chart;
pub(crate) mod progress;
pub(crate) mod table;
pub(crate) mod units;
