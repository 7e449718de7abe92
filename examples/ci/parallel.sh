#!/bin/bash
# Usage: parallel.sh OUT SHARDS [ARGUMENTS OF opcts run...]
# Runs the shards through GNU parallel and merges them. Run it again to finish an interrupted run.
# For several machines that share OUT, set PARALLEL='--sshlogin rig1,rig2 --jobs 1 --workdir .'.
set -euo pipefail
out=$1 shards=$2
shift 2
baseline=()
[[ -z ${BASELINE:-} ]] || baseline=(--baseline "$BASELINE")

# Exit code 1 is left to merge, which sees every shard's failures together.
# shellcheck disable=SC2016
seq "$shards" | parallel --quote sh -c '"$@" || test $? -eq 1' sh \
  opcts run "$@" "${baseline[@]}" --shard "{}/$shards" --out "$out/shard-{}" --resume || exit 2
rm -rf "$out/merged"
opcts merge "$out"/shard-* "${baseline[@]}" --out "$out/merged"
