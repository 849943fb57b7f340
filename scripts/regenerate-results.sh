#!/usr/bin/env bash
# Measures everything in results/ again, on this machine. Run it with nothing else running.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "This takes about eight minutes on two cores, after the build." >&2
cargo build --locked --release
queens=target/release/queens
new=$(mktemp -d)
trap 'rm -rf "$new"' EXIT

SECONDS=0
# stage TEXT
stage() {
  printf '%d:%02d %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$1" >&2
}

# With a label, `queens compare` need not name these runs by their paths.
label=(--label reference)
stage "both engines, about three minutes"
engines=(bench 14-20 --max-time 45s)
"$queens" "${engines[@]}" "${label[@]}" --output-dir "$new" >/dev/null
stage "the join on larger boards, about three minutes"
large=(bench 21-22 --engine join --threads max --runs 1 --max-time 1h)
"$queens" "${large[@]}" "${label[@]}" --output-dir "$new/large" >/dev/null
stage "the score, half a minute"
"$queens" bench --score "${label[@]}" --output-dir "$new/score" >/dev/null
stage "the first row of n = 20, about half a minute"
first_row=(moves --size 20 --counts --limit 20 --format csv)
started=$SECONDS
"$queens" "${first_row[@]}" --quiet >"$new/first-row-20.csv"
first_row_seconds=$((SECONDS - started))

# What each step buys, at one size. The reference engine is too slow for it, and is compared at a smaller one.
stage "what each step buys, about a minute and a half"
n=17 small=13
# median N ENGINE SIMD THREADS
median() {
  "$queens" bench "$1" --engine "$2" --simd "$3" --threads "$4" --max-time 10m --format csv | tail -n 1 | cut -d, -f7
}
reference=$(median $small reference portable 1)
portable_small=$(median $small backtrack portable 1)
portable=$(median $n backtrack portable 1)
vectors=$(median $n backtrack auto 1)
threads=$(median $n backtrack auto max)
join=$(median $n join auto max)

# step NAME N SECONDS [SECONDS BEFORE]
step() {
  awk -v name="$1" -v n="$2" -v now="$3" -v before="${4:-}" \
    'BEGIN { printf "| %s | %d | %.3g s | %s |\n", name, n, now, before ? sprintf("%.3g×", before / now) : "" }'
}

cat >"$new/README.md" <<TEXT
# Results

\`scripts/regenerate-results.sh\` makes everything in this folder. [docs/benchmarks.md](../docs/benchmarks.md) explains the
method and the columns.

## Both engines

\`queens ${engines[*]}\`. A row is skipped where its six runs would take longer than that.
The same data is in [bench.json](bench.json), with every raw time, and in [bench.csv](bench.csv).

$(cat "$new/bench.md")

![Time against n, on a log scale](time.svg)

![Speed-up against threads](speed-up.svg)

![Efficiency against threads](efficiency.svg)

## The join on larger boards

\`queens ${large[*]}\`. The record is [large/bench.json](large/bench.json).

$(cat "$new/large/bench.md")

[Long runs](../docs/long-runs.md#how-long-will-it-take) has forecasts up to n = 30.

## Solutions by their square in the first row

\`queens ${first_row[*]}\` took $first_row_seconds s on the same threads. These are row 20 of OEIS A059963, and are also in
[first-row-20.csv](first-row-20.csv). The program checks that they sum to the published Q(20).

| square | solutions |
|---|--:|
$(awk -F, 'NR > 1 { printf "| %s | %s |\n", $3, $4; sum += $4 } END { printf "| all | %.0f |", sum }' "$new/first-row-20.csv")

## The score

\`queens bench --score\`. To set your machine beside this one, save its score with \`--label mine --output-dir mine\`, and run
\`queens compare results/score mine\`.

$(cat "$new/score/bench.md")

## What each step buys

Each row adds one step to the row above, and is the median of five runs of \`queens bench\`.

| step | n | time | gain |
|---|--:|--:|--:|
$(step "the plain reference search" $small "$reference")
$(step "symmetry and bitmasks (portable)" $small "$portable_small" "$reference")
$(step "the same, on a larger board" $n "$portable")
$(step "vectors" $n "$vectors" "$portable")
$(step "all threads" $n "$threads" "$vectors")
$(step "the join" $n "$join" "$threads")
TEXT

rm "$new"/bench.{md,txt} "$new"/{large,score}/*.{md,txt,csv,svg}
rm -rf results
mkdir results
cp -r "$new"/* results/
stage "done"
