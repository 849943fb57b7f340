//! The flags and values that several commands take, so that each means the same everywhere.

pub(crate) mod choices;
pub(crate) mod counting;
pub(crate) mod printing;
pub(crate) mod ranges;
pub(crate) mod reading;
pub(crate) mod sizes;
pub(crate) mod values;

use std::error::Error;
use std::num::{IntErrorKind, ParseFloatError, ParseIntError};

use clap::error::ContextKind;

use crate::failure::Failure;

/// Reads the command line. A negative number is always a value, so that the flag's own parser says what is wrong.
pub(crate) fn parse<T: clap::Parser>() -> Result<T, clap::Error> {
    let take_negatives = |flag: clap::Arg| {
        let takes_values = flag.get_action().takes_values();
        flag.allow_negative_numbers(takes_values)
    };
    let program = T::command().mut_subcommands(|command| command.mut_args(take_negatives));
    reading::mistyped_flag(program.clone()).map_or_else(|| T::from_arg_matches(&program.try_get_matches()?), Err)
}

/// Plain words for a number that was refused in Rust's or clap's. `None` for any other mistake.
pub(crate) fn bad_number(error: &clap::Error) -> Option<Failure> {
    let cause = error.source()?;
    let reason = match cause.downcast_ref().map(ParseIntError::kind) {
        Some(IntErrorKind::PosOverflow) => "the number is too large".to_owned(),
        Some(IntErrorKind::Zero) => "give a whole number from 1".to_owned(),
        Some(_) => "give one whole number, in digits alone".to_owned(),
        None if cause.is::<ParseFloatError>() => "give one number, as in 2.5".to_owned(),
        None => {
            // Clap gives a flag's bounds only as text: "0 is not in 1..=9".
            let text = cause.to_string();
            let (least, most) = text.rsplit_once(" is not in ")?.1.split_once("..=")?;
            format!("give a whole number from {least} to {most}")
        }
    };
    let (flag, value) = (error.get(ContextKind::InvalidArg)?, error.get(ContextKind::InvalidValue)?);
    Some(Failure::usage(format_args!("invalid value '{value}' for '{flag}': {reason}")))
}
