//! What the words of a label mean.

use super::error::Place;
use super::phrase::Phrase;
use super::row::{Entry, Role, Value};
use super::settings::Base;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// `Solution`, which introduces a board even from a line above it.
    Title,
    /// `best`, after which `2413` is a board and no count.
    Board,
    /// A number without words.
    Ordinal,
    /// `solutions`, which may stand before boards or before their number.
    Plural,
    /// `n`, and whether it follows `letting`, as in CSPLib's files.
    Size(bool),
    /// 0 for a row, and 1 for a column.
    Axis(usize),
    List(Role),
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// A hash of its words up to its first number, in lower case.
    pub(super) words: u64,
    pub(super) place: Place,
    pub(super) meaning: Meaning,
    /// The row that it names, as `Q_1`, `q[1]`, `Row 1` and `1` do.
    pub(super) index: Option<Entry>,
    pub(super) has_row: bool,
}

impl Label {
    /// Reads one or more entries of a phrase, and the mark or the bracket that touches them.
    pub(super) fn read(phrase: &Phrase, entries: &[Entry], mark: Option<u8>) -> Self {
        let mut name = String::with_capacity(32);
        for entry in entries.iter().skip_while(|it| it.number().is_some()).take_while(|it| it.number().is_none()) {
            for word in phrase.spelling(entry).split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()) {
                name.extend([if name.is_empty() { "" } else { " " }, word]);
            }
        }
        name.make_ascii_lowercase();
        let (bare, last) = (name.strip_prefix("letting "), name.rsplit(' ').next().unwrap_or_default());
        // Of a longer label, only a few last words are sure: `solving for n` is a size, but `population size` is none.
        let meaning = match (bare.unwrap_or(&name), meaning(bare.unwrap_or(&name))) {
            ("n", _) => Meaning::Size(bare.is_some()),
            ("board", _) if mark == Some(b'(') => Meaning::Size(false),
            ("blocks", _) if mark == Some(b'=') => Meaning::List(Role::Blocked(Some(Base::One))),
            ("array d", _) if phrase.spelling(&entries[0]) == "array2d" => Meaning::List(Role::Matrix),
            (_, Meaning::Other) if matches!(meaning(last), Meaning::Title | Meaning::Board) => Meaning::Board,
            (_, Meaning::Other) if mark.is_some() && last != "size" => meaning(last),
            (_, meaning) => meaning,
        };
        // This is the FNV hash.
        let words = name.bytes().fold(1, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let may_be_index = meaning != Meaning::Title && (entries.len() == 1 || matches!(&*name, "row" | "queen"));
        let index = entries.last().filter(|_| may_be_index).and_then(|last| index(last, phrase.text(last)));
        Self { words, place: entries[0].place, meaning, index, has_row: false }
    }

    /// Whether it wants one number, as `n`, `row` and `q[1]` do.
    pub(super) fn is_key(&self) -> bool {
        self.index.is_some() || matches!(self.meaning, Meaning::Size(_) | Meaning::Axis(_))
    }

    pub(super) fn role(&self) -> Option<Role> {
        if let Meaning::List(role) = self.meaning { Some(role) } else { None }
    }
}

/// The axis that comes first, if the phrase is a header such as `row,col`.
pub(super) fn first_axis(phrase: &Phrase) -> Option<usize> {
    let ([first, second] | [_, first, second]) = &phrase.entries[..] else { return None };
    match [first, second].map(|it| it.number().is_none().then(|| meaning(&phrase.spelling(it).to_lowercase()))) {
        [Some(Meaning::Axis(first)), Some(Meaning::Axis(second))] if first != second => Some(first),
        _ => None,
    }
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
        "queen" => Meaning::List(Role::Queens),
        "block" | "blocks" | "blocked" | "blocked squares" | "blocked cells" => Meaning::List(Role::Blocked(None)),
        "init" => Meaning::List(Role::Init),
        "diags" => Meaning::List(Role::Diagonals),
        "sumdiags" => Meaning::List(Role::Sums),
        "diffdiags" => Meaning::List(Role::Differences),
        "numdiags" | "numsum" | "numdiff" => Meaning::List(Role::Length),
        _ => Meaning::Other,
    }
}

fn index(last: &Entry, text: Option<&str>) -> Option<Entry> {
    let number = match last.value {
        Value::Number(number) => number,
        Value::Square(_, rank) => rank.into(),
        Value::Stray(_) => return None,
        _ => text?.trim_end_matches(']').rsplit(|it: char| !it.is_ascii_digit()).next()?.parse::<u32>().ok()?.into(),
    };
    Some(Entry { value: Value::Number(number), length: 0, ..*last })
}
