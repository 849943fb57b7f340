//! The flags and values that several commands take, so that each means the same everywhere.

pub(crate) mod choices;
pub(crate) mod counting;
pub(crate) mod printing;
pub(crate) mod ranges;
pub(crate) mod reading;
pub(crate) mod sizes;
pub(crate) mod values;
