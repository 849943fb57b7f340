#!/usr/bin/env bash
# Runs small counts under valgrind, which stops at any load or store outside a buffer. The kernels check few bounds.
# Valgrind has no AVX-512, so that level is left to the tests' debug assertions.
#
# usage: check-memory.sh [PROGRAM]      (default: target/release/queens)
set -euo pipefail
queens=${1:-$(dirname "$0")/../target/release/queens}
command -v valgrind >/dev/null || { echo "error: valgrind is missing" >&2 && exit 3; }

for simd in auto portable; do
  for method in "backtrack --plan 1" backtrack "join --plan 1" "join --plan 2" join; do
    # shellcheck disable=SC2086 # The method is several words.
    valgrind --quiet --error-exitcode=1 "$queens" count 2-13 --engine $method --simd $simd --threads 2 --quiet >/dev/null
  done
done
valgrind --quiet --error-exitcode=1 "$queens" count 14-16 --engine join --threads 2 --quiet >/dev/null
valgrind --quiet --error-exitcode=1 "$queens" count --from "c5 h9" --size 15 --engine join --threads 2 --quiet >/dev/null
echo "valgrind found no bad access in any engine or plan"
