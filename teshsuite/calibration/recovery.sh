# shellcheck shell=bash
# Parameters come back within 5% from noisy measurements with outliers. SEED changes the noise.
. "$SRC/teshsuite/helpers.sh"
. "$SRC/teshsuite/calibration/synthetic.sh"
cp "$SRC/teshsuite/calibration/cluster.xml" .
seed=${SEED:-1}

recovered() {
    local truth value
    for truth in "${@:2}"; do
        value=$(setting "$1" "${truth%:*}")
        echo "$truth came back as $value"
        close "${truth%:*}" "$value" "${truth#*:}" 0.05
    done
}

# A plain cluster whose file has the wrong links, and no overhead or cost of reductions.
sed 's/bw="1GBps" lat="1us"/bw="3.5GBps" lat="1.7us"/' cluster.xml >real.xml
real=(--platform real.xml --cfg=smpi/reduce-rate:2e9 --cfg=smpi/{os,ois,or}:0:4e-7:0)
synthesise osu host 8x1 "latency bw_per_msg allreduce alltoall" "$(powers_of_two 2 22)" "$seed" "${real[@]}" >mpi.csv
collsim calibrate --platform cluster.xml --measured 8x1:mpi.csv -o fitted.xml
recovered fitted.xml network/nic/bandwidth-factor:3.5 network/nic/latency-factor:1.7 smpi/reduce-rate:2e9
close "the overhead" "$(setting fitted.xml smpi/os | cut -d: -f2)" 4e-7 0.05

# It then predicts a run of another size.
for platform in "--platform fitted.xml" "${real[*]}"; do
    # shellcheck disable=SC2086
    bench_us allgather --np 16 --bytes 4KiB $platform
done >times.txt
close "a prediction" "$(head -n 1 times.txt)" "$(tail -n 1 times.txt)" 0.05

# NCCL in a node.
truths=(nccl/launch:9e-6 nccl/ll-hop:1.3e-6 nccl/link-efficiency:0.55)
for gpus in 2 8; do
    synthesise nccl-tests gpu "1x$gpus" "allreduce allgather reduce_scatter" "$(powers_of_two 9 31)" "$seed$gpus" \
        --platform dgx-a100 "${truths[@]/#/--cfg=}" >"nccl$gpus.csv"
done
collsim calibrate --platform dgx-a100 --measured 1x2:nccl2.csv --measured 1x8:nccl8.csv -o gpus.xml
recovered gpus.xml "${truths[@]}"
