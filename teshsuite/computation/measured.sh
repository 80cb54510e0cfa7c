# shellcheck shell=bash
# CPU time between calls becomes simulated time, at the scale that the settings give.
source "$SRC/teshsuite/helpers.sh"
smpicc -O1 -D_GNU_SOURCE -o compute "$SRC/teshsuite/programs/compute.c"

scale() {
    smpirun -quiet -np 1 -platform fat-tree-64 "$@" ./compute
}
close "the default scale" "$(scale)" 1 0.05
close "smpi/compute-scale" "$(scale --cfg=smpi/compute-scale:0.25)" 0.25 0.05
close "smpi/host-speed on hosts of 1Gf" "$(scale --cfg=smpi/host-speed:3Gf)" 3 0.05
same "without computation" "$(scale "$EXACT")" 0.0000
same "above the threshold only" "$(scale --cfg=smpi/cpu-threshold:100)" 0.0000

# The message takes 20 ms, so rank 0 must compute for that long before rank 1 may go on, and need not block first.
smpicc -O1 -o overlap "$SRC/teshsuite/programs/overlap.c"
timeout 60 smpirun -quiet -np 3 --cfg=network/latency-factor:20000 ./overlap | sort >times.txt
close "the message's arrival" "$(awk '$1 == 1 { print $2 }' times.txt)" 0.02 0.25
holds "rank 0 computed until then" "$(awk '$1 == 0 { print $2 }' times.txt) >= 0.02"
