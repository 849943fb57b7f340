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
    let mut numbers = std::collections::BTreeSet::new();
    for part in text.split(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (usize, usize) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        numbers.extend((first <= last && last <= limit).then_some(first..=last)?);
    }
    Some(numbers.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_back_sorted_and_joined() {
        assert_eq!(read("8, 0-2,3,10-11,1", 99).map(|numbers| write(&numbers)).as_deref(), Some("0-3,8,10-11"));
        for text in ["", "3-1", "-1", "1,", "0-100", "a"] {
            assert_eq!(read(text, 99), None, "{text}");
        }
    }
}
