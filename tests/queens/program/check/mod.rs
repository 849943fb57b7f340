//! `queens check`.

mod many;
mod one;
mod streams;
