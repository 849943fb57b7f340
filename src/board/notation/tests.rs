//! Each stage by itself. What the three read together is tested through the public API.

use super::blocks::{Block, Blocks, Shape};
use super::boards::Builder;
use super::error::Place;
use super::row::{Entry, Gap, Item, Note, Row, Value};
use super::rows::Rows;
use super::settings::Settings;

fn row(numbers: &[i64]) -> Row {
    let entry = |&number| Entry { value: Value::Number(number), gap: Gap::Space, length: 1, place: Place::default() };
    Row { entries: numbers.iter().map(entry).collect(), ..Row::default() }
}

fn made<Product>(item: Item<Product>) -> Option<Product> {
    if let Item::Made(product) = item { Some(product) } else { None }
}

fn stream<Product>(products: impl IntoIterator<Item = Product>) -> impl Iterator<Item = Item<Product>> {
    let end = [Note::RecordEnd(Place::default(), None), Note::End(None)];
    products.into_iter().map(Item::Made).chain(end.map(Item::Note))
}

#[test]
fn a_row_is_a_line_or_an_innermost_bracket_without_the_words_round_it() {
    let text = "Found one 1 3 0 2\n2: [[0, 1], [1,\n3]] in 7 steps\nDone in 3 ms\n1 3 oops 2";
    let spelt = |row: Row| row.entries.iter().map(|entry| entry.spelling(&row.text)).collect::<Vec<_>>().join(" ");
    let rows: Vec<_> = Rows::new(text.as_bytes(), Settings::default()).filter_map(made).map(spelt).collect();
    assert_eq!(rows, ["1 3 0 2", "0 1", "1 3", "1 3 oops 2"]);
}

#[test]
fn rows_of_one_shape_that_stand_together_are_a_block() {
    let rows = [&[4][..], &[1, 3, 0, 2], &[0, 1, 0], &[1, 0, 0], &[0, 0, 1], &[0, 0, 0, 0], &[0, 1], &[1, 3]];
    let blocks = Blocks::new(stream(rows.map(row)), Settings::default()).filter_map(made);
    let blocks: Vec<_> = blocks.map(|block| (block.shape, block.rows[0].entries.len() * block.rows.len())).collect();
    assert_eq!(blocks, [(Shape::Lone, 1), (Shape::List, 4), (Shape::Grid, 9), (Shape::List, 4), (Shape::Pairs, 4)]);
}

#[test]
fn a_block_is_a_board_and_a_lone_number_is_a_size_or_a_total() {
    for (lone, is_right) in [(1, true), (2, true), (4, true), (3, false)] {
        let blocks = [(Shape::List, row(&[2, 4, 1, 3])), (Shape::Lone, row(&[lone]))];
        let blocks = blocks.map(|(shape, first)| Block { shape, rows: vec![first] });
        let mut boards = Builder::new(stream(blocks), Settings::default());
        assert_eq!(boards.next().unwrap().unwrap().board.to_string(), "1 3 0 2");
        assert_eq!(boards.next().is_none(), is_right, "{lone}");
    }
}
