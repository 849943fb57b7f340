//! Records the compiler's version, which a benchmark's record names.

use std::process::Command;

fn main() {
    let compiler = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let answer = Command::new(compiler).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    let version = String::from_utf8_lossy(&answer).split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    println!("cargo::rustc-env=QUEENS_COMPILER={version}");
    println!("cargo::rerun-if-changed=build.rs");
}
