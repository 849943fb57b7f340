//! Blanks what programs and terminals wrap round a board: invisible characters, colours, `np.array(…, dtype=int)`.

use std::borrow::Cow;

use super::{Mask, lines, range_of};

/// The text with those parts blanked. It is as long as before.
pub(in crate::board) fn clean(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !['(', '!', '\\', '\x1a', '\x1b'].iter().any(|&mark| text.contains(mark)) {
        return text.into();
    }
    let mut mask = Mask::new(text);
    let is_one_line = lines(text).nth(1).is_none();
    for (start, symbol) in text.char_indices() {
        let (before, rest) = text.split_at(start);
        match symbol {
            '\x1a' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {
                mask.hide(&rest[..symbol.len_utf8()]);
            }
            '\x1b' => mask.hide(through(rest, |symbol| symbol.is_ascii_alphabetic())),
            // A grid in a string literal, or on a command line that cannot hold a line break.
            '\\' if is_one_line && rest.starts_with("\\n") => mask.bytes[start..start + 2].copy_from_slice(b" \n"),
            '(' => hide_call(&mut mask, name_ending(before), rest),
            '!' if rest.starts_with("![") => {
                [name_ending(before), &rest[..1]].into_iter().for_each(|part| mask.hide(part))
            }
            'd' if rest.starts_with("dtype=") => {
                let comma = before.trim_end().strip_suffix(',').map_or(start, str::len);
                let end = start + through(rest, |symbol| symbol == ')').trim_end_matches(')').len();
                mask.hide(&text[comma..end]);
            }
            _ => {}
        }
    }
    mask.finish().into()
}

/// Blanks a function's name, and those of its arguments that are no part of a board.
fn hide_call(mask: &mut Mask, name: &str, arguments: &str) {
    mask.hide(name);
    let call = through(arguments, |symbol| symbol == ')');
    if name.starts_with("np.") && name.ends_with(|last: char| last.is_ascii_digit() || last == '_') {
        // A numpy scalar, as in `[np.int64(1), np.int64(3)]`.
        if call.ends_with(')') {
            mask.hide(&call[..1]);
            mask.hide(&call[call.len() - 1..]);
        }
    } else if matches!(name, "array1d" | "array2d") {
        // MiniZinc's index ranges, as in `array1d(1..4, [2, 4, 1, 3])`.
        mask.hide(through(arguments, |symbol| symbol == '[')[1..].trim_end_matches('['));
    } else if name == "int" && call.contains("..") {
        // Essence's, as in `[2, 4, 1, 3; int(1..4)]`.
        mask.hide(call);
        let (text, start) = (mask.text, range_of(name, mask.text).start);
        if let Some(before) = text[..start].trim_end().strip_suffix(';') {
            mask.hide(&text[before.len()..start]);
        }
    }
}

/// The name, such as `np.array`, with which the text ends; it may be empty.
fn name_ending(text: &str) -> &str {
    let start = text.trim_end_matches(|symbol: char| symbol.is_ascii_alphanumeric() || "._".contains(symbol)).len();
    if text[start..].starts_with(|first: char| first.is_ascii_alphabetic()) {
        &text[start..]
    } else {
        &text[text.len()..]
    }
}

/// The start of the text up to and with the last character of a short construct, or its first byte if that never comes.
fn through(text: &str, is_last: impl Fn(char) -> bool) -> &str {
    const LONGEST: usize = 48;
    let last = text.char_indices().take(LONGEST).find(|&(_, symbol)| is_last(symbol));
    &text[..last.map_or(1, |(start, _)| start + 1)]
}
