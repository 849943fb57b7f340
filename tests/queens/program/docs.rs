//! Runs the `console` examples of the README and the docs, and compares what they print.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let paths = paths.chain(["README.md", "results/README.md"].map(PathBuf::from));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_example_prints_what_its_page_says() {
    let program_folder = Path::new(env!("CARGO_BIN_EXE_queens")).parent().unwrap();
    let search_path = format!("{}:{}", program_folder.display(), env::var("PATH").unwrap());
    let mut examples = 0;
    for (page, text) in pages() {
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let folder = tempfile::tempdir().unwrap();
            for example in block.split("\n$ ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let output = Command::new("sh")
                    .args(["-c", line])
                    .env("PATH", &search_path)
                    .current_dir(&folder)
                    .output()
                    .unwrap();
                assert_eq!(
                    String::from_utf8(output.stdout).unwrap().trim_end(),
                    expected.trim_end(),
                    "{}: {line}",
                    page.display()
                );
                assert!(output.status.success(), "{}: {line}", page.display());
                examples += 1;
            }
        }
    }
    assert!(examples > 20);
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(page.with_file_name(target).exists() || target.is_empty(), "{}: {target}", page.display());
        }
    }
}
