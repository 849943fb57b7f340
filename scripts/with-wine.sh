#!/usr/bin/env bash
# Runs a command that calls `wine`, in a Wine prefix of the project's own, and then ends that prefix's processes.
#
# usage: with-wine.sh COMMAND...
#
# On Debian it needs: wine wine64 gcc-mingw-w64-x86-64
set -euo pipefail

command -v wine >/dev/null || { echo "error: wine is missing; see the top of $0" >&2 && exit 3; }
WINEPREFIX=$(realpath -m "${CARGO_TARGET_DIR:-$(dirname "$0")/../target}/wine")
export WINEPREFIX WINEDEBUG=-all
mkdir -p "$WINEPREFIX"
# Two runs at once would end each other's programs.
exec 9>"$WINEPREFIX/lock"
flock 9
trap 'wineserver --kill || true' EXIT

# Wine's background processes would otherwise start with the first program, and hold its output open.
wineserver --persistent </dev/null &>/dev/null
wineboot --init </dev/null &>/dev/null

# Rust's standard library takes its random numbers from this library, which Wine 8.0 lacks.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - <<'C'
unsigned char SystemFunction036(void *buffer, unsigned long length);
int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length); }
C

"$@"
