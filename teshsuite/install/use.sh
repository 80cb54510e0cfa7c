# shellcheck shell=bash
# use.sh BIN PREFIX LIBDIR: what a user does with an installation.
source helpers.sh
PATH=$1:$PATH prefix=$2 libdir=$3
examples=$prefix/share/doc/collsim/examples
[ "$(id -u)" != 0 ] || fail "this must run without privileges"

sh "$examples/demo.sh" | tee demo.txt
same "the demo's runs of a program" "$(grep -c '64 KiB: ' demo.txt)" 3
same "the demo's rows of bench" "$(grep -cE '^ *alltoall ' demo.txt)" 9

cat >study.ini <<'INI'
[study]
platform = dgx-h100
collective = allreduce
nodes = 2, 4
algorithms = rdb, ring
sizes = 1KiB, 1MiB
INI
collsim plan study.ini -o results
same "the study's points" "$(sed 1d results/results.csv | wc -l)" 8
grep -q '<svg' results/report.html || fail "the report has no chart"
[ -s "$examples/studies/allreduce.ini" ] || fail "the example studies are missing"

# pkg-config quotes for the shell.
flags=()
eval "flags=($(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --define-prefix --cflags collsim))"
cc -shared -fPIC "${flags[@]}" -o ring.so "$examples/two_way_ring.c"
collsim verify allgather --plugin ./ring.so --algorithm two_way_ring --np 5
eval "flags=($(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --define-prefix --cflags --libs collsim))"
cc -o alltoall "$examples/alltoall.c" "${flags[@]}"
smpicc -o wrapped "$examples/alltoall.c"
for program in ./alltoall ./wrapped "$libdir/collsim/libmpi.so.12" "$libdir/collsim/libcollsim-trace.so"; do
    found=$(ldd "$program" | grep -oP 'libmpich.so.12 => \K.*(?= \()')
    [ "$found" -ef "$libdir/collsim/libmpich.so.12" ] || fail "$program has another MPI: $found"
done

# Between them these load each of our libraries, in forked ranks and in ranks behind a wrapper.
smpirun -np 2 -platform dgx-h100 -wrapper env --summary gpus.json ./alltoall 2>errors.txt
smpirun -np 2 -platform fat-tree-64 --engine simgrid --timeline timeline.json ./alltoall 2>>errors.txt
none "complaint of the loader" "$(matching -v '^smpirun: ' errors.txt)"
grep -q '"alltoall"' gpus.json || fail "the ranks did not reach the simulator"
grep -q Alltoall timeline.json || fail "the ranks were not traced"
HWLOC_SYNTHETIC='package:1 core:2 pu:1' collsim platform from-hwloc --gpus 2 --gpu-model 'NVIDIA H200' -o node.xml
grep -q 'NVIDIA H200' node.xml || fail "the table of GPU models was not read"
