//! Finding solutions.
