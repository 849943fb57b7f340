#!/usr/bin/env bash
# Builds an archive for Linux machines that have no Rust: a static `queens`, its manual pages and its completions.
#
# The binary links glibc statically, so it has the same allocator and memcpy as an ordinary build. musl is the usual
# choice for a static binary, but its allocator takes one lock for all threads, and the join allocates on every thread.
# glibc's static library must be installed: it is in libc6-dev on Debian, and in glibc-static on Fedora.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: package.sh [DIR]

Writes queens-VERSION-ARCH-linux.tar.gz and its SHA-256 sum into DIR (default target/dist), and prints the archive's path.
To install it: tar -xzf ARCHIVE --strip-components=1 -C ~/.local
TEXT
}

fail() {
  echo "error: $1" >&2
  exit 1
}

[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
[[ $# -le 1 && ${1:-} != -* ]] || { usage >&2 && exit 2; }
output=${1:+$(realpath -m "$1")}
cd "$(dirname "$0")/.."
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}")
output=${output:-$target_dir/dist}

triple=$(rustc -vV | sed -n 's/^host: //p')
[[ $triple == *-linux-gnu ]] || fail "this needs Linux with glibc, and rustc's host is $triple"

# These flags replace any of the user's, such as target-cpu=native, since the binary must run on other CPUs.
# With --target they do not apply to procedural macros, which cannot be static.
CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+crt-static CARGO_PROFILE_RELEASE_STRIP=symbols \
  cargo build --locked --release --bin queens --target "$triple" --target-dir "$target_dir"
queens=$target_dir/$triple/release/queens

headers=$(readelf --program-headers --dynamic "$queens")
[[ $headers != *INTERP* && $headers != *NEEDED* ]] || fail "$queens is not static"
[[ $("$queens" count 12 --quiet) == 14200 ]] || fail "$queens miscounts n = 12"

version=$("$queens" --version)
name=queens-${version##* }-${triple%%-*}-linux
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
share=$stage/$name/share

mkdir -p "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/queens}
install -D "$queens" "$stage/$name/bin/queens"
"$queens" man-page --output-dir "$share/man/man1"
"$queens" shell-completions bash >"$share/bash-completion/completions/queens"
"$queens" shell-completions zsh >"$share/zsh/site-functions/_queens"
"$queens" shell-completions fish >"$share/fish/vendor_completions.d/queens.fish"
cp -r ./*.md LICENSE-* docs results "$share/doc/queens"
install -D -t "$share/doc/queens/scripts" scripts/slurm-count.sh

mkdir -p "$output"
tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
  --file="$output/$name.tar.gz" --directory="$stage" "$name"
(cd "$output" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$output/$name.tar.gz"
