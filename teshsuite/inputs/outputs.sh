# shellcheck shell=bash
# A write that fails is an error, and leaves the earlier file as it was.
source "$SRC/teshsuite/helpers.sh"
node=$SRC/teshsuite/gpu-platforms/node.xml
trace=$SRC/teshsuite/inputs/seeds/trace/messages

for command in 'collsim list' 'collsim bench --help' 'collsim bench bcast --np 2 --bytes 4 --json' \
    'collsim platform show dgx-h100' 'smpirun --help-cfg' 'smpicc -show'; do
    fails_with 1 'cannot write the output: No space' -- sh -c "$command >/dev/full"
done
# Errors go through a pipe, which the limit spares.
without_room() {
    local status=0 errors
    errors=$(ulimit -f 0 && "$@" 2>&1 >stdout.txt) || status=$?
    [[ $status = 1 && $errors = *'cannot write '*'File too large'* ]] || fail "$* ended with $status: $errors"
}
without_room collsim list

# writes FILE COMMAND...: the file's name is the last argument.
writes() {
    local file=out/$1
    shift
    rm -rf out && mkdir out
    echo earlier >out/target
    chmod 600 out/target
    ln -s target "$file"
    without_room "$@" "$file"
    same "$file after a failure" "$(cat "$file")" earlier
    same "the files after a failure" "$(find out -type f)" out/target

    # Whoever has the earlier file open goes on reading that one.
    exec 3<"$file"
    "$@" "$file" 2>errors.txt
    same "the file that $* replaced" "$(cat <&3)" earlier
    [ -L "$file" ] || fail "$* replaced the link"
    [ "$(cat out/target)" != earlier ] || fail "$* wrote nothing"
    same "the mode of $file" "$(stat -c %a out/target)" 600

    ln -sf /dev/full "$file"
    fails_with 1 "cannot write $file: No space" -- "$@" "$file"
}
# smpirun takes its options before the program.
cat >replay <<END
#!/bin/sh
exec smpirun "\$@" -replay "$trace"
END
chmod +x replay
writes p.xml collsim platform from-hwloc "$node" -o
writes p.xml collsim platform expand dgx-h100 --nodes 1 -o
writes p.dot collsim platform draw dgx-h100 -o
writes s.json ./replay --summary
writes t.trace ./replay -trace -trace-file

{ echo before && collsim platform expand dgx-h100 --nodes 1 -o /dev/stdout; } >both.txt
same "what came before on standard output" "$(head -n 2 both.txt | cut -c 1-6 | xargs)" 'before <?xml'
same "the output -" "$(collsim platform expand dgx-h100 --nodes 1 -o -)" "$(tail -n +2 both.txt)"

# spared FILE COMMAND...: the command reads a copy of the file, named input, and is told to write over it.
spared() {
    cp "$1" input
    fails_with 2 'both an input and an output' -- "${@:2}"
    cmp "$1" input || fail "${*:2} changed its input"
}
ln -s input alias
runs=$SRC/examples/tutorial/allreduce-1x4.csv
spared "$node" collsim platform from-hwloc input -o "$PWD/out/../input"
spared "$node" collsim platform from-hwloc input -o alias
spared "$SRC/platforms/a100x4.xml" collsim platform expand input -o alias
spared "$SRC/platforms/a100x4.xml" collsim tune --platform input --np 2 --bytes 4 --format ompi -o input
spared "$SRC/platforms/a100x4.xml" ./replay -platform alias --summary input
spared "$runs" collsim calibrate --platform a100x4 --measured 1x4:input -o input
spared "$trace" smpirun -replay input --timeline input
spared replay smpirun -np 1 --summary input ./input
fails_with 2 'two outputs would go to' -- ./replay --summary run.json --timeline ./run.json
