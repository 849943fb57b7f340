//! Parsers for the library's enums, with a line of help for each value.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use queens::board::{Base, Notation};
use queens::{Engine, Reduction, Simd, UnknownName};

const NOTATIONS: [(&str, &str); 7] = [
    ("list", "The column of each row's queen: `1 3 0 2`, with `_` for an empty row"),
    ("grid", "A line for each row: `.Q..`, with `#` for a blocked square"),
    ("pairs", "Rows and columns: `(0, 1), (1, 3), (2, 0), (3, 2)`"),
    ("squares", "Chess names: `b4 d3 a2 c1`"),
    ("fen", "A chess position: `1Q2/3Q/Q3/2Q1`"),
    ("index", "Squares numbered row by row from 0: `1 7 8 14`"),
    ("param", "CSPLib's instances: `letting n = 4`, then `init`, `blocks` or `diags`; read only"),
];

pub(crate) fn engine() -> impl TypedValueParser<Value = Engine> {
    one_of([
        ("auto", "The fastest engine that can do the job"),
        ("backtrack", "Vectorised bitmask backtracking with 8-fold symmetry; any board up to n = 32"),
        ("join", "Joins the board's four quarters without visiting each solution; any board up to n = 30"),
        ("reference", "A plain, slow search that shares nothing with the others"),
    ])
}

pub(crate) fn simd() -> impl TypedValueParser<Value = Simd> {
    one_of([
        ("auto", "The best level that this CPU has"),
        ("avx512", "x86-64 with AVX-512 F and BW: Skylake-SP, Zen 4 and later"),
        ("avx2", "x86-64 with AVX2: Haswell, Zen and later"),
        ("neon", "64-bit Arm"),
        ("portable", "Any CPU"),
    ])
}

pub(crate) fn symmetry() -> impl TypedValueParser<Value = Reduction> {
    one_of([
        ("none", "Find every solution"),
        ("mirror", "Find one of each solution and its mirror image"),
        ("full", "Find about one of each solution's eight rotations and reflections"),
    ])
}

pub(crate) fn notation() -> impl TypedValueParser<Value = Notation> {
    one_of(NOTATIONS)
}

pub(crate) fn printable_notation() -> impl TypedValueParser<Value = Notation> {
    one_of(NOTATIONS.into_iter().filter(|&(name, _)| name != "param"))
}

pub(crate) fn base() -> impl TypedValueParser<Value = Base> {
    one_of([("0", "Rows and columns run from 0 to n − 1"), ("1", "Rows and columns run from 1 to n")])
}

/// A parser for these names, each with its help.
pub(crate) fn one_of<T>(
    choices: impl IntoIterator<Item = (&'static str, &'static str)>,
) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.into_iter().map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| name.parse())
}
