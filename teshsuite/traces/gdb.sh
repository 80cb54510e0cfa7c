# shellcheck shell=bash
# requires: gdb jq no-sanitizers
source "$SRC/teshsuite/traces/helpers.sh"
smpicc -g -o unusual "$SRC/teshsuite/traces/unusual.c"
if ! gdb -batch -ex run /bin/true 2>&1 | grep -q 'exited normally'; then
    echo "skipped: GDB may not trace processes here"
    exit 77
fi
printf '%s\n' 'break wildcards' run 'print rank + 40' continue |
    simulated -np 3 -gdb -wrapper-rank 2 ./unusual wildcards >/dev/null
grep -q '1 = 42$' output.txt || fail "GDB did not stop in rank 2: $(cat output.txt)"
