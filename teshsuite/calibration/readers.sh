# shellcheck shell=bash
# Each benchmark's output gives the rows that a reader of the file sees, and bad files are refused.
. "$SRC/teshsuite/helpers.sh"
cp "$SRC"/teshsuite/calibration/runs/* .

rows() {
    collsim compare --platform dgx-h100 --csv --measured "$@" 2>errors.txt | tail -n +2 | cut -d, -f2-4 | paste -sd' '
}
refused() {
    fails_with 2 "$1" -- collsim compare --platform dgx-h100 --measured "${@:2}"
}

same "the header" "$(collsim compare --platform dgx-h100 --csv --measured 2x2:rows.csv | sed -n 1p)" \
    file,collective,bytes,measured_us,predicted_us

same "recent nccl-tests" "$(rows 2x8:nccl-new.txt)" "allreduce,1024,31.5 allreduce,1048576,80.25 \
alltoall,1048576,120.5 allgather,1048576,95 allgather,8589934592,120000 bcast,1048576,50"
said "nccl-new.txt:31: sendrecv is left out"
said "nccl-new.txt:35: the row is left out"
said "0 bytes do nothing"
same "old nccl-tests" "$(rows 1x4:nccl-old.txt)" "allreduce,4096,14.25 reduce_scatter,4096,13.25 \
allgather,4096,12.25 alltoall,4096,15.25 bcast,4096,11.25 reduce,4096,10.25 allreduce,10000000,1500"
refused "nccl-old.txt:8: the run had 4 ranks, and --measured says 1x8" 1x8:nccl-old.txt

# Without validation, only a name tells an allgather from an all-to-all.
sed -n '18,19s/0e+00/N\/A/g;17,18p' nccl-old.txt >unchecked.txt
refused "unchecked.txt:1: .*which collective" 1x4:unchecked.txt
cp unchecked.txt all_to_all.log
same "a name in the path" "$(rows 1x4:all_to_all.log)" alltoall,4096,12.25
(echo '$ ./all_gather_perf -c 0' && cat unchecked.txt) >named.txt
same "a name above" "$(rows 1x4:named.txt)" allgather,4096,12.25
(echo 'for test in all_gather_perf all_reduce_perf' && cat nccl-old.txt) >script.txt
same "names that are only mentioned" "$(rows 1x4:script.txt)" "$(rows 1x4:nccl-old.txt)"

same "OSU" "$(rows 2x2:osu.txt)" "latency,0,1.25 latency,1024,2.5 bw_per_msg,1,0.25 bw_per_msg,1048576,100 \
bibw_per_msg,1048576,50 latency,8,17.5 allreduce,4,3.75 allreduce,65536,61.5 alltoall,64,5.5 bcast,16,1.75 \
barrier,0,2.25"
said "Message Rate is left out"
said "Non-blocking Allreduce Latency is left out"
said "osu.txt:21: the table is left out"

imb="latency,0,0.25 latency,4096,1.5 allreduce,4096,2.25 allreduce,4096,6.5 reduce_scatter,4096,4.5 barrier,0,2.75"
same "IMB" "$(rows 2x2:imb.txt)" "$imb"
said "Sendrecv is left out"
said "imb.txt:44: the row is left out"
refused "imb.txt:18: the run had 4 processes" 2x4:imb.txt
for run in 2x8:nccl-new.txt 2x2:osu.txt 2x2:imb.txt; do
    sed -E '/^ *[0-9]/s/([0-9])\.([0-9])/\1,\2/g' "${run#*:}" >commas.txt
    same "$run with decimal commas" "$(rows "${run%:*}:commas.txt")" "$(rows "$run")"
done
cat osu.txt imb.txt >both.txt
same "two tools in a file" "$(rows 2x2:both.txt)" "$(rows 2x2:osu.txt) $imb"

csv="latency,8,1.25 bw_per_msg,65536,5.5 allreduce,1024,12.75 alltoall,4096,31.5 allgather,1048576,1250.25"
same "CSV" "$(rows 2x2:rows.csv)" "$csv"
(printf '\xef\xbb\xbfMonday\r\n\r\n' && awk -F, '{ sub(/\./, ",", $5); print $5 ";\"" $3 "\";x;" $1 ";" $2 ";" $4 "\r" }' \
    rows.csv && printf ';;;;;\r\n') >spreadsheet.csv
same "CSV from a spreadsheet" "$(rows 2x2:spreadsheet.csv)" "$csv"
same "--only" "$(rows 2x2:rows.csv --only latency,all_gather)" "latency,8,1.25 allgather,1048576,1250.25"

while IFS='|' read -r row message; do
    (head -n 1 rows.csv && echo "$row") >bad.csv
    refused "bad.csv:2: .*$message" 2x2:bad.csv
done <<'END'
osu,host,allreduce,8,fast|not a plain number
osu,host,allreduce,8,-1|time -1 us
osu,host,allreduce,8.5,1|whole number
osu,host,allreduce,"1,024",1|ambiguous
osu,host,allreduce,1,024,1|6 cells
osu,host,allreduce,8|no time_us
osu,host,shuffle,8,1|unknown operation.* latency
osu,disk,allreduce,8,1|unknown buffers
hpl,host,allreduce,8,1|unknown benchmark
END
echo benchmark,buffers,operation,bytes,time_ms >bad.csv
refused "bad.csv:1: .*no column time_us" 2x2:bad.csv
: >empty.txt
refused "empty.txt has no measurements" 2x2:empty.txt
refused "cannot read absent.txt" 2x2:absent.txt
refused "NxK:FILE" rows.csv
refused "0x2:rows.csv" 0x2:rows.csv
refused "needs a GPU for each" 1x16:rows.csv
