# shellcheck shell=bash
# The CUDA-aware example gives right results on 16 simulated GPUs, and is slower staged than direct.
# requires: jq
# shellcheck source=teshsuite/cuda/helpers.sh
. "$SRC/teshsuite/cuda/helpers.sh"

smpicc -O2 "$SRC/examples/cuda_aware.c" -lcudart -o cuda_aware
for transfer in direct staged; do
    timeout 60 smpirun -np 16 -platform dgx-h100 "$EXACT" --summary $transfer.json \
        --cfg="smpi/cuda-runtime:none smpi/reduce-on:host smpi/gpu-transfer:$transfer" ./cuda_aware | tee $transfer.txt
    grep -q '^16 GPUs: .* 0 wrong results' $transfer.txt || fail "wrong results when $transfer"
    same "where reductions ran" "$(jq '.reductions | .host > 0 and .cuda == 0' $transfer.json)" true
done
holds "staging is slower" "$(cut -d' ' -f3 staged.txt) > 1.5 * $(cut -d' ' -f3 direct.txt)"
