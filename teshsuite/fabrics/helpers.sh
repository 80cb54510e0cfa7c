# shellcheck shell=bash
source "$SRC/teshsuite/helpers.sh"

# The built-in cluster moves 12.5e9 bytes a second, over cables of 500 ns. With its envelope, this takes a millisecond.
export MILLISECOND=12499984
# Leaves with 8 hosts and 8 uplinks.
export TREE='fabric/kind:fat-tree fabric/radix:16'

# point FILTER COLLECTIVE ALGORITHM RANKS BYTES SETTINGS [OPTION]...: applies a jq filter to the one row of a bench.
point() {
    collsim bench "$2" --algorithm "$3" --np "$4" --bytes "$5" ${6:+"--cfg=$6"} "${@:7}" --json 2>errors.txt |
        jq -rc ".[0] | $1"
}

timed() {
    point .time_us "$@"
}

explained() {
    point ".explanation | $1" "${@:2}" --explain
}

# refused PATTERN SETTINGS [OPTION]...
refused() {
    fails_with 2 "$1" -- collsim bench barrier --np 4 "--cfg=$2" "${@:3}"
}
