# shellcheck shell=bash
# Faults of a platform are named with their line, whether or not SimGrid would ever read that part, and limits hold.
source "$SRC/teshsuite/helpers.sh"
seeds=$SRC/teshsuite/inputs/seeds/platform
bench=(collsim bench alltoall --np 4 --bytes 4KiB --csv --platform)

sed 's/SPLITDUPLEX/SplitDuplex/; s/FAT_TREE/ fat-tree/; s/"Full"/"full"/; s/"UP"/"up"/; s/200Gbps/200 Gbit\/s/' \
    "$seeds/nodes.xml" >typed.xml
same "values in any case" "$("${bench[@]}" typed.xml)" "$("${bench[@]}" "$seeds/nodes.xml")"

# refused FILE SED-SCRIPT PATTERN...
refused() {
    sed "$2" "$1" >bad.xml
    fails_with 2 "${@:3}" -- "${bench[@]}" bad.xml
    ! grep -iE 'backtrace|assert' errors.txt || fail "a library's backtrace reached the user"
}
refused "$seeds/nodes.xml" '15s/latency/latancy/' "bad.xml:15: .*'latancy'.* latency"
refused "$seeds/nodes.xml" '14s/<//' "bad.xml:4: .*router id=.*outside any tag"
refused "$seeds/nodes.xml" '14s/router/switch/' 'bad.xml:14: .*<switch>.* router'
refused "$seeds/nodes.xml" '14s/"p"/"g"/' "bad.xml:14: .*'g' is already on line 7"
refused "$seeds/nodes.xml" '14s/"p"/“p”/' 'bad.xml:14: .*U\+201C'
refused "$seeds/nodes.xml" '15s/3GBps//' 'bad.xml:15: bandwidth'
refused "$seeds/nodes.xml" '15s/SPLITDUPLEX/DUPLEX/' 'bad.xml:15: .*SHARED SPLITDUPLEX'
refused "$seeds/tree.xml" 's/<config>/<include file="other.xml"\/>&/' 'bad.xml:4: .*<include>'
refused "$seeds/tree.xml" 's/1,2;1,2/1,2000000000;1,2/' 'bad.xml:9: .*limit of [0-9]+ cables'

cat >inline.xml <<'END'
<platform version="4.1"><zone id="z" routing="Full"><host id="a" speed="1f"/><host id="b" speed="1f"/>
<link id="l" bandwidth="1GBps" latency="0"/>
<trace id="t" periodicity="100">
  0 1.0
  1 0.5
</trace><trace_connect kind="SPEED" trace="t" element="a"/>
<route src="a" dst="b"><link_ctn id="l"/></route>
</zone></platform>
END
bench=(collsim bench alltoall --np 2 --bytes 4KiB --csv --engine simgrid --platform)
"${bench[@]}" inline.xml
refused inline.xml 's/dst="b"/dst="c"/' 'bad.xml:7: '
refused inline.xml '7p' 'route between a and b already exists' 'bad.xml: SimGrid cannot use'
refused inline.xml 's/1GBps/1e-308/' 'bad.xml:2: .*too small'

node=$SRC/teshsuite/gpu-platforms/node.xml
sed '/"PU"/s/os_index="0"//' "$node" >bad.xml
fails_with 2 'bad.xml:10: .*os_index' -- collsim platform from-hwloc bad.xml
sed '/"PU"/s/cpuset="/&,/' "$node" >bad.xml
fails_with 2 'bad.xml: hwloc cannot load' -- collsim platform from-hwloc bad.xml

truncate -s 257M large.xml
fails_with 2 'limit of 256 MiB' -- "${bench[@]}" large.xml
fails_with 2 'limit of 4 MiB' -- "${bench[@]}" "$seeds/tree.xml" --cfg=smpi/coll-selector:ompi --cfg=smpi/ompi-rules:/dev/zero
{ echo '<platform version="4.1">' && printf '<zone id="z%d" routing="Full">\n' $(seq 5000); } >deep.xml
fails_with 2 'deep.xml:201: .*limit of 200' -- "${bench[@]}" deep.xml
{
    echo '<!DOCTYPE platform [<!ENTITY e0 "1">'
    for i in $(seq 40); do echo "<!ENTITY e$i \"&e$((i - 1));&e$((i - 1));\">"; done
    echo ']><platform version="&e40;"/>'
} >entities.xml
fails_with 2 'entities.xml:1: XML entities' -- "${bench[@]}" entities.xml
fails_with 2 'entities.xml:1: XML entities' -- collsim platform from-hwloc entities.xml
printf '<platform version="4.1"><zone id="z" routing="Floyd">%s</zone></platform>' \
    "$(printf '<host id="h%d" speed="1f"/>' $(seq 8193))" >crowded.xml
fails_with 2 'crowded.xml:1: .*limit with Floyd routing is 8192' -- "${bench[@]}" crowded.xml
fails_with 2 '4194304' -- collsim bench barrier --np 4194305 --bytes 0
