//! The two workloads that are no count of queens. Both know every right answer, so they check themselves.

pub(super) mod float;
pub(super) mod memory;
#[cfg(test)]
mod tests;
pub(super) mod vector;
