//! Line charts and bar charts as SVG. They know nothing of benchmarks.
//!
//! Each has a white background of its own, so that it reads the same on a dark page.

pub(super) mod bars;
pub(super) mod lines;
mod style;
