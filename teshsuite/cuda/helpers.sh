# shellcheck shell=bash
# shellcheck source=teshsuite/helpers.sh
. "$SRC/teshsuite/helpers.sh"

export HERE=$SRC/teshsuite/cuda

# on_round ARGUMENT...: smpirun on round.xml, which leaves a real GPU alone unless an argument says otherwise.
on_round() {
    timeout 60 smpirun -platform "$HERE/round.xml" "$EXACT" --cfg=smpi/wtime:0 --cfg=smpi/cuda-runtime:none "$@"
}

need_toolkit() {
    [ -e "$BUILD/lib/collsim/cuda-kernels.so" ] || skip "built without CUDA"
}
