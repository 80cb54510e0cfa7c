#include "colls/ring.h"
#include "colls/allgather/allgather.h"

struct gathering {
    const struct blocks *blocks;
    int offset;
};

static void pass_block(struct coll *coll, int step, void *data)
{
    const struct gathering *ring = data;

    coll_exchange(coll, block(ring->blocks, coll_shifted(coll, ring->offset - step)), coll_shifted(coll, 1),
                  block(ring->blocks, coll_shifted(coll, ring->offset - step - 1)), coll_shifted(coll, -1));
}

/* Cost: P-1 latencies, and all blocks but one sent by each rank. */
void allgather_ring_blocks(struct coll *coll, const struct blocks *blocks, int offset)
{
    ring_steps(coll, blocks, pass_block, &(struct gathering){blocks, offset});
}

void allgather_ring(struct coll *coll, const struct coll_args *args)
{
    allgather_keep_own(coll, args);
    allgather_ring_blocks(coll, &args->result_blocks, 0);
}

void allgather_ring_ahead(struct coll *coll, const struct coll_args *args)
{
    const struct blocks *blocks = &args->result_blocks;
    const int steps = coll_size(coll) - 1;
    struct transfer **receives = coll_memory(coll, (size_t)steps, sizeof(struct transfer *));

    allgather_keep_own(coll, args);
    for (int step = 0; step < steps; step++)
        receives[step] = coll_post_receive(coll, block(blocks, coll_shifted(coll, -step - 1)), coll_shifted(coll, -1));
    for (int step = 0; step < steps; step++) {
        struct transfer *send = coll_post_send(coll, block(blocks, coll_shifted(coll, -step)), coll_shifted(coll, 1));

        coll_wait(coll, receives[step]);
        coll_wait(coll, send);
    }
}

/* The blocks that pass one way, in pieces. */
struct stream {
    int distance; /* back from this rank to the present block */
    int end;
    size_t done; /* of that block */
};

/* Empty for an empty block, and once the stream has ended. */
static struct buffer next_piece(const struct coll *coll, const struct blocks *blocks, struct stream *stream,
                                size_t most)
{
    if (stream->distance == stream->end)
        return NO_DATA;

    const struct buffer rest = buffer_from(block(blocks, coll_shifted(coll, -stream->distance)), stream->done);
    stream->distance += rest.count <= most;
    stream->done = rest.count <= most ? 0 : stream->done + most;
    return buffer_slice(rest, 0, rest.count <= most ? rest.count : most);
}

/* Träff et al., 2008: long blocks travel in pieces, so that they do not hold up short ones. A piece is a segment. */
void allgather_ring_in_pieces(struct coll *coll, const struct coll_args *args)
{
    const struct blocks *blocks = &args->result_blocks;
    const int size = coll_size(coll);
    const size_t segment = coll_segment(coll, args->result.count);
    struct stream out = {0, size - 1, 0};
    struct stream in = {1, size, 0};

    allgather_keep_own(coll, args);
    while (out.distance < out.end || in.distance < in.end) {
        const struct buffer sent = next_piece(coll, blocks, &out, segment);
        const struct buffer received = next_piece(coll, blocks, &in, segment);

        if (sent.count > 0)
            coll_post_send(coll, sent, coll_shifted(coll, 1));
        if (received.count > 0)
            coll_post_receive(coll, received, coll_shifted(coll, -1));
        coll_wait_all(coll);
    }
}

/* Chen et al., 2005: pairs of ranks swap their blocks, then pass pairs of blocks to either neighbour in turn.
 * Cost: P/2 latencies, and (P-1)n bytes sent by each rank. */
void allgather_neighbor(struct coll *coll, const struct coll_args *args)
{
    const struct blocks *blocks = &args->result_blocks;
    const int rank = coll_rank(coll);
    const int pairs = coll_size(coll) / 2;
    int newest = rank / 2;

    allgather_keep_own(coll, args);
    coll_exchange(coll, args->input, rank ^ 1, block(blocks, rank ^ 1), rank ^ 1);
    for (int step = 1; step < pairs; step++) {
        const int side = (rank + step) % 2 ? -1 : 1;
        const int coming = (rank / 2 + side * ((step + 1) / 2) + pairs) % pairs;

        coll_exchange(coll, block_range(blocks, 2 * newest, 2), coll_shifted(coll, side),
                      block_range(blocks, 2 * coming, 2), coll_shifted(coll, side));
        newest = coming;
    }
}
