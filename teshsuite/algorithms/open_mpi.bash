# shellcheck shell=bash
# For the tests whose oracle is real Open MPI. Builds ./cases with it.
[[ $(ompi_info --version) == *v4.1.* ]] || skip "the oracle is Open MPI 4.1"
mpicc.openmpi -O1 -rdynamic -o cases "$SRC/teshsuite/algorithms/cases.c"

# open_mpi RANKS [OPTION]... ./cases ARGUMENT...: the sorted output of a run under the monitoring layer.
open_mpi() {
    rm -rf out
    timeout 300 mpirun.openmpi --allow-run-as-root --oversubscribe -np "$1" --mca mpi_yield_when_idle 1 \
        --mca oob_tcp_if_include lo --mca btl self,vader --mca pml ob1,monitoring --mca pml_monitoring_enable 1 \
        --mca coll_tuned_use_dynamic_rules 1 --output-filename out:nocopy "${@:2}" >&2 ||
        fail "Open MPI did not complete on $1 ranks: $(cat out/*/*/stderr)"
    cat out/*/*/stdout | sort
}
