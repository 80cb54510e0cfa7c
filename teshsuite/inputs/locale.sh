# shellcheck shell=bash
# requires: localedef
# A locale with a decimal comma changes neither what we read nor what we write.
source "$SRC/teshsuite/helpers.sh"
localedef -i de_DE -f ISO-8859-1 ./de_DE || skip "it requires the sources of the locales"
german() { LOCPATH=$PWD LC_ALL=de_DE "$@"; }
same "the locale" "$(german env printf %.1f 1)" 1,0

cat >typed.xml <<'END'
<platform version="4.1"><zone id="z" routing="Full"><host id="a" speed="1.5Gf"/><host id="b" speed="2.5Gf"/>
<link id="l" bandwidth="1.25GBps" latency="0.75us"/><route src="a" dst="b"><link_ctn id="l"/></route></zone></platform>
END
smpicc -o one_message "$SRC/teshsuite/programs/one_message.c"
while read -ra command; do
    same "${command[*]}" "$(german "${command[@]}" 2>&1 </dev/null | sort)" "$("${command[@]}" 2>&1 </dev/null | sort)"
done <<END
collsim bench bcast --np 2 --bytes 1.5KiB --platform typed.xml --cfg=network/latency-factor:1.5 --csv
collsim bench bcast --np 2 --bytes 1.5KiB --platform typed.xml --cfg=network/latency-factor:1.5 --json --engine simgrid
collsim platform from-hwloc $SRC/teshsuite/gpu-platforms/node.xml --oversubscription 1.5
collsim platform show dgx-h100
smpirun -np 2 -platform typed.xml $EXACT --summary /dev/stdout -trace -trace-file /dev/stdout ./one_message 100
END
