//! What the name in a label or a fact says about the value that follows it.

use super::words::is_any_of;

/// The part of a board that a value describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// The queens, in any notation.
    #[default]
    Board,
    Blocked,
    /// CSPLib's `init`.
    Init,
    /// CSPLib's `diags`.
    Diagonals,
    /// CSPLib's `sumdiags`.
    Sums,
    /// CSPLib's `diffdiags`.
    Differences,
}

impl Role {
    pub(super) const COUNT: usize = 6;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Of(Role),
    /// `n` or `size`.
    Size,
    /// The length of one of CSPLib's lists.
    Length(Role),
    /// A name such as `walls`, whose squares are surely not queens.
    Unsupported,
    Unknown,
}

impl Name {
    /// The meaning of a label, by its last word. `blocked_squares` and `Solution 2` go by the word before that.
    pub(crate) fn of(label: &str) -> Self {
        const FILLERS: [&str; 7] = ["squares", "square", "cells", "cell", "fields", "positions", "list"];
        const QUEENS: &str = "q qs queen queens solution solutions answer result board columns cols placed placement \
            position pos array";
        const NOT_QUEENS: &str = "forbidden excluded wall walls hole holes obstacle obstacles";
        let mut words = label.rsplit(|symbol: char| !symbol.is_alphabetic()).filter(|word| !word.is_empty());
        let Some(word) = words.find(|word| !is_any_of(word, &FILLERS)) else { return Self::Of(Role::Board) };
        let word = word.to_ascii_lowercase();
        match FILLERS.iter().find_map(|filler| word.strip_suffix(filler)).unwrap_or(&word) {
            "block" | "blocks" | "blocked" => Self::Of(Role::Blocked),
            "init" => Self::Of(Role::Init),
            "diags" => Self::Of(Role::Diagonals),
            "sumdiags" => Self::Of(Role::Sums),
            "diffdiags" => Self::Of(Role::Differences),
            "numdiags" => Self::Length(Role::Diagonals),
            "numsum" => Self::Length(Role::Sums),
            "numdiff" => Self::Length(Role::Differences),
            "n" | "size" if label.trim_end_matches(['"', '\'']).ends_with(char::is_alphabetic) => Self::Size,
            word if QUEENS.split(' ').any(|name| name == word) => Self::Of(Role::Board),
            word if NOT_QUEENS.split(' ').any(|name| name == word) => Self::Unsupported,
            _ => Self::Unknown,
        }
    }

    pub(super) fn role(self) -> Role {
        if let Self::Of(role) = self { role } else { Role::Board }
    }
}

/// What the name of a single number says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// `"row": 0`
    Row,
    /// `column 1`
    Column,
    /// `q[0] = 1`: the column of the queen in this row.
    Variable(u64),
    /// `queens: 1111`, which is a list without spaces or a count.
    Digits,
    /// `numdiags = 2`
    Length(Role),
}

impl Key {
    pub(super) fn of_axis(word: &str) -> Option<Self> {
        if is_any_of(word, &["row", "r", "y"]) {
            Some(Self::Row)
        } else {
            is_any_of(word, &["col", "column", "c", "x"]).then_some(Self::Column)
        }
    }
}
