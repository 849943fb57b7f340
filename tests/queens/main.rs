//! The tests that use only what users see. They are one program, because each program links the library anew.

#[cfg(feature = "cli")]
mod common;
mod forgery;
mod library;
#[cfg(feature = "cli")]
mod program;
