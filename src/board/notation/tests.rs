//! Each stage by itself. What the three read together is tested through the public API.

use super::row::{Entry, Gap, Item, Kind, Row, spelling};
use super::{Notation, blocks::Blocks, boards::Builder, error::Place, lines::Lines, rows::Rows};

fn row(numbers: &[i64]) -> Row {
    let entry = |&number| Entry::new(Kind::Number, number, Gap::Space, Place::default());
    Row { entries: numbers.iter().map(entry).collect(), ..Row::default() }
}

/// The rows and the blocks up to the end of the text.
fn shown(items: impl Iterator<Item = Item>) -> Vec<String> {
    let show = |item| match item {
        Item::Row(row) => Some(spelling(&row.entries)),
        Item::Block(notation, rows) => Some(format!("{notation} {} × {}", rows.len(), rows[0].entries.len())),
        _ => None,
    };
    items.take_while(|item| !matches!(item, Item::End(..))).filter_map(show).collect()
}

#[test]
fn a_row_is_a_line_or_an_innermost_bracket_without_the_words_round_it() {
    let mut lines = Lines::new(&b"Found one 1 3 0 2\n2: [[0, 1], [1,\n3]] in 7 steps\nDone in 3 ms\n1 3 oops 2"[..]);
    assert_eq!(shown(Rows::default().of(&mut lines)), ["1 3 0 2", "0 1", "1 3", "1 3 oops 2"]);
}

#[test]
fn rows_of_one_shape_that_stand_together_are_a_block() {
    let rows = [&[1, 3, 0, 2][..], &[0, 1, 0], &[1, 0, 0], &[0, 0, 1], &[0, 0, 0, 0], &[0, 1], &[1, 3]];
    let items = rows.map(row).map(Item::Row).into_iter().chain([Item::End(None, None)]);
    assert_eq!(shown(Blocks::default().of(items)), ["list 1 × 4", "grid 3 × 3", "list 1 × 4", "pairs 1 × 4"]);
}

#[test]
fn a_block_is_a_board_and_a_lone_number_is_a_size_or_a_total() {
    for (lone, errors) in [(1, 0), (2, 0), (4, 0), (3, 1)] {
        let block = Item::Block(Notation::List, vec![row(&[2, 4, 1, 3])]);
        let items = [block, Item::Number(lone, Place::default()), Item::End(None, None)];
        let found: Vec<_> = Builder::default().of(items.into_iter()).map(|it| Some(it.ok()?.board)).collect();
        assert_eq!(found, [vec!["1 3 0 2".parse().ok()], vec![None; errors]].concat(), "{lone}");
    }
}
