# shellcheck shell=bash
# requires: gnuplot dot
# Each mistake in a study gets its file and line before anything runs, and a study reads the same however it is typed.
source "$SRC/teshsuite/studies/helpers.sh"

# refused PATTERN LINE...: the lines follow a platform on line 1.
refused() {
    local pattern=$1
    shift
    study 'platform = cpu-infiniband' "$@"
    fails_with 2 "study.ini:$pattern" -- collsim plan study.ini -o out
    [ ! -e out ] || fail "$* made a folder"
}
sound=('collective = allreduce' 'nodes = 4' 'sizes = 1KiB')

refused '5: oversubscripton: unknown key.* oversubscription' "${sound[@]}" 'oversubscripton = 2'
refused "5: nic-rate: .*'GiB'" "${sound[@]}" 'nic-rate = 200Gbps, 400GiB'
refused "6: routing: unknown fabric/routing 'best'" "${sound[@]}" 'target = 3 apples' 'routing = best'
said 'study.ini:5: target'
refused '5: .*already on line 4' "${sound[@]}" 'size = 8'
refused '5: ppn: .*twice' "${sound[@]}" 'ppn = 1:8, 4'
refused '5: seed: the value is missing' "${sound[@]}" 'seed ='
refused '5: unknown section' "${sound[@]}" '[price]' 'node = 1'
refused '5: .*belongs under \[settings\]' "${sound[@]}" 'smpi/os = 0:0:0'
refused '6: .*unknown setting' "${sound[@]}" '[settings]' 'smpi/so = 0:0:0'
refused '3: \[settings\] sets fabric/nodes too' "${sound[@]}" '[settings]' 'fabric/nodes = 8'
refused '5: .*rdbb' "${sound[@]}" 'algorithms = lr, rdbb'
refused '5: .*one workload, and line 2' "${sound[@]}" 'trace = run'
refused '5: target-size: 2KiB is not one' "${sound[@]}" 'target-size = 2KiB'
refused '5: .*newer collsim' "${sound[@]}" 'format = 2'
refused '5: there is no file hosts' "${sound[@]}" 'hostfile = hosts'
refused '5: .*neither NVLink' "${sound[@]}" 'nvlink-rate = 300GBps'
refused '5: .*has no GPUs' "${sound[@]}" 'buffers = gpu'
refused '5: .*ranks 64: 64 ranks do not fit' "${sound[@]}" 'ranks = 4, 64'
refused '6: node: .*bare number' "${sound[@]}" '[prices]' 'node = 250,000'
refused '6: .*not among the values on line 3' "${sound[@]}" '[prices nodes 8]' 'node = 1'
refused '7: .*no price for some values of nics' "${sound[@]}" 'nics = 1, 2' '[prices nics 2]' 'nic = 1'
refused '1: .*no workload' 'nodes = 4'
refused '1: .*give nodes or ranks' 'collective = barrier'
refused '2: .*needs sizes' 'collective = bcast' 'nodes = 4'
refused '2: collective: bcast is in the list twice' 'collective = bcast, Bcast'
refused '5: bcast has none of these' 'collective = allreduce, bcast' 'nodes = 4' 'sizes = 8' 'algorithms = lr'
refused '5: .*lrr' 'collective = allreduce, bcast' 'nodes = 4' 'sizes = 8' 'algorithms = lrr, flattree'
refused '3: .*4-byte elements' 'collective = bcast' 'sizes = 1:8'
refused '3: sizes does not apply to a program' 'program = ./a.out' 'sizes = 8'
refused '2: there is no program' 'program = ./a.out'
refused '4: the grid has at least [0-9]+ runs, past the limit of 50000' 'collective = bcast' 'nodes = 2:65536' \
    'sizes = 4:1TiB' 'ppn = 1:64' 'nics = 1:8' 'placement = block, cyclic, random'
refused '6: the grid has at least 80000 runs' "${sound[@]}" 'ppn = 1, 2' 'repeats = 40000' 'routing = ecmp'
refused '4: .*does not give the size of the tensor group' 'nodes = 4' '[forward]' 'tensor = allreduce 1MiB'
refused '4: .*NAME SIZE' 'nodes = 4' '[backward]' 'data = allreduce 1MiB overlapped'
refused '4: .*belongs in \[update\]' 'nodes = 4' '[forward]' 'all = barrier'
refused '2: .*nodes 6: 6 ranks are not a multiple of tensor 4' 'nodes = 4, 6' '[step]' 'tensor = 4' '[forward]' \
    'compute = 1ms'

study 'platform = cpu-infiniband' 'collective = allreduce' 'nodes = 2, 4' 'sizes = 1KiB, 1MiB' 'target = 1ms'
plan
mv out/results.csv clean.csv
printf '%s\r\n' $'\xef\xbb\xbf; From the meeting' '[Study]' '  Platform: "cpu-infiniband"' 'collective=Allreduce # sum' '' \
    $'NODES\t=\t2,4,' 'Sizes = 1 MiB , 1 KiB' 'target time = 1 ms' >study.ini
plan_with -o out --fresh
cmp clean.csv out/results.csv || fail "a study as people type it gives other results"

for example in "$SRC"/examples/studies/*.ini; do
    collsim plan "$example" --check 2>errors.txt || fail "$(cat errors.txt)"
done
