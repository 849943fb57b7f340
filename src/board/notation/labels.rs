//! What the words of a label mean.

use super::{error::Place, row::*};

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// A hash of its words up to its first number, in lower case.
    pub(super) words: u64,
    pub(super) place: Place,
    pub(super) meaning: Meaning,
    /// The row that it names, as `Q_1`, `q[1]`, `Row 1` and `1` do.
    pub(super) index: Option<i64>,
    pub(super) has_row: bool,
}

impl Label {
    /// Reads one or more entries of a phrase, and the mark or the bracket that touches them.
    pub(super) fn read(entries: &[Entry], mark: Option<u8>) -> Self {
        let mut name = String::with_capacity(32);
        let named = entries.iter().skip_while(|it| it.number().is_some()).take_while(|it| it.number().is_none());
        let words = named.flat_map(|it| it.text.split(|it: char| !it.is_alphabetic())).filter(|it| !it.is_empty());
        words.for_each(|word| name.extend([if name.is_empty() { "" } else { " " }, word]));
        name.make_ascii_lowercase();
        let (bare, last) = (name.strip_prefix("letting "), name.rsplit(' ').next().unwrap_or_default());
        // Of a longer label, only a few last words are sure: `solving for n` is a size, but `population size` is none.
        let meaning = match (bare.unwrap_or(&name), meaning(bare.unwrap_or(&name))) {
            ("n", _) => Meaning::Size(bare.is_some()),
            ("board", _) if mark == Some(b'(') => Meaning::Size(false),
            ("blocks", _) if mark == Some(b'=') => Meaning::Blocked(true),
            ("array d", _) if entries[0].text == "array2d" => Meaning::Matrix,
            (_, Meaning::Other) if matches!(meaning(last), Meaning::Title | Meaning::Board) => Meaning::Board,
            (_, Meaning::Other) if mark.is_some() && last != "size" => meaning(last),
            (_, meaning) => meaning,
        };
        let fnv_hash = name.bytes().fold(1, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let may_be_index = meaning != Meaning::Title && (entries.len() == 1 || matches!(&*name, "row" | "queen"));
        let last = entries.last().filter(|last| may_be_index && last.kind != Kind::Stray);
        let ending = |it: &str| it.trim_end_matches(']').rsplit(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
        let index = last.and_then(|last| last.number().or_else(|| ending(&last.text).map(<u32>::into)));
        Self { words: fnv_hash, place: entries[0].place, meaning, index, has_row: false }
    }
}

/// The axis that comes first, if the entries are a header such as `row,col`.
pub(super) fn first_axis(entries: &[Entry]) -> Option<u8> {
    let ([first, second] | [_, first, second]) = entries else { return None };
    let meanings = [first, second].map(|it| it.number().is_none().then(|| meaning(&it.text.to_lowercase())));
    (0..2).find(|&axis| meanings == [axis, 1 - axis].map(|axis| Some(Meaning::Axis(axis))))
}

fn meaning(name: &str) -> Meaning {
    match name {
        "solution" | "answer" | "result" | "board" => Meaning::Title,
        "" => Meaning::Ordinal,
        "best" | "q" | "qs" | "columns" | "cols" | "position" | "positions" | "state" | "sol" => Meaning::Board,
        "solutions" | "boards" | "queens" => Meaning::Plural,
        "n" | "size" | "board size" | "boardsize" => Meaning::Size(false),
        "row" | "r" | "y" => Meaning::Axis(0),
        "col" | "column" | "c" | "x" => Meaning::Axis(1),
        "queen" => Meaning::Queens,
        "block" | "blocks" | "blocked" | "blocked squares" | "blocked cells" => Meaning::Blocked(false),
        "init" => Meaning::Init,
        "diags" => Meaning::Diagonals,
        "sumdiags" => Meaning::Sums,
        "diffdiags" => Meaning::Differences,
        _ => Meaning::Other,
    }
}
