# shellcheck shell=bash
# collsim bench --buffers gpu, against sums of the figures in round.xml.
# shellcheck source=teshsuite/cuda/helpers.sh
. "$SRC/teshsuite/cuda/helpers.sh"

# time_of COLLECTIVE ALGORITHM ARGUMENT...: whole microseconds for 10 MB on the two GPUs of a node.
time_of() {
    printf %.0f "$(bench_us "$1" --algorithm "$2" --platform "$HERE/round.xml" --np 2 --bytes 10MB "${@:3}")"
}
STAGED=(--buffers gpu --cfg=smpi/gpu-transfer:staged)

same "an exchange between hosts" "$(time_of allreduce rdb --buffers host)" 1000
same "an exchange between GPUs" "$(time_of allreduce rdb --buffers gpu)" 100
same "an exchange between nodes" "$(time_of allreduce rdb --buffers gpu --ppn 1)" 2000
same "three copies round an exchange" "$(time_of allreduce rdb "${STAGED[@]}")" 4000
same "a staged message" "$(time_of bcast binomial_tree "${STAGED[@]}")" 2500

# Staging adds to the time on the hosts: the input, and the result both ways.
for case in scan:3000 exscan:3000 reduce_scatter_block:4000; do
    collective=${case%:*}
    same "staging of $collective" \
        "$(($(time_of "$collective" default "${STAGED[@]}") - $(time_of "$collective" default)))" "${case#*:}"
done

gpus=(allreduce --platform dgx-h100 --np 16 --bytes 16MiB --buffers gpu)
same "automatic on GPUs" "$(bench_us "${gpus[@]}" --algorithm automatic)" \
    "$(collsim bench "${gpus[@]}" --algorithm all --csv | awk -F, 'NR > 1 { print $(NF - 3) }' | sort -g | sed -n 1p)"

fails_with 2 'has none' -- collsim bench bcast --np 2 --bytes 8 --buffers gpu
fails_with 2 "unknown --buffers 'cuda'" -- collsim bench bcast --np 2 --bytes 8 --buffers cuda
