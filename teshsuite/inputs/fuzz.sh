#!/usr/bin/env bash
# fuzz.sh FUZZER short|SECONDS [TARGET]...
# A short run starts from the seeds alone, with a fixed seed and count. A timed run keeps its corpus beside FUZZER.
set -u
fuzzer=$(realpath "$1")
length=$2
shift 2
seeds=$(realpath "$(dirname "$0")/seeds")
kept=$(dirname "$fuzzer")
[ $# -gt 0 ] || mapfile -t targets < <(ls "$seeds")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
exec </dev/null # an input may name the file -
export G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=malloc_context_size=8

status=0
for target in "${@:-${targets[@]}}"; do
    if [ "$length" = short ]; then
        corpus=$scratch/corpus-$target options=(-seed=1 -runs=3000)
        # Loading a topology is slow.
        [ "$target" != hwloc ] || options=(-seed=1 -runs=500)
    else
        corpus=$kept/corpus-$target options=(-max_total_time="$length")
    fi
    mkdir -p "$corpus"
    if FUZZ_TARGET=$target "$fuzzer" "${options[@]}" -timeout=20 -max_len=8192 -len_control=0 -close_fd_mask=2 \
        -artifact_prefix="$kept/$target-" "$corpus" "$seeds/$target" >"$kept/$target.log" 2>&1; then
        echo "PASS: fuzz $target: $(tail -n 1 "$kept/$target.log")"
    else
        grep -v '^#[0-9]' "$kept/$target.log" | tail -n 80
        echo "FAIL: fuzz $target"
        status=1
    fi
done
exit $status
