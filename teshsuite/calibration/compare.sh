# shellcheck shell=bash
# requires: gnuplot
# compare times each row as its benchmark does.
. "$SRC/teshsuite/helpers.sh"
cp "$SRC/teshsuite/calibration/cluster.xml" .

# predicted PLATFORM NxK ROW [OPTION]...
predicted() {
    printf 'benchmark,buffers,operation,bytes,time_us\n%s,1\n' "$3" >row.csv
    collsim compare --platform "$1" --measured "$2:row.csv" --csv "${@:4}" | awk -F, 'NR == 2 { print $5 }'
}
mean_of_bench() {
    collsim bench "$@" --csv | awk -F, 'NR == 2 { print $7 }'
}

# With its envelope of 16 bytes, the message takes 100 us at 1 GB/s, and 10 us in a host.
close "latency" "$(predicted cluster.xml 4x4 osu,host,latency,99984)" 102 0.001
close "latency in one node" "$(predicted cluster.xml 1x2 osu,host,latency,99984)" 10.1 0.001
close "a stream" "$(predicted cluster.xml 2x1 osu,host,bw_per_msg,99984)" 100.0628 0.0001
close "two streams" "$(predicted cluster.xml 2x1 osu,host,bibw_per_msg,99984)" 50.0156 0.0001
# Two ranks exchange a block each. A reduce-scatter's size counts both blocks.
close "alltoall" "$(predicted cluster.xml 2x1 osu,host,alltoall,99984)" 102 0.001
close "reduce_scatter" "$(predicted cluster.xml 2x1 imb,host,reduce_scatter,199968 --cfg=smpi/reduce_scatter:ring)" \
    102 0.001

for collective in allgather:131072 reduce_scatter:131072 alltoall:131072 allreduce:1048576; do
    close "nccl-tests' $collective" "$(predicted dgx-a100 1x8 "nccl-tests,gpu,${collective%:*},1048576")" \
        "$(mean_of_bench "${collective%:*}" --platform dgx-a100 --np 8 --bytes "${collective#*:}" --buffers gpu \
            --algorithm nccl --iterations 20)" 0.01
done
close "a named algorithm" "$(predicted dgx-a100 1x8 nccl-tests,gpu,allreduce,1048576 --cfg=smpi/allreduce:rdb)" \
    "$(mean_of_bench allreduce --platform dgx-a100 --np 8 --bytes 1MiB --buffers gpu --algorithm rdb)" 0.01

# Errors of +100%, 0 and -50%.
printf '%s\n' benchmark,buffers,operation,bytes,time_us osu,host,latency,99984,{51,102,204} >three.csv
same "the summary" "$(collsim compare --platform cluster.xml --measured 2x1:three.csv --summary --csv | tail -n 1)" \
    three.csv,2x1,all,predicted,3,50.0,50.0,100.0
collsim compare --platform cluster.xml --measured 2x1:three.csv --chart chart.svg >table.txt
grep -qE '^ *99984 +204.000 +102.000 +-50.0 ' table.txt || fail "the table lacks a row: $(cat table.txt)"
grep -q predicted chart.svg || fail "the chart has no legend"

fails_with 2 "run on 17 nodes, and cluster.xml has only 16" -- collsim compare --platform cluster.xml --measured 17x1:three.csv
fails_with 2 "has none" -- collsim compare --platform cluster.xml --measured 2x1:row.csv
fails_with 2 "--platform is required" -- collsim compare --measured 2x1:three.csv

# A huge all-to-all is interpolated. Pairwise steps are linear in the size, so that is exact here.
sed 's/0-15/0-512/' cluster.xml >large.xml
printf '%s\n' benchmark,buffers,operation,bytes,time_us osu,host,alltoall,{984,99984,499984,999984},1 >huge.csv
collsim compare --platform large.xml --measured 513x1:huge.csv --cfg=smpi/alltoall:ring >table.txt 2>notes.txt
close "an interpolated time" "$(awk '$1 == 499984 && /interpolated/ { print $3 }' table.txt)" $((512 * 502)) 0.001
grep -q -e --every-size notes.txt || fail "no note: $(cat notes.txt)"

# A pair between nodes stays between nodes, however the ranks are placed.
printf 'benchmark,buffers,operation,bytes,time_us\nosu,host,latency,8,2\n' >pair.csv
pair=(collsim compare --platform cpu-infiniband --measured 2x4:pair.csv --csv)
same "a pair in cyclic placement" "$("${pair[@]}" --cfg=fabric/placement:cyclic 2>log.txt)" "$("${pair[@]}" 2>log.txt)"
printf '# OSU MPI Latency Test\n8 1.5\n1,024 3.0\n' >grouped.txt
fails_with 0 'grouped.txt:3: the row is left out' -- collsim compare --platform cpu-infiniband --measured 2x1:grouped.txt

# Each run is predicted in a process of its own, and all get what came through a pipe.
two=(--measured 2x1:pair.csv --measured 2x4:pair.csv --csv)
same "inputs from pipes" \
    "$(collsim compare --platform <(cat "$SRC/platforms/cpu-infiniband.xml") --hostfile <(echo 'node-[0-1]') "${two[@]}" 2>log.txt)" \
    "$(collsim compare --platform cpu-infiniband "${two[@]}" 2>log.txt)"
