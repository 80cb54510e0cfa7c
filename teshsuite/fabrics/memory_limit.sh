# shellcheck shell=bash
# requires: no-sanitizers
# Algorithms that open P squared transfers after their first round stop with an error, and earlier rows are kept.
source "$SRC/teshsuite/fabrics/helpers.sh"

ulimit -v 1000000
for choice in allreduce:rab1 alltoall:pair_rma allgather:ompi_sparbit; do
    fails_with 1 "${choice#*:}.*transfers are open.*ulimit -v of 1.0 GiB; take fewer ranks" -- \
        collsim bench "${choice%:*}" --np 4,8192 --bytes 32KiB --algorithm "${choice#*:}" --csv
    grep -q "^${choice/:/,},.*,4,32768," output.txt || fail "the row of four ranks is lost"
done
