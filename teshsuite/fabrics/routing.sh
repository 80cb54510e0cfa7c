# shellcheck shell=bash
# requires: jq
# What oversubscription and routing cost, against hand calculations.
source "$SRC/teshsuite/fabrics/helpers.sh"

for platform in "" --platform=cpu-infiniband; do
    full=$(timed alltoall pair 64 1MiB "$TREE" $platform)
    half=$(timed alltoall pair 64 1MiB "$TREE fabric/oversubscription:2:1" $platform)
    holds "2:1 slows a pairwise alltoall" "$half >= 1.7 * $full"
    full=$(timed allreduce ring 64 256MiB "$TREE" $platform)
    half=$(timed allreduce ring 64 256MiB "$TREE fabric/oversubscription:2:1" $platform)
    holds "2:1 hardly slows a ring" "$half >= $full && $half < 1.02 * $full"
done

# Of the 63 steps, 7 stay on a leaf and take 1 us of latency. In the others, 8 hosts share the uplinks.
for case in 1:1 2:2 4:4 1.6:1.6; do
    close "adaptive routing at ${case%:*}:1" \
        "$(timed alltoall pair 64 "$MILLISECOND" "$TREE fabric/routing:adaptive fabric/oversubscription:${case%:*}")" \
        "$(awk "BEGIN { print 7 * 1001 + 56 * (2 + 1000 * ${case#*:}) }")" 1e-5
done
static=$(timed alltoall pair 64 1MiB "$TREE")
hashed=$(timed alltoall pair 64 1MiB "$TREE fabric/routing:ecmp")
holds "hashes collide" "$hashed > 1.5 * $static && $hashed < 5 * $static"
same "the same seed" "$(timed alltoall pair 64 1MiB "$TREE fabric/routing:ecmp fabric/seed:1")" "$hashed"
other=$(timed alltoall pair 64 1MiB "$TREE fabric/routing:ecmp fabric/seed:2")
holds "another seed" "$other != $hashed"
same "--seed" "$(timed alltoall pair 64 1MiB "$TREE fabric/routing:ecmp" --seed 2)" "$other"

# On 256 ports of 8-port switches, a route has up to four levels.
deep='fabric/kind:fat-tree fabric/radix:8'
same "a deep tree that does not block" "$(timed allreduce rdb 256 1MiB "$deep fabric/routing:adaptive")" \
    "$(timed allreduce rdb 256 1MiB "$deep")"

# 4 groups of 16 hosts, with 5 cables between each two. In the last 2 of 6 steps, a whole group sends to one other.
fly='fabric/kind:dragonfly fabric/radix:16'
close "a dragonfly's minimal routes" "$(timed allreduce rdb 64 "$MILLISECOND" "$fly")" $((4000 + 2 * 16000 / 5)) 0.005
close "its pooled cables" "$(timed allreduce rdb 64 "$MILLISECOND" "$fly fabric/routing:adaptive")" \
    $((4000 + 2 * 16000 / 15)) 0.03
holds "its hashed ones" "$(timed allreduce rdb 64 "$MILLISECOND" "$fly fabric/routing:ecmp") > 10500"

for kind in fat-tree dragonfly torus; do
    close "a $kind under SimGrid's solver" "$(timed alltoall pair 24 64KiB "fabric/kind:$kind" --engine simgrid)" \
        "$(timed alltoall pair 24 64KiB "fabric/kind:$kind")" 1e-3
    same "a large $kind" "$(collsim platform show dgx-h100 --json --cfg="fabric/kind:$kind fabric/nodes:8192" | jq .nodes)" 8192
done

refused 'fabric/routing: a torus has no parallel links' 'fabric/kind:torus fabric/routing:adaptive'
refused 'fabric/routing needs the native engine' fabric/routing:ecmp --engine simgrid
refused "unknown fabric/routing 'spray'; the valid ones are static ecmp adaptive" fabric/routing:spray
collsim platform expand a100x4 -o expanded.xml 2>errors.txt
refused "fabric/routing: the routes of expanded.xml are SimGrid's" fabric/routing:ecmp --platform expanded.xml
echo "<platform version='4.1'><cluster id='c' prefix='n' suffix='' radical='0-3' speed='1f' bw='1GBps' lat='1us'
      topology='TORUS' topo_parameters='2,2'/></platform>" >torus.xml
fails_with 2 'no route from n0 to itself' -- collsim bench barrier --np 4 --ppn 2 --platform torus.xml
timed barrier default 8 0 "$TREE fabric/oversubscription:4" >output.txt
said 'oversubscription is 1:1, not 4:1'
