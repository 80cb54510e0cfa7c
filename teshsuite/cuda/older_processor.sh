# shellcheck shell=bash
# The host's kernels as a processor without AVX-512 chooses them.
source "$SRC/teshsuite/helpers.sh"

GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F "$BUILD/teshsuite/cuda/host_kernels" >report.txt || fail "$(cat report.txt)"
