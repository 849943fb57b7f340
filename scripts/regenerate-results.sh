#!/usr/bin/env bash
# Measures everything in results/ again, on this machine. Run it with nothing else running.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "This takes about ten minutes on two cores, after the builds." >&2
cargo build --locked --release
cargo bench --locked --bench commands --no-run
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

stage "every command, about a minute and a half"
# Each line of this format is "test GROUP/NAME ... bench: TIME ns/iter", and a small input comes before its large one.
cargo bench --locked --quiet --bench commands -- --output-format bencher |
  sed -En 's/^test ([a-z]+)\/(.*) \.\.\. *bench: *([0-9,]+) ns.*/\1\t\2\t\3/p' >"$new/commands.tsv"
# commands GROUP
commands() {
  awk -F '\t' -v group="$1" '$1 == group {
    gsub(",", "", $3)
    ms = $3 / 1e6
    printf "| `%s` | %." (ms < 1 ? 3 : ms < 100 ? 1 : 0) "f %s", $2, ms, (++seen % 2 ? "" : "|\n")
  }' "$new/commands.tsv"
}

# What each step buys, at a size that the table of both engines does not have.
stage "what each step buys, a few seconds"
n=13
# median ENGINE SIMD
median() {
  "$queens" bench $n --engine "$1" --simd "$2" --threads 1 --format csv | tail -n 1 | cut -d, -f7
}
reference=$(median reference portable)
portable=$(median backtrack portable)
vectors=$(median backtrack auto)

# step NAME SECONDS [SECONDS BEFORE]
step() {
  awk -v name="$1" -v now="$2" -v before="${3:-}" \
    'BEGIN { printf "| %s | %.3g ms | %s |\n", name, 1000 * now, before ? sprintf("%.3g×", before / now) : "" }'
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

Each row adds one step to the row above, and is the median of five runs of \`queens bench $n\` on one thread. The first table
shows what threads and the join then add.

| step | time | gain |
|---|--:|--:|
$(step "the plain reference search" "$reference")
$(step "symmetry and bitmasks (portable)" "$portable" "$reference")
$(step "vectors" "$vectors" "$portable")

## Every command

\`cargo bench --bench commands\` gives these wall times, on every thread. A command's time is that of its whole process, with its
output thrown away.

| small | ms | large | ms |
|---|--:|---|--:|
$(commands program)

| in the library | ms | large | ms |
|---|--:|---|--:|
$(commands library)
TEXT

rm "$new"/{bench.md,bench.txt,commands.tsv} "$new"/{large,score}/*.{md,txt,csv,svg}
rm -rf results
mkdir results
cp -r "$new"/* results/
stage "done"
