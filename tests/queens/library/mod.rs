//! The library, through its public API.

mod boards;
mod counting;
mod listing;
mod long_runs;
#[cfg(feature = "raster")]
mod pictures;
mod pinned_units;
mod solving;
mod splits;
