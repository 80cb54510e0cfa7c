# shellcheck shell=bash
# Measurements that the simulator makes up, for the tests of calibrate.

# synthesise BENCHMARK BUFFERS NxK OPERATIONS SIZES SEED COMPARE_OPTION...
# Prints CSV with Gaussian noise of 2%, in which one row in 20 takes three times as long.
synthesise() {
    local operation size
    {
        echo benchmark,buffers,operation,bytes,time_us
        for operation in $4; do
            for size in $5; do echo "$1,$2,$operation,$size,1"; done
        done
    } >wanted.csv
    collsim compare --measured "$3:wanted.csv" --csv "${@:7}" 2>/dev/null | awk -F, -v kind="$1,$2" -v state="$6" '
        function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
        NR == 1 { print "benchmark,buffers,operation,bytes,time_us"; for (i = 0; i < 5; i++) uniform(); next }
        {
            noise = 0.02 * sqrt(-2 * log(uniform())) * cos(6.283185 * uniform())
            printf "%s,%s,%s,%.6g\n", kind, $2, $3, $5 * (1 + noise) * (NR % 20 == 7 ? 3 : 1)
        }'
}

powers_of_two() {
    awk -v from="$1" -v to="$2" 'BEGIN { for (i = from; i <= to; i++) printf "%.0f ", 2 ^ i }'
}

# setting FILE KEY
setting() {
    sed -n "s|.*<prop id=\"collsim/$2\" value=\"\([^\"]*\)\".*|\1|p" "$1"
}
