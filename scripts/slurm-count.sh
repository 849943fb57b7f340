#!/usr/bin/env bash
# Runs a count as a Slurm job array, resubmits the shards that did not finish, and merges them.
#
# The script keeps no state of its own. What is done is in the folder's checkpoints, and what is running is in Slurm's
# queue, so it can be killed and run again at any moment. docs/slurm.md is its manual.
set -euo pipefail

usage() {
  cat <<'TEXT'
usage: slurm-count.sh [--shards K] [--throttle M] [--dir DIR] [--rounds R] N [COUNT OPTION...] [-- SBATCH OPTION...]

  --shards K     the tasks of the array (default 100)
  --throttle M   the most tasks that run at once (default: as many as Slurm allows)
  --dir DIR      the folder for checkpoints and logs, on a file system that every node sees (default queens-N)
  --rounds R     the most times that unfinished shards are submitted (default 5)

The count goes to stdout. Running the same command again resumes it, and scancel stops it.
$QUEENS names the program, at a path that every node sees (default: queens on the PATH).

example: slurm-count.sh --shards 200 25 -- --partition=compute --cpus-per-task=32 --time=4:00:00
TEXT
}

# Ends with an exit code and a message.
fail() {
  echo "error: $2" >&2
  exit "$1"
}

refuse() {
  fail 2 "$1; see --help"
}

read_arguments() {
  shards=100 rounds=5 throttle='' dir=''
  while [[ ${1:-} == -* ]]; do
    case $1 in
      -h | --help) usage && exit ;;
      --shards | --rounds | --throttle | --dir) (($# > 1)) || refuse "$1 needs a value" ;;&
      --shards | --rounds | --throttle) [[ $2 =~ ^[1-9][0-9]*$ ]] || refuse "$1 takes a whole number from 1" ;;&
      --shards) shards=$2 ;;
      --rounds) rounds=$2 ;;
      --throttle) throttle=$2 ;;
      --dir) dir=$2 ;;
      *) refuse "unknown option $1" ;;
    esac
    shift 2
  done
  [[ ${1:-} =~ ^[0-9]+$ ]] || refuse "N must be a whole number"
  n=$1 dir=${dir:-queens-$1}
  shift

  # The options of `queens count` say what to count, under which plan, and on what hardware.
  count_options=() plan_options=() node_options=()
  while (($#)) && [[ $1 != -- ]]; do
    case $1 in
      --engine | --plan) plan_options+=("$1" "${2:-}") ;;&
      --simd | --threads | -t) node_options+=("$1" "${2:-}") ;;&
      --engine | --plan | --simd | --threads | -t) (($# > 1)) || refuse "$1 needs a value" && shift ;;
      --engine=* | --plan=*) plan_options+=("$1") ;;
      --simd=* | --threads=* | -t*) node_options+=("$1") ;;
      *) count_options+=("$1") ;;
    esac
    shift
  done
  sbatch_options=("${@:2}")

  # squeue has to show every job, and to look at the clusters that sbatch submits to.
  unset "${!SQUEUE_@}"
  [[ -z ${SBATCH_CLUSTERS:-} ]] || export SLURM_CLUSTERS=$SBATCH_CLUSTERS
  while (($#)); do
    case $1 in
      -M | --cluster | --clusters) export SLURM_CLUSTERS=${2:-} ;;
      -M*) export SLURM_CLUSTERS=${1#-M} ;;
      --cluster=* | --clusters=*) export SLURM_CLUSTERS=${1#*=} ;;
    esac
    shift
  done
}

# Checks the shards against each cluster that sbatch may choose, and sets `longest_pause`.
read_cluster_limits() {
  local clusters cluster config array_size record_age
  command -v sbatch >/dev/null || refuse "cannot find sbatch: run this on a Slurm login node"
  longest_pause=30
  # scontrol takes one cluster at a time. The local one stands in for "all".
  IFS=, read -ra clusters <<<"${SLURM_CLUSTERS:-all}"
  for cluster in "${clusters[@]}"; do
    [[ $cluster != all ]] || cluster=''
    config=$(env -u SLURM_CLUSTERS scontrol ${cluster:+"--clusters=$cluster"} show config) ||
      fail 3 "Slurm does not answer${cluster:+ on $cluster}"
    # An index must be below MaxArraySize, and shards start at 1.
    array_size=$(sed -n 's/^MaxArraySize *= *//p' <<<"$config")
    ((shards < ${array_size:-1001})) ||
      refuse "${cluster:-this cluster} takes at most $((${array_size:-1001} - 1)) shards"
    # Slurm forgets how a task ended after MinJobAge seconds, unless that is 0. We must look sooner.
    record_age=$(sed -n 's/^MinJobAge *= *\([0-9]*\).*/\1/p' <<<"$config")
    longest_pause=$((record_age > 0 && record_age < 2 * longest_pause ? (record_age + 1) / 2 : longest_pause))
  done
}

