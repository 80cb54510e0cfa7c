# shellcheck shell=bash
# Under smpirun on GPU nodes, full or not, NCCL's rows give the results of the default ones and the times of bench.
source "$SRC/teshsuite/helpers.sh"
smpicc -O1 -o cases "$SRC/teshsuite/algorithms/cases.c"

cases=(allreduce:{1,13,70001}:0:- allreduce:13:0:{d,dn,p} {bcast,reduce}:70001:2:- {allgather,alltoall}:5003:0:-
    {allgatherv,alltoallv,reduce_scatter}:5003:0:u reduce_scatter_block:5003:0:- alltoallw:13:0:du gather:13:2:-)

# results PLATFORM RANKS [OPTION]...
results() {
    smpirun -quiet -platform "$1" -np "$2" "$EXACT" "${@:3}" ./cases results "${cases[@]}" | sort
}

for machine in "dgx-h100 5" "dgx-h100 19" "a100x4 4" "a100x4 11" "pcie-gpu 7 -ppn 3" "a100x4 6 -ppn 6"; do
    read -ra words <<<"$machine"
    results "${words[@]}" --cfg=smpi/coll-selector:default >wanted.txt
    same "the lines on $machine" "$(wc -l <wanted.txt)" $((words[1] * ${#cases[@]}))
    for settings in "" "smpi/allreduce:nccl_tree nccl/protocols:ll128" \
        "smpi/allreduce:nccl_nvls_tree smpi/allgather:nccl_nvls smpi/reduce_scatter_block:nccl_nvls"; do
        results "${words[@]}" --cfg=smpi/coll-selector:nccl ${settings:+"--cfg=$settings"} | diff wanted.txt - ||
            fail "results differ on $machine with $settings"
    done
done

for collective in allreduce allgather bcast alltoall; do
    theirs=$(smpirun -quiet -platform dgx-h100 -np 16 "$EXACT" --cfg=smpi/coll-selector:nccl ./cases times \
        "$collective:65536:0:-" | cut -d' ' -f3 | sort -g | tail -n 1)
    close "$collective in a program" "$theirs" \
        "$(bench_us "$collective" --platform dgx-h100 --np 16 --bytes 256KiB --algorithm nccl)" 0.002
done
