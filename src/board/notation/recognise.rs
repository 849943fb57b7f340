//! Tells the notation from the start of a board's text.

use super::error::{Fault, Parsed};
use super::text::{Kind, Token, Tokens, lines, range_of};
use super::{Notation, fen, grid, squares};

/// Enough for several rows of the widest grid.
const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_TOKENS: usize = 4096;

pub(super) fn notation(body: &str, size: Option<usize>) -> Parsed<Notation> {
    let body = &body[body.find(|symbol: char| !matches!(symbol, ' ' | '\n' | '\r')).unwrap_or(0)..];
    let end = (0..=body.len().min(SAMPLE_BYTES)).rfind(|&end| body.is_char_boundary(end));
    let sample = &body[..end.unwrap_or(0)];
    let tokens: Vec<Token> = Tokens::new(sample).take(SAMPLE_TOKENS).collect();
    let first = tokens.iter().find(|token| token.is_entry());
    if lines(sample).any(|line| fen::find(line).is_some()) {
        return Ok(Notation::Fen);
    }
    if first.is_some_and(|first| squares::split_name(first.text).is_some()) {
        return Ok(Notation::Squares);
    }
    if grid::has_own_symbols(sample) {
        return Ok(Notation::Grid);
    }
    if let Some(notation) = paired(&tokens, sample, size)? {
        return Ok(notation);
    }
    let is_bare_brackets =
        first.is_none() && tokens.iter().any(|token| token.kind == Kind::Open) && !sample.contains(['#', ',']);
    Ok(if !is_bare_brackets && (first.is_none() || grid::is_matrix(sample)) { Notation::Grid } else { Notation::List })
}

/// The notation of a text whose numbers come two by two.
fn paired(tokens: &[Token], sample: &str, size: Option<usize>) -> Parsed<Option<Notation>> {
    let entries: Vec<&Token> = tokens.iter().filter(|token| token.is_entry()).collect();
    let is_number = |token: &&Token| matches!(token.kind, Kind::Number(_));
    if entries.len() < 2 || !entries.iter().take(4).all(is_number) {
        return Ok(None);
    }
    let gaps: Vec<&str> = entries
        .windows(2)
        .map(|pair| {
            sample[range_of(pair[0].text, sample).end..range_of(pair[1].text, sample).start]
                .trim_matches([' ', '\t', '"'])
        })
        .collect();
    let opening = &sample[..range_of(entries[0].text, sample).start];
    let is_break = |gap: &str| gap.contains(['\n', '\r']);
    let closes = |gap: &str| gap.contains([']', ')', '}']);
    let is_tuple = opening.trim_end().ends_with('(');
    let is_bracketed = opening.contains(['[', '(', '{']);
    let is_paired = if gaps[0].contains(':') {
        return Ok(Some(Notation::Pairs));
    } else if is_bracketed {
        let is_nested = opening.matches(['[', '{']).count() > 1;
        !closes(gaps[0]) && gaps.get(1).map_or(is_tuple || is_nested, |gap| closes(gap))
    } else {
        // One to a line, or `0,1 1,3 2,0`: one mark within the pairs, and another between them.
        let is_between = |gap: &str| gap != gaps[0] && is_break(gap) == is_break(gaps[1]);
        let alternate = |(index, &gap): (usize, &&str)| if index % 2 == 0 { gap == gaps[0] } else { is_between(gap) };
        gaps.len() >= 3 && !is_break(gaps[0]) && gaps.iter().enumerate().all(alternate)
    };
    if !is_paired {
        return Ok(None);
    }
    let is_two_by_two = entries.len() == 4 && entries.iter().all(|token| matches!(token.kind, Kind::Number(0 | 1)));
    if is_two_by_two && !is_tuple && size.is_none_or(|size| size == 2) {
        let message = "this could be a 2 × 2 matrix or two pairs: add --read-as grid or --read-as pairs";
        return if is_bracketed { Err(Fault::new(message)) } else { Ok(Some(Notation::Grid)) };
    }
    let mut values: Vec<&str> = entries.iter().map(|token| token.text).collect();
    values.sort_unstable();
    values.dedup();
    if !is_bracketed && size == Some(entries.len()) && values.len() == entries.len() {
        return Err(Fault::new(
            "this could be a list or pairs of row and column: add --read-as list or --read-as pairs",
        ));
    }
    Ok(Some(Notation::Pairs))
}
