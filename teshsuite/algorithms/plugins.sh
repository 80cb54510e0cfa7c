# shellcheck shell=bash
# The headers suffice for a plug-in, every program loads one, and a bad one is refused.
source "$SRC/teshsuite/helpers.sh"

plug_in() {
    cc -shared -fPIC -I "$BUILD/include/collsim" -o "$1.so" "$2"
}

# Each installed header stands alone, and both programs export every function that they declare.
for header in "$BUILD"/include/collsim/colls/*.h; do
    cc -std=c11 -Wall -Wextra -Wconversion -pedantic -Werror -fsyntax-only -x c "$header"
done
sed -nE '/^(static|typedef|#| |\/)/d; s/.*[ *]((coll|tree)_\w+)\(.*/\1/p' "$BUILD"/include/collsim/colls/*.h >declared.txt
grep -qx tree_reduce declared.txt
for program in collsim smpirun; do
    none "function that $program does not export" \
        "$(nm -Dj --defined-only "$BUILD/bin/$program" | matching -vxFf - declared.txt)"
done

# The example, in all three programs.
plug_in example "$SRC/examples/two_way_ring.c"
collsim verify allgather --plugin example.so --algorithm two_way_ring --np 1,2,3,8,9 | grep '^ok'
collsim list allgather --plugin example.so | grep 'two_way_ring .*half way'
smpirun --plugin example.so --help-coll | grep two_way_ring
same "the example's messages" \
    "$(collsim bench allgather --plugin example.so --algorithm two_way_ring --np 8 --bytes 4 --csv | cut -d, -f3,9 | tail -1)" \
    two_way_ring,56
smpicc -O1 -o cases "$SRC/teshsuite/algorithms/cases.c"
same "the example's results" \
    "$(smpirun -np 6 --plugin example.so --cfg=smpi/allgather:two_way_ring ./cases results allgather:5:0:d 2>log | sort)" \
    "$(smpirun -np 6 ./cases results allgather:5:0:d | sort)"
grep -q "allgather ran two_way_ring" log

# refused ROW PATTERN
refused() {
    echo "#include <colls/algorithm.h>
        static void nothing(struct coll *coll, const struct coll_args *args) {}
        const struct plugin_row collsim_algorithms[] = {$1, {0}};" >bad.c
    plug_in bad bad.c
    fails_with 2 "plug-in bad.so: .*$2" -- collsim list --plugin bad.so
}
refused 'PLUGIN_ROW(COLL_BCAST, .name = "ompi_chain", .run = nothing)' "ompi_chain is taken"
refused 'PLUGIN_ROW(COLL_BCAST, .name = "a,b", .run = nothing)' "letters, digits"
refused 'PLUGIN_ROW(COLL_BCAST, .name = "mine")' "one of .run and .select"
refused 'PLUGIN_ROW(COLL_BCAST, .name = "mine", .run = nothing, .needs = TWO_RANKS)' "otherwise must name"
refused 'PLUGIN_ROW(COLL_BCAST, .name = "mine", .run = nothing, .needs = ON_GPUS, .otherwise = "ompi")' "only for NCCL"
refused 'PLUGIN_ROW(COLL_GATHERV, .name = "mine", .run = nothing, .needs = EQUAL_BLOCKS, .otherwise = "ompi")' "not every rank"
refused '{sizeof(struct plugin_row) + 8}' "rebuild it"
fails_with 2 "no such file" -- smpirun -np 1 --plugin absent.so ./cases
echo "int other;" >bad.c
plug_in bad bad.c
fails_with 2 "does not define collsim_algorithms" -- collsim list --plugin bad.so
