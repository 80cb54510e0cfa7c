# shellcheck shell=bash
# requires: jq
# A slow link, a slow rank and a second job, against hand calculations, in bench, replays and programs.
source "$SRC/teshsuite/fabrics/helpers.sh"
smpicc -o pattern "$SRC/teshsuite/programs/pattern.c"

pair=(bcast binomial_tree 2 "$MILLISECOND")
close "a slow cable" "$(timed "${pair[@]}" what-if/slow-link:node-1)" 2001 1e-9
close "one direction" "$(timed "${pair[@]}" 'what-if/slow-link:node-0/up what-if/link-slowdown:10')" 10001 1e-9
close "the other" "$(timed "${pair[@]}" what-if/slow-link:node-0/down)" 1001 1e-9
close "one that is drawn" "$(timed "${pair[@]}" 'what-if/slow-link:random fabric/nodes:1000')" 2001 1e-9
# Static routing leaves one of 8 flows on the slow uplink, and adaptive routing spreads them over 7.5 cables.
swap=(allreduce rdb 16 "$MILLISECOND")
close "a slow uplink" "$(timed "${swap[@]}" "$TREE what-if/slow-link:uplink")" 5005 1e-6
close "in a pool" "$(timed "${swap[@]}" "$TREE what-if/slow-link:uplink fabric/routing:adaptive")" 4071.667 1e-6
for seed in 1 2 3 4 5 6; do
    timed "${swap[@]}" "$TREE what-if/slow-link:random fabric/seed:$seed" >output.txt
    grep -m 1 'what if the link' errors.txt
done | sort -u >links.txt
holds "seeds draw different links" "$(wc -l <links.txt) >= 4"
for class in nvlink pcie nic; do
    same "a slow $class link" "$(explained '.busiest_links[0].class' alltoall pair 16 16MiB \
        "what-if/slow-link:$class what-if/link-slowdown:100" --platform dgx-h100 --buffers gpu)" $class
done

overheads='smpi/os:0:1e-5:0 smpi/ois:0:1e-5:0'
close "a slow root" "$(timed bcast binomial_tree 2 4 "$overheads what-if/slow-rank:0 what-if/rank-slowdown:3")" 31 1e-4
close "a slow leaf" "$(timed bcast binomial_tree 2 4 "$overheads what-if/slow-rank:1")" 11 1e-3
printf '%s\n' '0 compute 2e6' '0 send 1 0 0 6' '1 recv 0 0 0 6' '1 compute 1e6' >trace.txt
close "in a replay" "$(simulated -replay trace.txt --cfg="$overheads what-if/slow-rank:0")" 5021e-6 1e-6
close "its other rank" "$(simulated -replay trace.txt --cfg="$overheads what-if/slow-rank:1")" 4011e-6 1e-6

# At 8:1 a leaf has one uplink. Nodes 12 to 15 of the second job share their leaf with the ranks 8 to 11.
thin="$TREE fabric/oversubscription:8 fabric/nodes:24"
alone=$(timed allreduce ring 12 64MiB "$thin")
shared=$(timed allreduce ring 12 64MiB "$thin what-if/second-job:5")
close "a ring that shares its uplink with one flow" "$shared" "$(jq -n "2 * $alone")" 0.01
same "a second job on a leaf of its own" "$(timed allreduce ring 16 64MiB "$thin what-if/second-job:8")" \
    "$(timed allreduce ring 16 64MiB "$thin")"
close "a growing platform" "$(timed "${pair[@]}" what-if/second-job:30)" 1001 1e-9

all="$thin fabric/routing:ecmp fabric/placement:random what-if/second-job:8 what-if/slow-link:random fabric/seed:7"
all+=" what-if/slow-rank:random $overheads smpi/alltoall:pair"
expected=$(timed alltoall pair 12 100000 "$all")
close "a program under all of them" "$(simulated -np 12 "$EXACT" --cfg="$all" -trace-ti ./pattern alltoall 100000 1)" \
    "${expected}e-6" 1e-3
close "its replay" "$(simulated -replay smpi_simgrid.txt --cfg="$all")" "${expected}e-6" 1e-3
printf '%s\n' '0 recv 1 0 1' '1 recv 0 0 1' '0 send 1 0 1' '1 send 0 0 1' >stuck.txt
fails_with 3 'deadlock at 0.000000000 s' -- smpirun -replay stuck.txt --cfg=what-if/second-job:2

refused 'what-if/slow-rank: 4 is not one of 4 ranks' what-if/slow-rank:4
refused 'what-if/link-slowdown: it is from 1' 'what-if/slow-link:random what-if/link-slowdown:0.5'
refused 'what-if/rank-slowdown: it needs what-if/slow-rank' what-if/rank-slowdown:3
refused 'no link of that name \(one is node-.*valid ones are nic uplink' what-if/slow-link:node-9
refused 'no route between the ranks has a link of class uplink' what-if/slow-link:uplink
refused 'what-if/second-job: 61 of the 64 nodes' what-if/second-job:61 --platform fat-tree-64
refused 'what-if/second-job: it takes two nodes' what-if/second-job:1
refused 'what-if/slow-link needs the native engine' what-if/slow-link:random --engine simgrid
