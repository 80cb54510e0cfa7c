# shellcheck shell=bash
# SimGrid's macros for computation and shared memory, against figures worked out by hand. The hosts do 2 Gflop/s.
source "$SRC/teshsuite/helpers.sh"

smpicc -O1 -Wall -Werror "$SRC/teshsuite/computation/annotations.c" -o annotations
run=(smpirun -platform "$SRC/teshsuite/computation/fast.xml")

# play RANKS SCENE [OPTION]...
play() {
    timeout 100 "${run[@]}" -np "$1" "$EXACT" "${@:3}" ./annotations "$2" | xargs
}

same "stated computation" "$(play 1 execute)" "0.5000 1.5000 2.0000 4.0000 2.5000 6.0000"
same "computation stated for a slower machine" "$(play 1 execute --cfg=smpi/host-speed:500Mf)" \
    "0.5000 1.5000 2.0000 1.0000 2.5000 1.5000"
# Samples of 3 and 1 in turn first have a relative standard error below 0.1 at number 25: 0.9992 / 5 / 2.04.
same "local samples" "$(play 1 local)" "3 2000.0000 3 2000.0000 25 204.0000 2 60.0000"
same "global samples" "$(play 3 global)" "4 4.000 2 4.000 0 4.000"
same "samples below the threshold" "$(timeout 60 "${run[@]}" -np 1 ./annotations tiny)" "4950 1"

same "shared and private parts" "$(play 2 alias)" "7 7, 10 11 12 13 1"
same "large allocations" "$(play 1 allocate --cfg=smpi/auto-shared-malloc-thresh:16MiB)" "1 1 1 1 1 1 0 0"
same "allocations by default" "$(play 1 allocate)" "0 0 0 0 0 0 0 0"

# Shared buffers take the same time as private ones, also when only some ranks have them, and need no payload.
for selector in default ompi mpich; do
    choice=--cfg=smpi/coll-selector:$selector
    private=$(play 7 communicate "$choice")
    same "the time with some shared buffers" "$(FIRST_SHARED=3 play 7 communicate "$choice")" "$private"
    same "the time with shared buffers" "$(FIRST_SHARED=0 play 7 communicate "$choice" --cfg=smpi/payload-limit:512KiB)" \
        "$private"
done
BYTES=1073741824 play 16 communicate --cfg=smpi/auto-shared-malloc-thresh:1MiB --cfg=smpi/payload-limit:8MiB | grep '^[1-9]'

fails_with 1 'smpi_execute_flops was given -1' -- "${run[@]}" -np 1 ./annotations misuse
OFFSETS=1 fails_with 1 'rising offsets up to 1048576' -- "${run[@]}" -np 1 ./annotations misuse