# Prints the exit code of a count that checks its options against a checkpoint, and stops there.
#
# The checkpoint is a read-only copy, so the count fails at its first save, with exit code 3, and does no work on the
# login node. Too little memory is exit code 3 as well. A mistake in the options is 1 or 2.
try_options() {
  local checkpoint=$1 shard=$2 status=0
  rm -f "$scratch/copy"
  cat "$checkpoint" >"$scratch/copy"
  chmod a-w "$scratch/copy"
  "$queens" count "$n" "${count_options[@]}" "${plan_options[@]}" --threads 1 --shard "$shard" \
    --checkpoint "$scratch/copy" >/dev/null 2>"$scratch/error" || status=$?
  echo "$status"
}

# A mistake in the options should show here, and not in every task.
check_options() {
  local status checkpoints=("$dir"/shard-*.ckpt)
  # A begun count has its own engine, which may have plans that a new count's has not. `adopt_folder` checks those.
  [[ ! -s ${checkpoints[0]} ]] || local plan_options=()
  # This node need not have the hardware that the tasks ask for, so only the spelling of those options is checked.
  "$queens" count "${node_options[@]}" --help >/dev/null
  status=$(try_options /dev/null "1/$shards")
  ((status != 1 && status != 2)) || { cat "$scratch/error" >&2 && exit "$status"; }
}

