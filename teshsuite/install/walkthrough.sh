# shellcheck shell=bash
# requires: lstopo gnuplot dot
# Runs the ```sh blocks of the introductory pages. Each line of a ```text block must be in what they print, but for the
# numbers of a fit, and each line of an ```ini block in an example. from_sources.sh runs the commands that build.
source "$SRC/teshsuite/install/helpers.sh"

without_fitted_numbers() {
    sed -E '/fitted|cheapest/s/[0-9][0-9.,]*/N/g; s/ +/ /g'
}

for page in README.md doc/tutorial.md doc/from-simgrid.md; do
    folder=$(basename "$page" .md)
    mkdir "$folder"
    cp -r "$SRC/examples" "$folder"
    chmod -R u+w "$folder"
    ln -s "$BUILD" "$folder/build"
    blocks_of sh "$SRC/$page" | grep -vE '^(\./bootstrap|autoreconf) ' >commands.sh
    (cd "$folder" && timeout 600 sh -ex ../commands.sh) 2>&1 | tee "$folder.txt"
    ! blocks_of text "$SRC/$page" | without_fitted_numbers | grep -vxF -f <(without_fitted_numbers <"$folder.txt") ||
        fail "$page shows those lines, which its commands do not print"
    ! blocks_of ini "$SRC/$page" | grep -vxF -f <(cat "$SRC"/examples/*/*.ini) || fail "$page misquotes those lines"
done

for file in README/out/report.html tutorial/{cluster.svg,fit.svg,results/report.html}; do
    grep -q '<svg' "$file" || fail "$file has no picture"
done

# What the tutorial says in words.
time_of() {
    awk -v name="$1" -v bytes="$2" '$2 == name && $5 == bytes { print $6; exit }' tutorial.txt
}
is_less() {
    awk -v a="$2" -v b="$3" 'BEGIN { exit !(a != "" && a + 0 < b + 0) }' || fail "$1: $2 is not below $3"
}
is_less "rdb on short vectors" "$(time_of rdb 1024)" "$(time_of ring 1024)"
is_less "the ring on long vectors" "$(time_of ring 67108864)" "$(time_of rdb 67108864)"
is_less "NCCL's rings" "$(time_of nccl 67108864)" "$(time_of ring 67108864)"
mapfile -t errors < <(awk '$3 == "all" && $4 == "predicted" { print $6 }' tutorial.txt)
is_less "twice the error after the fit" "$(awk -v error="${errors[1]}" 'BEGIN { print 2 * error }')" "${errors[0]}"
