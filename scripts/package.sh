#!/usr/bin/env bash
# Builds an archive for Linux machines that have no Rust: a static `queens`, its manual, completions and notices.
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
$QUEENS names a static program to pack, built from this source (default: build one).
TEXT
}

fail() {
  echo "error: $1" >&2
  exit 1
}

# Copies into a folder the notices of all that the program links: its crates, Rust's standard library and glibc.
gather_notices() {
  local folder=$1 crate version files
  mkdir -p "$folder"/{glibc,rust}
  cargo vendor --quiet --locked --respect-source-config --versioned-dirs "$stage/crates" >/dev/null
  cargo tree --locked --target "$triple" --edges normal,no-proc-macro --prefix none --format '{p}: {l}' |
    sed '1d; s/ (\*)$//' | sort -u >"$folder/crates.txt"
  while IFS=' :' read -r crate version _; do
    crate=$crate-${version#v}
    mapfile -t files < <(find "$stage/crates/$crate" -maxdepth 1 -regextype egrep \
      -iregex '.*/((un)?licen[cs]e|copying|copyright|notice)[^/]*')
    ((${#files[@]})) || fail "the crate $crate has no licence file"
    mkdir "$folder/$crate"
    cp -r "${files[@]}" "$folder/$crate"
  done <"$folder/crates.txt"

  cp -r "$(rustc --print sysroot)"/share/doc/rust/{COPYRIGHT-library.html,licenses} "$folder/rust"
  if [[ -d /usr/share/licenses/glibc ]]; then
    cp /usr/share/licenses/glibc/* "$folder/glibc"
  else
    cp /usr/share/doc/libc6/copyright /usr/share/common-licenses/{LGPL-2.1,GPL-2} "$folder/glibc"
  fi
  cat >"$folder/glibc/README" <<TEXT
queens is linked statically with $(getconf GNU_LIBC_VERSION), which is under the LGPL. Its source is at
https://www.gnu.org/software/libc/. To link queens with another glibc, build it from its own source.
TEXT
}

[[ ${1:-} != -h && ${1:-} != --help ]] || { usage && exit; }
[[ $# -le 1 && ${1:-} != -* ]] || { usage >&2 && exit 2; }
output=${1:+$(realpath -m "$1")}
queens=${QUEENS:+$(realpath "$QUEENS")}
cd "$(dirname "$0")/.."
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}")
output=${output:-$target_dir/dist}

triple=$(rustc -vV | sed -n 's/^host: //p')
[[ $triple == *-linux-gnu ]] || fail "this needs Linux with glibc, and rustc's host is $triple"

if [[ -z $queens ]]; then
  # These flags replace any of the user's, such as target-cpu=native, since the binary must run on other CPUs.
  # With --target they do not apply to procedural macros, which cannot be static.
  CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+crt-static CARGO_PROFILE_RELEASE_STRIP=symbols \
    cargo build --locked --release --bin queens --target "$triple" --target-dir "$target_dir"
  queens=$target_dir/$triple/release/queens
fi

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
gather_notices "$share/doc/queens/notices"

mkdir -p "$output"
# Given an entry for a folder, tar would replace a link such as ~/.local/share with a new folder, or reset its mode.
(cd "$stage" && find "$name" -type f -print0 | LC_ALL=C sort -z) |
  tar --create --gzip --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX \
    --file="$output/$name.tar.gz" --directory="$stage" --null --files-from=-
(cd "$output" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$output/$name.tar.gz"
