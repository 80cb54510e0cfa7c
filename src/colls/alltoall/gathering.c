/* Ranks gather whole inputs of others, and pick out the blocks that they need. Few messages, but many bytes. */
#include "colls/allgather/allgather.h"
#include "colls/alltoall/alltoall.h"
#include "colls/mesh.h"

/* Room for the inputs of `count` ranks, with this rank's in its place. */
static struct blocks inputs_of(struct coll *coll, const struct coll_args *args, int count)
{
    const struct blocks inputs = blocks_even(coll_scratch(coll, args->input.count * (size_t)count), count);

    coll_copy(coll, block(&inputs, coll_rank(coll) % count), args->input);
    return inputs;
}

static void pick_out(struct coll *coll, struct buffer target, const struct blocks *inputs, int destination)
{
    const struct blocks picked = blocks_even(target, inputs->count);

    for (int i = 0; coll_has_payload(coll) && i < inputs->count; i++)
        coll_copy_piece(coll, block(&picked, i),
                        buffer_slice(block(inputs, i), (size_t)destination * picked.length, picked.length));
    coll_charge_copy(coll, target, (size_t)inputs->count);
}

void alltoall_by_allgather(struct coll *coll, const struct coll_args *args)
{
    const struct blocks inputs = inputs_of(coll, args, coll_size(coll));

    allgather_doubling_blocks(coll, &inputs);
    pick_out(coll, args->result, &inputs, coll_rank(coll));
}

/* Faraj and Yuan, 2005: gathers along all lines but the last, and sends along that only what the receiver needs. */
static void along_lines(struct coll *coll, const struct coll_args *args, struct mesh mesh)
{
    const int rank = coll_rank(coll);
    const struct line last = mesh.lines[mesh.dimensions - 1];
    const struct blocks inputs = inputs_of(coll, args, last.stride);
    const struct blocks results = blocks_even(args->result, last.length);
    const struct buffer picked = coll_scratch(coll, results.length);

    mesh_allgather(coll, &mesh, mesh.dimensions - 1, &inputs);
    pick_out(coll, block(&results, rank / last.stride), &inputs, rank);
    for (int turn = 0; turn < last.length; turn++) {
        const int peer = line_peer(coll, last, turn);

        if (peer != rank)
            coll_post_receive(coll, block(&results, peer / last.stride), peer);
    }
    for (int turn = 0; turn < last.length; turn++) {
        const int peer = line_peer(coll, last, turn);

        if (peer == rank)
            continue;
        pick_out(coll, picked, &inputs, peer);
        coll_send(coll, picked, peer);
    }
    coll_wait_all(coll);
}

void alltoall_grid(struct coll *coll, const struct coll_args *args)
{
    along_lines(coll, args, mesh_grid(coll_size(coll)));
}

void alltoall_box(struct coll *coll, const struct coll_args *args)
{
    along_lines(coll, args, mesh_box(coll_size(coll)));
}
