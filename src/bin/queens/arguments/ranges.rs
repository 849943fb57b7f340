//! Lists of numbers such as `0-3,8`, the way that Linux writes CPUs and Slurm takes array indexes.

/// Writes rising numbers, with consecutive ones as ranges.
pub(crate) fn write(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
}

/// Reads such a list, and sorts it. `None` if it is malformed, or holds a number above `limit`.
pub(crate) fn read(text: &str, limit: usize) -> Option<Vec<usize>> {
    let within_limit = |text: &str| text.parse().ok().filter(|&number| number <= limit).ok_or_else(String::new);
    let mut numbers = expand(text, within_limit).ok()?;
    numbers.sort_unstable();
    numbers.dedup();
    Some(numbers)
}

/// The numbers of a list, in the order given. A range is `8-12`, `8..12` or `8..=12`, and always includes its end.
///
/// `number` reads a single number or one end of a range. It must refuse large ones, or a range could fill the memory.
pub(crate) fn expand(text: &str, number: impl Fn(&str) -> Result<usize, String>) -> Result<Vec<usize>, String> {
    let mut numbers = Vec::new();
    for part in text.split(',').map(str::trim) {
        let range = ["..=", "..", "-"].iter().find_map(|dash| part.split_once(dash));
        let (first, last) = range.filter(|(first, _)| !first.is_empty()).unwrap_or((part, part));
        let (first, last) = (number(first.trim())?, number(last.trim())?);
        if first > last {
            return Err(format!("the range runs backwards; write {last}-{first}"));
        }
        numbers.extend(first..=last);
    }
    Ok(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_back_sorted_and_joined() {
        assert_eq!(read("8, 0-2,3,10-11,1", 99).map(|numbers| write(&numbers)).as_deref(), Some("0-3,8,10-11"));
        for text in ["8-10", "8..10", "8..=10", "8,9,10", "8 - 9, 10"] {
            assert_eq!(read(text, 99), Some(vec![8, 9, 10]), "{text}");
        }
        for text in ["", "3-1", "-1", "1,", "0-100", "a", "8-", "8,,9", "1-2-3", "1-99999999999999999999999"] {
            assert_eq!(read(text, 99), None, "{text}");
        }
    }
}
