# shellcheck shell=bash
# Platforms, hostfiles and options as people write them give the clean result, or an error that names the cause.
source "$SRC/teshsuite/helpers.sh"

bench=(collsim bench alltoall --np 4 --bytes 4KiB --csv)
cluster='<cluster id="c" prefix="n" suffix="" radical="0-11" speed="1Gf" bw="1.25GBps" lat="5us"/>'
platform() {
    printf '<platform version="4.1">\n%s\n</platform>\n' "$1" >"$2"
}
platform "$cluster" clean.xml
expected=$("${bench[@]}" --platform clean.xml)

{ printf '\xef\xbb\xbf<?xml version="1.0"?>\n<!-- bâtiment É -->\n' && cat clean.xml; } | sed 's/$/\r/' >'windows file.xml'
iconv -t UTF-16 clean.xml >wide.xml
sed 's/4.1/3/; s/speed="1Gf"/power="1E9"/; s/1.25GBps/1.25E9/; s/5us/5E-6/; s/<cluster.*/<AS id="a" routing="Full">&<\/AS>/' \
    clean.xml >version-3.xml
sed 's/1.25GBps/10 Gbps/; s/0-11/0 - 5, 6-11/' clean.xml >spaces.xml
platform "<config><prop id='network/TCP_gamma' value='4194304'/><prop id='precision/timing' value='1e-9'/></config>$cluster" keys.xml
for file in 'windows file.xml' wide.xml version-3.xml spaces.xml keys.xml; do
    same "$file" "$("${bench[@]}" --platform "$file")" "$expected"
done

platform "<config><prop id='network/model' value='CM02'/></config>$cluster" model.xml
same "the command line over <config>" "$("${bench[@]}" --platform model.xml --cfg=network/model:SMPI)" "$expected"

refused() {
    sed "$1" clean.xml >bad.xml
    shift
    fails_with 2 "$@" -- "${bench[@]}" --platform bad.xml
}
refused 's/0-11/0−11/' 'bad.xml:2: radical.*U\+2212'
refused 's/0-11/0-2000000000/' 'bad.xml:2: .*limit of [0-9]+ hosts'
refused 's/GBps/Gxps/' "bad.xml:2: bw: unknown unit 'Gxps'.* GBps"
refused 's/1.25G/1,25G/' 'bad.xml:2: bw: .*comma'
refused 's/lat=/topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,1" &/' 'radical has 12 hosts and the tree 16'
refused 's/lat=/colour="red" &/' 'bad.xml:2: .*colour'
refused 's/<cluster.*/&&/' "bad.xml:2: the id 'c' is already on line 2"
refused '3d' 'bad.xml:[0-9]+: '
refused 'd' 'bad.xml.*empty'
refused '1i <!DOCTYPE platform [<!ENTITY a "b">]>' 'entities'

hosts='<host id="a" speed="1f"/><host id="b" speed="1f"/><host id="c" speed="1f"/><host id="d" speed="1f"/>'
for routing in Full Floyd Dijkstra; do
    platform "<zone id='z' routing='$routing'>$hosts<link id='l' bandwidth='1GBps' latency='1us'/>
        <route src='a' dst='b'><link_ctn id='l'/></route></zone>" islands.xml
    for engine in native simgrid; do
        fails_with 2 '[Nn]o route from .?[a-d].? to .?[a-d]' -- "${bench[@]}" --platform islands.xml --engine $engine
    done
done

# What only SimGrid's solver can model.
echo '0.001 1e6' >slower.txt
platform "<zone id='z' routing='Full'><host id='a' speed='1f'/><host id='b' speed='1f'/>
    <link id='l' bandwidth='1GBps' latency='0' bandwidth_file='slower.txt'/>
    <route src='a' dst='b'><link_ctn id='l'/></route></zone>" profile.xml
one=(collsim bench bcast --np 2 --bytes 2MB --csv --cfg=network/model:CM02 --cfg=network/crosstraffic:no)
fails_with 2 'profiles.*profile.xml:3.*--engine simgrid' -- "${one[@]}" --platform profile.xml
# The first megabyte takes a millisecond, and the second a second.
close "a profile" "$(bench_us "${one[@]:2}" --platform profile.xml --engine simgrid)" 1001016 0.001
fails_with 2 'ns-3.*--engine simgrid' -- "${bench[@]}" --cfg=network/model:ns-3
platform "<zone id='z' routing='Wifi'>$hosts<link id='l' bandwidth='54Mbps,36Mbps' latency='0' sharing_policy='WIFI'/></zone>" wifi.xml
fails_with 2 'WiFi.*--engine simgrid' -- "${bench[@]}" --platform wifi.xml

printf 'n0\nn0\nn1\nn1\n' >clean.hosts
expected=$("${bench[@]}" --platform clean.xml --hostfile clean.hosts)
differ "the times with and without a hostfile" "$expected" "$("${bench[@]}" --platform clean.xml)"
same "--ppn" "$("${bench[@]}" --platform clean.xml --ppn 2)" "$expected"
for text in 'n0\nn0\nn1\nn1' '\xef\xbb\xbfn0:2\r\n\r\nn1:2\r\n' '# rack\n n0 slots=2\nn1\tslots=2  # new\n'; do
    printf '%b' "$text" >typed.hosts
    same "the hostfile $text" "$("${bench[@]}" --platform clean.xml --hostfile typed.hosts)" "$expected"
done
printf 'n0\nn21\n' >unknown.hosts
fails_with 2 "unknown.hosts:2: .*'n21'" -- "${bench[@]}" --platform clean.xml --hostfile unknown.hosts

fails_with 2 "unknown alltoall algorithm 'bruk'.* bruck" -- smpirun -np 2 --cfg=smpi/alltoall:bruk true
fails_with 2 "unknown setting 'smpi/altoall'" 'smpi/alltoall' -- smpirun -np 2 true --cfg=smpi/altoall:bruck
fails_with 2 'Unknown option --platfrom' '--platform=FILE' -- smpirun -platfrom clean.xml true
fails_with 2 'neither a file nor.*fat-tree-64' -- smpirun -platform absent.xml true
fails_with 2 'cannot write absent/summary.json' -- smpirun -np 1 --summary absent/summary.json true
fails_with 2 "unknown collective 'altoall'.* alltoall" -- collsim bench altoall --np 2 --bytes 4
fails_with 2 'not a whole number of 4-byte elements' -- collsim bench bcast --np 2 --bytes 6
fails_with 2 'does not apply to allreduce' -- collsim bench allreduce --np 2 --bytes 4 --uneven 0.5
fails_with 1 'cannot write the output' -- sh -c 'collsim list >/dev/full'
