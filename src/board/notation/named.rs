//! Lists and pairs in which every number has a name, as constraint solvers and JSON have them.

use super::choice::{Context, Draft};
use super::error::{Fault, Parsed};
use super::list;
use super::placed::Placed;
use super::text::{Gap, Key, NamedNumber, Passage, Role};

/// `{"row": 0, "col": 1}` or `row 0, column 1`, again and again. There are none unless every number has its partner.
pub(super) fn records(passage: &Passage, role: Role) -> Vec<Placed<'_>> {
    let is_axis = |number: &&NamedNumber| number.role == role && matches!(number.key, Key::Row | Key::Column);
    let record = |record: &[&NamedNumber]| {
        let &[first, second] = record else { return None };
        let (row, column) = if first.key == Key::Row { (first, second) } else { (second, first) };
        let value = |number: &NamedNumber| number.value.token(&passage.text).number();
        let source = first.name.through(second.value).token(&passage.text).text;
        (first.key != second.key).then_some(Placed { row: value(row)?, column: value(column)?, source, gap: Gap::NONE })
    };
    let numbers: Vec<&NamedNumber> = passage.numbers.iter().filter(is_axis).collect();
    numbers.chunks(2).map(record).collect::<Option<_>>().unwrap_or_default()
}

/// `q[0] = 1`, `Q_1 = 2` or `"row1": 2`, for each row and in any order. A row that comes again starts another board.
pub(super) fn variables<'a>(passage: &'a Passage, context: Context) -> Parsed<Vec<Draft<'a>>> {
    let text = &*passage.text;
    let mut variables = Vec::new();
    let mut shared_name = None;
    for number in &passage.numbers {
        match number.key {
            Key::Digits if passage.numbers.len() == 1 => {
                return Ok(vec![list::read_digits(number.value.token(text).text, context)?]);
            }
            // `Answer: 1` has no number in its name, but `Solution 1: 5` or `time2 = 0` would.
            Key::Variable(_)
                if *shared_name.get_or_insert(number.name.token(text).text) != number.name.token(text).text =>
            {
                return Ok(Vec::new());
            }
            Key::Variable(row) => variables.push((row, number.value.token(text))),
            _ => {}
        }
    }
    if variables.len() < 2 {
        return Ok(Vec::new());
    }
    let again = variables.iter().skip(1).position(|(row, _)| *row == variables[0].0).map(|position| position + 1);
    let size = again.filter(|size| *size > 1 && variables.len() % size == 0).unwrap_or(variables.len());
    let board = |variables: &mut [(u64, super::text::Token<'a>)]| {
        variables.sort_by_key(|&(row, _)| row);
        let first_row = variables[0].0.min(1);
        if let Some((expected, (row, value))) =
            (first_row..).zip(&*variables).find(|(expected, (row, _))| row != expected)
        {
            let cause = if *row < expected {
                format!("row {row} is given twice")
            } else {
                format!("row {expected} is missing")
            };
            return Err(Fault::at(value.text, cause + ": give every row once, with _ for an empty one"));
        }
        list::read_tokens(variables.iter().map(|&(_, value)| value), context)
    };
    variables.chunks_mut(size).map(board).collect()
}
