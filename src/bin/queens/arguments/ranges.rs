//! Lists of numbers such as `0-3,8`, the way that Linux writes CPUs and Slurm takes array indexes.

/// Writes rising numbers, with consecutive ones as ranges.
pub(crate) fn write(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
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
    fn a_list_reads_back_in_its_order_and_joined() {
        let read = |text| expand(text, |it| it.parse::<u8>().map(usize::from).map_err(|_| String::new())).ok();
        assert_eq!(read("8, 0-2,3,10-11").map(|numbers| write(&numbers)).as_deref(), Some("8,0-3,10-11"));
        for text in ["8-10", "8..10", "8..=10", "8,9,10", "8 - 9, 10"] {
            assert_eq!(read(text), Some(vec![8, 9, 10]), "{text}");
        }
        for text in ["", "3-1", "-1", "1,", "0-256", "a", "8-", "8,,9", "1-2-3", "1-99999999999999999999999"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
