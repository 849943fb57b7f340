//! Each stage by itself. What the three read together is tested through the public API.

use super::alphabet::Alphabet;
use super::block::{Block, Shape, Taker};
use super::blocks::Blocks;
use super::boards::Builder;
use super::entry::{Entries, Entry, Kind};
use super::error::Parsed;
use super::event::{Event, Origin, Row};
use super::lines::Piece;
use super::rows::Rows;
use super::settings::Settings;

fn numbers(values: &[u32]) -> Entries {
    let mut entries = Entries::default();
    values
        .iter()
        .for_each(|&value| entries.push(Entry { kind: Kind::NUMBER, length: 1, value, ..Entry::default() }, ""));
    entries
}

#[test]
fn a_row_is_a_line_or_an_innermost_bracket_without_the_words_round_it() {
    let (mut stage, mut rows) = (Rows::new(None), Vec::new());
    let mut sink = |event: Event| {
        if let Event::Row(Row { span, .. }) = event {
            rows.push(span.entries.iter().map(|&entry| span.spelling(entry)).collect::<Vec<_>>().join(" "));
        }
        Ok(())
    };
    for text in ["Found one 1 3 0 2", "2: [[0, 1], [1,", "3]] in 7 steps", "Done in 3 ms", "1 3 oops 2"] {
        stage.feed(Piece { text, ends_line: true }, &Alphabet::new(Default::default()), &mut sink).unwrap();
    }
    assert_eq!(rows, ["1 3 0 2", "0 1", "1 3", "1 3 oops 2"]);
}

impl Taker for Vec<(Shape, usize)> {
    fn block(&mut self, block: &Block) -> Parsed<()> {
        self.push((block.shape, block.span.len()));
        Ok(())
    }

    fn event(&mut self, _: Event) -> Parsed<()> {
        Ok(())
    }
}

#[test]
fn rows_of_one_shape_that_stand_together_are_a_block() {
    let (mut stage, mut blocks) = (Blocks::new(Settings::default()), Vec::new());
    for row in
        [&[4][..], &[1, 3, 0, 2], &[0, 1, 0], &[1, 0, 0], &[0, 0, 1], &[0, 0, 0, 0], &[0, 1], &[1, 3]].map(numbers)
    {
        let row = Row { span: row.span(), census: row.span().census(), origin: Origin::default() };
        stage.feed(Event::Row(&row), &mut blocks).unwrap();
    }
    stage.feed(Event::End, &mut blocks).unwrap();
    assert_eq!(blocks, [(Shape::Lone, 1), (Shape::List, 4), (Shape::Grid, 9), (Shape::List, 4), (Shape::Pairs, 4)]);
}

#[test]
fn a_block_is_a_board_and_a_lone_number_is_a_size_or_a_total() {
    for (lone, is_right) in [(1, true), (2, true), (4, true), (3, false)] {
        let mut stage = Builder::new(Settings::default(), Alphabet::new(Default::default()));
        stage.block(&Block::new(Shape::List, numbers(&[2, 4, 1, 3]).span(), Origin::default())).unwrap();
        stage.block(&Block::new(Shape::Lone, numbers(&[lone]).span(), Origin::default())).unwrap();
        assert_eq!(stage.event(Event::End).is_ok(), is_right, "{lone}");
        assert_eq!(stage.take().unwrap().board.to_string(), "1 3 0 2");
    }
}
