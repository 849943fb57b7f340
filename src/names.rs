//! The names of the public enums' values, as text.

use std::fmt::Display;

/// A text that names none of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {what}: choose from {choices}")]
pub struct UnknownName {
    text: String,
    what: &'static str,
    choices: String,
}

/// The one of `values` that is displayed as `text`, in either case. `what` names the enum, as in "an engine".
pub(crate) fn parse<T: Copy + Display>(text: &str, what: &'static str, values: &[T]) -> Result<T, UnknownName> {
    values.iter().copied().find(|value| value.to_string().eq_ignore_ascii_case(text)).ok_or_else(|| {
        let choices = values.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
        UnknownName { text: text.to_owned(), what, choices }
    })
}

/// Gives each value of an enum its name, which `Display` writes and `FromStr` reads.
///
/// The second argument is the `what` of [`parse`].
macro_rules! names {
    ($enum:ty, $what:literal, { $($value:ident => $name:literal),+ $(,)? }) => {
        impl std::fmt::Display for $enum {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(match self {
                    $(Self::$value => $name),+
                })
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::names::parse(text, $what, &[$(Self::$value),+])
            }
        }
    };
}
pub(crate) use names;
