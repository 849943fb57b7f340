//! Makes checkpoints that are well formed and wrong.

/// A checkpoint's text, with one record worth 8 solutions more and its checksum mended, as a faulty CPU would leave it.
pub fn with_raised_record(text: &str, line: usize) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let header = lines[..line].iter().rfind(|line| !line.starts_with("done")).unwrap().rsplit_once(' ').unwrap().0;
    let ["done", first, end, twelfths, _] = lines[line].split(' ').collect::<Vec<_>>()[..] else { panic!("no record") };
    let record = format!("done {first} {end} {}", twelfths.parse::<u128>().unwrap() + 8 * 12);
    lines[line] = format!("{record} {:08x}", crc32fast::hash(format!("{header}{record}").as_bytes()));
    lines.join("\n") + "\n"
}
