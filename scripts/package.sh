#!/usr/bin/env bash
# Builds an archive for machines that have no Rust: `queens`, its manual, and the notices of all that it links.
#
# The Linux program links glibc dynamically, because the LGPL would ask more of whoever passes on a static one. So it
# runs where glibc is at least as new as it is here.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: package.sh [--windows] [DIR]

Writes queens-VERSION-ARCH-linux.tar.gz and its SHA-256 sum into DIR (default target/dist), and prints the archive's path.
To install it: tar -xzf ARCHIVE --strip-components=1 -C ~/.local

--windows writes queens-VERSION-x86_64-windows.zip instead, whose queens.exe needs no other file. On Debian that needs
gcc-mingw-w64-x86-64, wine, wine64 and zip, and `rustup target add x86_64-pc-windows-gnu`.

$QUEENS names a program to pack, built from this source (default: build one).
TEXT
}

fail() {
  echo "error: $1" >&2
  exit 1
}

# Sets `queens` to a release build for `triple`, unless it names a program already.
build() {
  [[ -z $queens ]] || return 0
  # Empty flags replace any of the user's, such as target-cpu=native, since the program must run on other CPUs.
  CARGO_ENCODED_RUSTFLAGS='' CARGO_PROFILE_RELEASE_STRIP=symbols \
    cargo build --locked --release --bin queens --target "$triple" --target-dir "$target_dir"
  queens=$target_dir/$triple/release/$1
}

# Checks that the command in the arguments counts, and sets `version` to its version.
try_program() {
  [[ $("$@" count 12 --quiet) == 14200 ]] || fail "$queens does not count n = 12 rightly"
  version=$("$@" --version)
  version=${version##* }
}

# Copies into a folder the manual, and the notices of the program's crates and of Rust's standard library.
gather_documents() {
  local notices=$1/notices crate release files
  mkdir -p "$notices/rust"
  cp -r ./*.md LICENSE-* docs results "$1"
  cp -r "$(rustc --print sysroot)"/share/doc/rust/{COPYRIGHT-library.html,licenses} "$notices/rust"
  cargo vendor --quiet --locked --respect-source-config --versioned-dirs "$stage/crates" >/dev/null
  cargo tree --locked --target "$triple" --edges normal,no-proc-macro --prefix none --format '{p}: {l}' |
    sed '1d; s/ (\*)$//' | sort -u >"$notices/crates.txt"
  while IFS=' :' read -r crate release _; do
    crate=$crate-${release#v}
    # A tiny file is only the path of a licence that the crate's authors left behind in their repository.
    mapfile -t files < <(find "$stage/crates/$crate" -maxdepth 1 -regextype egrep -size +40c \
      -iregex '.*/((un)?licen[cs]e|copying|copyright|notice)[^/]*')
    ((${#files[@]})) || files=("scripts/licences/${crate%%-*}.txt")
    [[ -e ${files[0]} ]] || fail "the crate $crate has no licence text; put its project's into ${files[0]}"
    mkdir "$notices/$crate"
    cp -r "${files[@]}" "$notices/$crate"
  done <"$notices/crates.txt"
}

# Each of the next two writes an archive into `output`, and sets `archive` to its name.
pack_for_linux() {
  triple=$(rustc -vV | sed -n 's/^host: //p')
  [[ $triple == *-linux-gnu ]] || fail "this needs Linux with glibc, and rustc's host is $triple"
  build queens
  [[ $(readelf --dynamic "$queens") == *libc.so* ]] || fail "$queens does not link glibc dynamically"
  try_program "$queens"

  local name=queens-$version-${triple%%-*}-linux
  local share=$stage/$name/share
  mkdir -p "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  install -D "$queens" "$stage/$name/bin/queens"
  "$queens" man-page --output-dir "$share/man/man1"
  "$queens" shell-completions bash >"$share/bash-completion/completions/queens"
  "$queens" shell-completions zsh >"$share/zsh/site-functions/_queens"
  "$queens" shell-completions fish >"$share/fish/vendor_completions.d/queens.fish"
  gather_documents "$share/doc/queens"
  install -D -t "$share/doc/queens/scripts" scripts/slurm-count.sh

  archive=$name.tar.gz
  # Given an entry for a folder, tar would replace a link such as ~/.local/share with a new folder, or reset its mode.
  (cd "$stage" && find "$name" -type f -print0 | LC_ALL=C sort -z) |
    tar --create --gzip --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
      --file="$output/$archive" --directory="$stage" --null --files-from=-
}

pack_for_windows() {
  triple=x86_64-pc-windows-gnu
  build queens.exe
  # Alone in a folder, it finds no library that Windows does not have.
  install -D "$queens" "$stage/alone/queens.exe"
  try_program scripts/with-wine.sh wine "$stage/alone/queens.exe"

  local name=queens-$version-x86_64-windows
  mv "$stage/alone" "$stage/$name"
  gather_documents "$stage/$name"
  # MinGW's start-up code is linked in.
  install -D -m 644 -t "$stage/$name/notices/mingw-w64" /usr/share/doc/mingw-w64-common/copyright

  archive=$name.zip
  (cd "$stage" && zip --quiet --recurse-paths -X "$archive" "$name")
  mv "$stage/$archive" "$output"
}

system=linux
[[ ${1:-} != --windows ]] || { system=windows && shift; }
[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
[[ $# -le 1 && ${1:-} != -* ]] || { usage >&2 && exit 2; }
output=${1:+$(realpath -m "$1")}
queens=${QUEENS:+$(realpath "$QUEENS")}
cd "$(dirname "$0")/.."
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}")
output=${output:-$target_dir/dist}
mkdir -p "$output"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

"pack_for_$system"
(cd "$output" && sha256sum "$archive" >"$archive.sha256")
echo "$output/$archive"
