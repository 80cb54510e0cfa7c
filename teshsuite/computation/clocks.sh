# shellcheck shell=bash
# The C library's clocks, sleeps and deadlines follow simulated time, and threads are counted once.
source "$SRC/teshsuite/helpers.sh"

smpicc -O2 "$SRC/teshsuite/computation/clocks.c" -o clocks
smpicc -O2 -D_FORTIFY_SOURCE=2 "$SRC/teshsuite/computation/clocks.c" -o fortified
smpicxx -O1 -fopenmp "$SRC/teshsuite/computation/chrono.cpp" -o chrono

# play RANKS SCENE [OPTION]...
play() {
    timeout 60 smpirun -np "$1" -platform "$SRC/teshsuite/computation/fast.xml" "${@:3}" "${PROGRAM:-./clocks}" "$2" | sort | xargs
}

same "sleeps" "$(play 1 sleeps "$EXACT")" "123456.000 123456.000 123456.000 123456.000 123456.000 1 Invalid argument"
same "a real sleep" "$(play 1 short "$EXACT" --cfg=smpi/libc-clocks:no)" "0.000 1"
same "a child's sleep" "$(play 1 fork "$EXACT")" "0.000 1"
same "timed waits" "$(play 1 deadlines "$EXACT")" "10 86400.100 1"
same "fortified polls" "$(PROGRAM=./fortified play 1 idle "$EXACT")" "0 0.015"
same "C++ and OpenMP" "$(PROGRAM=./chrono play 1 - "$EXACT")" "2 3600.020 3600.020 3600.020"
same "polling a clock" "$(play 1 polling "$EXACT")" "10.00 1"
same "polling a free clock" "$(play 1 polling "$EXACT" --cfg=smpi/wtime:0 | cut -d' ' -f2)" "1"
same "polling with computation" "$(play 1 polling)" "10.00 1"
same "the first look after 5 s" "$(play 2 rendezvous "$EXACT")" "5.100"
same "short polls until 40 us" "$(play 2 polls "$EXACT")" 6
same "lines in order of sleep" "$(timeout 60 smpirun -np 12 "$EXACT" ./clocks staggered | xargs)" "$(seq 11 -1 0 | xargs)"
same "host names" "$(play 2 names)" "n0 n0 n0 -1 n1 n1 n1 -1"
same "fortified host names" "$(PROGRAM=./fortified play 1 names)" "n0 n0 n0 -1"
same "time under watchers" "$(play 1 watchers "$EXACT")" "1000 0"

# CPU time, so the load of the machine does not count.
close "the computation of threads" "$(play 1 turns)" 0.4 0.1
close "scaled computation" "$(play 1 turns --cfg=smpi/compute-scale:3)" 1.2 0.1
same "short work" "$(play 1 sparse)" "1 1"

# What follows measures the cost of our own calls, which sanitizers multiply.
[ -z "${SANITIZED:-}" ] || exit 0

# A disturbance too long to be filtered spoils one round, so the median must hold in every run and the mean in one.
for ranks in 2 16; do
    read -r exact _ <<<"$(play "$ranks" bare "$EXACT")"
    for _ in 1 2 3 4 5; do
        play "$ranks" bare
    done | sort -g >times.txt
    close "the mean time of bare calls" "$(awk 'NR == 1 { print $1 }' times.txt)" "$exact" 0.01
    close "the worst median of bare calls" "$(cut -d' ' -f2 times.txt | sort -g | tail -1)" "$exact" 0.01
done
