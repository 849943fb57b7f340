//! The help, the manual and the flags of every command.

use crate::common::{queens, refusal, stderr, stdout};

/// Each command, with its short help.
fn helps() -> Vec<(String, String)> {
    let overview = stdout(&["-h"]);
    let lines = overview.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name));
    names.map(|name| (name.to_owned(), stdout(&[name, "-h"]))).collect()
}

/// The long flags of a help text, each with whether it takes a value.
fn flags(help: &str) -> impl Iterator<Item = (&str, bool)> {
    help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --")).map(|line| {
        let mut words = line.split_whitespace().skip_while(|word| !word.starts_with("--"));
        (words.next().unwrap(), words.next().is_some_and(|word| word.starts_with('<')))
    })
}

#[test]
fn no_flag_of_any_command_gives_a_raw_parser_message() {
    const RAW: [&str; 7] = [
        "invalid digit",
        "cannot parse",
        "target type",
        "float literal",
        "is not in",
        "non-zero",
        "unexpected argument",
    ];
    let mut refusals = 0;
    for (command, help) in helps() {
        for (flag, _) in flags(&help).filter(|&(_, takes_value)| takes_value) {
            for value in ["", "1-3x", "-1", "0", "99999999999", "999999999999999999999999999999999999999999"] {
                // A value that is accepted leads to the help, so nothing runs.
                let message = stderr(&queens(&[&command, flag, value, "-h"]));
                assert!(!RAW.iter().any(|raw| message.contains(raw)), "{command} {flag} {value}: {message}");
                refusals += usize::from(!message.is_empty());
            }
        }
    }
    assert!(refusals > 300, "{refusals}");
    assert!(refusal(&["count", "14", "--split-rows", "1-3"], 2).contains("whole number"));
    assert!(refusal(&["show", "a1", "--square", "0"], 2).contains("from 1 to 6000"));
}

#[test]
fn every_help_has_the_common_flags_first_and_the_notation_last() {
    for (command, help) in helps() {
        let groups: Vec<_> = help.split("\n\n").filter(|group| flags(group).next().is_some()).collect();
        assert!(groups[0].starts_with("Options:"), "{command}");
        assert!(groups[1..].iter().flat_map(|group| flags(group)).all(|(flag, _)| flag != "--from"), "{command}");
        if let Some(place) = groups.iter().position(|group| flags(group).any(|(flag, _)| flag == "--read-as")) {
            assert!(place > 0 && place == groups.len() - 1, "{command}");
        }
    }
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let (help, folder) = (stdout(&["--help"]), tempfile::tempdir().unwrap());
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        lines.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 12, "{commands:?}");
    queens(&["man-page", "--output-dir", folder.path().to_str().unwrap()]).success();
    let completions = stdout(&["shell-completions", "bash"]);
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(stdout(&[command, "--help"]).contains(&format!("Examples:\n  queens {command}")), "{command}");
        assert!(
            folder.path().join(format!("queens-{command}.1")).exists() && completions.contains(command),
            "{command}"
        );
    }
}
