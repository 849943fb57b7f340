//! The SIZES argument: `18`, `8-12`, `8..12`, `8..=12`, or a list of those with commas.

use std::str::FromStr;

use queens::Engine;

use super::ranges;

/// Board sizes to count, in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sizes(pub(crate) Vec<usize>);

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        ranges::expand(text, size).map(Self)
    }
}

fn size(text: &str) -> Result<usize, String> {
    let limit = Engine::Auto.max_n();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("a size is a whole number from 0 to {limit}, as in 18, 8-12 or 8,10,12"));
    }
    text.parse().ok().filter(|&n| n <= limit).ok_or_else(|| format!("{text} is too large; counts go up to n = {limit}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_range_includes_its_end() {
        for text in ["8-10", "8..10", "8..=10", "8,9,10", "8 - 9, 10"] {
            assert_eq!(text.parse(), Ok(Sizes(vec![8, 9, 10])), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "-1", "8.5", "33", "12-8", "8-", "8,,9", "1-99999999999999999999999", "eight", "1-2-3"] {
            assert!(text.parse::<Sizes>().is_err(), "{text}");
        }
    }
}
