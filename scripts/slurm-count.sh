#!/usr/bin/env bash
# Runs a count as a Slurm job array, resubmits the shards that did not finish, and merges them.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: slurm-count.sh [--shards K] [--dir DIR] [--rounds R] N [COUNT OPTION...] [-- SBATCH OPTION...]

  --shards K   the tasks of the array (default 100)
  --dir DIR    the folder for checkpoints and logs, on a file system that every node sees (default queens-N)
  --rounds R   the most times that unfinished shards are submitted (default 5)

The count goes to stdout. Running the same command again resumes it.
$QUEENS names the program, at a path that every node sees (default: queens on the PATH).

example: slurm-count.sh --shards 200 25 -- --partition=compute --cpus-per-task=32 --time=4:00:00
TEXT
}

refuse() {
  echo "error: $1; see --help" >&2
  exit 2
}

shards=100 rounds=5 dir=
while [[ ${1:-} == -* ]]; do
  case $1 in
    -h | --help) usage && exit ;;
    --shards | --rounds | --dir) (($# > 1)) || refuse "$1 needs a value" ;;&
    --shards) shards=$2 ;;
    --rounds) rounds=$2 ;;
    --dir) dir=$2 ;;
    *) refuse "unknown option $1" ;;
  esac
  shift 2
done
[[ ${1:-} =~ ^[0-9]+$ ]] || refuse "N must be a whole number"
[[ $shards =~ ^[1-9][0-9]*$ && $rounds =~ ^[1-9][0-9]*$ ]] || refuse "--shards and --rounds take a whole number from 1"
n=$1 count_options=()
shift
while (($#)) && [[ $1 != -- ]]; do
  count_options+=("$1")
  shift
done
sbatch_options=("${@:2}")

queens=$(command -v "${QUEENS:-queens}") || refuse "cannot find ${QUEENS:-queens}: install it, or set QUEENS"
queens=$(realpath "$queens")
command -v sbatch >/dev/null || refuse "cannot find sbatch: run this on a Slurm login node"
# An index must be below MaxArraySize, and shards start at 1.
array_size=$(scontrol show config | sed -n 's/^MaxArraySize *= *//p')
((shards < ${array_size:-1001})) || refuse "this cluster takes at most $((${array_size:-1001} - 1)) shards"

# A mistake in the options should show here, and not in every task. The last of a million shards is next to no work.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
status=0
timeout 2 "$queens" count "$n" "${count_options[@]}" --quiet --shard 1000000/1000000 --checkpoint "$trial/trial" || status=$?
((status != 1 && status != 2)) || exit "$status"

mkdir -p "${dir:=queens-$n}/logs"
dir=$(realpath "$dir")

# The shards that are missing or unfinished, as --array takes them.
missing() {
  local report
  if [[ -z $(find "$dir" -maxdepth 1 -name 'shard-*.ckpt' -size +0 -print -quit) ]]; then
    echo "1-$shards"
    return
  fi
  report=$("$queens" merge --quiet --format json "$dir" 2>"$trial/error") || true
  [[ -n $report ]] || { cat "$trial/error" >&2 && return 1; }
  # The folder must hold this very count: the same problem, engine and number of shards.
  [[ $(identity "$dir"/shard-*.ckpt) == "$(identity "$trial/trial")" && $report == *\"shards\":$shards,* ]] ||
    refuse "$dir holds another count, or another number of shards"
  sed -E 's/.*"missing":"([^"]*)".*/\1/' <<<"$report"
}

identity() {
  sed -sn 's/^count \(.*\) shard=.*/\1/p' "$@" | sort -u
}

# The arguments reach the task as data, so no path or option is ever read as shell code.
task() {
  cat <<'TASK'
#!/bin/sh
queens=$1 dir=$2 shards=$3
shift 3
exec "$queens" count "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$dir/shard-$SLURM_ARRAY_TASK_ID.ckpt"
TASK
}

task >"$trial/task"
for ((round = 1; round <= rounds; round++)); do
  todo=$(missing)
  [[ -n $todo ]] || break
  echo "Round $round: shards $todo of $shards" >&2
  # It fails both when a task does, which the next round mends, and when nothing was submitted, which nothing will.
  job=$(sbatch --parsable --wait --requeue --job-name="queens-$n" --output="${dir//%/%%}/logs/%A-%a.log" \
    "${sbatch_options[@]}" --array="$todo" "$trial/task" "$queens" "$dir" "$shards" "$n" "${count_options[@]}") || true
  [[ -n $job ]] || { echo "error: sbatch refused the job" >&2 && exit 3; }
done
"$queens" merge "$dir"