# If the folder holds a checkpoint, makes sure that it is of this count, and takes over its engine and its plan.
adopt_folder() {
  local header='^count .* engine=([a-z]+) plan=([0-9]+) .* shard=([0-9]+)/([0-9]+) ' file status message
  is_begun=false
  for file in "$dir"/shard-*.ckpt; do
    [[ -s $file && $(sed -n '2{p;q}' "$file") =~ $header ]] || continue
    local engine=${BASH_REMATCH[1]} plan=${BASH_REMATCH[2]} shard=${BASH_REMATCH[3]} of=${BASH_REMATCH[4]}
    ((of == shards)) || refuse "$dir holds a count in $of shards: give --shards $of, or another --dir"
    status=$(try_options "$file" "$shard/$shards")
    message=$(<"$scratch/error")
    message=${message//"$scratch/copy"/"$file"}
    ((status == 0 || status == 3)) || refuse "$dir holds another count: ${message#error: }"
    # Exit code 3 could also come before the comparison. If it does, a wrong shard is not refused either.
    (($(try_options "$file" "$shard/$((shards + 1))") == 2)) || fail 3 "cannot check $file: ${message#error: }"
    plan_options=(--engine "$engine" --plan "$plan")
    is_begun=true
    return
  done
}

# Prints the count and ends, if every shard is finished. Otherwise sets `missing` to the others, as --array takes them.
merge_or_find_missing() {
  local report status=0
  missing=1-$shards
  $is_begun || return 0
  report=$("$queens" merge --format json "$dir" 2>"$scratch/error") || status=$?
  if ((status == 3)); then
    # Login nodes often limit threads and memory.
    status=0
    report=$("$queens" merge --format json --threads 1 "$dir" 2>"$scratch/error") || status=$?
  fi
  if [[ $report =~ \"missing\":\"([^\"]+)\" ]]; then
    missing=${BASH_REMATCH[1]}
    return
  fi
  cat "$scratch/error" >&2
  [[ $status == 0 && $report =~ \"solutions\":\"([0-9]+)\" ]] || exit $((status ? status : 3))
  echo "${BASH_REMATCH[1]}"
  exit
}

# Prints "JOB TASK STATE" for each task of this folder that Slurm remembers. Their script and their logs lie in the folder.
list_tasks() {
  local queue
  until queue=$(squeue --all --array --noheader --states=all --user="$(id -u)" \
    --Format='ArrayJobID: ,ArrayTaskID: ,State: ,Command: ,StdOut:'); do
    echo "warning: squeue failed; asking again in $longest_pause s" >&2
    sleep "$longest_pause"
  done
  { grep -F -e " $dir/logs/" -e " ${dir//%/%%}/logs/" <<<"$queue" || true; } | cut -d ' ' -f 1-3
}

# Of the tasks on stdin, keeps those that have not ended.
only_live() {
  grep -Ev ' (BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$|^$' || true
}

# The jobs that the tasks on stdin belong to.
job_ids() {
  cut -d ' ' -f 1 | sort -u
}

# The tasks of `jobs`.
own_tasks() {
  list_tasks | { grep -E "^(${jobs//$'\n'/|}) " || true; }
}

# Submits the missing shards, and sets `jobs` to the new array.
submit() {
  local earlier reply cluster status=0
  # The arguments reach the task as data, so no path or option is ever read as shell code.
  cat >"$dir/logs/task.sh" <<'TASK'
#!/bin/sh
queens=$1 dir=$2 shards=$3
shift 3
exec "$queens" count "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --checkpoint "$dir/shard-$SLURM_ARRAY_TASK_ID.ckpt"
TASK
  earlier=$(list_tasks | job_ids)
  # Slurm sets this variable only with --cpus-per-task. So inside a job, the tasks would inherit that job's number.
  reply=$(env -u SLURM_CPUS_PER_TASK \
    sbatch --parsable --requeue --job-name="queens-$n" --output="${dir//%/%%}/logs/%A-%a.log" \
    "${sbatch_options[@]}" --array="$missing${throttle:+%$throttle}" "$dir/logs/task.sh" "$queens" "$dir" "$shards" \
    "$n" "${count_options[@]}" "${plan_options[@]}" "${node_options[@]}") || status=$?
  # The last line is JOB or JOB;CLUSTER. It counts for more than the exit code, which with --wait is the tasks'.
  if [[ ${reply##*$'\n'} =~ ^([0-9]+)(;(.+))?$ ]]; then
    jobs=${BASH_REMATCH[1]}
    cluster=${BASH_REMATCH[3]}
    # A list of clusters stays whole, because the next round may go to another of them.
    [[ -z $cluster || ,${SLURM_CLUSTERS:-}, == *,@(all|"$cluster"),* ]] || export SLURM_CLUSTERS=$cluster
  else
    # With --quiet, sbatch names no job.
    jobs=$(list_tasks | job_ids | comm -23 - <(echo "$earlier"))
    [[ -n $jobs ]] || ((status == 0)) || fail 3 "sbatch refused the job"
  fi
  # An array that cannot be seen would look finished, and be submitted again.
  [[ -n $jobs && -n $(own_tasks) ]] || fail 3 "sbatch accepted the job${jobs:+ $jobs}, but squeue does not show it. \
It may be running: let it end before you run this again"
  echo "Submitted job $jobs" >&2
}

# Waits until every task of `jobs` has ended, and sets `is_cancelled` if someone cancelled one.
follow() {
  local pause=1 tasks waiting=''
  while true; do
    tasks=$(own_tasks)
    # A task that is cancelled before it starts can leave the queue with no record.
    if [[ $tasks == *CANCELLED* || -n $(comm -23 <(echo -n "$waiting") <(cut -d ' ' -f 1,2 <<<"$tasks" | sort)) ]]; then
      is_cancelled=true
    fi
    [[ -n $(only_live <<<"$tasks") ]] || return 0
    waiting=$(sed -n 's/ PENDING$//p' <<<"$tasks" | sort)
    sleep "$pause"
    pause=$((pause < longest_pause ? pause + 1 : pause))
  done
}

read_arguments "$@"
queens=$(command -v "${QUEENS:-queens}") || refuse "cannot find ${QUEENS:-queens}: install it, or set QUEENS"
queens=$(realpath "$queens")
read_cluster_limits
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
check_options
mkdir -p "$dir/logs"
dir=$(realpath "$dir")

round=0 is_cancelled=false
while true; do
  {
    # Two copies of this script must not both find the queue empty and submit. Some file systems have no locks.
    flock 9 2>/dev/null || true
    jobs=$(list_tasks | only_live | job_ids)
    adopt_folder
    if [[ -n $jobs ]]; then
      echo "Job ${jobs//$'\n'/, } is already counting in $dir; waiting for it" >&2
    else
      merge_or_find_missing
      unfinished="shards $missing of $shards are unfinished. The same command goes on from there"
      ! $is_cancelled || fail 1 "the job was cancelled, and $unfinished"
      ((++round <= rounds)) || fail 1 "after round $rounds, $unfinished; the tasks' logs are in $dir/logs"
      echo "Round $round: shards $missing of $shards" >&2
      submit
    fi
  } 9>>"$dir/logs/lock"
  follow
done
