#!/usr/bin/env bash
# Hits checkpointed counts with random kills and warning signals, and checks that every count still ends exactly right.
# It tries every plan of the backtracker and of the join, and a verified count.
#
# usage: kill-trial.sh [SIGNALS [SEED]]
#
# SIGNALS is the number to send in all (default 100). $QUEENS names the program (default: target/release/queens).
# The default sizes suit an optimised build, and take about a minute. $BACKTRACK_N and $JOIN_N choose others.
set -euo pipefail
# Without job control, a shell starts its background commands with SIGINT ignored.
set -m

signals=${1:-100}
RANDOM=${2:-1}
queens=${QUEENS:-target/release/queens}
declare -A size=([backtrack]=${BACKTRACK_N:-17} [join]=${JOIN_N:-20})
# From OEIS A000170.
declare -A solutions=([15]=2279184 [16]=14772512 [17]=95815104 [18]=666090624 [19]=4968057848 [20]=39029188884)

folder=$(mktemp -d)
pid=
trap '[[ -z $pid ]] || kill -KILL "$pid" 2>/dev/null; rm -rf "$folder"' EXIT

fail() {
  echo "FAILED: $1" >&2
  cat "$folder/log" >&2
  exit 1
}

newest_plan() {
  "$queens" count 8 --quiet --engine "$1" --format json | sed -E 's/.*"plan":([0-9]+).*/\1/'
}

is_running() {
  kill -0 "$pid" 2>/dev/null
}

# Runs the count once. While signals are owed, it sends them at random moments until one stops the count or it ends.
# It leaves the exit status in $status, and the last signal in $signal.
run_once() {
  local names=(KILL KILL KILL TERM INT HUP XCPU USR1 USR2) intervals=(5ms 50ms 1h)
  rm -f "$folder/log"
  "$queens" count "$@" --checkpoint "$folder/count" --checkpoint-every "${intervals[RANDOM % 3]}" \
    --threads $((1 + RANDOM % 3)) >"$folder/out" 2>"$folder/log" </dev/null &
  pid=$!
  signal=USR1
  # Until the program has started, even a warning signal would kill it. By the time it has a file or a log, it has.
  while is_running && [[ ! -s $folder/log && ! $folder/count -nt $folder/out ]]; do sleep 0.01; done
  while ((owed > 0)) && [[ $signal == USR? ]]; do
    sleep "0.$(printf %03d $((RANDOM % 400)))"
    is_running || break
    signal=${names[RANDOM % ${#names[@]}]}
    kill "-$signal" "$pid" 2>/dev/null || break
    owed=$((owed - 1))
  done
  status=0
  wait "$pid" || status=$?
  pid=
}

# Sends $1 signals to the count that the other arguments name, and begins it afresh whenever it ends before that.
trial() {
  local n=$2 finished=0 signal status
  owed=$1
  shift
  while ((owed > 0)) || [[ -e $folder/count ]]; do
    run_once "$@" 2>/dev/null
    ! grep -Eq '^(warning|error)' "$folder/log" || fail "count $* complained"
    if ((status == 0)); then
      [[ $(<"$folder/out") == "${solutions[$n]}" ]] || fail "count $* gave $(<"$folder/out")"
      finished=$((finished + 1))
      rm "$folder/count"
    elif [[ $signal == USR? ]] || ((status != 128 + $(kill -l "$signal"))); then
      fail "count $* ended with $status after SIG$signal"
    fi
  done
  echo "count $*: exact in each of $finished runs to the end"
}

counts=("${size[backtrack]} --engine join --verify")
for engine in backtrack join; do
  [[ -v solutions[${size[$engine]}] ]] || { echo "error: choose sizes from 15 to 20" >&2 && exit 2; }
  newest=$(newest_plan "$engine")
  for ((plan = 1; plan <= newest; plan++)); do
    counts+=("${size[$engine]} --engine $engine --plan $plan")
  done
done
each=$(((signals + ${#counts[@]} - 1) / ${#counts[@]}))
for count in "${counts[@]}"; do
  read -ra arguments <<<"$count"
  trial "$each" "${arguments[@]}"
done
echo "All counts were exact, through $((each * ${#counts[@]})) signals"
